"""Looks that read who sits on the board and who audits, from lists, sentences and signatures."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from tieout.core.dates import find_dates
from tieout.core.evidence import Evidence
from tieout.core.text import bare
from tieout.facts.prose import sentences
from tieout.jobs.extract.agents.names import WORDS, RoleSpan, given_first, main_office, names, offices
from tieout.jobs.extract.agents.task import Task, labels_of
from tieout.jobs.extract.readings import Reading
from tieout.jobs.extract.values import same_person
from tieout.read.document import Line, Passage, Text

_WANTED = {"chair": ("chair",), "board": ("chair", "member"), "auditor": ("auditor",), "audit_firm": ("firm",)}
_TO_OFFICE = re.compile(
    r"[\s,(–-]*(?:som |as |har varit )?(?!och |samt |med |and )(?:\w+ )?"
)  # between a name and its office
_LOWER_CASE = re.compile(r"\b[a-z]{2,}")
_LONE_SURNAME = re.compile(r"(?:[a-z]{2,3} )?[A-ZÅÄÖ][^\s,]+, [A-ZÅÄÖ]")
_SHORT = 60  # characters: a heading or a line of a list


class Seat(NamedTuple):
    office: str
    evidence: Evidence
    listed: bool = False  # on a line of a list, rather than in a sentence


@dataclass
class _Roster:
    """Walks down the text, remembering which list it is in."""

    source: str
    year_end: date | None
    surname_first: bool
    context: str | None = None
    boards: list[list[Seat]] = field(default_factory=lambda: [[]])
    former: set[int] = field(default_factory=set)
    auditors: list[Seat] = field(default_factory=list)
    until: Text | None = None  # the header of a column of leaving dates
    chair_follows: bool = False  # the line before was only the word for the chair
    beside: tuple[float, str] | None = None  # where a second list starts on the same lines, and its office

    def read(self, text: Text, start: int, end: int, line: Line | None) -> None:
        words = text.text[start:end]
        folded, mentioned, found = bare(words), list(names(words, self.surname_first)), offices(words)
        people = [mention for mention in mentioned if mention.kind == "person"]
        is_list = line is not None and len(_LOWER_CASE.findall(folded.partition("\t")[0])) < 5
        opens_board = self._opens_board(folded, line, bool(mentioned or found))
        if opens_board:
            self._open_board(folded)
        elif WORDS["aside"].search(folded) and not (is_list and (people or found)):
            self.context = self.context if line and len(line.cells) > 1 else None
            return
        elif found and (is_list or found[0].start < 30) and not (mentioned and mentioned[0].start < found[0].start):
            self._enter(found[0].kind, heads_list=not people or (line is not None and len(line.cells) > 1))
            alone = found[0].end - found[0].start >= len(words) - 1
            self.chair_follows = alone and found[0].kind == "chair" and not self.boards[-1]
        elif line and not mentioned and len(line.cells) == 1 and _is_heading(words):
            self.context, self.beside = "auditor" if WORDS["audit"].match(folded) else None, None
        if line and not people:
            self.beside = _second_list(line) if found or opens_board else self.beside
            self.until = next((cell for cell in line.cells if WORDS["until"].match(bare(cell.text))), self.until)
        listed = is_list or opens_board or (bool(found) and self.context is not None) or self.context == "auditor"
        listed = listed or (len(people) == 1 and [office.kind for office in found] == ["auditor"] and not self.auditors)
        for mention in mentioned if listed else []:
            own = found if len(people) < 2 else _offices_of(mention, people, found, words)
            office = self._office(mention, self._stated(mention, own, folded, line), is_list)
            self.chair_follows = False
            if office in ("chair", "member") and not (line or opens_board) and self._is_passing(words, mention):
                continue
            if office and not (len(people) == 1 and self._has_left(words, line)):
                seats = self.auditors if office in ("auditor", "firm") else self.boards[-1]
                evidence = text.evidence(self.source, start + mention.start, start + mention.end)
                seats.append(Seat(office, evidence, listed=line is not None))

    def _stated(self, person: RoleSpan, own: list[RoleSpan], folded: str, line: Line | None) -> str | None:
        """The office that someone's line, or column, gives them."""
        if line and self.beside and line.cells[folded.count("\t", 0, person.start)].left > self.beside[0]:
            return self.beside[1]
        if (stated := main_office(own)) == "duty":
            sits = line and self.context == "member" and WORDS["members_duty"].search(folded, person.end)
            return "member" if sits else "other"
        return stated or ("chair" if self.chair_follows else None)

    def _is_passing(self, sentence: str, person: RoleSpan) -> bool:
        """Once the board has been listed, a sentence may say who chairs it but seats only an appointee."""
        name, seated = sentence[person.start : person.end], self.boards[-1]
        is_prose = sentence.endswith(".") and len(_LOWER_CASE.findall(bare(sentence))) > 2
        listed = sum(seat.listed for seat in seated) > 2 and not WORDS["appointed"].search(bare(sentence))
        return is_prose and listed and not any(same_person(name, seat.evidence.text) for seat in seated)

    def _opens_board(self, folded: str, line: Line | None, names_any: bool) -> bool:
        if WORDS["board"].search(folded.partition("\t")[0]):
            return True
        if line and len(line.cells) == 1 and self.context in ("member", "deputy") and not names_any:
            stands_out = line.bold or folded.endswith(":") or len(find_dates(folded)) == 2
            return stands_out and not folded[0].islower() and bool(WORDS["spell"].search(folded))
        return not any(self.boards) and bool(WORDS["elected"].search(folded))

    def _open_board(self, folded: str) -> None:
        if self.boards[-1]:
            self.boards.append([])
        days = [span.value for span in find_dates(folded) if span.value]
        ended = len(days) == 2 and self.year_end is not None and max(days) < self.year_end
        ended = ended or (len(days) == 1 and self._has_left(folded, None))
        if (ended or WORDS["former"].search(folded)) and not WORDS["current"].search(folded):
            self.former.add(len(self.boards) - 1)
        self.context, self.until = "member", None

    def _enter(self, office: str, heads_list: bool) -> None:
        office = "other" if office == "duty" else office
        if office in ("auditor", "other") or (heads_list and (self.context or office == "member")):
            self.context = "member" if office == "chair" else office

    def _office(self, mention: RoleSpan, stated: str | None, is_list: bool) -> str | None:
        if mention.kind == "firm":
            return "firm" if "auditor" in (self.context, stated) else None
        if self.context == "auditor":
            return "auditor" if stated in (None, "auditor") else None
        if self.context == "other" and stated in (None, "chair", "member"):
            return None
        office = stated if self.context or is_list or stated == "auditor" else None
        return office or self.context

    def _has_left(self, words: str, line: Line | None) -> bool:
        """Whether someone was not in office at the end of the year."""
        folded, spans = bare(words), [span for span in find_dates(words) if span.value]
        days = [span.value for span in spans if span.value]
        if not days or not self.year_end:
            meeting, end = WORDS["left_at_meeting"].search(folded), self.year_end
            met = bool(meeting and end and date(int(meeting["year"]), 12, 31) <= end)
            return met or bool(WORDS["left"].search(folded))
        lead = folded[max(0, spans[-1].start - 16) : spans[-1].start]
        cell = next((cell for cell in reversed(line.cells) if find_dates(cell.text)), None) if line else None
        in_column = bool(cell and self.until and cell.left < self.until.right and cell.right > self.until.left)
        ends = len(days) > 1 or in_column or bool(WORDS["until"].search(lead) or WORDS["left"].search(folded))
        return (ends and days[-1] < self.year_end) or (days[0] > self.year_end and (len(days) > 1 or not ends))

    def board(self) -> list[Seat]:
        """Of successive boards, the last that was not replaced. A later, shorter mention is not a new board."""
        seated = [[seat for seat in seats if seat.office in ("chair", "member")] for seats in self.boards]
        standing = [seats for at, seats in enumerate(seated) if seats and at not in self.former] or seated
        return next(seats for seats in reversed(standing) if len(seats) >= min(3, max(map(len, standing))))


def _second_list(header: Line) -> tuple[float, str] | None:
    """Deputies or auditors are sometimes listed beside the members, under a header of their own."""
    headed = ((cell.left - 5, main_office(offices(cell.text))) for cell in header.cells[1:])
    return next(((left, office) for left, office in headed if office in ("deputy", "auditor", "other")), None)


def _is_heading(words: str) -> bool:
    return (
        len(words) < _SHORT
        and words[0].isupper()
        and words[-1] not in ".,:"
        and not WORDS["filler"].fullmatch(bare(words))
    )


def _offices_of(person: RoleSpan, people: list[RoleSpan], found: list[RoleSpan], text: str) -> list[RoleSpan]:
    """In a sentence, the office written right after a name, or else the last one that leads up to it."""
    limit = next((other.start for other in people if other.start > person.start), len(text))
    leads = any(
        office.end < people[0].start and not text[office.end : people[0].start].strip(" \t") for office in found
    )

    def trails(office: RoleSpan, other: RoleSpan) -> bool:
        return not leads and other.end <= office.start and bool(_TO_OFFICE.fullmatch(text[other.end : office.start]))

    after = [office for office in found if person.end <= office.start < limit]
    if after and trails(after[0], person):
        return after[:1]
    trailing = [office for office in found if any(trails(office, other) for other in people)]
    return [office for office in found if office.end <= person.start and office not in trailing][-1:]


def read_people(task: Task) -> Iterator[Reading]:
    return _readings(task, task.once(_listed), rivals=task.look.who == "chair")


def read_signatures(task: Task) -> Iterator[Reading]:
    return _readings(task, task.once(_signing), rivals=False)


def _listed(task: Task) -> list[Seat]:
    """Names are taken as "Surname, Given" if that seats several, as "Anna Berg, Lund" alone does not."""
    lines = (line.text for block in task.blocks for line in block.lines)
    seats = _seats(task, True) if sum(bool(_LONE_SURNAME.match(line)) for line in lines) > 1 else []
    turned = sum(bool(_LONE_SURNAME.match(seat.evidence.text)) for seat in seats)
    return seats if turned > 1 else _seats(task, False)


def _seats(task: Task, surname_first: bool) -> list[Seat]:
    roster = _Roster(task.source.name, task.source.period.end if task.source.period else None, surname_first)
    for block in task.blocks:
        if (
            isinstance(block, Passage)
            and (len(block.lines) > 1 or block.text.endswith("."))
            and len(block.lines[0].cells) == 1
        ):
            for start, end in sentences(block.text):
                roster.read(block.content, start, end, None)
        else:
            for line in block.lines:
                text = Text.joined(line.cells, "\t")
                roster.read(text, 0, len(text.text), line)
    return roster.board() + roster.auditors


def _signing(task: Task) -> list[Seat]:
    """Names with an office printed under them, and those who sign after the line about the audit report."""
    lines = [line for block in task.blocks for line in block.lines]
    seats, signing = list[Seat](), 0
    for index, line in enumerate(lines):
        for cell in [cell for cell in line.cells if len(cell.text) < _SHORT and cell.text[:1].isupper()]:
            mention = next(names(cell.text), None)
            if not mention or mention.start or offices(cell.text[: mention.end]):
                continue
            below = [
                c
                for later in lines[index + 1 : index + 2]
                for c in later.cells
                if c.left < cell.right and c.right > cell.left
            ]
            titles = [
                cell.text[mention.end :],
                *(c.text for c in below if len(c.text) < _SHORT and not any(names(c.text))),
            ]
            office = main_office([office for title in titles for office in offices(title)])
            whole = mention.end == len(cell.text)
            if mention.kind == "firm":
                office = "firm" if whole and index < signing else None
            elif whole and index < signing and line.page == lines[signing - 8].page:
                office = office or "auditor"
            if office:
                seats.append(Seat(office, cell.evidence(task.source.name, mention.start, mention.end)))
        if WORDS["signing"].search(bare(line.text)):
            signing = index + 8
    return seats


def _same_name(one: Evidence, other: Evidence) -> bool:
    """In a scan, two names that differ by a letter are one name, misread once."""
    return same_person(one.text, other.text) or (one.certainty is not None and one.text in labels_of((other.text,)))


def _readings(task: Task, seats: Sequence[Seat], rivals: bool) -> Iterator[Reading]:
    """All the people for a list of names. For one name the first, or every rival for an office that one holds."""
    distinct: list[Evidence] = []
    for seat in seats:
        wanted = seat.office in _WANTED[str(task.look.who)]
        if wanted and not any(_same_name(seat.evidence, other) for other in distinct):
            distinct.append(seat.evidence)
    if task.spec.type != "names":
        yield from (task.reading(given_first(one.text), [one]) for one in (distinct if rivals else distinct[:1]))
    elif distinct:
        yield task.reading(tuple(given_first(evidence.text) for evidence in distinct), distinct)
