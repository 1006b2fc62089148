"""Reading sources once, for any job."""

import os
import re
from collections.abc import Callable, Container, Iterable, Iterator
from functools import cached_property, lru_cache
from importlib.util import find_spec
from itertools import chain, count
from typing import TYPE_CHECKING, Any

from tieout.api.portfolio import FEW, Portfolio, packed_away
from tieout.api.texts import Text, as_text, bytes_in, name_of, source_of, texts_among
from tieout.core import extras
from tieout.core.errors import UsageError
from tieout.core.paths import StrPath as StrPath
from tieout.core.paths import files_in
from tieout.facts.source import Source
from tieout.match.index import Index
from tieout.read import bytes_of, read_file
from tieout.read.options import Options, scale_given

if TYPE_CHECKING:
    from tieout.jobs.ask.fields import Fields

_LONGEST_NAME = 255  # characters
_KEPT_OPEN = 32  # choices of companies
_PROSE = re.compile(
    r"[\n\0]|\w[.!?]\s*$|^(?:\S+ +){5}(?!.*\.\w{2,4}$)"
)  # a break, a full stop, or many words and no ending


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

    @cached_property
    def _portfolio(self) -> Portfolio:
        return Portfolio(self._sources)

    def _about(self, companies: frozenset[str]) -> "Sources":
        """Return those of some companies, or with none named, all of them."""
        return self._narrowed(companies) if companies else self

    @cached_property
    def _narrowed(self) -> Callable[[frozenset[str]], "Sources"]:
        @lru_cache(_KEPT_OPEN)
        def narrowed(companies: frozenset[str]) -> Sources:
            few = Sources(self._portfolio.of(companies))
            if not all(source.entity for source in few._sources):  # it may be another company's, so a name still tells
                few._index.rival_entities = few._index.entities
            return few

        return narrowed

    def __len__(self) -> int:
        return len(self._sources)

    def __repr__(self) -> str:
        return f"<Sources {[source.name for source in self._sources]}>"


Inputs = StrPath | Text | Sources | Iterable[Any] | Any  # the last is any library's data frame or document


def load(
    paths: Inputs,
    *,
    password: str | None = None,
    locale: str | None = None,
    scale: str | int | None = None,
    queries: StrPath | None = None,
    hidden: bool = False,
) -> Sources:
    """Read files, the files in folders, and sources in memory. `queries` is a TOML file of SQL queries, for one more.

    `scale` is that of the tables that state none: "thousands", "millions" or "billions", or the same as a number.
    With `hidden`, a workbook's hidden sheets, rows and columns are read too.
    """
    options = Options(password, locale, scale=scale_given(scale), hidden=hidden)
    if isinstance(paths, Sources) and queries is None:
        return paths
    sources: list[Source] = []
    names: set[str] = set()
    for one in each_source(paths):
        if isinstance(one, Text):
            sources.append(source_of(one, unused(name_of(one, len(sources) + 1), names), options))
        elif isinstance(one, Source):
            sources.append(one)
        else:
            source = Source(read_file(one, options))
            sources.append(packed_away(source) if sources[FEW:] else source)
        names.add(sources[-1].name)
    return Sources(sources if queries is None else [*sources, queried(queries, options)])


def each_source(given: Inputs) -> Iterator[StrPath | Text | Source]:
    """Yield each file, text and source that has been read, out of folders and lists."""
    if isinstance(given, Sources):
        yield from given._sources
    elif isinstance(given, Source):
        yield given
    elif text := as_text(given):
        yield text
    elif isinstance(given, str | os.PathLike):
        yield from files_in([as_path(given)])
    elif isinstance(given, Iterable):
        yield from (source for one in texts_among(given) for source in each_source(one))
    else:
        raise UsageError(f"{given!r:.60} is not a path; give a file, a folder, a tieout.Text or a data frame")


def file_of(given: Inputs, wanted: str) -> tuple[str, bytes]:
    """Return the name and the bytes of one file, on disk or in memory. `wanted` says what else to give."""
    if isinstance(given, str | os.PathLike):
        return os.fspath(given), bytes_of(as_path(given))
    if not (text := as_text(given)):
        raise UsageError(f"{given!r:.60} is not a path; give {wanted}")
    return name_of(text), bytes_in(text)


def as_path(given: StrPath) -> StrPath:
    """Return a path, and refuse a string that is a source's own text."""
    is_prose = isinstance(given, str) and (len(given) > _LONGEST_NAME or _PROSE.search(given))
    if is_prose and not os.path.exists(given):  # noqa: PTH110 - `Path.exists` raises for a long name
        raise UsageError(f"{given!r:.60}: no such file. A str is a path; give a text as tieout.Text(text, name=...)")
    return given


def unused(name: str, taken: Container[str]) -> str:
    """Return a name that is not taken, since evidence tells its source by name."""
    stem, ending = os.path.splitext(name)  # noqa: PTH122 - it may be an address, or any words
    return next(one for one in chain([name], (f"{stem} ({n}){ending}" for n in count(2))) if one not in taken)


def queried(path: StrPath, options: Options) -> Source:
    if not find_spec("sqlalchemy"):
        raise extras.missing("server", f"{path}: a query")
    from tieout.panel.queries import read_queries

    return Source(read_queries(path, Options(locale=options.locale, scale=options.scale)))
