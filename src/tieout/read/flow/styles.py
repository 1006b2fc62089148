"""How Word sets a run: by its own properties, over those of its style, over those of its paragraph's style."""

import re
from collections.abc import Mapping
from typing import NamedTuple
from xml.etree.ElementTree import Element

_HEADING_STYLE = re.compile(r"heading \d|title", re.IGNORECASE)
_MARK_STYLES = ("FootnoteReference", "EndnoteReference")  # raised in Word, even where a file does not define them
_OFF = ("0", "false", "off")
_TOGGLES = ("strike", "vanish")  # set by both styles, they are off (ECMA-376, 17.7.3)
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

    def look_of(self, run: Element, paragraph_style: str | None) -> Look:
        own = _properties(run)
        if (key := (paragraph_style, *own.items())) not in self._looks:
            self._looks[key] = self._look(own, self._of_style(own.get("rStyle")), self._of_style(paragraph_style))
        return self._looks[key]

    def _look(self, own: Mapping[str, str], styled: Mapping[str, str], around: Mapping[str, str]) -> Look:
        toggled = {name: "1" if _is_on(styled, name) != _is_on(around, name) else "0" for name in _TOGGLES}
        said = {**around, **styled, **toggled, **own}
        size, lift = (int(text) if (text := said.get(name, "")).isdecimal() else None for name in ("sz", "position"))
        return Look(
            _is_on(said, "vanish") or (size is not None and size < _LEAST_SIZE),
            _is_on(said, "strike") or _is_on(said, "dstrike"),
            said.get("vertAlign") == "superscript" or (lift or 0) >= _LEAST_LIFT,
            _is_on(own, "b"),
        )

    def _of_style(self, name: str | None, depth: int = 0) -> Mapping[str, str]:
        if name not in self._properties:
            if (style := self._styles.get(name)) is None or depth > _DEEPEST:
                return {"vertAlign": "superscript"} if name in _MARK_STYLES else {}
            self._properties[name] = {**self._of_style(setting(style, "basedOn"), depth + 1), **_properties(style)}
        return self._properties[name]


def _properties(element: Element) -> dict[str, str]:
    found = element.find("rPr")
    return {} if found is None else {child.tag: child.get("val", "true") for child in found}


def _is_on(properties: Mapping[str, str], name: str) -> bool:
    return properties.get(name, "0") not in _OFF


def _is_outlined(element: Element) -> bool:
    return setting(element, "pPr/outlineLvl") not in (None, "9")
