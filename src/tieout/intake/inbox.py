"""Finding what has arrived: files, folders, Maildirs and mboxes, once or for as long as they are watched."""

import os
import re
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import BinaryIO

from tieout.core.errors import UnreadableError
from tieout.read.limits import FILE_SIZE, MEGABYTE
from tieout.read.mail import mbox

STDIN = "-"
_NOT_DOCUMENTS = re.compile(r"(?i)^(?:\.|~\$|Thumbs\.db$|desktop\.ini$|__MACOSX$)|\.(?:part|crdownload|tmp|lock|msf)$")


@dataclass(frozen=True, slots=True)
class Arrival:
    """One input's bytes, or why they could not be had. It `is_chosen` if somebody gave just this document."""

    source: str
    data: bytes = field(default=b"", repr=False)
    error: str | None = None
    is_chosen: bool = False


def arrivals(paths: Sequence[str], own: Collection[Path]) -> Iterator[Arrival]:
    """`own` are the store's files, which may lie in a folder that is given."""
    for path in paths:
        files = list(_files(path, own))
        if not files and not _is_maildir(Path(path)):
            yield Arrival(path, error=f"{path}: the folder has no files; give one that does, or add --watch")
        for file in files:
            for arrival in _contents(file, moves=file != path):
                yield replace(arrival, is_chosen=arrival.source == path)


def watcher(paths: Sequence[str], own: Collection[Path]) -> Callable[[], Iterator[Arrival]]:
    """Each call gives the files that have changed, and have then stayed the same since the call before."""
    seen: dict[str, tuple[int, int]] = {}
    given: dict[str, tuple[int, int]] = {}

    def look() -> Iterator[Arrival]:
        nonlocal seen, given
        before, seen = seen, {file: state for path in paths for file in _files(path, own) if (state := _state(file))}
        given = {file: state for file, state in given.items() if file in seen}
        for file, state in seen.items():
            if state[0] and state == before.get(file) and state != given.get(file):
                given[file] = state
                for arrival in _contents(file, moves=False):
                    if _state(file) != state:  # it is being written again, so this may be half a mail
                        break
                    yield arrival

    return look


def _state(file: str) -> tuple[int, int] | None:
    try:
        state = Path(file).stat()
    except OSError:
        return None
    return state.st_size, max(state.st_mtime_ns, state.st_ctime_ns)


def _is_maildir(folder: Path) -> bool:
    return all(os.path.isdir(folder / name) for name in ("new", "cur"))  # noqa: PTH112 - Path's raises on bad names


def _files(path: str, own: Collection[Path]) -> Iterator[str]:
    """In order of name. A folder that cannot be listed is given as a file, so that opening it says why."""
    if path == STDIN or not os.path.isdir(path):  # noqa: PTH112
        yield path
        return
    try:
        entries = sorted(os.scandir(path), key=lambda entry: entry.name)
    except OSError:
        yield path
        return
    is_maildir, folder = _is_maildir(Path(path)), Path(path).resolve()
    for entry in entries:
        if _NOT_DOCUMENTS.search(entry.name) or (is_maildir and (entry.name == "tmp" or entry.is_file())):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _files(entry.path, own)
        elif entry.is_file() and folder / entry.name not in own:
            yield entry.path


def unpacked(name: str, stream: BinaryIO) -> Iterator[Arrival]:
    """Each mail of an mbox, or else the one document."""
    head = stream.read(mbox.HEAD)
    if mbox.is_mbox(head):
        yield from (_sized(f"{name}#{number}", mail) for number, mail in enumerate(mbox.mails_in(head, stream), 1))
    else:
        yield _sized(name, head + stream.read(FILE_SIZE.most * MEGABYTE))


def _contents(file: str, moves: bool) -> Iterator[Arrival]:
    try:
        with sys.stdin.buffer if file == STDIN else Path(file).open("rb") as stream:
            yield from unpacked(file, stream)
    except FileNotFoundError:
        if moves and (moved := _moved(Path(file))):
            yield from _contents(str(moved), moves=False)
        else:
            yield Arrival(file, error=f"{file}: no such file; check the name")
    except OSError as error:
        yield Arrival(file, error=f"{file}: {(error.strerror or 'cannot be opened').lower()}; give a readable file")


def _moved(mail: Path) -> Path | None:
    """A mail program moves a Maildir's mail to cur, and adds flags to its name."""
    name, maildir = mail.name.partition(":")[0], mail.parent.parent
    files = (maildir / "cur").iterdir() if _is_maildir(maildir) else ()
    return next((file for file in files if file.name.partition(":")[0] == name), None)


def _sized(source: str, data: bytes) -> Arrival:
    return Arrival(source, error=error) if (error := too_large(source, len(data))) else Arrival(source, data)


def too_large(source: str, size: int) -> str | None:
    """Return why an input of so many bytes is refused, if it is."""
    try:
        FILE_SIZE.check(size / MEGABYTE, source)
    except UnreadableError as error:
        return str(error)
    return None


def is_mailbox(path: str) -> bool:
    return path.lower().startswith(("imap://", "imaps://"))
