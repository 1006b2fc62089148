"""Claims with no digits that the facts can decide: "margins fell", "returned to profit", "the largest segment".

Words that are not plainly such a claim about a known row give no claim at all, and so no false alarm.
"""

from collections.abc import Iterator

from tieout.jobs.check.draft import Statement
from tieout.jobs.check.rulings import Ruling
from tieout.jobs.check.trends.extremes import extremes_in
from tieout.jobs.check.trends.moves import moves_in, signs_in
from tieout.jobs.check.trends.subjects import WORDING, clauses_without_figures
from tieout.match import Index


def rulings_on_trends(statement: Statement, index: Index) -> Iterator[Ruling]:
    if statement.steps or WORDING["unsure"].search(statement.content.text):
        return
    if any(token.kind == "word" and WORDING["time"].fullmatch(" ".join(token.words)) for token in statement.tokens):
        return
    yield from extremes_in(statement, index)
    for clause in clauses_without_figures(statement, index):
        yield from signs_in(clause) or moves_in(clause)
