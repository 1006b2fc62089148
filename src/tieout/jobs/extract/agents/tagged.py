"""The look that reads inline XBRL."""

from collections.abc import Iterator

from tieout.core.facts import Fact
from tieout.facts.duplicates import Duplicates
from tieout.jobs.extract.agents.task import Task
from tieout.jobs.extract.aspects import has_dimensions, has_period
from tieout.jobs.extract.readings import Reading
from tieout.jobs.extract.values import fitted
from tieout.taxonomy import concept_tagged, concepts


def read_tag(task: Task) -> Iterator[Reading]:
    """The most precise number that is tagged with the field's concept, period and part.

    A report without non-controlling interests tags only the concept's twin, which then stands in.
    """
    if not task.source.document.tags.numbers or not (concept := concepts().get(task.name)):
        return
    for wanted in filter(None, (concept.id, concept.twin)):
        facts = task.once(_tagged).get(wanted, ())
        fitting = [f for f in facts if has_dimensions(f, task.spec) and has_period(f.period, task.spec, task.source)]
        fact = Duplicates(tuple(fitting)).best if fitting else None
        if fact and (amount := fitted(fact.amount, task.spec)):
            yield task.reading(amount, [fact.evidence], period=fact.period, about=fact.about)
            return


def _tagged(task: Task) -> dict[str, list[Fact]]:
    found: dict[str, list[Fact]] = {}
    for fact in task.source.facts:
        tag = task.source.document.tags.within(fact.evidence.span)
        if tag and fact.concept and concept_tagged(tag.name):
            found.setdefault(fact.concept, []).append(fact)
    return found
