"""The colour of an HTML element's text and of what it stands on, as far as the page itself tells."""

import re
from functools import lru_cache
from typing import NamedTuple

from tieout.read.colours import BLACK, WHITE, Colour, blends_in, in_digits

_DECLARED = re.compile(r"(?<![\w-])(color|background(?:-color|-image)?|position|text-shadow)\s*:\s*([^;!]*)", re.I)
_NOTHING = ("", "none", "transparent", "inherit", "initial", "unset")
_CLEAR = "transparent"


class Paint(NamedTuple):
    ink: Colour = BLACK
    ground: Colour = WHITE
    hides: bool = False


UNKNOWN = Paint(None, None)


def paint_of(around: Paint, tag: str, style: str, said: dict[str, str]) -> Paint:
    """Return an element's colours, given those around it. Old pages set them by attributes, which a style overrules."""
    if len(said) > ("style" in said):
        ink = said.get("color") or said.get("text")
        ground = "url()" if "background" in said else said.get("bgcolor")
        style = f"color:{ink or ''};background:{ground or ''};{style}" if ink or ground else style
    return _painted(around, style, tag in ("a", "table"))


@lru_cache(maxsize=4096)
def _painted(around: Paint, style: str, has_own_ink: bool) -> Paint:
    """A browser colours links itself, and in old pages tables too. What is positioned may stand over anything."""
    said = {name.lower(): value.strip().lower() for name, value in _DECLARED.findall(style)}
    ink, ground = None if has_own_ink else around.ink, around.ground
    if said.get("position") in ("absolute", "fixed"):
        ground = None
    for name, value in said.items():
        if name == "color" and value not in ("", "inherit"):
            ink = _CLEAR if value == _CLEAR else _colour(value)
        elif name.startswith("background") and value not in _NOTHING:
            ground = _colour(value)
    if said.get("background-image", "") not in _NOTHING or said.get("text-shadow", "") not in _NOTHING:
        ground = None
    return Paint(ink, ground, blends_in(ground if ink == _CLEAR else ink, ground))


def _colour(value: str) -> Colour:
    """A picture, a gradient and a colour that is partly transparent are not known."""
    if re.fullmatch("#?[0-9a-f]{6}", value):
        return value[-6:]
    from PIL.ImageColor import getrgb  # late, since it is slow to import

    try:
        levels = getrgb(value)
    except ValueError:
        return None
    return in_digits(levels) if len(levels) == 3 else None
