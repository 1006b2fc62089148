"""The programs that the form of a question calls for.

A whole document has a figure for any program, so trying programs finds a wrong one as easily as the right one.
Each form knows one way of asking. It gives None if the question is not of its kind, and no drafts if its figures were
not found.
"""

from tieout.core.text import words
from tieout.jobs.ask.forms import arithmetic, comparisons, over_time, rows, shares
from tieout.jobs.ask.forms.terms import Terms
from tieout.jobs.ask.lookup import Lookup
from tieout.jobs.ask.operands import Draft
from tieout.jobs.ask.question import Question

# The first that knows the question has it.
_FORMS = (
    rows.as_stated,
    over_time.relative_change,
    rows.as_labelled,
    arithmetic.per_period,
    rows.same_row,
    rows.extreme_row,
    over_time.repeated,
    arithmetic.over_group,
    over_time.over_years,
    comparisons.compared,
    over_time.change,
    shares.share,
    arithmetic.quotient,
    arithmetic.combined,
    shares.percent_applied,
    shares.headcount,
    shares.part,
    rows.level,
)
_MOST = 6  # drafts
_OVER_TIME = {"change", "up", "down", "versus"}
_OF_LISTS = {"sum", "average", "max", "min"}
# For each kind of operation, the glosses that it accounts for. A question with others asks for more than it gives.
_ACCOUNTS_FOR = {
    "level": {"plus", "change", "up", "down", "portion", "divided", "minus", "cagr", *_OF_LISTS},
    "difference": {*_OVER_TIME, "minus", "average", "portion", "cagr"},
    "growth": {*_OVER_TIME, "average", "cagr", "portion", "divided"},
    "cagr": {*_OVER_TIME, "average", "cagr"},
    "compare": {*_OVER_TIME, "average", "sum"},
    "ratio": {"up", "versus", "portion", "divided", "times", "average", "sum", "cagr"},
    "product": {"portion"},
    "sum": {"plus", "minus", "sum", "down"},
    **{kind: {kind, "portion", "sum", "up"} for kind in _OF_LISTS - {"sum"}},
}
_OPERATORS = frozenset[str]().union(*_ACCOUNTS_FOR.values())


def called_for(lookup: Lookup) -> list[Draft] | None:
    """Return the likeliest first, or None if the question has none of the forms."""
    question, terms = lookup.request.question, Terms(lookup)
    if question.numbers:
        return None
    forms = (comparisons.compared, over_time.change) if question.is_yes_or_no else _FORMS
    drafts = next((found for form in forms if (found := form(terms)) is not None), None)
    fitting = [draft for draft in drafts or () if draft.called and not unaccounted(draft, question)]
    return sorted(fitting, key=lambda draft: -draft.called)[:_MOST] if fitting or drafts == [] else None


def unaccounted(draft: Draft, question: Question) -> int:
    """Return how many of a question's operators are neither the draft's own, nor words of its rows' labels."""
    others = _OPERATORS - _ACCOUNTS_FOR.get(draft.operation.kind, _OPERATORS)
    if not question.says(*others):
        return 0
    said = [piece.words for piece in question.pieces if piece.gloss in others]
    labels = {word for one in draft.operands if one.series for word in words(one.series.name)}
    return sum(not labels.issuperset(one) for one in said)
