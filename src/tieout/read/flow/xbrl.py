"""Collecting the inline XBRL of a page while its HTML is parsed. No schema or taxonomy is fetched."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from tieout.read.tags import Context, Member, Tag, Tags

_COLLECTED = frozenset(("nonfraction", "nonnumeric", "context", "unit"))
_IN_CONTEXT = frozenset(("startdate", "enddate", "instant", "explicitmember", "typedmember", "measure"))
_DECIMAL_COMMA = re.compile(r"commadecimal|(?:dot|space|num)comma$")  # the formats of all the registry's versions
_NIL = re.compile(r"zero|dash")
_ALL_BUT_DIGITS = {mark: re.compile(f"[^0-9{mark}]") for mark in ".,"}
_DIGITS, _LETTER = re.compile(r"\d{1,24}\.?|\d{,16}\.\d{1,12}"), re.compile(r"[^\W\d]")
_SCALE = re.compile(r"\s*-?\d\d?\s*")
_LONGEST_TEXT = 200  # characters; longer tagged texts are whole notes
_LARGEST_SCALE = 15


@dataclass(eq=False)
class Element:
    """An element of XBRL that has begun, with the text and the children that have come since."""

    kind: str
    attributes: Mapping[str, str]
    text: str = ""
    children: list["Element"] = field(default_factory=list)


class Collector:
    def __init__(self) -> None:
        self._open: list[Element] = []
        self._defined: dict[tuple[str, str], Element] = {}
        self._texts: dict[str, str] = {}

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        kind = tag.rpartition(":")[2]
        if kind in _COLLECTED or (kind in _IN_CONTEXT and self._open):
            element = Element(kind, attributes)
            if kind in _IN_CONTEXT:
                self._open[-1].children.append(element)
            self._open.append(element)

    def data(self, text: str) -> None:
        for element in self._open:
            if len(element.text) <= _LONGEST_TEXT:
                element.text += text

    def end(self, tag: str) -> Element | None:
        """Close an element, and return it if it is a number."""
        if not self._open or self._open[-1].kind != tag.rpartition(":")[2]:
            return None
        element = self._open.pop()
        if element.kind in ("context", "unit"):
            self._defined[element.kind, element.attributes.get("id", "")] = element
        elif element.kind == "nonnumeric" and len(element.text) <= _LONGEST_TEXT and element.text.strip():
            self._texts.setdefault(_local(element.attributes.get("name", "")), " ".join(element.text.split()))
        return element if element.kind == "nonfraction" else None

    def tags(self, placed: Mapping[tuple[int, int], object]) -> Tags:
        """Return the tags of the numbers at these spans. One that is damaged or in words is read as if untagged."""
        contexts = {key: _context(element) for (kind, key), element in self._defined.items() if kind == "context"}
        return Tags(dict(self._numbers(placed, contexts)), self._texts)

    def _numbers(
        self, placed: Mapping[tuple[int, int], object], contexts: Mapping[str, Context | None]
    ) -> Iterator[tuple[int, Tag]]:
        for (start, end), element in placed.items():
            assert isinstance(element, Element)
            said = element.attributes
            context, unit = (
                contexts.get(said.get("contextref", "")),
                self._defined.get(("unit", said.get("unitref", ""))),
            )
            number, scale = _number(element), _SCALE.fullmatch(said.get("scale") or "0")
            if context and unit and number is not None and scale and abs(int(scale[0])) <= _LARGEST_SCALE:
                measures = "/".join(_local(measure.text) for measure in unit.children)
                yield start, Tag(_local(said.get("name", "")), number, int(scale[0]), measures, context, end)


def _local(name: str) -> str:
    return name.strip().rpartition(":")[2]


def _context(element: Element) -> Context | None:
    members = tuple(
        Member(_local(child.attributes.get("dimension", "")), _local(child.text))
        for child in element.children
        if child.kind.endswith("member")
    )
    try:
        days = {
            c.kind: date.fromisoformat(c.text.strip()[:10]) for c in element.children if not c.kind.endswith("member")
        }
    except ValueError:
        return None
    end = days.get("instant") or days.get("enddate")
    return Context(days.get("startdate"), end, members) if end and 1800 < end.year < 2200 else None


def _number(element: Element) -> Decimal | None:
    form = _local(element.attributes.get("format", "")).replace("-", "")
    if _NIL.search(form):
        return Decimal(0)
    mark = "," if _DECIMAL_COMMA.search(form) else "."
    digits = _ALL_BUT_DIGITS[mark].sub("", element.text).replace(mark, ".")
    if not _DIGITS.fullmatch(digits) or _LETTER.search(element.text):
        return None
    return -Decimal(digits) if element.attributes.get("sign") == "-" else Decimal(digits)
