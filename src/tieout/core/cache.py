"""Costly results on disk. The cache only saves time: no fault in it may fail a job."""

import hashlib
import logging
import os
import tempfile
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Generic, Literal, TypeVar, get_args

from tieout.core import pickling
from tieout.core.errors import UsageError

_MEGABYTES = "200"  # of each purpose: about 10,000 scanned pages, or 100 long filings
_log = logging.getLogger(__name__)

Entry = TypeVar("Entry")
Purpose = Literal["documents", "ocr", "replies"]


def folder() -> Path:
    if named := os.environ.get("TIEOUT_CACHE_DIR"):
        return Path(named)
    from platformdirs import user_cache_path

    return user_cache_path("tieout", appauthor=False)


def most_bytes() -> float:
    """For each purpose. At zero nothing is written."""
    megabytes = os.environ.get("TIEOUT_CACHE_MB") or _MEGABYTES
    if not megabytes.replace(".", "", 1).isdecimal():
        raise UsageError(f"TIEOUT_CACHE_MB is {megabytes!r}; give a number of megabytes, or 0 for no cache")
    return float(megabytes) * 1e6


def clear() -> int:
    """Delete every entry, and return how many bytes that freed. Other files in the folder are not ours."""
    entries = [path for purpose in get_args(Purpose) for path in (folder() / purpose).glob(f"*.{purpose}")]
    freed = 0
    for path in entries:
        try:
            freed += path.stat().st_size
            path.unlink()
        except FileNotFoundError:
            continue  # another process trimmed it
        except OSError as error:
            raise UsageError(f"{path}: {error.strerror}; delete the folder {folder()} as its owner") from error
    return freed


class _Shelf(ABC, Generic[Entry]):
    """Entries that belong together, in a folder for each `purpose`. Without a key it holds nothing."""

    def __init__(self, purpose: Purpose, key: str | None) -> None:
        self._key = key if key and most_bytes() else None
        self._purpose, self._suffix = purpose, f".{purpose}"

    @abstractmethod
    def _encoded(self, entry: Entry) -> bytes: ...

    @abstractmethod
    def _decoded(self, data: bytes) -> Entry: ...

    def get(self, part: str) -> Entry | None:
        if not self._key:
            return None
        try:
            entry = self._decoded(zlib.decompress(self._path(part).read_bytes()))
        except (OSError, ValueError, zlib.error) as error:
            _log.debug("nothing in %s for %s: %s", self._purpose, part, error)
            return None
        _attempt(self._path(part).touch)
        return entry

    def put(self, part: str, entry: Entry, *, is_packed: bool = False) -> None:
        """An entry that `is_packed` already is not compressed again."""

        def write() -> None:
            path = self._path(part)
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=path.parent, suffix=self._suffix, delete=False) as file:
                file.write(zlib.compress(self._encoded(entry), level=0 if is_packed else 1))
            Path(file.name).replace(path)  # so that no other process sees half an entry

        if self._key:
            _attempt(write)

    def trim(self) -> None:
        """The entries used longest ago go first."""

        def remove_oldest() -> None:
            entries = [(path.stat(), path) for path in (folder() / self._purpose).glob(f"*{self._suffix}")]
            room = most_bytes()
            for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
                if (room := room - status.st_size) < 0:
                    path.unlink(missing_ok=True)

        if self._key:
            _attempt(remove_oldest)

    def _path(self, part: str) -> Path:
        name = hashlib.sha256(f"{self._key} {part}".encode(errors="backslashreplace")).hexdigest()[:40]
        return folder() / self._purpose / f"{name}{self._suffix}"


class Cache(_Shelf[Entry]):
    """What an outside `engine` made of one content, as JSON that outlasts upgrades. Nothing `secret` is written."""

    def __init__(self, purpose: Purpose, kind: type[Entry], content: bytes, engine: str, secret: bool) -> None:
        from pydantic import TypeAdapter

        super().__init__(purpose, None if secret else f"{hashlib.sha256(content).hexdigest()} {engine}")
        self._adapter = TypeAdapter(kind)

    def _encoded(self, entry: Entry) -> bytes:
        return self._adapter.dump_json(entry)

    def _decoded(self, data: bytes) -> Entry:
        return self._adapter.validate_json(data)


class Records(_Shelf[Entry]):
    """What this very version of tieout made of a document, as its own records."""

    def __init__(self, key: str | None) -> None:
        super().__init__("documents", key and f"{key} {_version()}")

    def put(self, part: str, entry: Entry, *, is_packed: bool = False) -> None:
        super().put(part, entry, is_packed=is_packed)
        self.trim()

    def remembered(self, part: str, make: Callable[[], Entry]) -> Entry:
        if (entry := self.get(part)) is None:
            self.put(part, entry := make())
        return entry

    def _encoded(self, entry: Entry) -> bytes:
        return pickling.dumps(entry)

    def _decoded(self, data: bytes) -> Entry:
        entry: Entry = pickling.loads(data)
        return entry


@cache
def _version() -> str:
    """Of the files as installed, since a clone or a glossary may change while the version number stays."""

    def files(path: str) -> Iterator[tuple[str, int, int]]:
        for entry in os.scandir(path):
            if entry.is_file():
                yield entry.name, entry.stat().st_size, entry.stat().st_mtime_ns
            elif entry.is_dir() and entry.name != "__pycache__":
                yield from files(entry.path)

    return hashlib.sha256(ascii(sorted(files(str(Path(__file__).parents[1])))).encode()).hexdigest()


def _attempt(upkeep: Callable[[], None]) -> None:
    try:
        upkeep()
    except OSError as error:
        _log.info("the cache cannot be updated: %s", error)
