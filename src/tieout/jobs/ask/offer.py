"""What a model may choose from for a question: figures, earlier answers and the question's numbers."""

from tieout.core.text import words
from tieout.jobs.ask.calculator import Plan
from tieout.jobs.ask.extractor import Search
from tieout.jobs.ask.operands import CHOSEN, OF_GROUP, Draft, Operand
from tieout.match.items import STATISTICS
from tieout.match.quantities import Quantity
from tieout.match.series import TimeSeries
from tieout.programs.proposals import WORDS
from tieout.programs.proposals.catalogue import Catalogue, shown
from tieout.programs.proposals.running import Run

_OF_TABLE = 30  # rows


class Offer(Catalogue[Operand]):
    """A group's countries come first, then the extractor's rows by rank, then the rest of the best one's table."""

    def __init__(self, search: Search) -> None:
        years = search.years or search.request.last_years
        super().__init__(search.query(search.subjects[0]), search.index, years, self._operand)
        self._search, self._ranked = search, {one.key: one for one in search.operands}
        own = sorted((one for one in search.operands if one.series), key=lambda one: -one.score)
        best, group = own[0].series if own else None, search.request.group
        is_series = bool(best and best.item.group == STATISTICS)
        countries = group.members if group and is_series else ()
        members = [one for country in countries if best for one in search.for_country(best, tuple(words(country)))]
        table = search.index.group_of(best.item)[:_OF_TABLE] if best and not is_series else ()
        self._members = {series.key for series in members} if len(members) == len(countries) else set()
        self.fill((*self.figures_of(members), *own, *self.figures_of(map(TimeSeries.of, table))))

    def prompt(self, message: str) -> str:
        """Return the conversation with an id for each answer, the question's numbers with theirs, and the question."""
        search, lines = self._search, []
        for turn in reversed(search.request.history):
            answer = WORDS["unanswered"]
            if turn.quantity:
                operand = next((one for one in search.operands if one.turn is turn), Operand(turn.quantity, None, turn))
                answer = f"{self.name('a', operand, id(turn))} = {shown(turn.quantity)}"
            lines.append(WORDS["earlier"].format(question=turn.question.text, answer=answer))
        given = (one for one in search.operands if not one.quantity.facts and not one.quantity.formula)
        if numbers := [f"{self.name('q', one, one)} = {one.quantity.amount}" for one in given]:
            lines.append(WORDS["numbers"].format(numbers="; ".join(numbers)))
        if message != (question := search.request.question.text):
            lines.append(WORDS["message"].format(message=message))
        return "\n".join([*lines, WORDS["question"].format(question=question)])

    def plan(self, done: Run[Operand]) -> Plan:
        """Return a program as a plan that the validator can judge. A whole group's members need not be named."""
        is_group = self._members and self._members == {one.series.key for one in done.figures if one.series}
        draft = Draft(done.operation, done.figures, OF_GROUP if is_group else CHOSEN)
        return Plan(draft, done.operation.kind, done.quantity)

    def _operand(self, quantity: Quantity, series: TimeSeries) -> Operand:
        operand = Operand(quantity, series, None, self._search.relevance(series))
        return self._ranked.get(operand.key, operand)
