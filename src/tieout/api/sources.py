"""Reading files once, for any job."""

import os
from collections.abc import Iterable
from functools import cached_property
from importlib.util import find_spec
from typing import TYPE_CHECKING

from tieout.core import extras
from tieout.core.paths import StrPath as StrPath
from tieout.core.paths import files_in
from tieout.facts.source import Source
from tieout.match.index import Index
from tieout.read import read_file
from tieout.read.options import Options, scale_given

if TYPE_CHECKING:
    from tieout.jobs.ask.fields import Fields


class Sources:
    """Documents that have been read once, to hand to any job. `tieout.load` makes them."""

    def __init__(self, sources: Iterable[Source]) -> None:
        self._sources = tuple(sources)

    @cached_property
    def _index(self) -> Index:
        return Index(self._sources)

    @cached_property
    def _fields(self) -> "Fields":
        from tieout.jobs.ask.fields import Fields

        return Fields(self._sources, self._index)

    def __len__(self) -> int:
        return len(self._sources)

    def __repr__(self) -> str:
        return f"<Sources {[source.name for source in self._sources]}>"


Inputs = StrPath | Iterable[StrPath] | Sources


def load(
    paths: Inputs,
    *,
    password: str | None = None,
    locale: str | None = None,
    scale: str | int | None = None,
    queries: StrPath | None = None,
) -> Sources:
    """Read files, and the files in folders. `queries` is a TOML file of SQL queries, whose results are a source too.

    `scale` is that of the tables that state none: "thousands", "millions" or "billions", or the same as a number.
    """
    options = Options(password, locale, scale=scale_given(scale))
    if queries is not None:
        return Sources(
            [*load(paths, password=password, locale=locale, scale=scale)._sources, queried(queries, options)]
        )
    if isinstance(paths, Sources):
        return paths
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    return Sources(Source(read_file(path, options)) for path in files_in(given))


def queried(path: StrPath, options: Options) -> Source:
    if not find_spec("sqlalchemy"):
        raise extras.missing("server", f"{path}: a query")
    from tieout.panel.queries import read_queries

    return Source(read_queries(path, Options(locale=options.locale, scale=options.scale)))
