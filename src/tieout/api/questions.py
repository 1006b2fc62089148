"""Checking a text as the answer to a question. Ask says what the question means, and check follows the answer."""

from decimal import Decimal

from tieout.api.sources import Sources
from tieout.core.errors import UsageError
from tieout.jobs.ask.dialogue import Dialogue
from tieout.jobs.ask.message import read_message
from tieout.jobs.ask.results import Answer
from tieout.jobs.ask.supervisor import Turn
from tieout.jobs.check import Review, check_draft
from tieout.jobs.check.answers import Asked, Expected
from tieout.jobs.check.results import Check
from tieout.match import Index
from tieout.match.items import ideas_in
from tieout.read.document import Document

_LONGEST_QUESTION = 4000  # characters


def check_answer(
    question: str,
    draft: Document,
    sources: Sources,
    tolerance: Decimal,
    require_citations: bool,
    review: Review | None = None,
) -> Check:
    """Judge each number in a draft, and whether its final value answers a question."""
    if not isinstance(question, str) or not question.strip():
        raise UsageError("the question is empty, or is no text; give one such as 'What was revenue in 2023?'")
    if len(question) > _LONGEST_QUESTION:
        raise UsageError(f"the question has {len(question)} characters; shorten it to {_LONGEST_QUESTION}")
    asked = _asked(question.strip(), sources)
    return check_draft(draft, sources._sources, sources._index, tolerance, require_citations, asked, review)


def _asked(question: str, sources: Sources) -> Asked:
    dialogue, message = Dialogue(sources._fields), read_message(question, sources._index)
    whole = dialogue.answer(question)
    answers = whole.parts or (whole,)
    turns = dialogue._turns if len(dialogue._turns) == len(answers) else [Turn(message.questions[0], ())] * len(answers)
    parts = (_expected(answer, turn, sources._index) for answer, turn in zip(answers, turns, strict=True))
    numbers = tuple(number for one in message.questions for number in one.numbers)
    return Asked(question, tuple(parts), message.format.scale, numbers)


def _expected(answer: Answer, turn: Turn, index: Index) -> Expected:
    question, is_figure = turn.question, isinstance(answer.value, Decimal)
    winner = answer._headline.rpartition(": ")[0] if question.says("which", "who", "when") else ""
    wording = winner or (None if is_figure or answer.value is None else answer._headline or str(answer.value))
    owner = frozenset() if index.rival_entities else index.company_ideas - index.label_ideas
    subject = tuple(word for word in turn.subject or question.subject if owner.isdisjoint(ideas_in(word)))
    defined = (one for one in question.defined if ideas_in(" ".join(subject)) <= ideas_in(" ".join(one.names)))
    names = (name for metric in defined for name in metric.names)
    return Expected(
        (subject, *(tuple(name.split()) for name in names)),
        question.periods,
        turn.quantity if is_figure else None,
        answer.value if turn.kind == "compare" else wording,
        None if answer.value is None else answer._headline or str(answer.value),
        answer.program,
        answer.evidence,
        answer.confidence if answer.value is not None else 0,
        is_sure=answer.status == "answered",
        is_defined=bool(question.defined),
        is_signed=not question.says("down") and (turn.kind != "difference" or question.says("change", "up")),
    )
