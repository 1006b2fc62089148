"""tieout's own records as bytes, and back. Loading builds records and plain values, and calls nothing else."""

import io
import pickle
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import cache
from operator import attrgetter
from types import MappingProxyType
from typing import Any

from tieout.core.machine import collector_paused

_PLAIN = {("decimal", "Decimal"), ("datetime", "date"), (__name__, "read_only")}
_HOMES = tuple(f"tieout.{package}." for package in ("core", "read", "facts", "calc", "match", "jobs.extract"))


def dumps(record: object) -> bytes:
    pickler = pickle.Pickler(file := io.BytesIO(), protocol=5)
    pickler.dispatch_table = _REDUCERS
    with collector_paused():
        pickler.dump(record)
    return file.getvalue()


def loads(data: bytes) -> Any:
    try:
        with collector_paused():
            return _Unpickler(io.BytesIO(data)).load()
    except Exception as error:  # pickle raises errors of any kind at what it did not write
        raise ValueError(f"not tieout's records: {error}") from error


def read_only(mapping: dict[Any, Any]) -> MappingProxyType[Any, Any]:
    return MappingProxyType(mapping)


class _Reducers(dict[type, Callable[[Any], Any]]):
    """Pickle's table of how to save each kind of object, filled as the kinds are met."""

    def __missing__(self, kind: type) -> Callable[[Any], Any]:
        if not (reducer := _reducer_of(kind)):
            raise KeyError(kind)
        return self.setdefault(kind, reducer)


@cache
def _reducer_of(kind: type) -> Callable[[Any], Any] | None:
    """A record is saved as a call of its class, which is several times quicker than pickle's own way."""
    if hasattr(kind, "_fields"):
        return lambda record: (kind, record[:])
    if is_dataclass(kind) and len(fields(kind)) > 1 and all(one.init and not one.kw_only for one in fields(kind)):
        values = attrgetter(*(one.name for one in fields(kind)))
        return lambda record: (kind, values(record))
    return None


_REDUCERS = _Reducers({MappingProxyType: lambda proxy: (read_only, (dict(proxy),))})


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (module, name) in _PLAIN:
            return super().find_class(module, name)
        if module.startswith(_HOMES) and "." not in name:
            kind = super().find_class(module, name)
            is_ours = isinstance(kind, type) and kind.__module__ == module
            if is_ours and (is_dataclass(kind) or hasattr(kind, "_fields")):
                return kind
        raise pickle.UnpicklingError(f"{module}.{name} is not a record")
