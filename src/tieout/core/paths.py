"""The files that a caller names."""

import errno
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from tieout.core.errors import UsageError

StrPath = str | os.PathLike[str]
STDIN = "-"
_FULL = "the disk is full; make room on it"
_WHY_NOT_WRITTEN = {errno.ENOSPC: _FULL, errno.EDQUOT: _FULL, errno.EFBIG: "the file is too large for this disk"}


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


def write_whole(target: Path, content: bytes | Iterable[bytes]) -> None:
    """Write a file beside the target and rename it, so that a failure leaves the earlier file as it was."""
    real = target.resolve()  # a link stays a link
    draft = real.with_name(f".tieout-{os.urandom(6).hex()}.part")
    try:
        if real.exists() and not os.access(real, os.W_OK):  # a rename would not ask
            raise PermissionError(errno.EACCES, "the file is read-only")
        with draft.open("xb") as file:
            if real.is_file():
                shutil.copymode(real, draft)
            file.writelines([content] if isinstance(content, bytes) else content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(real)
    except OSError as error:
        cause = _WHY_NOT_WRITTEN.get(error.errno or 0, f"{error.strerror}; close it")
        raise UsageError(f"{target}: {cause}, or give --out another name") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def as_typed(words: str) -> str:
    """An argument or a file's name. Under an ASCII locale, Python hands over each byte of "å" as a stand-in."""
    try:
        return words.encode(errors="surrogateescape").decode()
    except UnicodeError:
        return words


def is_same_file(one: StrPath, other: StrPath) -> bool:
    return Path(one).resolve() == Path(other).resolve()
