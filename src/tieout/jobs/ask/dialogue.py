"""One conversation: each question goes through the roles, and comes back as an answer, a doubt or a refusal."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tieout.jobs.ask.chain import Chain
from tieout.jobs.ask.companies import names_only_company, undecided
from tieout.jobs.ask.compounds import parts_of
from tieout.jobs.ask.extractor import Search
from tieout.jobs.ask.fields import Fields, field_asked_by
from tieout.jobs.ask.judgement import RULED_OUT, SURE, Decision, decide
from tieout.jobs.ask.message import AnswerFormat, read_message
from tieout.jobs.ask.planner import ROUNDS, Planner, turn_of
from tieout.jobs.ask.question import Question
from tieout.jobs.ask.results import Answer
from tieout.jobs.ask.supervisor import Request, Turn
from tieout.jobs.ask.weights import shipped
from tieout.jobs.ask.wording import answer_of, doubting, nearest, refusal
from tieout.llm import Models
from tieout.llm.messages import Usage
from tieout.match import Index

_WORTH_SHOWING = 0.02  # the other reading's support


class Dialogue:
    def __init__(self, fields: Fields, rounds: int = ROUNDS, models: Models | None = None) -> None:
        self._fields, self._rounds = fields, rounds
        self._weights = shipped()  # now, so that the first question need not wait
        self._pending: str | None = None  # a question that waits for the name of a company
        self._turns: list[Turn] = []
        self._opinions = None
        if models:
            from tieout.jobs.ask.opinions import Opinions  # late, since its prompts are slow to import

            self._opinions = Opinions(models, SURE)

    def turn_to(self, fields: Fields) -> None:
        """Go on with other sources."""
        self._fields = fields

    def goes_on(self, text: str, index: Index) -> bool:
        """Return whether a message has to be read with the one before it, as "And Acme?" has."""
        question = read_message(text, index).questions[0]
        return names_only_company(question, index) or Request.after(self._turns, question).points_back

    def answer(self, text: str, chain: Chain | None = None) -> Answer:
        index, pending, self._pending = self._fields.index, self._pending, None
        chain, message = chain or Chain(), read_message(text, index)
        if pending and names_only_company(message.questions[0], index):
            message = read_message(f"For {text.strip(' .?!')}: {pending}", index)
        if message.questions[1:]:
            chain.add("supervisor", f"Split into {len(message.questions)} questions.")
        searches = (search for question in message.questions for search in self._searches(question, chain))
        parts = [part for search in searches for part in self._answers(search, text, message.format, chain)]
        whole = parts[0] if len(parts) == 1 else _together(parts)
        return replace(whole, question=text, reasoning_chain=tuple(chain.steps))

    def _searches(self, question: Question, chain: Chain) -> Iterator[Search]:
        """One for each figure that is asked for, made when those before it have been answered."""
        whole = Search.after(self._turns, question, self._fields.index)
        if not (parts := parts_of(whole))[1:]:
            yield whole
            return
        chain.add("supervisor", f"Split into {len(parts)} questions.")
        yield from (Search.after(self._turns, part, self._fields.index) for part in parts)

    def _answers(self, search: Search, text: str, form: AnswerFormat, chain: Chain) -> list[Answer]:
        request, question = search.request, search.request.question
        chain.add("supervisor", search.summary)
        name = field_asked_by(question, self._turns)
        found = list(self._fields.answers(name, request)) if name else []
        if found or question.says("who") or (name and not question.subject):
            step = f"The field {name} is in {len(found)} of the sources." if found else "No field fits."
            chain.add("extractor", step)
            self._turns.append(Turn(question, search.subjects[0], field=name))
            return found or [Answer(question.text, "not_in_data", refusal(search), confidence=RULED_OUT)]
        if companies := undecided(search):
            self._pending = text
            chain.add("supervisor", "Several companies have such a figure, and none is named.")
            return [Answer(question.text, "unsure", f"Which company do you mean: {' or '.join(companies)}?")]
        decision = decide(Planner(search, self._weights, chain).outcome(self._rounds), self._weights)
        if decision.status == "unsure" and request.last and decision.confidence == request.last.confidence:
            chain.add("validator", "It builds on a doubtful answer, and is no surer than that.")
        opinion = self._opinions.weigh(decision, search, text, chain) if self._opinions else None
        decision, findings, usage = opinion or (decision, (), None)
        chain.add(
            "supervisor", f"Decided: {decision.status.replace('_', ' ')}, with confidence {decision.confidence:.2f}."
        )
        self._turns.append(turn_of(search, next(iter(decision.readings), None), decision.confidence))
        answer = _written(decision, search, form)
        return [replace(answer, findings=(*answer.findings, *findings), usage=usage)]


def _written(decision: Decision, search: Search, form: AnswerFormat) -> Answer:
    status, confidence, readings = decision
    question = search.request.question.text
    if not readings:
        return Answer(
            question, status, refusal(search), confidence=round(confidence, 2), findings=tuple(nearest(search))
        )
    answer = answer_of(question, readings[0].plan, form, status, confidence)
    if status == "answered":
        return answer
    others = (one for one in readings[1:2] if one.support >= _WORTH_SHOWING)
    other = next((answer_of(question, one.plan, form, status, min(confidence, one.support)) for one in others), None)
    return replace(answer, text=doubting(answer.text, other.text if other else None), alternative=other)


def _together(parts: Sequence[Answer]) -> Answer:
    """A whole with a part missing is unsure."""
    statuses, spent = {part.status for part in parts}, [part.usage for part in parts if part.usage]
    last = next((part for part in reversed(parts) if part.value is not None), parts[-1])
    return replace(
        last,
        status=last.status if len(statuses) == 1 else "unsure",
        confidence=min(part.confidence for part in parts),
        text="\n\n".join(part.text for part in parts),
        evidence=tuple(dict.fromkeys(evidence for part in parts for evidence in part.evidence)),
        parts=tuple(parts),
        findings=tuple(dict.fromkeys(finding for part in parts for finding in part.findings)),
        usage=sum(spent, Usage()) if spent else None,
    )
