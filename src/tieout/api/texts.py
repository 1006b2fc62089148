"""Sources in memory: `Text`, and the other libraries' objects that stand for one."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from itertools import groupby
from typing import Any

from tieout.core.errors import UsageError
from tieout.core.numbers import Convention
from tieout.facts.chunks import Chunk
from tieout.facts.source import Source
from tieout.language.periods import parse_period
from tieout.read import read_bytes
from tieout.read.document import Document
from tieout.read.limits import FILE_SIZE, MEGABYTE
from tieout.read.options import SCALES, Options, scale_given

_BYTES = bytes | bytearray | memoryview
_BESIDE_TEXT = {
    "text",
    "page_content",
    "metadata",
    "name",
    "id",
    "source",
    "page",
    "score",
    "entity",
    "period",
    "scale",
}


@dataclass(frozen=True, eq=False)
class Text:
    """A source in memory: a string, or a file's bytes, a stream, a data frame or records.

    `entity` says whose figures they are. `period` and `scale` are for tables that have lost their headers:
    `period` is that of the first column, or a list with each column's.
    """

    text: Any = field(repr=False)
    name: str | None = None
    _: KW_ONLY
    entity: str | None = None
    period: str | int | Sequence[str | int] | None = None
    scale: str | int | None = None
    _id: str | None = field(default=None, repr=False)  # a retriever's own


def texts_among(given: Iterable[Any]) -> Iterator[Any]:
    """Yield a `Text` for each source in memory, and anything else as it is. Records in a row are one table."""
    for are_records, run in groupby(given, _is_record):
        several = list(run)
        yield from [Text(several)] if are_records else (as_text(one) or one for one in several)


def as_text(given: Any) -> Text | None:
    """Return one source in memory as a `Text`, or None for a path or several sources."""
    if isinstance(given, Text | str | os.PathLike):
        return given if isinstance(given, Text) else None
    if isinstance(given, tuple) and len(given) == 2 and isinstance(given[0], str) and _is_file(given[1]):
        return Text(given[1], given[0])
    if _is_file(given) or _is_frame(given) or _is_record(given):
        return Text(given)
    if isinstance(given, Mapping):
        about = {**given, **(given.get("metadata") or {})}
        return _retrieved(given.get("text", given.get("page_content")), about, given.get("id"))
    if hasattr(given, "page_content"):  # LangChain's
        return _retrieved(given.page_content, getattr(given, "metadata", {}), getattr(given, "id", None))
    if hasattr(given, "get_content"):  # LlamaIndex's
        return _retrieved(given.get_content(), getattr(given, "metadata", {}), getattr(given, "node_id", None))
    return None


def _is_file(given: object) -> bool:
    return isinstance(given, _BYTES) or hasattr(type(given), "read") or hasattr(given, "readinto")


def _is_frame(given: object) -> bool:
    return any(hasattr(type(given), method) for method in ("itertuples", "iter_rows", "to_frame"))


def _is_record(given: object) -> bool:
    """A dictionary that has just a text and what is known of it is a chunk."""
    if not isinstance(given, Mapping):
        return False
    return not (isinstance(given.get("text", given.get("page_content")), str) and given.keys() <= _BESIDE_TEXT)


def _retrieved(text: str, about: Mapping[str, Any], id: object) -> Text:
    """Metadata was not written for tieout, so a value that it cannot use is passed over."""
    name = next(filter(None, (about.get("name"), about.get("source"), about.get("file_name"), id)), None)
    entity, period, scale = (about.get(key) for key in ("entity", "period", "scale"))
    return Text(
        text,
        str(name) if name else None,
        entity=entity if isinstance(entity, str) else None,
        period=period if all(map(parse_period, _periods(period))) else None,
        scale=scale if scale in (*SCALES, *SCALES.values()) else None,
        _id=None if id is None else str(id),
    )


def _periods(period: object) -> list[str]:
    return [str(one) for one in (period if isinstance(period, list | tuple) else [period]) if one is not None]


def name_of(text: Text, number: int = 1) -> str:
    """Return its own name, its stream's, or one by its kind and its place among the sources."""
    if not isinstance(text.name, str | os.PathLike | int | None):
        raise UsageError(f"a source's name is a {type(text.name).__name__}; give a string")
    if text.name not in (None, ""):
        return str(text.name)
    if _is_file(text.text) and isinstance(own := getattr(text.text, "name", None), str):
        return own
    return f"{'text' if isinstance(text.text, str) else 'file' if _is_file(text.text) else 'table'} {number}"


def may_be_mail(text: Text) -> bool:
    """Return whether it is a file's bytes or text, and no table or chunk that is described from outside."""
    is_described = any(said is not None for said in (text.entity, text.period, text.scale))
    return (isinstance(text.text, str) or _is_file(text.text)) and not is_described


def bytes_in(text: Text) -> bytes:
    """Return a string, bytes or a whole stream as a file's bytes."""
    content = text.text
    if not isinstance(content, str | _BYTES):
        if not _is_file(content):
            raise UsageError(f"{name_of(text)}: a {type(content).__name__} is no file; give a path, bytes or a stream")
        try:
            if hasattr(content, "seekable") and content.seekable():
                content.seek(0)
            content = content.read(FILE_SIZE.most * MEGABYTE + 1)
        except (OSError, ValueError) as error:
            raise UsageError(f"{name_of(text)}: the stream cannot be read ({error}); open it with 'rb'") from error
    if not isinstance(content, str | _BYTES):
        raise UsageError(f"{name_of(text)}: the stream gave a {type(content).__name__}; give its bytes")
    return content.encode(errors="replace") if isinstance(content, str) else bytes(content)


def source_of(text: Text, name: str, options: Options) -> Source:
    """Read it under a name that no other source has."""
    if not isinstance(text.entity, str | None):
        raise UsageError(f"{name}: the entity is a {type(text.entity).__name__}; give its name")
    document = _document(text, name, replace(options, scale=scale_given(text.scale) or options.scale))
    labels = [str(one) for one in (text.name, text._id) if one is not None]
    if _is_file(text.text) and not text.entity and text.period is None:
        return Source(document)
    return Chunk(document, (text.entity or "").strip(), _periods(text.period), labels)


def _document(text: Text, name: str, options: Options) -> Document:
    content = text.text
    if isinstance(content, str):
        from tieout.read.formats import read_string

        return read_string(content, name, options) if content.strip() else Document(name, (), Convention())
    if _is_file(content):
        return read_bytes(bytes_in(text), name, options)
    from tieout.read.memory import read_frame, read_records

    if _is_frame(content):
        return read_frame(content, name, options)
    if isinstance(content, Mapping | list | tuple):
        return read_records(content, name, options)
    raise UsageError(f"{name}: a {type(content).__name__} is no source; give a string, bytes, a data frame or records")
