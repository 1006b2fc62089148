"""Whom a debt is against."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

from rapidfuzz.fuzz import ratio

from tieout.core.evidence import Evidence
from tieout.core.text import bare, words
from tieout.jobs.debts.names import NameSpan, is_given, mentions_in
from tieout.jobs.debts.papers import Paper
from tieout.jobs.debts.spots import Named, Spot, spots_of

_IS_SUBJECT = re.compile(
    r"'s?\b|,? \(?(?:geb|born|dob|d\.o\.b|fodd|personn|pnr|\d{6,8}-|wohnhaft)"
    r"| (?:owes|schuldet|ar skyldig|has|hat|har|is|ist)\b"
)
_HEADER = re.compile(r"\b(?:from|von|fran|cc): $")  # of a mail that is quoted or forwarded
_AFTER_NUMBER = re.compile(r"\d(?:,| [-/]) $")
_POINTS = {"debtor": 8, "title": 3, "about": 2, "salutation": -9, "staff": -9, "farewell": -9}
_POINTS |= {"creditor": -9, "former_creditor": -9}
_RULED_OUT = -4  # points, after which no further mention helps
_CONFIDENCE = {5: 0.9, 4: 0.85, 3: 0.8, 2: 0.72, 1: 0.65}
_ONLY = 0.7
_PLAINLY, _MOST_PEOPLE = 4, 10
_ALIKE = 75  # percent, of two spellings of a name
_GERMAN = re.compile(r"\b(?:der|die|das|und|wir|ich|ist|sie|fur)\b")
_SENTENCE = 50  # characters


@dataclass
class _Person:
    name: str
    evidence: Evidence
    points: int = 0


def client_of(paper: Paper) -> Named | None:
    """Return the person for whom most speaks."""
    people = paper.once(_people)
    best = max(people, key=lambda person: person.points, default=None)
    if not best or best.points < min(_CONFIDENCE):
        return None
    # Outside German, two capitals amid a sentence are a name, and the only one is the client's.
    is_only = sum(person.points > 0 for person in people) == 1 and not _GERMAN.search(paper.text)
    return Named(best.name, (best.evidence,), max(_CONFIDENCE[min(best.points, max(_CONFIDENCE))], _ONLY * is_only))


def two_clients_in(papers: Iterable[Paper]) -> tuple[Evidence, ...]:
    """Return where two different people are each plainly named as the client, or else nothing."""
    people = [person for paper in papers for person in paper.once(_people) if person.points >= _PLAINLY]
    pairs = combinations(people[:_MOST_PEOPLE], 2)
    return next(((one.evidence, other.evidence) for one, other in pairs if _differ(one.name, other.name)), ())


def _differ(one: str, other: str) -> bool:
    """An initial, a middle name, a genitive or another spelling makes no other person."""
    shorter, longer = sorted((words(one), words(other)), key=len)
    return not all(any(b.startswith(a) or a.startswith(b) or ratio(a, b) > _ALIKE for b in longer) for a in shorter)


def _people(paper: Paper) -> list[_Person]:
    """Those who write, and those who are written to, lose points."""
    people, surnames, signed = dict[str, _Person](), defaultdict[str, set[str | None]](set), False
    for spot in paper.once(spots_of):
        in_subject = spot.piece is paper.subject
        for mention in mentions_in(spot):
            if " " not in mention.name:
                surnames[bare(mention.name).lower()].add("subject" if in_subject else mention.lead)
                continue
            if paper.document.is_history and mention.lead == "creditor":  # there, "our client" is the office's
                mention = mention._replace(lead="debtor")
            is_late = bool(paper.headers) and not in_subject and spot.piece is not paper.pieces[0]
            is_alone = is_late and len(mention.name) + 8 > len(spot.piece.folded) and spot.piece.folded[-1:] != ":"
            points = _points(spot, mention) + 2 * in_subject - 5 * ((signed or is_alone) and mention.lead != "debtor")
            key = " ".join(sorted(words(mention.name))).removesuffix("s")
            person = _Person(mention.name, spot.piece.evidence(mention.start, mention.end), points)
            people[key] = _merged(people[key], person) if key in people else person
        signed |= any(cue.name == "farewell" for cue in spot.cues)
    correspondents = set(words(" ".join(paper.headers.get(name, "") for name in ("from", "to", "cc"))))
    for person in people.values():
        leads = surnames[bare(person.name).lower().split()[-1]]
        person.points += 2 * ("subject" in leads) + ("title" in leads)
        person.points -= 4 * ("salutation" in leads and bool(paper.headers))
        person.points -= 5 * (set(words(person.name)) <= correspondents)
    return list(people.values())


def _points(spot: Spot, mention: NameSpan) -> int:
    text = spot.piece.folded
    if _HEADER.search(text, max(0, mention.start - 8), mention.start):
        return _POINTS["staff"]
    marks = (
        _IS_SUBJECT.match(text, mention.end),
        text.endswith(("(", "./. "), 0, mention.start),
        is_given(mention.name.split()[0]),
    )
    points = _POINTS.get(mention.lead or "", 0) + 2 * sum(map(bool, marks))
    points = points or int(mention.name.count(" ") == 1 and len(text) > _SENTENCE)
    return points + bool(_AFTER_NUMBER.search(text, max(0, mention.start - 4), mention.start))


def _merged(known: _Person, again: _Person) -> _Person:
    low, high = sorted((known.points, again.points))
    evidence = again.evidence if known.evidence.cell == "Subject" else known.evidence
    return _Person(known.name, evidence, low if low <= _RULED_OUT else high + 1)
