"""The folders that the tools may read, and nothing outside them, whatever links or `..` lead there."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path

from tieout.api.inline import InlineText
from tieout.api.sources import Sources, load
from tieout.core.errors import UnreadableError, UsageError
from tieout.jobs.extract.loading import built_in

_LISTED, _MOST_SOURCES, _KEPT = 40, 100, 100  # files
_LONGEST_PATH = 1000  # characters


class Folders:
    def __init__(self, folders: Iterable[Path], password: str | None, locale: str | None) -> None:
        self.roots = [Path(os.path.realpath(folder.expanduser())) for folder in folders]
        if not self.roots:
            raise UsageError("the tools may read only folders that you name; give one, as in `tieout mcp ~/reports`")
        if absent := next((root for root in self.roots if not root.is_dir()), None):
            raise UsageError(f"{absent}: no such folder; check the name")
        self._locale = locale
        self._read = lru_cache(_KEPT)(lambda file, *version: load(file, password=password, locale=locale))

    def sources(self, given: Sequence[str | InlineText]) -> Sources:
        """Return the files, and then the texts. A file is read again only when it has changed."""
        names, texts = (
            [one for one in given if isinstance(one, str)],
            [one for one in given if not isinstance(one, str)],
        )
        found = (file for name in names for file in self._files_in(self._found(name)))
        files = list(dict.fromkeys(islice(found, _MOST_SOURCES + 1)))
        if len(files) + len(texts) > _MOST_SOURCES:
            raise UsageError(f"that is over {_MOST_SOURCES} files; name those that matter")
        read = (self._read(file, file.stat().st_mtime_ns, file.stat().st_size) for file in files)
        return load([*read, *(text.as_text() for text in texts)], locale=self._locale)

    def schema(self, name: str | None) -> str | Path | None:
        if name is None or name in built_in():
            return name
        if not name.endswith(".toml"):
            raise UsageError(f"{name}: no such schema; give {', '.join(built_in())} or the path of a TOML file")
        return self._found(name)

    def listing(self) -> str:
        files = (str(file) for root in self.roots for file in self._files_in(root))
        first = list(islice(files, _LISTED + 1))
        return ", ".join(first[:_LISTED]) + (", and more" if first[_LISTED:] else "") or "no files"

    def _found(self, name: str) -> Path:
        """A relative name is tried in each folder. What lies outside gets one answer, whether it exists or not."""
        if "\n" in name or len(name) > _LONGEST_PATH:
            raise UsageError(f'{name!r:.60} is not a path; give a text as {{"text": ..., "name": ...}}')
        try:
            tried = [Path(os.path.realpath(root / Path(name).expanduser())) for root in self.roots]
        except (ValueError, RuntimeError) as error:
            raise UsageError(f"{name!r:.80} is not a path; give a file in the folders") from error
        if not (inside := [path for path in tried if self._allows(path)]):
            folders = ", ".join(map(str, self.roots))
            raise UsageError(f"{name}: hidden, or outside the folders that may be read; give a file in {folders}")
        if not (found := next(filter(os.path.exists, inside), None)):
            raise UnreadableError(f"{name}: no such file; there are {self.listing()}")
        return found

    def _allows(self, path: Path) -> bool:
        within = (path.relative_to(root).parts for root in self.roots if path.is_relative_to(root))
        return any(not any(part.startswith(".") for part in parts) for parts in within)

    def _files_in(self, path: Path) -> Iterator[Path]:
        if path.is_file():
            yield path
        for folder, subfolders, names in os.walk(path):
            subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
            files = (Path(os.path.realpath(Path(folder, name))) for name in sorted(names))
            yield from (file for file in files if self._allows(file) and file.is_file())
