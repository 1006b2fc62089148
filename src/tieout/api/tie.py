"""Ticking and tying a report."""

from tieout.api.sources import Inputs, load
from tieout.core.errors import UsageError
from tieout.facts.source import Source
from tieout.jobs.tie.report import tie_out
from tieout.jobs.tie.results import TieOut


def tie(
    report: Inputs,
    prior: Inputs | None = None,
    *,
    password: str | None = None,
    locale: str | None = None,
    scale: str | int | None = None,
) -> TieOut:
    """Foot a report's tables and agree the figures that it repeats. `prior` is the report of the period before."""

    def one(given: Inputs) -> Source:
        sources = load(given, password=password, locale=locale, scale=scale)._sources
        if len(sources) != 1:
            raise UsageError(f"there are {len(sources)} documents where one report is wanted; tie one at a time")
        return sources[0]

    return tie_out(one(report), None if prior is None else one(prior))
