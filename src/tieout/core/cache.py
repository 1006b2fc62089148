"""Costly results on disk, as compressed JSON. The cache only saves time: no fault in it may fail a job."""

import hashlib
import logging
import os
import tempfile
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Generic, TypeVar

from platformdirs import user_cache_path
from pydantic import TypeAdapter

_MOST_BYTES = 200_000_000  # about 10,000 pages; the entries used longest ago go first
_log = logging.getLogger(__name__)

Entry = TypeVar("Entry")


def folder() -> Path:
    return Path(os.environ.get("TIEOUT_CACHE_DIR") or user_cache_path("tieout", appauthor=False))


class Cache(Generic[Entry]):
    """What one engine made of one content, in a folder for each `purpose`. Nothing `secret` is written."""

    def __init__(self, purpose: str, kind: type[Entry], content: bytes, engine: str, secret: bool) -> None:
        self._adapter, self._secret = TypeAdapter(kind), secret
        self._stem = f"{hashlib.sha256(content).hexdigest()} {engine}"
        self._folder = folder() / purpose
        self._suffix = f".{purpose}"

    def get(self, part: str) -> Entry | None:
        try:
            entry = self._adapter.validate_json(zlib.decompress(self._path(part).read_bytes()))
        except (OSError, ValueError, zlib.error) as error:
            _log.debug("nothing in %s for %s: %s", self._folder, part, error)
            return None
        _attempt(self._path(part).touch)
        return entry

    def put(self, part: str, entry: Entry) -> None:
        def write() -> None:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=self._folder, suffix=self._suffix, delete=False) as file:
                file.write(zlib.compress(self._adapter.dump_json(entry)))
            Path(file.name).replace(self._path(part))  # so that no other process sees half an entry

        if not self._secret:
            _attempt(write)

    def trim(self) -> None:
        def remove_oldest() -> None:
            entries = [(path.stat(), path) for path in self._folder.glob(f"*{self._suffix}")]
            size = 0
            for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
                if (size := size + status.st_size) > _MOST_BYTES:
                    path.unlink(missing_ok=True)

        _attempt(remove_oldest)

    def _path(self, part: str) -> Path:
        return self._folder / f"{hashlib.sha256(f'{self._stem} {part}'.encode()).hexdigest()[:40]}{self._suffix}"


@cache
def code_version() -> str:
    """Changes with any file of the package, so that nothing outlives the code that made it."""
    files = sorted(path for path in Path(__file__).parents[1].rglob("*") if path.suffix in (".py", ".toml"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()


def _attempt(upkeep: Callable[[], None]) -> None:
    try:
        upkeep()
    except OSError as error:
        _log.info("the cache cannot be updated: %s", error)
