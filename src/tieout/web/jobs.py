"""What a reader process does for a request. Each job gives plain data or HTML, and none takes a path."""

from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import PurePath
from typing import Any, NamedTuple

from tieout.api import claims, fields
from tieout.api.conversation import Conversation
from tieout.api.inline import PACKED, InlineText
from tieout.api.intake import Intake
from tieout.api.sources import Sources, unused
from tieout.api.texts import source_of
from tieout.core.errors import NotFoundError, UnreadableError
from tieout.core.findings import Finding
from tieout.facts.source import Source
from tieout.intake.items import AnyRow, item_of, row_of, schema_of
from tieout.jobs.ask.results import Answer
from tieout.llm import Models
from tieout.panel.events import Event
from tieout.read import read_bytes
from tieout.read.options import Options, scale_given
from tieout.store import conversations
from tieout.store.conversations import Session, Turn
from tieout.store.database import storable
from tieout.web import inspection, transcript
from tieout.web.views import rendered

Record = dict[str, Any]
Tell = Callable[[Record], object]
_KEPT_FILES, _KEPT_CONVERSATIONS = 24, 4
_NOTHING = "NOT IN DATA - this conversation has no documents. Start one with the documents to ask about."


@dataclass(frozen=True)
class Setup:
    db: str = field(repr=False)
    password: str | None = field(repr=False)
    models: Models | None


class File(NamedTuple):
    """One that came with the request."""

    name: str
    data: bytes


Given = int | File


class Jobs:
    def __init__(self, setup: Setup, tell: Tell) -> None:
        self._setup, self._tell = setup, tell
        self._stored = lru_cache(_KEPT_FILES)(self._read_stored)  # an original never changes
        self._going: dict[str, tuple[Conversation, int]] = {}  # by session, with the turns that it has been through

    @cached_property
    def _intake(self) -> Intake:
        return Intake(self._setup.db)

    def extract(self, document: Given, schema: str | None, locale: str | None) -> Record:
        return fields.extract(self._sources([document], locale), schema, model=self._setup.models).to_dict()

    def audit(self, values: Mapping[str, Any], document: Given, schema: str | None, locale: str | None) -> Record:
        return fields.audit(values, self._sources([document], locale), schema).to_dict()

    def check(
        self, text: str, documents: Sequence[Given], locale: str | None, scale: str | int | None, **how: Any
    ) -> Record:
        result = claims.check(
            text,
            self._sources(documents, locale, scale=scale_given(scale)),
            locale=locale,
            model=self._setup.models,
            **how,
        )
        return result.to_dict() | {"corrected_text": result.rewritten(fix=True)}

    def item_panel(self, id: int, to_decide: bool) -> str:
        row, db = self._row(id), self._intake._db
        item, schema = db.read(lambda connection: (item_of(connection, row), schema_of(connection, row)))
        try:
            sources = [self._stored(id, row.source, row.locale, None)] if item.status == "done" else []
        except UnreadableError:  # such as one that was stored with a password that this server lacks
            sources = []
        return rendered("item_panel.html", **inspection.of(item, schema, sources, to_decide))

    def turn_panel(self, session: Session, number: int) -> str:
        if not (found := self._turns(session, number - 1, 1)):
            raise NotFoundError(f"the conversation has no turn {number}; see its history")
        return transcript.panel(found[0], self._readable(session)[0]._sources)

    def ask(self, session: Session, question: str, by: str) -> Record:
        """The turn is stored here, so it is kept even if the caller has gone."""
        question, db = storable(question.strip()), self._intake._db
        conversation, done, doubts = self._resumed(session)
        if conversation:
            answer = conversation._answer(question, self._told, overhear=self._told)
            answer = replace(answer, findings=(*doubts, *answer.findings))
        else:
            answer = Answer(question, "not_in_data", _NOTHING, confidence=1)
        turn = Turn(done + 1, question, by, db.now(), answer.to_dict(), transcript.display_of(answer))
        db.write(lambda connection: conversations.add_turn(connection, session, turn))
        if conversation:
            kept = [*self._going.items(), (session.name, (conversation, turn.number))]
            self._going = dict(kept[-_KEPT_CONVERSATIONS:])
        return {"session_id": session.name, **turn.to_dict()}

    def _resumed(self, session: Session) -> tuple[Conversation | None, int, list[Finding]]:
        """It goes over the turns that this process has not seen. A model, or a new release, may now answer otherwise.

        It is out of `_going` until its next turn is stored, so that one which fails leaves no trace.
        """
        if not session.documents:
            return None, len(self._turns(session, 0)), []
        unread: list[Finding] = []
        if session.name not in self._going:
            sources, unread = self._readable(session)
            self._going[session.name] = Conversation(sources, model=self._setup.models, panel=session.panel), 0
        conversation, done = self._going.pop(session.name)
        missed, changed = self._turns(session, done), []
        for turn in missed:
            again = conversation._recall(turn.question)
            if again and again.to_dict()["value"] != turn.answer["value"]:
                changed.append(f"“{turn.question}”")
        message = f"The conversation was restored, and the answer to {', '.join(changed)} is not what it was."
        advice = "If this question builds on that answer, ask it in full."
        doubt = Finding("restored_differently", "medium", message, suggestion=advice)
        return conversation, done + len(missed), [*unread, doubt] if changed else unread

    def _readable(self, session: Session) -> tuple[Sources, list[Finding]]:
        """One document that cannot be read does not cost the conversation."""
        errors: list[UnreadableError] = []
        if not (sources := self._sources(session.documents, passed_over=errors)) and errors:
            raise errors[0]
        return sources, [Finding("unread_document", "medium", f"{error}.") for error in errors]

    def _told(self, event: Event) -> None:
        self._tell(event.to_dict())

    def _turns(self, session: Session, after: int, limit: int | None = None) -> list[Turn]:
        return self._intake._db.read(lambda connection: conversations.turns_after(connection, session, after, limit))

    def _row(self, id: int) -> AnyRow:
        return self._intake._db.read(lambda connection: row_of(connection, id))

    def _sources(
        self,
        documents: Sequence[Given],
        locale: str | None = None,
        passed_over: list[UnreadableError] | None = None,
        scale: int | None = None,
    ) -> Sources:
        """Evidence tells its source by name, so no two may have the same."""
        sources: dict[str, Source] = {}
        for at, given in enumerate(documents):
            is_text = isinstance(given, File) and given.data.startswith(PACKED)  # markers count them, twins too
            if given in documents[:at] and not is_text:
                continue
            try:
                source = self._source(given, locale, scale, sources)
                sources[source.name] = source
            except UnreadableError as error:
                if passed_over is None:
                    raise
                passed_over.append(error)
        return Sources(sources.values())

    def _source(self, given: Given, locale: str | None, scale: int | None, taken: Container[str]) -> Source:
        if isinstance(given, File):
            return self._read(given.data, unused(PurePath(given.name).name, taken), locale, scale)
        row = self._row(given)
        return self._stored(given, unused(PurePath(row.source).name, taken), locale or row.locale, scale)

    def _read_stored(self, id: int, name: str, locale: str | None, scale: int | None) -> Source:
        return self._read(self._intake.original(id), name, locale, scale)

    def _read(self, data: bytes, name: str, locale: str | None, scale: int | None) -> Source:
        options = Options(self._setup.password, locale, scale=scale)
        if data.startswith(PACKED):
            return source_of(InlineText.unpacked(data, name).as_text(), name, options)
        return Source(read_bytes(data, name, options))
