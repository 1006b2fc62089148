"""JSON and JSON Lines. A list of objects is a table, and each value is named by its JSON Pointer."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from itertools import chain
from typing import Any

from tieout.core.errors import UnreadableError
from tieout.read.assembly import listed
from tieout.read.document import Document
from tieout.read.limits import ALL_CELLS, CELLS, DEPTH
from tieout.read.options import Options
from tieout.read.sheets import Sheet, document_of_sheets
from tieout.read.sheets.figures import Figure
from tieout.read.sheets.json_stat import json_stat_sheets

Entry = tuple[Any, str]  # a value and its pointer


def read_json(text: str, source: str, options: Options) -> Document:
    damaged: list[str] = []
    ALL_CELLS.check(text.count(","), source)
    try:
        value = _loads(text, source)
    except json.JSONDecodeError as error:
        value = _lines(text, source, damaged)
        if len(damaged) > len(value) or not any(isinstance(record, dict) for record in value):
            cause = f"line {error.lineno}: {error.msg.lower()}"
            raise UnreadableError(f"{source}: not valid JSON ({cause}); mend it or export it again") from error
    document = document_of_sheets(json_stat_sheets(value, source) or _plain_sheets(value, source), source, options)
    return replace(document, unread=listed("unread_rows", "Not valid JSON", damaged, "Mend or remove those lines."))


def _loads(text: str, source: str) -> Any:
    try:
        return json.loads(text, parse_float=Decimal, parse_int=Decimal, parse_constant=lambda _: None, strict=False)
    except RecursionError as error:
        raise DEPTH.passed(source) from error


def _lines(text: str, source: str, damaged: list[str]) -> list[Any]:
    records = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            records += [_loads(line.rstrip(", "), source)] if line.strip() else []
        except json.JSONDecodeError:
            damaged.append(f"line {number}")
    return records


def _plain_sheets(value: Any, source: str) -> Iterator[Sheet]:
    level, cells = [value], 0
    while level:  # counting is many times quicker than naming each value
        CELLS.check(cells := cells + sum(not isinstance(one, dict | list) for one in level), source)
        nested = (one.values() if isinstance(one, dict) else one for one in level if isinstance(one, dict | list))
        level = list(chain.from_iterable(nested))
    return _sheets(value, "", "", source)


def _sheets(value: Any, path: str, name: str, source: str) -> Iterator[Sheet]:
    """A value's plain members, then its tables, then whatever is nested in those."""
    DEPTH.check(path.count("/"), source)
    members = _members(value, path)
    plain = {key: entry for key, entry in members.items() if not isinstance(entry[0], dict | list)}
    nested = {key: entry for key, entry in members.items() if key not in plain}
    pairs = [
        [((key if isinstance(value, dict) else name).replace("_", " "), at), (one, at)]
        for key, (one, at) in plain.items()
    ]
    yield _sheet(name if pairs else "", [pair for pair in pairs if not isinstance(pair[1][0], Decimal | None)])
    yield _sheet("", [pair for pair in pairs if isinstance(pair[1][0], Decimal)])
    records = {key: _flattened(*entry, source) for key, entry in nested.items() if isinstance(entry[0], dict)}
    keys = list(dict.fromkeys(key for record in records.values() for key in record))
    are_rows = len(records) == len(nested) and (isinstance(value, list) or _are_alike(records, keys))
    if records and are_rows:
        keys = [
            key for key in keys if not any(key in one and isinstance(one[key][0], list) for one in records.values())
        ]
        ALL_CELLS.check(len(keys) * len(records), source)
        named = isinstance(value, dict)
        header: list[Entry] = [("", path)] * named + [(key.replace("_", " "), path) for key in keys]
        rows = [
            [(row, nested[row][1])] * named + [one.get(key, (None, "")) for key in keys] for row, one in records.items()
        ]
        yield _sheet(name, [header, *rows])
        inner = [(key, entry) for one in records.values() for key, entry in one.items()]
    elif isinstance(value, list) and nested and all(_is_row(one) for one, _ in nested.values()):
        yield _sheet(name, [list(_members(*entry).values()) for entry in nested.values()])
        inner = []
    else:
        inner = [(key if isinstance(value, dict) else name, entry) for key, entry in nested.items()]
    for key, (one, at) in inner:
        if isinstance(one, dict | list):
            yield from _sheets(one, at, key, source)


def _members(value: Any, path: str) -> dict[str, Entry]:
    items = value.items() if isinstance(value, dict) else enumerate(value if isinstance(value, list) else [value])
    return {str(key): (one, f"{path}/{str(key).replace('~', '~0').replace('/', '~1')}") for key, one in items}


def _flattened(record: Any, path: str, source: str) -> dict[str, Entry]:
    DEPTH.check(path.count("/"), source)
    flat: dict[str, Entry] = {}
    for key, (one, at) in _members(record, path).items():
        inner = _flattened(one, at, source) if isinstance(one, dict) else {"": (one, at)}
        flat.update({f"{key} {name}".strip(): entry for name, entry in inner.items()})
    return flat


def _are_alike(records: Mapping[str, Mapping[str, Entry]], keys: list[str]) -> bool:
    return len(records) > 1 and all(2 * len(record) > len(keys) for record in records.values())


def _is_row(value: Any) -> bool:
    return isinstance(value, list) and not any(isinstance(one, dict | list) for one in value)


def _sheet(name: str, rows: list[list[Entry]]) -> Sheet:
    sheet = Sheet(name.replace("_", " "))
    for row, entries in enumerate(rows):
        for column, (value, path) in enumerate(entries):
            if value is not None and value != "" and not isinstance(value, list):
                sheet.values[row, column] = Figure(value) if isinstance(value, Decimal) else str(value)
                sheet.paths[row, column] = path or "/"
    return sheet
