"""With several companies' reports, a question that names none has to be asked back."""

from tieout.facts.grammar import FILLER
from tieout.jobs.ask.lookup import Lookup
from tieout.jobs.ask.question import Question
from tieout.jobs.ask.subjects import without_companies
from tieout.match import Index

_POSSIBLE = 0.02  # the share of the likeliest row's probability from which another company's may be meant


def undecided(lookup: Lookup) -> list[str]:
    """Return the names of the companies that a question may be about, if it may be about several."""
    if not lookup.index.rival_entities or lookup.companies or not lookup.request.question.subject:
        return []
    nearest = lookup.meant.nearest
    found = [one for one in nearest if one.probability >= _POSSIBLE * max(nearest[0].probability, lookup.meant.none)]
    names = {entity.short_name for one in found if not one.item.facts[0].series and (entity := one.item.source.entity)}
    return sorted(names) if len(names) > 1 else []


def names_only_company(question: Question, index: Index) -> bool:
    rest = without_companies(question.subject, index)
    return rest != question.subject and FILLER.issuperset(rest) and not question.periods
