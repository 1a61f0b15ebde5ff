"""Any text as ASCII that plain pdfLaTeX sets literally, with no package."""

import re
import unicodedata


def _commands(pattern: str, characters: str, names: str) -> dict[str, str]:
    return {c: pattern % name for c, name in zip(characters, names.split(), strict=True)}


_SYMBOLS = {
    **{c: rf"\{c}" for c in "&%$#_{}"},
    **_commands(
        r"\text%s{}",
        "\\^~<>|`–—…",
        "backslash asciicircum asciitilde less greater bar asciigrave endash emdash ellipsis",
    ),
    **_commands(r"\%s{}", "ßæÆœŒøØłŁ", "ss ae AE oe OE o O l L"),
    **_commands(
        r"$\%s$",
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ≤≥≈≠±×·√∞→∫∑∈†",
        "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma "
        "tau upsilon varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega "
        "le ge approx ne pm times cdot surd infty to int sum in dagger",
    ),
    **dict(zip('"−‘’“”', (r'\texttt{"}', "$-$", "{`}", "{'}", "{``}", "{''}"), strict=True)),
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)
_PLACES = {"<super>": r"\textsuperscript{%s}", "<sub>": r"\textsubscript{%s}", "<compat>": "%s"}


def _character(c: str) -> str:
    if c in _SYMBOLS or c.isascii():
        return _SYMBOLS.get(c, c)
    base, *marks = list(unicodedata.normalize("NFD", c))
    if len(marks) == 1 and marks[0] in _ACCENTS and base.isascii():
        return rf"\{_ACCENTS[marks[0]]}{{{base}}}"
    if place := _PLACES.get(unicodedata.decomposition(c).partition(" ")[0]):
        return place % latex_text(unicodedata.normalize("NFKC", c))
    return f"[U+{ord(c):04X}]"


def latex_text(text: str) -> str:
    """`text`, escaped. A character that the standard fonts lack is written as its code point."""
    escaped = "".join(map(_character, unicodedata.normalize("NFC", text)))
    return re.sub(r"-(?=-)", "-{}", escaped)


def latex_number(text: str) -> str:
    """A cell of numbers, with real minus signs and powers of ten."""
    text = re.sub(r"e(-?\d+) \(([\d.]+)e\1\)", r" (\2)e\1", latex_text(text))
    text = re.sub(r"(?<![\d.])1e(-?\d+)", r"$10^{\1}$", text)
    text = re.sub(r"(?<=[\d)])e(-?\d+)", r"$\\cdot10^{\1}$", text)
    return re.sub(r"^-", "$-$", text)
