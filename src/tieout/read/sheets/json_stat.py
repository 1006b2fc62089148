"""JSON-stat 1 and 2: a cube whose values are listed with the last dimension changing fastest."""

import math
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from tieout.core.errors import UnreadableError
from tieout.read.limits import OBSERVATIONS
from tieout.read.sheets.figures import Figure
from tieout.read.sheets.observations import Code, Observation, key_of, sheet_of
from tieout.read.sheets.sheet import Sheet

_KEYS = {"time": "TIME_PERIOD", "geo": "REF_AREA", "metric": "INDICATOR"}  # for the roles that a data set states

_Category = dict[str, Code]  # its own code, and what it says of the unit


def json_stat_sheets(value: Any, source: str) -> list[Sheet]:
    """Return a sheet for each data set, alone or in a bundle or a collection. Other JSON gives none."""
    try:
        return [_sheet(dataset, path, source) for dataset, path in _datasets(value)]
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        raise UnreadableError(f"{source}: not valid JSON-stat ({error!r:.60}); download it again") from error


def _datasets(value: Any) -> Iterator[tuple[dict[str, Any], str]]:
    if not isinstance(value, dict):
        return
    members = [(value, ""), *((one, f"/{key.replace('~', '~0').replace('/', '~1')}") for key, one in value.items())]
    if value.get("class") == "collection":
        members += [(one, f"/link/item/{at}") for at, one in enumerate(value.get("link", {}).get("item", ()))]
    for one, path in members:
        has_cube = isinstance(one, dict) and "value" in one and isinstance(one.get("dimension"), dict)
        if has_cube and "size" in {*one, *one["dimension"]}:
            yield one, path


def _sheet(dataset: dict[str, Any], path: str, source: str) -> Sheet:
    dimensions = dataset["dimension"]
    cube = dataset if "size" in dataset else dimensions  # where version 1 has it
    keys = {ids[0]: _KEYS[role] for role, ids in (cube.get("role") or {}).items() if ids and role in _KEYS}
    axes = [_categories(dimensions[name]["category"], keys.get(name, key_of(name))) for name in cube["id"]]
    values, status = dataset["value"], dataset.get("status") or ""
    OBSERVATIONS.check(len(values) - (values.count(None) if isinstance(values, list) else 0), source)
    size = math.prod(map(len, axes))
    if [len(axis) for axis in axes] != [*map(int, cube["size"])] or (isinstance(values, list) and len(values) != size):
        raise ValueError("the sizes do not fit the values")
    observations = []
    for key, number in values.items() if isinstance(values, dict) else enumerate(values):
        if not 0 <= (at := int(key)) < size:
            raise IndexError(at)
        if number is not None:
            codes = _codes_at(at, axes) | {"OBS_STATUS": Code(_status(status, at))}
            figure = Figure(number) if isinstance(number, Decimal) else str(number)
            observations.append(Observation(codes, figure, f"{path}/value/{key}"))
    return sheet_of(observations, str(dataset.get("label") or ""))


def _categories(category: dict[str, Any], key: str) -> list[_Category]:
    """Return a dimension's categories in their order. One that has a single category needs no index."""
    labels, units = category.get("label") or {}, category.get("unit") or {}
    index = category.get("index", list(labels))
    ids = sorted(index, key=index.get) if isinstance(index, dict) else index  # type: ignore[arg-type]
    return [{key: Code(str(one), str(labels.get(one, ""))), **_unit(units.get(one) or {})} for one in ids]


def _unit(unit: dict[str, Any]) -> _Category:
    said = " ".join(dict.fromkeys(str(unit[key]) for key in ("label", "base", "symbol") if unit.get(key)))
    return {"UNIT_MEASURE": Code("", said), "UNIT_MULT": Code(str(unit.get("multiplier") or 0))} if unit else {}


def _codes_at(at: int, axes: list[list[_Category]]) -> _Category:
    codes: _Category = {}
    for axis in reversed(axes):
        at, place = divmod(at, len(axis))
        codes = axis[place] | codes
    return codes


def _status(status: Any, at: int) -> str:
    """A status is given for each value, for some, or once for all."""
    if isinstance(status, list):
        return str(status[at if len(status) > 1 else 0] or "")
    return str(status.get(str(at)) or "") if isinstance(status, dict) else str(status)
