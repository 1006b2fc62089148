"""Printing and writing results."""

import json
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from tieout.core.errors import UsageError
from tieout.core.paths import as_typed, write_whole

if TYPE_CHECKING:
    from markupsafe import Markup
    from rich.console import RenderableType

    from tieout.render.sheets import Sheet

_ENDINGS = (".html", ".json", ".csv", ".xlsx")
_PIPED_WIDTH = 120


class Makers(NamedTuple):
    """A command's results in each form that --out can write. Only those that are asked for are made."""

    records: Callable[[], Sequence[Mapping[str, Any]]]
    sheets: Callable[[], list["Sheet"]]
    panels: Callable[[], Sequence[tuple[str, "Markup"]]]
    word: Callable[[], bytes] | None = None


def complain(message: str) -> None:
    print(f"tieout: {one_line(message)}", file=sys.stderr)


def one_line(words: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in as_typed(words))


def display(renderables: Iterable["RenderableType"], stderr: bool = False) -> None:
    from rich.console import Console

    is_terminal = (sys.stderr if stderr else sys.stdout).isatty()
    console = Console(highlight=False, width=None if is_terminal else _PIPED_WIDTH, stderr=stderr)
    for renderable in renderables:
        console.print(renderable)


def json_line(record: Mapping[str, Any]) -> str:
    """ASCII only, so that it is valid whatever encoding the pipe has."""
    return json.dumps(record)


def verify_targets(targets: Sequence[Path], inputs: Iterable[str], also: Sequence[str] = ()) -> None:
    """Refuse before any work is done, not after it. `also` has the endings that only this command writes."""
    endings = (*_ENDINGS, *also)
    originals = {Path(name).resolve() for name in inputs} if targets else set()
    for target in targets:
        if target.suffix.lower() not in endings:
            raise UsageError(f"{target}: cannot write that kind of file; end the name in {', '.join(endings)}")
        if not target.parent.is_dir():
            raise UsageError(f"{target}: the folder {target.parent} does not exist; create it first")
        if target.resolve() in originals:
            raise UsageError(f"{target}: that is one of the inputs; give --out another name")


def write(targets: Sequence[Path], makers: Makers) -> None:
    for target in targets:
        write_whole(target, _content(target.suffix.lower(), makers))
        print(f"Wrote {one_line(str(target))}", file=sys.stderr)


def _content(ending: str, makers: Makers) -> bytes:
    if ending == ".json":  # one input gives an object, and several a list
        records = makers.records()
        text = json.dumps(records[0] if len(records) == 1 else records, indent=2, ensure_ascii=False)
        return f"{text}\n".encode(errors="replace")
    if ending == ".docx" and makers.word:
        return makers.word()
    if ending == ".html":
        from tieout.render.html import page

        return page(makers.panels())
    if ending == ".csv":
        from tieout.render.sheets import to_csv

        return to_csv(makers.sheets()[0])
    from tieout.render.workbook import to_xlsx

    return to_xlsx(makers.sheets())
