"""An agent with no model: it works out what its analyses ask for, and puts that in plain sentences."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from tieout.calc import execute, parse
from tieout.core.errors import CalculationError
from tieout.panel import patterns, remarks
from tieout.panel.dossier import Dossier, Indicator
from tieout.panel.guard import Guard
from tieout.panel.remarks import Remark
from tieout.panel.results import Lookup, Report
from tieout.panel.roster import BEFORE, Agent, Note, names_of
from tieout.panel.wording import not_in_data

_SURE, _PER_GAP = 0.95, 0.15  # its confidence, and what it loses if all of its measures go unreported


@dataclass(frozen=True, slots=True)
class Seat:
    """An agent, with the measures that it answers for in one question."""

    agent: Agent
    keys: tuple[str, ...]
    in_full: frozenset[str]  # those that it must report, and sets beside the peers' figures
    gaps: tuple[tuple[str, str], ...]


def seats_for(agents: Sequence[Agent], dossier: Dossier) -> list[Seat]:
    """Return a seat for each agent that fits. A measure that is asked for and is nobody's goes to the first."""
    scope = dossier.scope
    said = f" {' '.join(dossier.question.words)} {' '.join(e.name.lower() for e in scope.entities[:1])} "
    apt = [agent for agent in agents if not agent.only_for or any(f" {w.lower()} " in said for w in agent.only_for)]
    taken = {names_of(measure)[0] for agent in apt for measure in (*agent.measures, *agent.optional)}
    seats = []
    for agent in apt:
        must = [names_of(measure)[0] for measure in agent.measures]
        own = [*must, *(key for m in agent.optional if (key := names_of(m)[0]) in dossier.indicators)]
        pairs = [(names_of(a)[0], names_of(b)[0]) for a, b in agent.gaps]
        keys = [key for key in own if dossier.question.is_factual and (scope.is_broad or key in dossier.asked)]
        keys = [*(key for key in dossier.asked if agent is apt[0] and key not in taken), *keys]
        keys = keys if scope.is_broad else [key for key in dossier.asked if key in keys]
        gaps = [(a, b) for a, b in pairs if {a, b} <= dossier.indicators.keys()]
        gaps = [pair for pair in gaps if scope.is_broad or not set(pair).isdisjoint(dossier.asked)]
        if keys or gaps or not (agent.measures or agent.optional or agent.gaps):
            seats.append(Seat(agent, tuple(keys), frozenset((*must, *dossier.asked)), tuple(gaps)))
    return seats


def offline_report(
    seat: Seat,
    dossier: Dossier,
    in_play: Sequence[Indicator],
    guard: Guard,
    missing: Collection[str] = (),
    disputes: Sequence[Lookup] = (),
) -> tuple[Report, list[str]]:
    """Return an agent's report, and the measures left out because `check` did not confirm their sentences."""
    agent, scope = seat.agent, dossier.scope
    if not agent.analyses or not dossier.question.is_factual:
        return Report(agent.name, agent.heading, "Skipped: this role needs a model.", skipped=True), []
    said, unproven = list[Remark](), list[str]()
    for key in seat.keys:
        if not (indicator := dossier.indicators.get(key)):
            said += [Remark(not_in_data(dossier.missing[key]))] if dossier.missing[key] in missing else []
            continue
        remark = remarks.on(indicator, scope, agent.analyses, key in seat.in_full, guard.holds, disputes)
        said += [remark] if remark else []
        unproven += [] if remark else [indicator.name]
    said += (remark for remark in _across(seat, dossier, in_play, guard) if guard.holds(remark.text))
    notes = [note for note in agent.notes if _holds(note, seat, dossier, unproven)]
    own = [dossier.indicators[key] for key in seat.keys if key in dossier.indicators]
    unreported = (len(seat.keys) - len(own) + len(unproven)) / (len(seat.keys) or 1)
    return Report(
        agent.name,
        agent.heading,
        remarks.headline([one for one in own if one.name not in unproven], scope),
        tuple(metric for remark in said for metric in remark.metrics),
        "\n\n".join(filter(None, ("\n".join(f"- {one.text}" for one in said), " ".join(note.say for note in notes)))),
        tuple(note.advise for note in notes if note.advise),
        round(_SURE - _PER_GAP * unreported, 2),
    ), unproven


def _across(seat: Seat, dossier: Dossier, in_play: Sequence[Indicator], guard: Guard) -> Iterator[Remark]:
    """Yield the remarks that take more than one measure: gaps, outliers and correlations."""
    analyses, scope = seat.agent.analyses, dossier.scope
    for a, b in seat.gaps if "gaps" in analyses else ():
        yield from remarks.on_gap(dossier.indicators[a], dossier.indicators[b], scope, guard.holds)
    yield from patterns.outliers(in_play, scope) if "outliers" in analyses else ()
    yield from patterns.correlations(in_play, scope) if "correlations" in analyses else ()


def _holds(note: Note, seat: Seat, dossier: Dossier, unproven: Sequence[str]) -> bool:
    """Return whether a note's condition holds for the subject, and uses a measure that the agent has reported."""
    program, subject, amounts = parse(note.when), dossier.scope.subject, {}
    for name in program.names:
        indicator = dossier.indicators.get(name.removesuffix(BEFORE))
        figures = {} if not indicator else indicator.before if name.endswith(BEFORE) else indicator.now
        if not subject or subject not in figures or (indicator and indicator.name in unproven):
            return False
        amounts[name] = figures[subject].amount
    try:
        return not amounts.keys().isdisjoint(seat.keys) and execute(program, amounts).value is True
    except CalculationError:
        return False
