"""Numbers as figures, tables and the page write them."""

import math

_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_MOST_DIGITS = 8


def short(value: float, digits: int = 6) -> str:
    """A number for a label: 0.25, 2000, 10⁶, 3.16×10⁷."""
    if not value or not math.isfinite(value) or 1e-3 <= abs(value) < 1e5:
        return f"{float(f'{value:.{digits}g}'):g}".replace("-", "−")
    mantissa, exponent = f"{value:.2e}".split("e")
    factor = f"{float(mantissa):g}×".replace("-", "−")
    return ("" if factor == "1×" else factor) + power(int(exponent))


def power(exponent: int) -> str:
    """Ten to this power."""
    return "10" + str(exponent).translate(_SUPERSCRIPTS)


def counted(count: float, noun: str) -> str:
    """1 cell, 2 cells."""
    return f"{short(count)} {noun}{'' if count == 1 else 's'}"


def size(n: int) -> str:
    """A sample size in full, or as 2e6 where that is exact and shorter."""
    digits = str(n).rstrip("0")
    return f"{digits}e{len(str(n)) - 1}" if len(digits) == 1 and n >= 100_000 else str(n)


def with_error(mean: float, se: float) -> str:
    """`mean (se)`, both rounded to the second significant digit of the standard error."""
    if not math.isfinite(mean):
        return "n/a" if math.isnan(mean) else str(mean)
    if not 0 < se < math.inf:
        return f"{mean:.4g} ({'0' if se == 0 else 'n/a'})"
    leading = _exponent(max(abs(mean), se))
    last = max(_exponent(se) - 1, leading + 1 - _MOST_DIGITS)
    shared = 0 if -4 < leading < 6 and last <= 0 else leading
    suffix = f"e{shared}" if shared else ""
    both = (f"{value / 10.0**shared:z.{shared - last}f}{suffix}" for value in (mean, se))
    return "{} ({})".format(*both)


def slope_text(slope: float, low: float, high: float) -> str:
    """A slope and the reach of its interval, with fewer digits if that is wide."""
    half = max(high - slope, slope - low)
    digits = 2 if half > 0.02 else 3
    return f"{slope:z.{digits}f} ± {half:.{digits}f}".replace("-", "−")


def _exponent(value: float) -> int:
    """The place of the first digit, after rounding to two."""
    return int(f"{value:.1e}".split("e")[1])
