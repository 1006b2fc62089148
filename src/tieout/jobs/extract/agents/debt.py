"""The look that reads a creditor's claim, from a source together with its attachments."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath

from tieout.core.amounts import Amount, plain
from tieout.core.evidence import Evidence
from tieout.core.findings import Finding
from tieout.jobs.debts.candidates import Candidate
from tieout.jobs.debts.clients import client_of
from tieout.jobs.debts.debt import Debt, debt_in
from tieout.jobs.debts.papers import history_of, paper_of, sources_in
from tieout.jobs.debts.references import reference_of
from tieout.jobs.debts.stance import reason_in
from tieout.jobs.debts.sums import Term, amount_of
from tieout.jobs.extract.agents.births import read_birth
from tieout.jobs.extract.agents.creditor import creditor_of
from tieout.jobs.extract.agents.sender import read_sender
from tieout.jobs.extract.agents.task import Task
from tieout.jobs.extract.readings import Reading
from tieout.jobs.extract.results import REVIEW_BELOW
from tieout.jobs.extract.schema import Role

TABLE, TEXT = "table", "text"
_PLAINLY_NAMED = 0.85  # a name or a number that is less sure than this may be that of somebody or something else
_MOST_RIVALS = 5


def read_claim(task: Task) -> Iterator[Reading | Finding]:
    """Each field asks only for what it needs, so one failure costs no other."""
    name = task.name
    if name in ("client_name", "reference", "creditor"):
        yield from _named(task)
        return
    if name == "client_born":
        yield from read_birth(task)
        return
    debt = debt_in(task.source)
    if name == "total_claim":
        yield from _total(name, debt)
        yield from (finding for one in list(sources_in(task.source))[1:] for finding in one.findings)
    elif name == "instalment_amount" and (rate := debt.instalment):
        yield _sum(name, [(rate, 1)], rate.chances["instalment"])
    elif name == "instalment_count" and debt.count:
        yield Reading(
            name, Amount(debt.count.value), TEXT, task.look.confidence, (debt.count.evidence,), is_calibrated=True
        )
    elif name == "reason_code":
        roles = [item.role for items in debt.mail.items.values() for item in items if item.value]
        if reason := reason_in([stance for paper in debt.mail.telling for stance in paper.stances], roles):
            yield Reading(name, reason[0], TEXT, task.look.confidence, (reason[1].evidence,))
    elif debt.total and (terms := debt.components.get(name)):
        by_words = min(item.chances[item.role] for item, _ in terms)
        if debt.total.terms or by_words >= REVIEW_BELOW:
            yield _sum(name, terms, max(by_words, debt.confidence))


def _sum(name: str, terms: Sequence[Term], confidence: float) -> Reading:
    signed = " ".join(f"{'+' if sign > 0 else '-'} {plain(abs(item.value))}" for item, sign in terms)
    agent, evidence = TABLE if terms[0][0].entry.column else TEXT, tuple(item.entry.evidence for item, _ in terms)
    program = signed.removeprefix("+ ") if len(terms) > 1 else None
    return Reading(name, amount_of(terms), agent, confidence, evidence, program=program, is_calibrated=True)


def _readings(name: str, candidate: Candidate, confidence: float) -> list[Reading]:
    """Return a reading for each paper that prints it, or the one that works it out."""
    if not candidate.places:
        return [_sum(name, candidate.terms, confidence)]
    places = {item.entry.evidence.source: item for item in reversed(candidate.places)}.values()
    return [replace(_sum(name, [(item, 1)], confidence), value=candidate.amount) for item in places]


def _total(name: str, debt: Debt) -> Iterator[Reading | Finding]:
    """A rival is put forward with no confidence, so that a reviewer is offered it and it never wins."""
    rivals = debt.rivals[:_MOST_RIVALS]
    if not (total := debt.total):
        if len(rivals) > 1:
            yield _conflict(name, *rivals[:2])
        return
    yield from _readings(name, total, max(debt.confidence, 0.01))
    yield from (_readings(name, rival, 0)[0] for rival in rivals)
    if debt.is_sure:
        return
    yield from (_conflict(name, total, rival) for rival in rivals)
    if total.amount.value < 0:
        yield Finding(
            "negative_total", "high", "The total is negative: it may be a credit.", (name,), evidence=_where(total)
        )
    elif named := debt.mail.two_clients:
        message = f"It names both {named[0].text} and {named[1].text}, so the total may be somebody else's."
        yield Finding("unsure_total", "high", message, (name,), evidence=(*_where(total), *named))
    elif numbers := debt.mail.two_numbers:
        message = f"It has the file numbers {numbers[0].value} and {numbers[1].value}, which may be two debts."
        evidence = (*_where(total), *(at for number in numbers for at in number.evidence))
        yield Finding("several_debts", "high", message, (name,), evidence=evidence)
    elif not rivals:
        said = (debt.objection.evidence,) if debt.objection else ()
        message = f"The text leaves open whether {total.amount} is all that this client owes now."
        advice = f"See “{said[0].text[:200]}”" if said else None
        yield Finding("unsure_total", "high", message, (name,), suggestion=advice, evidence=(*_where(total), *said))


def _where(candidate: Candidate) -> tuple[Evidence, ...]:
    return tuple(item.entry.evidence for item in candidate.places[:1] or candidate.own)


def _conflict(name: str, *candidates: Candidate) -> Finding:
    first, second = (
        f"{one.amount} ({PurePath(at.source).name}, {at.place})" for one in candidates for at in _where(one)[:1]
    )
    message = f"Two values are given for {name}: {first} but {second}."
    return Finding("conflict", "high", message, (name,), evidence=tuple(at for one in candidates for at in _where(one)))


def _named(task: Task) -> Iterator[Reading]:
    """Only a plainly named one can contradict another paper's. Quoted history names what the rest does not."""
    find = {"client_name": client_of, "reference": reference_of, "creditor": creditor_of}[task.name]
    sources, history = list(sources_in(task.source)), history_of(task.source)
    found = [one for source in sources if (one := find(paper_of(source)))]
    if not found and history and task.name != "creditor":
        found = list(filter(None, [find(paper_of(history))]))
    for one in found:
        role: Role = "proposes" if one.confidence >= _PLAINLY_NAMED and task.name != "creditor" else "backup"
        yield Reading(task.name, one.value, TEXT, one.confidence, one.evidence, role)
    for source in sources if task.name == "creditor" and not found else ():
        senders = read_sender(replace(task, source=source, memory={})) if source.document.page_count else ()
        yield from (
            replace(one, agent=TEXT, role="backup") for one in senders if one.confidence >= task.look.confidence
        )
