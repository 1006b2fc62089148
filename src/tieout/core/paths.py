"""The files that a caller names."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from tieout.core.errors import UsageError

StrPath = str | os.PathLike[str]
STDIN = "-"


def files_in(paths: Iterable[StrPath]) -> Iterator[StrPath]:
    """Each file as given, and each folder's files in order of name, less hidden ones."""
    for path in paths:
        if not isinstance(path, str | os.PathLike):
            raise UsageError(f"{path!r:.60} is not a path; give a file, a folder or what tieout.load returned")
        if not Path(path).is_dir():
            yield path
            continue
        inside = [file for file in sorted(Path(path).rglob("*")) if file.is_file()]
        visible = [file for file in inside if not any(part[0] == "." for part in file.relative_to(path).parts)]
        if not visible:
            raise UsageError(f"{path}: the folder has no files; give one that does")
        yield from visible


def as_typed(words: str) -> str:
    """An argument or a file's name. Under an ASCII locale, Python hands over each byte of "å" as a stand-in."""
    try:
        return words.encode(errors="surrogateescape").decode()
    except UnicodeError:
        return words


def is_same_file(one: StrPath, other: StrPath) -> bool:
    return Path(one).resolve() == Path(other).resolve()
