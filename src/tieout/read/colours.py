"""Text that cannot be seen because it has the colour of what it stands on."""

import re
from functools import lru_cache

# Six hexadecimal digits, or a format's own name for a colour. None is one that is not known, such as a picture's.
Colour = str | None
WHITE, BLACK = "FFFFFF", "000000"

_HEXADECIMAL = re.compile("[0-9A-Fa-f]{6}")
_FAINT = 12  # levels of 255; a smaller difference cannot be read


@lru_cache(maxsize=1024)
def blends_in(ink: Colour, ground: Colour) -> bool:
    """Return whether text in one colour is surely unreadable on another. White headers on dark bands are common."""
    if not ink or not ground:
        return False
    if not (_HEXADECIMAL.fullmatch(ink) and _HEXADECIMAL.fullmatch(ground)):
        return ink == ground
    return all(abs(a - b) < _FAINT for a, b in zip(bytes.fromhex(ink), bytes.fromhex(ground), strict=True))


def in_digits(levels: tuple[int, ...] | None) -> Colour:
    """Return a colour that is given as its red, green and blue."""
    return bytes(min(level, 255) for level in levels[:3]).hex() if levels else None
