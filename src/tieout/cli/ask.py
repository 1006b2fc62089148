"""`tieout ask`."""

import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tieout.cli import completion
from tieout.cli.models import with_models
from tieout.cli.options import AsJson, Hidden, Locale, Out, Password, Queries, Scale, Strict
from tieout.cli.output import Makers, complain, display, json_line, verify_targets, write
from tieout.cli.streams import piped_lines
from tieout.core.errors import UsageError
from tieout.core.paths import STDIN, as_typed

if TYPE_CHECKING:
    from markupsafe import Markup

    from tieout.facts.source import Source
    from tieout.jobs.ask.results import Answer
    from tieout.llm import Models
    from tieout.panel.results import Briefing

_LEAVING = ("exit", "quit", "q")
_LONGEST_NAME = 250  # of a file


@with_models
def ask(
    source: Annotated[
        list[str] | None, typer.Option(metavar="PATH", help="A file or folder to ask about. May be repeated.")
    ] = None,
    question: Annotated[
        list[str] | None,
        typer.Argument(metavar="[QUESTION]...", help="Each follows on from the last. With none, a chat opens."),
    ] = None,
    queries: Queries = None,
    panel: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            autocompletion=completion.panels,
            help="Have this panel answer: labour, finance, general or a TOML file.",
        ),
    ] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Print each step, with its time.")] = False,
    as_json: AsJson = False,
    out: Out = None,
    strict: Strict = False,
    password: Password = None,
    locale: Locale = None,
    scale: Scale = None,
    hidden: Hidden = False,
    models: "Models | None" = None,
) -> None:
    """Answer questions with cited, executed programs, and open ones with a panel's briefing."""
    from tieout.api.conversation import Conversation
    from tieout.cli.inputs import expand, open_sources, reading_options

    if not (source or queries):
        raise UsageError("there are no sources to ask about; give --source PATH or --queries FILE")
    if panel is not None:
        from tieout.panel.roster import load_panel

        load_panel(panel)  # a wrong name is told before the sources are read
    more = [word for word in question or () if _is_file(word)]  # as `--source *.pdf` gives
    names = expand([*(source or ()), *more])
    questions = [as_typed(word) for word in question or () if word not in (*more, STDIN)]
    if not questions and STDIN in names:
        raise UsageError("the source and the questions cannot both be standard input; give the questions as arguments")
    verify_targets(out or [], names)
    options = reading_options(password, locale, scale, hidden)
    sources, failed = open_sources(names, queries, options, now=bool(out or not questions))
    conversation, given = Conversation(sources, model=models, panel=panel), []
    is_chat = not questions and sys.stdin.isatty()
    for asked in questions or (_chat() if is_chat else piped_lines()):
        try:
            given.append(answer := conversation.ask(asked))
        except UsageError as error:
            complain(str(error))
            failed = failed or not is_chat
            continue
        if as_json:
            print(json_line(answer.to_dict()), flush=True)
        else:
            _show(answer, explain, echo=not is_chat and len(questions) != 1, first=not given[1:])
    if not (given or failed or is_chat):
        complain("standard input had no question; give one on each line, or as arguments")
    if out and given:
        from tieout.render.answers import answer_sheet

        records = [answer.to_dict() for answer in given]
        write(out, Makers(lambda: records, lambda: [answer_sheet(given)], lambda: _panels(given, sources._sources)))
    raise typer.Exit(2 if failed else int(strict and any(answer.status != "answered" for answer in given)))


def _is_file(word: str) -> bool:
    return "?" not in word and len(os.fsencode(word)) < _LONGEST_NAME and Path(word).is_file()


def _show(answer: "Answer | Briefing", explain: bool, echo: bool, first: bool) -> None:
    """Piped, a briefing is its text alone, so that it can be saved and checked."""
    from tieout.jobs.ask.results import Answer
    from tieout.render import answers, briefings
    from tieout.render.wording import printable

    if isinstance(answer, Answer):
        display(answers.for_terminal(answer, explain, echo, first))
        return
    if echo:
        print(("" if first else "\n") + printable(f"# {answer.question}\n"))
    steps = briefings.explained(answer) if explain else ()
    if sys.stdout.isatty():
        display([*briefings.for_terminal(answer), *steps])
    else:
        print(printable(answer.text), flush=True)
        display([*briefings.footer(answer), *steps], stderr=True)


def _panels(given: Sequence["Answer | Briefing"], sources: Sequence["Source"]) -> list[tuple[str, "Markup"]]:
    """A part for each briefing, and one for the other answers."""
    from tieout.jobs.ask.results import Answer
    from tieout.render import html

    plain = [one for one in given if isinstance(one, Answer)]
    parts = [(_title(one), html.briefing_panel(one, sources)) for one in given if not isinstance(one, Answer)]
    parts += [(", ".join(one.name for one in sources), html.answers_panel(plain, sources))] if plain else []
    return parts


def _title(briefing: "Briefing") -> str:
    """A page takes its title for a path, and would cut it at a slash."""
    return briefing.question.replace("/", "∕")


def _chat() -> Iterator[str]:
    """With line editing, and the questions of earlier chats under the up arrow."""
    from platformdirs import user_state_path
    from prompt_toolkit import PromptSession
    from prompt_toolkit.history import FileHistory, History, InMemoryHistory
    from prompt_toolkit.output import create_output

    try:
        (path := user_state_path("tieout", ensure_exists=True) / "questions").touch(0o600)
        history: History = FileHistory(path)
    except OSError:
        history = InMemoryHistory()
    session: PromptSession[str] = PromptSession("? ", history=history, output=create_output(sys.stderr))
    print("Ask about the figures. Ctrl-D leaves.", file=sys.stderr)
    while True:
        try:
            line = session.prompt().strip()
        except KeyboardInterrupt:
            continue
        except EOFError:
            return
        if line.lower() in _LEAVING:
            return
        yield from filter(None, [line])
