"""The look that reads a creditor's claim. Each field asks only for what it needs, so one failure costs no other."""

from collections.abc import Iterator
from dataclasses import replace

from tieout.calc.operations import table_sum
from tieout.core.amounts import Amount, plain
from tieout.jobs.extract.agents.claim.confidence import FAIR, LIKELY
from tieout.jobs.extract.agents.claim.figures import Found
from tieout.jobs.extract.agents.claim.ledger import ledger_of
from tieout.jobs.extract.agents.claim.paper import Paper, paper_of
from tieout.jobs.extract.agents.claim.parties import client_of, creditor_of
from tieout.jobs.extract.agents.claim.references import reference_of
from tieout.jobs.extract.agents.claim.stance import reason_in
from tieout.jobs.extract.agents.sender import read_sender
from tieout.jobs.extract.agents.task import Task
from tieout.jobs.extract.readings import Reading

TABLE, TEXT = "table", "text"


def read_claim(task: Task) -> Iterator[Reading]:
    paper, name = paper_of(task.source), task.name
    if name in ("client_name", "reference", "creditor"):
        yield from _named(task, paper)
    elif name == "instalment_amount" and paper.instalment:
        yield _added(Found(name, (paper.instalment,), LIKELY))
    elif name == "instalment_count" and paper.instalment and paper.count:
        yield Reading(name, Amount(paper.count.value), TEXT, LIKELY, (paper.count.evidence,))
    elif name == "reason_code" and (reason := reason_in(paper.stances, paper.figures)):
        yield Reading(name, reason[0], TEXT, LIKELY, (reason[1].evidence,))
    else:
        yield from (_added(found) for found in ledger_of(paper) if found.field == name)


def _added(found: Found) -> Reading:
    figures = found.figures
    amounts = [-f.amount if f.amount.value < 0 and found.field == "payments" else f.amount for f in figures]
    program = " + ".join(plain(amount.value) for amount in amounts) if len(amounts) > 1 else None
    agent, evidence = TABLE if figures[0].in_row else TEXT, tuple(figure.evidence for figure in figures)
    return Reading(found.field, table_sum(amounts), agent, found.confidence, evidence, program=program)


def _named(task: Task, paper: Paper) -> Iterator[Reading]:
    if one := {"client_name": client_of, "reference": reference_of, "creditor": creditor_of}[task.name](paper):
        yield Reading(task.name, one.value, TEXT, one.confidence, one.evidence)
    elif task.name == "creditor" and paper.document.page_count:
        senders = (sender for sender in read_sender(task) if sender.confidence >= task.look.confidence)
        yield from (replace(sender, agent=TEXT, confidence=FAIR) for sender in senders)
