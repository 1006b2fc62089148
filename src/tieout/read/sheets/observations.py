"""An agency's observations, whatever their format, as one plain table: place, indicator, period, unit and value."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from tieout.core.amounts import PERCENT, SCALE_WORDS
from tieout.core.cldr import territories
from tieout.core.errors import UnreadableError
from tieout.core.knowledge import load_toml
from tieout.core.units import CURRENCIES, Measure, measure_of_words
from tieout.read.assembly import listed
from tieout.read.sheets.figures import Figure
from tieout.read.sheets.sheet import Sheet

DATA = load_toml("tieout.read.sheets", "statistics.toml")
_WORDS: dict[str, dict[str, str]] = DATA["words"]
_HEADERS = ("Country", "Indicator", "Breakdown", "Period", "Unit", "Scale", "Value")
_IN_PERCENT = re.compile(r"%|\bper ?cent|procent|prozent", re.IGNORECASE)
_PER = re.compile(r"(?:^| )(?:per|je) |/", re.IGNORECASE)
_WEEK = re.compile(r"\d{4}-?W\d\d?")


class Code(NamedTuple):
    """A value of a dimension or of an attribute. A file may give either part, or both."""

    id: str = ""
    label: str = ""


class Observation(NamedTuple):
    codes: Mapping[str, Code]  # by the `key_of` each dimension or attribute
    value: str | Figure
    address: str


def key_of(name: str) -> str:
    return name.strip().upper().replace(" ", "_")


def role_of(key: str) -> str | None:
    roles = (role for role, keys in DATA["roles"].items() if key in keys)
    return next(roles, "indicator" if key.startswith("INDIC_") else None)


def sheet_of(observations: Sequence[Observation], title: str = "") -> Sheet:
    """Return a sheet with a row for each observation. Each of its cells is cited as the observation's own."""
    sheet, flagged = Sheet(""), list[str]()
    describer = _Describer(observations, title)
    sheet.values = {(0, column): header for column, header in enumerate(_HEADERS) if column or describer.has_places}
    for row, (codes, value, address) in enumerate(observations, 1):
        if flags := describer.flags(codes):
            flagged.append(f"{address} is {' and '.join(flags)}")
        texts, power = describer.texts(codes, "forecast" in flags)
        if 10**power not in SCALE_WORDS and power:  # no word says it, so the figure is written out
            if not isinstance(value, Figure):
                raise UnreadableError(f"{address} is in units of 10^{power}, and is no plain number; export it again")
            value = Figure(value.value.scaleb(power))
        for column, text in enumerate((*texts, SCALE_WORDS.get(10**power, ""), value)):
            if text:
                sheet.values[row, column], sheet.paths[row, column] = text, address
    return replace(sheet, doubts=listed("flagged_value", "The publisher flags some figures", flagged, None, "low"))


class _Describer:
    """Says in words what the codes of a data set's observations mean."""

    def __init__(self, observations: Sequence[Observation], title: str) -> None:
        seen: dict[str, set[Code]] = {}
        for observation in observations:
            for key, code in observation.codes.items():
                seen.setdefault(key, set()).add(code)
        self._keys = {role: [key for key in keys if key in seen] for role, keys in DATA["roles"].items()}
        if not self._keys["unit"] and all(_is_unit_code(code) for code in seen.get("MEASURE", [Code()])):
            self._keys["unit"] = ["MEASURE"]  # as the OECD used the word until 2023
        taken = {key for role, keys in self._keys.items() for key in keys[: None if role == "other" else 1]}
        taken -= {*self._keys["indicator"]} - {*self._keys["unit"]}
        free = [key for key in seen if key not in taken and role_of(key) in (None, "indicator", "place")]
        named = [key for key in free if role_of(key) == "indicator"]
        self._naming = [*named, *(key for key in free if key not in named and len(seen[key]) > 1)]
        self._constant = [key for key in free if key not in self._naming]
        self._title, self._is_named, self.has_places = title, bool(named), bool(self._keys["place"])

    def _code(self, codes: Mapping[str, Code], role: str) -> Code:
        return next((codes[key] for key in self._keys[role] if any(codes.get(key, ()))), Code())

    def flags(self, codes: Mapping[str, Code]) -> list[str]:
        letters = self._code(codes, "flags").id.lower()
        is_word = len(letters) > 3  # "Provisional value", where a file has only labels
        return [_WORDS["flags"][letter] for letter in letters[: 1 if is_word else 3] if letter in _WORDS["flags"]]

    def texts(self, codes: Mapping[str, Code], is_forecast: bool) -> tuple[tuple[str, ...], int]:
        """Return an observation's place, indicator, breakdown, period and unit, and the power of ten that it is in."""
        said, measure = _unit(self._code(codes, "unit"))
        currency, place, time = (self._code(codes, role) for role in ("currency", "place", "time"))
        unit = measure.unit or (currency.id if currency.id in CURRENCIES else "")
        title = "" if self._is_named else self._title or _words("title", self._code(codes, "title"))
        indicator = ", ".join(filter(None, (title, *_broken_down(codes, self._naming))))
        breakdown = [*_broken_down(codes, self._constant), *["forecast"] * is_forecast]
        period = re.sub(r"(?<=\d{4})-?S(?=[12]$)", "-H", time.id if time.id[:4].isdecimal() else _words("time", time))
        if _WEEK.fullmatch(period):  # no period stands for a week, and its year must not
            indicator, period = f"{indicator}, week {period}", ""
        name = place.label or _WORDS["place"].get(place.id) or territories("en").get(place.id, place.id)
        indicator = f"{indicator} ({said})".strip() if said and said != unit else indicator
        texts = name, indicator, ", ".join(breakdown), period, "%" if unit == PERCENT else unit
        return texts, _power(self._code(codes, "power")) or len(str(measure.scale or 1)) - 1


def _words(key: str, code: Code) -> str:
    return code.label or _WORDS.get(key, _WORDS["other"]).get(code.id, code.id)


def _broken_down(codes: Mapping[str, Code], keys: Sequence[str]) -> Iterator[str]:
    for key in keys:
        code = codes.get(key, Code())
        if any(code) and not any(key_of(part) in DATA["codes"]["whole"] for part in code):
            yield _words(key, code)


def _is_unit_code(code: Code) -> bool:
    return any(piece in _WORDS["unit"] or piece in CURRENCIES or "IDX" in piece for piece in code.id.split("_"))


@lru_cache(maxsize=256)
def _unit(code: Code) -> tuple[str, Measure]:
    """Return a unit in words, and what they mean. The thousand of "per thousand persons" is no scale."""
    said = code.label or " ".join(_WORDS["unit"].get(piece, piece) for piece in code.id.split("_"))
    return said, Measure(PERCENT) if _IN_PERCENT.search(said) else measure_of_words(_PER.split(said)[0])


def _power(code: Code) -> int:
    given = _WORDS["powers"].get(key_of(code.id or code.label), code.id or "0")
    if not re.fullmatch(r"-?\d\d?(?:\.0+)?", given):
        raise UnreadableError(f"the unit multiplier “{given:.20}” is no power of ten; export the data with its codes")
    return int(Decimal(given))
