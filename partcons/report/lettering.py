"""Users' text in figures: literal, in a font that has its characters, and wrapped to fit."""

import textwrap
from functools import cache, lru_cache
from typing import Any

from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.textpath import text_to_path

_FAMILY = "DejaVu Sans"  # comes with matplotlib, so figures look the same everywhere
_LONGEST = 240  # characters


@cache
def _family_with(character: str) -> str | None:
    regular = (f for f in fontManager.ttflist if f.style == "normal" and f.weight == 400)
    # The Last Resort font claims every character, but draws only placeholders.
    others = sorted((f.name, f.fname) for f in regular if "Last Resort" not in f.name)
    fonts = [(_FAMILY, findfont(FontProperties(family=[_FAMILY]))), *others]
    return next(
        (name for name, file in fonts if get_font(file).get_char_index(ord(character))), None
    )


def literal(text: str) -> dict[str, Any]:
    """Keywords that make a Text show `text` as typed. A character in no font becomes U+XXXX."""
    families = {c: _family_with(c) for c in sorted(set(text)) if not " " <= c <= "~" and c != "\n"}
    missing = {ord(c): f"[U+{ord(c):04X}]" for c, family in families.items() if family is None}
    return {
        "text": text.translate(missing),
        "family": list(dict.fromkeys([_FAMILY, *filter(None, families.values())])),
        "parse_math": False,
        "usetex": False,
    }


@lru_cache(maxsize=4096)
def inches(text: str, size: float) -> float:
    """The width of one line at this font size."""
    keywords = literal(text)
    font = FontProperties(family=keywords["family"], size=size)
    return text_to_path.get_text_width_height_descent(keywords["text"], font, False)[0] / 72


def wrapped(text: str, size: float, width: float) -> list[str]:
    """The lines of `text`, none wider than `width` inches."""
    text = " ".join(text.split())
    if len(text) > _LONGEST:  # the ends are what tells swept labels apart
        text = f"{text[: _LONGEST // 2]} … {text[-_LONGEST // 2 :]}"
    lines = [text]
    while (widest := max(inches(line, size) for line in lines)) > width and len(lines) < len(text):
        longest = max(map(len, lines))
        columns = max(1, min(longest - 1, int(longest * width / widest)))
        # No-break spaces keep `d = 1` on one line.
        lines = textwrap.wrap(text.replace(" = ", "\xa0=\xa0"), columns)
    return [line.replace("\xa0", " ") for line in lines]
