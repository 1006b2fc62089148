"""Progress bars on standard error. Where that is no terminal there are none, and Rich is not even imported."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import PurePath
from typing import Self

from tieout.cli.output import one_line


class Bars:
    """One for the files, and one for each file whose pages are going through OCR. Any thread may move them."""

    def __init__(self, total: int, title: str = "") -> None:
        self._bars = None
        if sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

            columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
            how = {"transient": True, "redirect_stdout": sys.stdout.isatty()}
            self._bars = Progress(*columns, TimeRemainingColumn(), console=Console(stderr=True), **how)  # type: ignore[arg-type]
            self._files = self._bars.add_task(title, total=total, visible=total > 1 or bool(title))

    def __enter__(self) -> Self:
        if self._bars:
            self._bars.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._bars:
            self._bars.stop()

    def reach(self, done: int) -> None:
        if self._bars:
            self._bars.update(self._files, completed=done)

    @contextmanager
    def file(self, name: str) -> Iterator[Callable[[int, int], None]]:
        """Gives what to tell how many of its slow pages are done, and of how many."""
        if not (bars := self._bars):
            yield lambda done, of: None
            return
        bars.update(self._files, description=one_line(PurePath(name).name)[:40])
        pages = bars.add_task("OCR", visible=False)
        try:
            yield lambda done, of: bars.update(pages, completed=done, total=of, visible=done < of)
        finally:
            bars.remove_task(pages)
            bars.advance(self._files)
