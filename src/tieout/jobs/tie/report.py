"""The steps from a report to its tie-out."""

from collections.abc import Iterator, Sequence

from tieout.core.errors import UsageError
from tieout.core.facts import Fact
from tieout.core.findings import Finding
from tieout.core.periods import Period
from tieout.facts.prose import read_mentions
from tieout.facts.source import Source
from tieout.jobs.tie.agreement import agreements, carried_forward
from tieout.jobs.tie.culprits import corroborated, culprits_of, footed_in
from tieout.jobs.tie.footings import footings_in
from tieout.jobs.tie.line_items import ByValue, line_items
from tieout.jobs.tie.narrative import Narrative, Said
from tieout.jobs.tie.prior import comparatives
from tieout.jobs.tie.ratios import ratios_in
from tieout.jobs.tie.relation import Certainty, Relation
from tieout.jobs.tie.results import Coverage, Tie, TieOut, Untied
from tieout.jobs.tie.signs import with_signs
from tieout.jobs.tie.sums import TableSums
from tieout.jobs.tie.wording import Wording, label_of, working_of
from tieout.language.labels import is_total


def tie_out(source: Source, prior: Source | None = None) -> TieOut:
    tables = tables_of(source)
    said = [pair for section in source.sections for text in section.texts for pair in read_mentions(*text)]
    relations = relations_in(tables, said, source.period)
    relations += _against(prior, source, tables, relations) if prior else []
    relations = list(with_signs(relations, said))
    figures = [fact for sums in tables for fact in sums.table.facts] + [fact for fact, _ in said]
    order = {id(fact): (fact.evidence.page or 0, fact.evidence.span or (), at) for at, fact in enumerate(figures)}
    relations.sort(key=lambda one: order[id(one.figure)])
    misread = _misread(relations, source, prior)
    relations = [one for one in relations if one not in misread]
    wording, judged = Wording(source.document.convention), [one for one in relations if one.holds or one.fails]
    doubts = (wording.of_misreading(*pair) for pair in misread.items())
    findings = (*_findings(relations, wording), *doubts, *_unread(source, prior, judged))
    ties = tuple(_tie(relation, wording) for relation in judged)
    return TieOut(source.name, prior.name if prior else None, ties, findings, _coverage(tables, said, judged))


def tables_of(source: Source) -> list[TableSums]:
    tables = (table for section in source.sections for table in section.tables)
    return [TableSums(table) for table in tables if any(table.facts)]


def relations_in(tables: Sequence[TableSums], said: Sequence[Said], now: Period | None) -> list[Relation]:
    """Return all the relations within one report, the doubtful ones too."""
    found = [relation for sums in tables for relation in (*footings_in(sums), *ratios_in(sums))]
    items = [item for sums in tables for item in line_items(sums.table)]
    by_value = ByValue(items)
    repeated = [*agreements(items, by_value, footed_in(found)), *(r for sums in tables for r in carried_forward(sums))]
    found += {frozenset(map(id, one.figures)): one for one in sorted(repeated, key=lambda one: one.certainty)}.values()
    found += Narrative(items, by_value, now).relations(said)
    return corroborated(found)


def _misread(relations: Sequence[Relation], source: Source, prior: Source | None) -> dict[Relation, Fact]:
    if not (scans := [one.document for one in (source, prior) if one and one.document.slants]):
        return {}
    from tieout.jobs.tie.misreadings import misread_in  # late, since it loads PDFium and OCR

    return misread_in(relations, scans)


def _against(prior: Source, source: Source, tables: Sequence[TableSums], own: Sequence[Relation]) -> list[Relation]:
    if prior.period and source.period and prior.period.order[:2] > source.period.order[:2]:
        raise UsageError(f"{prior.name} is for {prior.period}, after {source.name} ({source.period}); swap the two")
    ours, theirs = ([item for sums in some for item in line_items(sums.table)] for some in (tables, tables_of(prior)))
    found = comparatives(ours, theirs, own)
    is_other = prior.entity and source.entity and prior.entity.key != source.entity.key
    if is_other and 2 * sum(one.holds for one in found if one.figure.amount.value) <= len(found):  # or it was renamed
        raise UsageError(
            f"{prior.name} is a report of {prior.entity}, and {source.name} of {source.entity}; "
            "give an earlier report of the same entity"
        )
    return found


def _tie(relation: Relation, wording: Wording) -> Tie:
    figure, expected = relation.figure, relation.expected.value
    return Tie(
        relation.kind,
        relation.holds,
        label_of(figure),
        figure.amount.value,
        expected if relation.weights else round(expected, 4),
        figure.amount.unit,
        wording.message(relation),
        working_of(relation),
        relation.evidence,
        relation.change,
        relation,
    )


def _findings(relations: Sequence[Relation], wording: Wording) -> Iterator[Finding]:
    """Yield the wrong figures, then the failures that none of them explains, then the differences to look at."""
    culprits = culprits_of(relations)
    yield from map(wording.of_culprit, culprits)
    explained = {relation for culprit in culprits for relation in culprit.relations}
    failing = [one for one in relations if one.fails and one not in explained]
    yield from map(wording.of_failure, sorted(failing, key=lambda one: one.kind == "prior"))
    known = {id(culprit.figure) for culprit in culprits}
    queries = (one for one in relations if not one.holds and one.certainty == Certainty.QUERY)
    yield from (wording.of_query(one) for one in queries if known.isdisjoint(map(id, one.figures)))


def _unread(source: Source, prior: Source | None, judged: Sequence[Relation]) -> Iterator[Finding]:
    """Yield what was not read, and whatever else makes a clean result mean less than it seems to."""
    yield from (
        finding for one in (source, prior) if one for finding in one.findings if finding.rule != "second_document"
    )
    if not judged:
        advice = "`tieout show` prints what was read of it."
        yield Finding("nothing_tied", "medium", f"{source.name} has no sum or repeated figure.", suggestion=advice)
    if prior and not any(one.kind == "prior" for one in judged):
        message = f"{source.name} has no table with a period that {prior.name} has too."
        yield Finding("no_comparatives", "medium", message, suggestion="Give the report for the period before.")


def _coverage(tables: Sequence[TableSums], said: Sequence[Said], judged: Sequence[Relation]) -> Coverage:
    tied = {id(fact) for relation in judged for fact in relation.figures}
    in_tables = [[fact for fact in sums.table.facts if fact.amount.value] for sums in tables]
    untied = [facts for facts in in_tables if facts and tied.isdisjoint(map(id, facts))]
    rows = ([fact for fact in row if fact and fact.amount.value] for sums in tables for row in sums.rows)
    totals = [row for row in rows if row and is_total(row[0].label) and tied.isdisjoint(map(id, row))]
    return Coverage(
        figures=sum(map(len, in_tables)),
        tied=sum(id(fact) in tied for facts in in_tables for fact in facts),
        figures_in_text=len(said),
        tied_in_text=sum(id(fact) in tied for fact, _ in said),
        untied_tables=tuple(Untied(_title(facts[0]), len(facts), facts[0].evidence) for facts in untied),
        untied_totals=tuple(Untied(label_of(row[0]), len(row), row[0].evidence) for row in totals),
    )


def _title(first: Fact) -> str:
    return " › ".join(first.section[:2]) or label_of(first)
