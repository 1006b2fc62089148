"""Several entities side by side, on the concepts that their statements share."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

from tieout.calc import parse
from tieout.calc.program import Program
from tieout.core.facts import DEFAULT, Fact
from tieout.core.periods import Period
from tieout.facts.parts import STATEMENTS
from tieout.facts.source import Source
from tieout.jobs.tie.sums import TableSums
from tieout.jobs.tie.words import RATIOS
from tieout.taxonomy import Concept, concepts


class Peer(NamedTuple):
    """An entity's stated figures by concept, for its latest period and for the one that it compares with."""

    name: str
    period: Period | None
    figures: dict[str, tuple[Fact, Fact | None]]


def peer_of(report: Source) -> Peer:
    """Return a report's figures. In an interim report, results are the quarter's and cash flows the year's so far."""
    rows: dict[str, list[Fact]] = {}
    for section in (section for section in report.sections if section.kind in STATEMENTS):
        for sums in (TableSums(table) for table in section.tables if any(table.facts)):
            for at, row in enumerate(sums.rows):
                facts = [fact for fact in row if fact and fact.concept and fact.period and fact.dimensions == DEFAULT]
                concept = concepts()[str(facts[0].concept)] if facts else None
                if concept and section.kind in concept.statements:
                    is_better = concept.id not in rows or (facts[0].is_total and not rows[concept.id][0].is_total)
                    rows.update({concept.id: _with_costs_positive(facts, concept, sums, at)} if is_better else {})
    twins = {twin: facts for id, facts in rows.items() if (twin := concepts()[id].twin)}
    if not any("controlling" in id for id in rows):
        rows |= {twin: facts for twin, facts in twins.items() if twin not in rows}
    figures: dict[str, tuple[Fact, Fact | None]] = {}
    for id, facts in rows.items():
        dated = {fact.period: fact for fact in reversed(facts) if fact.period}
        if now := min(filter(report.ends_with_report, dated), key=lambda period: period.order, default=None):
            before = (period for period in dated if period.months == now.months and period.order < now.order)
            last = max(before, key=lambda period: period.order, default=None)
            figures[id] = dated[now], dated[last] if last else None
    return Peer(report.entity.name if report.entity else PurePath(report.name).stem, report.period, figures)


def _with_costs_positive(facts: list[Fact], concept: Concept, sums: TableSums, row: int) -> list[Fact]:
    """Return a row with the sign that most of a cost's figures have as plus. Tax may be a benefit in any year."""
    sign = 1 if concept.sign or sum(fact.amount.value for fact in facts) >= 0 else -1
    if concept.id == "income_tax":
        sign = next((-dict(one.terms)[row] for one in sums.down if one.holds and row in dict(one.terms)), sign)
    return facts if sign > 0 else [replace(fact, amount=-fact.amount) for fact in facts]


def shared_concepts(peers: Sequence[Peer]) -> list[Concept]:
    """Return the concepts that two or more entities state, statement by statement and in the order printed."""
    ids = dict.fromkeys(id for peer in peers for id in peer.figures)
    shared = [concepts()[id] for id in ids if sum(id in peer.figures for peer in peers) > 1]
    return sorted(shared, key=lambda one: min(STATEMENTS.index(kind) for kind in one.statements if kind in STATEMENTS))


def ratios_of(peer: Peer, shown: Sequence[Concept]) -> dict[Concept, Program]:
    """Return the first formula of each usual ratio for which an entity has figures that go together."""
    known = {one.id: peer.figures[one.id][0] for one in shown if one.id in peer.figures}
    known |= {f"{id}.prior": before for id in tuple(known) if (before := peer.figures[id][1])}

    def is_usable(program: Program) -> bool:
        if not all(name in known for name in program.names):
            return False
        lengths = {period.months or 0 for name in program.names if (period := known[name].period)}
        return len(lengths) == 1 or lengths == {0, 12}  # a quarter's return on equity is not a year's

    usable = ((concepts()[id], next(filter(is_usable, map(parse, concepts()[id].formulas)), None)) for id in RATIOS)
    return {concept: program for concept, program in usable if program}
