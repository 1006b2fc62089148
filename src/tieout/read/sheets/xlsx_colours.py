"""The colours of an Excel workbook's fonts and fills, and the ranges in which something else decides them."""

import posixpath
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from openpyxl.styles.colors import COLOR_INDEX

from tieout.read.archives import Archive
from tieout.read.colours import BLACK, WHITE, Colour

_OF_THEME = {"0": WHITE, "1": BLACK}  # the background and the text; the others are compared by their numbers
_EVERYWHERE = "A1:XFD1048576"


class Palette:
    def __init__(self, styles: Element) -> None:
        self._indexed = [one.get("rgb", "") for one in styles.iterfind("colors/indexedColors/*")] or COLOR_INDEX

    def ink(self, font: Element | None) -> Colour:
        return None if font is None else self._colour(font.find("color"))

    def ground(self, fill: Element) -> Colour:
        pattern = fill.find("patternFill")
        kind = None if pattern is None else pattern.get("patternType", "none")
        return WHITE if kind == "none" else self._colour(fill.find("*/fgColor")) if kind == "solid" else None

    def _colour(self, colour: Element | None) -> Colour:
        said = {} if colour is None else colour.attrib
        if "theme" in said:
            own = _OF_THEME.get(said["theme"], f"theme {said['theme']}")
        elif (index := said.get("indexed", "")).isdecimal():
            own = "".join(self._indexed[int(index) : int(index) + 1])[-6:]
        else:
            own = said.get("rgb", "")[-6:]
        tint = round(float(said.get("tint") or 0), 2)
        return f"{own} {tint}" if own and tint else own or None


def styled_ranges(archive: Archive, sheet: str) -> Iterator[str]:
    """Yield the ranges to which a table's style or a picture behind the sheet may give another ground."""
    folder, name = posixpath.split(sheet)
    for link in archive.xml(f"{folder}/_rels/{name}.rels"):
        kind = posixpath.basename(link.get("Type", ""))
        if kind == "image":
            yield _EVERYWHERE
        elif kind in ("table", "pivotTable"):
            table = archive.xml(posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/"))
            yield from (one.attrib["ref"] for one in (table, *table.iterfind("location")) if "ref" in one.attrib)
