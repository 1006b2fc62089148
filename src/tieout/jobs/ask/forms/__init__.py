"""The programs that the form of a question calls for.

A whole document has a figure for any program, so trying programs finds a wrong one as easily as the right one.
Each form knows one way of asking. It gives None if the question is not of its kind, and no drafts if its figures were
not found.
"""

from tieout.jobs.ask.forms import arithmetic, comparisons, over_time, rows, shares
from tieout.jobs.ask.forms.terms import Terms
from tieout.jobs.ask.lookup import Lookup
from tieout.jobs.ask.operands import Draft

# The first that knows the question has it.
_FORMS = (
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


def called_for(lookup: Lookup) -> list[Draft] | None:
    """Return the likeliest first, or None if the question has none of the forms."""
    question = lookup.request.question
    if question.numbers:
        return None
    terms, forms = Terms(lookup), (comparisons.compared, over_time.change) if question.is_yes_or_no else _FORMS
    drafts = next((found for form in forms if (found := form(terms)) is not None), None)
    return drafts and sorted((draft for draft in drafts if draft.called), key=lambda draft: -draft.called)[:_MOST]
