"""How Word sets a run: by its own properties, over those of its style, over those of its paragraph's style."""

import re
from collections.abc import Mapping
from typing import NamedTuple
from xml.etree.ElementTree import Element

from tieout.read.colours import BLACK, WHITE, Colour, blends_in

_HEADING_STYLE = re.compile(r"heading \d|title", re.IGNORECASE)
_MARK_STYLES = ("FootnoteReference", "EndnoteReference")  # raised in Word, even where a file does not define them
_CLEAR = "auto"  # the fill of a shading that lets its ground through
_OFF = ("0", "false", "off")
_TOGGLES = ("strike", "vanish")  # set by both styles, they are off (ECMA-376, 17.7.3)
_HIGHLIGHTS = {"white": WHITE, "black": BLACK, "yellow": "FFFF00", "red": "FF0000", "green": "00FF00", "blue": "0000FF"}
_DEEPEST = 20  # styles based on one another
_LEAST_SIZE, _LEAST_LIFT = 4, 5  # half points


class Look(NamedTuple):
    is_hidden: bool
    is_struck: bool
    is_raised: bool
    is_bold: bool  # by its own properties, since a bold style is also that of a table's total


def setting(element: Element, path: str) -> str | None:
    found = element.find(path)
    return None if found is None else found.get("val", "true")


class Styles:
    def __init__(self, root: Element) -> None:
        self._styles = {style.get("styleId"): style for style in root.iter("style")}
        self._properties: dict[str | None, Mapping[str, str]] = {None: {}}
        self._looks: dict[object, Look] = {}
        self._headings = {
            name
            for name, style in self._styles.items()
            if _HEADING_STYLE.fullmatch(setting(style, "name") or "") or _is_outlined(style)
        }

    def is_heading(self, paragraph: Element) -> bool:
        has_properties = paragraph.find("pPr") is not None
        return has_properties and (
            (setting(paragraph, "pPr/pStyle") or "") in self._headings or _is_outlined(paragraph)
        )

    def ground_of(self, element: Element, around: Colour) -> Colour:
        """Return the colour behind the text of a paragraph, a cell or a table. A table's style may shade any cell."""
        if (shading := element.find(f"{element.tag}Pr/shd")) is not None and (own := _shade(shading)) != _CLEAR:
            return own or None
        if (name := setting(element, f"{element.tag}Pr/{element.tag}Style")) is None:
            return around
        shade = self._of_style(name).get("ground", _CLEAR)
        return around if shade == _CLEAR else (shade if element.tag == "p" else "") or None

    def look_of(self, run: Element, paragraph_style: str | None, ground: Colour) -> Look:
        own = _properties(run)
        if (key := (paragraph_style, ground, *own.items())) not in self._looks:
            styled, around = self._of_style(own.get("rStyle")), self._of_style(paragraph_style)
            self._looks[key] = self._look(own, styled, around, ground)
        return self._looks[key]

    def _look(
        self, own: Mapping[str, str], styled: Mapping[str, str], around: Mapping[str, str], ground: Colour
    ) -> Look:
        toggled = {name: "1" if _is_on(styled, name) != _is_on(around, name) else "0" for name in _TOGGLES}
        said = {**around, **styled, **toggled, **own}
        size, lift = (int(text) if (text := said.get(name, "")).isdecimal() else None for name in ("sz", "position"))
        return Look(
            _is_on(said, "vanish") or (size is not None and size < _LEAST_SIZE) or _is_blended(said, ground),
            _is_on(said, "strike") or _is_on(said, "dstrike"),
            said.get("vertAlign") == "superscript" or (lift or 0) >= _LEAST_LIFT,
            _is_on(own, "b"),
        )

    def _of_style(self, name: str | None, depth: int = 0) -> Mapping[str, str]:
        if name not in self._properties:
            if (style := self._styles.get(name)) is None or depth > _DEEPEST:
                return {"vertAlign": "superscript"} if name in _MARK_STYLES else {}
            path = ".//shd" if style.get("type") == "table" else "pPr/shd"
            shades = [("ground", shade) for shade in map(_shade, style.iterfind(path)) if shade != _CLEAR]
            inherited = self._of_style(setting(style, "basedOn"), depth + 1)
            self._properties[name] = {**inherited, **_properties(style), **dict(shades)}
        return self._properties[name]


def _properties(element: Element) -> dict[str, str]:
    found = element.find("rPr")
    said = () if found is None else found
    return {child.tag: _shade(child) if child.tag == "shd" else child.get("val", "true") for child in said}


def _shade(shading: Element) -> str:
    """Return a shading's colour, _CLEAR if it has none, and nothing if it is a pattern."""
    pattern = shading.get("val", "clear")
    return _CLEAR if pattern == "nil" else shading.get("fill", _CLEAR) if pattern == "clear" else ""


def _is_blended(said: Mapping[str, str], ground: Colour) -> bool:
    """Automatic text turns white on a dark shading, but stays black under a black highlight."""
    ink, highlight, shade = said.get("color", "auto"), said.get("highlight", "none"), said.get("shd", _CLEAR)
    if highlight != "none":
        return blends_in(BLACK if ink == "auto" else ink, _HIGHLIGHTS.get(highlight))
    return blends_in(ink, ground if shade == _CLEAR else shade)


def _is_on(properties: Mapping[str, str], name: str) -> bool:
    return properties.get(name, "0") not in _OFF


def _is_outlined(element: Element) -> bool:
    return setting(element, "pPr/outlineLvl") not in (None, "9")
