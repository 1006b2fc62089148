"""What `tieout extract`, `audit` and `triage` do with one input, here or in another process.

Everything is imported late, so that a command that only hands these out to processes loads no reader.
"""

from __future__ import annotations

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from tieout.core.errors import TieoutError
from tieout.core.paths import STDIN, as_typed

if TYPE_CHECKING:
    from markupsafe import Markup

    from tieout.facts.source import Source
    from tieout.jobs.extract.results import Extraction
    from tieout.jobs.extract.schema import Schema
    from tieout.llm import Models
    from tieout.read.document import Document
    from tieout.read.options import Options


class Outcome(NamedTuple):
    """`record` is what --json prints. The result and its part of a page are there only if they were asked for."""

    record: dict[str, Any]
    result: Any = None
    panel: Markup | None = None

    @property
    def error(self) -> str | None:
        return self.record.get("error")


@dataclass(kw_only=True)
class Job(ABC):
    schema: str | None
    password: str | None
    locale: str | None
    hidden: bool = False
    models: Models | None = None
    keeps_result: bool = True
    draws_panel: bool = False

    def __call__(self, name: str, progress: Callable[[int, int], None]) -> Outcome:
        from tieout.read.options import Options

        schema = self._schema  # a mistake in it is no one file's, and ends the batch
        try:
            options = Options(self.password, self.locale, progress=progress, hidden=self.hidden)
            result, source = self._run(name, schema, options)
            panel = self._panel(result, source) if self.draws_panel else None  # now, while the pages are in memory
        except Exception as error:
            return self.failed(name, explained(name, error))
        return Outcome(result.to_dict(), result if self.keeps_result else None, panel)

    def failed(self, name: str, message: str) -> Outcome:
        from tieout.render.wording import Failure

        failure = Failure(as_typed(name), message)
        if not self.draws_panel:
            return Outcome(failure.to_dict(), failure)
        from tieout.render.html import failure_panel

        return Outcome(failure.to_dict(), failure, failure_panel(message))

    @cached_property
    def _schema(self) -> Schema | None:
        if not self.schema:
            return None
        from tieout.jobs.extract.loading import load_schema

        return load_schema(self.schema)

    @abstractmethod
    def _run(self, name: str, schema: Schema | None, options: Options) -> tuple[Extraction, Source]: ...

    def _panel(self, result: Any, source: Source) -> Markup:
        from tieout.render.html import fields_panel

        return fields_panel(result, source)


class Extracting(Job):
    def _run(self, name: str, schema: Schema | None, options: Options) -> tuple[Extraction, Source]:
        from tieout.jobs.extract.extract import extract_fields
        from tieout.jobs.extract.skimming import extract_file

        if not self.models:
            return extract_file(_input_bytes(name), as_typed(name), options, schema)
        source, schema = _chosen(name, schema, options)
        return extract_fields(source, schema, models=self.models), source


@dataclass(kw_only=True)
class Auditing(Job):
    values: Mapping[str, Any]

    def _run(self, name: str, schema: Schema | None, options: Options) -> tuple[Extraction, Source]:
        from tieout.jobs.extract.audit import audit_values

        source, schema = _chosen(name, schema, options)
        return audit_values(self.values, source, schema), source


class Triaging(Job):
    def _run(self, name: str, schema: Schema | None, options: Options) -> tuple[Extraction, Source]:
        from tieout.intake.stages import Original, run_stages

        original = Original(as_typed(name), _input_bytes(name), schema, options, self.models)
        return run_stages(original), original.source

    def _panel(self, result: Any, source: Source) -> Markup:
        from tieout.render.triage import panel

        return panel(result, source)


def read_input(name: str, options: Options) -> Document:
    from tieout.read import read_bytes

    return read_bytes(_input_bytes(name), as_typed(name), options)


def explained(name: str, error: Exception) -> str:
    """Even a fault of ours on one file must not cost a batch of thousands."""
    is_foreseen = isinstance(error, TieoutError)
    return as_typed(str(error) if is_foreseen else f"{name}: tieout failed on this file ({error!r}); please report it")


def _input_bytes(name: str) -> bytes:
    from tieout.read import bytes_of

    return sys.stdin.buffer.read() if name == STDIN else bytes_of(name)


def _chosen(name: str, schema: Schema | None, options: Options) -> tuple[Source, Schema]:
    from tieout.facts.source import Source
    from tieout.jobs.extract.choice import chosen

    return chosen(Source(read_input(name, options)), schema)
