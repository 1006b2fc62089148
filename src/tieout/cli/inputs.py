"""Reading a command's sources. One bad file does not stop the rest."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from tieout.api.batch import explained, read_input
from tieout.cli.output import complain
from tieout.cli.progress import Bars
from tieout.core.paths import as_typed, files_in

if TYPE_CHECKING:
    from tieout.api.sources import Sources
    from tieout.facts.source import Source
    from tieout.read.options import Options
    from tieout.render.wording import Failure


def expand(paths: Sequence[str]) -> list[str]:
    return [os.fspath(path) for path in files_in(paths)]


def reading_options(password: str | None, locale: str | None, scale: str | None, hidden: bool = False) -> "Options":
    from tieout.read.options import Options, scale_given

    factor = scale_given(int(scale) if scale and scale.isdecimal() else scale)
    return Options(password, locale, scale=factor, hidden=hidden)


def read_each(names: Sequence[str], options: "Options") -> list["Source | Failure"]:
    from tieout.api.portfolio import FEW, packed_away
    from tieout.facts.source import Source

    read: list[Source | Failure] = []
    with Bars(len(names)) as bars:
        for name in names:
            try:
                with bars.file(name) as progress:
                    source = Source(read_input(name, replace(options, progress=progress)))
                    read.append(packed_away(source) if read[FEW:] else source)
            except Exception as error:
                from tieout.render import wording

                complain(message := explained(name, error))
                read.append(wording.Failure(as_typed(name), message))
    return read


def open_sources(names: Sequence[str], queries: str | None, options: "Options", now: bool) -> tuple["Sources", bool]:
    """Like `read_sources`. Unless it is needed `now`, a PDF on its own is read when, and as far as, a job needs it."""
    from tieout.api.sources import Sources
    from tieout.api.statements import UnreadReport

    if not (now or queries or names[1:]) and (path := Path(names[0])).suffix.lower() == ".pdf" and path.is_file():
        return UnreadReport(lambda skim: read_sources(names, None, replace(options, skim=skim))[0][0]), False
    sources, failed = read_sources(names, queries, options)
    return Sources(sources), failed


def read_sources(names: Sequence[str], queries: str | None, options: "Options") -> tuple[list["Source"], bool]:
    """Those that could be read, and whether any could not. Exits with 2 if none could."""
    from tieout.api.sources import queried
    from tieout.facts.source import Source

    sources = [one for one in read_each(names, options) if isinstance(one, Source)]
    failed = len(sources) < len(names)
    sources += [queried(queries, options)] if queries else []
    if failed and not sources:
        raise typer.Exit(2)
    return sources, failed
