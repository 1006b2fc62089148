"""Claims about a company that rest on a source which does not say whose it is, and is shown not to be that one's."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from tieout.facts.entities import entity_named
from tieout.facts.source import Source
from tieout.jobs.check.draft import Statement
from tieout.jobs.check.json_draft import json_values
from tieout.jobs.check.results import FAILING, Claim
from tieout.match.index import Index
from tieout.match.owners import Named, are_one, companies_in, doubt_of, figures_at, names
from tieout.read.kinds import as_json

Judged = Sequence[tuple[Statement, Sequence[Claim]]]


def held_to_owners(judged: Judged, text: str, index: Index) -> list[Claim]:
    """Return the statements' claims, with those unsupported whose evidence is not known to be their company's."""
    if index.says_whose:
        return [claim for _, claims in judged for claim in claims]
    pairs = list(_with_companies(judged, text))
    given: dict[Source, list[str]] = defaultdict(list)  # the companies that each ownerless source has been taken for
    for claim, company in pairs:
        if company and claim.verdict not in FAILING:
            for source in _ownerless(claim, company, index):
                given[source].append(company.name)

    def held(claim: Claim, company: Named | None) -> Claim:
        if not company or not claim.evidence:
            return claim
        others = ((one, name) for one in _ownerless(claim, company, index) for name in given[one])
        shared = (
            f"{source.name} does not say whose figures it has, and the text takes them for {name}'s too"
            for source, name in others
            if not are_one(name, company.name)
        )
        if not (doubt := doubt_of(company.name, claim.evidence, index) or next(shared, None)):
            return claim
        reason = f"Nothing shows that this is {company.name}'s figure: {doubt}."
        return Claim(claim.text, claim.start, claim.end, "unsupported", reason, value=claim.value, unit=claim.unit)

    return [held(*pair) for pair in pairs]


def _ownerless(claim: Claim, company: Named, index: Index) -> list[Source]:
    """Return the sources of a claim's evidence that say neither whose they are, nor its company's name."""
    sources = dict.fromkeys(item.source for item, _ in figures_at(claim.evidence, index))
    return [one for one in sources if company.is_owner and not one.entity and not names(one, company.name)]


def _with_companies(judged: Judged, text: str) -> Iterator[tuple[Claim, Named | None]]:
    """Yield each claim with the company that its sentence names, or else the only one that the text has named."""
    records = {value.start: value.company for value in (json_values(text) if as_json(text) else ())}
    so_far: list[Named] = []
    for statement, claims in judged:
        places = statement.content.places
        named = list(companies_in(statement.content.text))
        if places and (company := records.get(places[0])):
            named = [Named(entity_named(company).short_name, 0, True)]
        named = [one for one in named if one.is_owner] or ([] if so_far else named)
        so_far += [one for one in named if one.is_owner and not any(are_one(one.name, old.name) for old in so_far)]
        for claim in claims:
            before = [one for one in named if places[one.start] <= claim.start]
            yield claim, next(iter(before[-1:] or named or (so_far if len(so_far) == 1 else ())), None)
