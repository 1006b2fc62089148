"""The one consensus: closed identities first, then the weighted majority, then the better evidence."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import product
from typing import Any, Literal

from tieout.calc import parse
from tieout.core.amounts import Amount, plain
from tieout.jobs.extract.checks import Arithmetic, Outcome, checks_on
from tieout.jobs.extract.readings import Reading
from tieout.jobs.extract.schema import FieldSpec, Schema
from tieout.jobs.extract.values import Value, same

Method = Literal["unopposed", "identity", "majority", "evidence", "average"]
_CLEAR_LEAD = 0.15  # in summed confidence
_ASIDES = ("backup", "confirms")
_MOST_TRIED = 3  # candidates for each field of a failing identity


@dataclass(frozen=True, slots=True)
class Candidate:
    """Readings that agree, the most telling first, with each place counted once, and once more if a model read it."""

    readings: tuple[Reading, ...]

    @property
    def value(self) -> Value:
        return self.readings[0].value

    @property
    def proposed(self) -> bool:
        return any(reading.role == "proposes" for reading in self.readings)

    @property
    def only_confirms(self) -> bool:
        """Such a candidate wins only by closing an identity that the others fail."""
        return all(reading.role == "confirms" for reading in self.readings)

    @property
    def only_by_model(self) -> bool:
        """Whether no agent's own reading would have put it forward."""
        return not self.only_confirms and all(r.by_model or r.role == "confirms" for r in self.readings)

    @property
    def weight(self) -> float:
        """Summed confidence. A confirmation or a model counts half, and second choices only where there is no first."""
        first = sum(reading.confidence for reading in self.readings if reading.role == "proposes")
        second, confirmed = (
            max((r.confidence for r in self.readings if r.role == role and not r.by_model), default=0)
            for role in _ASIDES
        )
        return (first or second) + (confirmed + max((r.confidence for r in self.readings if r.by_model), default=0)) / 2

    @property
    def footed(self) -> bool:
        return any(footing.holds for reading in self.readings for footing in reading.footings)


@dataclass(frozen=True, slots=True)
class Decision:
    """Which readings won a field, how, and which lost."""

    method: Method
    winner: Candidate
    losers: tuple[Candidate, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        losers = [reading.to_dict() for loser in self.losers for reading in loser.readings]
        return {"method": self.method, "losers": losers}


def decide(schema: Schema, readings: Sequence[Reading], year: int | None) -> dict[str, Decision]:
    read: dict[str, list[Reading]] = {name: [] for name in schema.fields}
    for reading in readings:
        read[reading.field].append(reading)
    ranked = {name: found for name, spec in schema.fields.items() if (found := _candidates(read[name], spec))}
    choice = {name: candidates[0] for name, candidates in ranked.items()}
    while better := _better_choice(schema, ranked, choice, year):
        choice = better
    decisions = {}
    for name, winner in choice.items():
        losers = tuple(rival for rival in ranked[name] if rival is not winner and rival.proposed)
        if schema.fields[name].estimate and losers and isinstance(winner.value, Amount):
            decisions[name] = Decision("average", _averaged([winner, *losers]))
        else:
            gains = (_gain(schema, choice, choice | {name: loser}, year) for loser in losers)
            by_identity = bool(losers) and all(gain < 0 for gain in gains)
            decisions[name] = Decision("identity" if by_identity else _method(winner, losers), winner, losers)
    return decisions


def _candidates(readings: list[Reading], spec: FieldSpec) -> list[Candidate]:
    if len(readings) == 1:
        return [] if readings[0].role == "confirms" else [Candidate((readings[0],))]
    groups: list[list[Reading]] = []
    for reading in sorted(readings, key=_most_telling):
        group = next((group for group in groups if same(group[0].value, reading.value, spec)), None)
        if group is None:
            groups.append([reading])
        elif _grounds(reading) not in map(_grounds, group):
            group.append(reading)
    return sorted(
        (Candidate(tuple(group)) for group in groups if any(r.role != "confirms" for r in readings)),
        key=lambda c: (
            not c.proposed,
            c.only_confirms,
            -round(c.weight, 6),
            not c.footed,
            _most_telling(c.readings[0]),
        ),
    )


def _grounds(reading: Reading) -> tuple[Any, ...]:
    """The same figure under the same label is no second witness."""
    return reading.by_model, [(e.source, e.page, e.box, e.cell, e.span, e.text, e.row) for e in reading.evidence]


def _most_telling(reading: Reading) -> tuple[Any, ...]:
    """A total order, so that the result never depends on the order of the agents."""
    scale = reading.value.scale if isinstance(reading.value, Amount) else 0
    places = [(evidence.page or 0, evidence.box.top if evidence.box else 0) for evidence in reading.evidence]
    return (
        reading.by_model,
        scale,
        reading.role != "proposes",
        -reading.confidence,
        bool(reading.program),
        places,
        reading.agent,
        str(reading.value),
    )


def _better_choice(
    schema: Schema, ranked: Mapping[str, list[Candidate]], choice: dict[str, Candidate], year: int | None
) -> dict[str, Candidate] | None:
    """Other candidates for the terms of a failing check, if with them more checks close."""
    contested = (name for name, candidates in ranked.items() if len(candidates) > 1)
    trials = [
        (_gain(schema, choice, trial, year), sum(candidate.weight for candidate in trial.values()), trial)
        for outcome in _outcomes(schema, choice, checks_on(schema, contested), year)
        if outcome.status == "failed"
        for trial in _trials(schema, outcome.name, ranked, choice)
    ]
    gain, _, best = max(trials, key=lambda trial: trial[:2], default=(0, 0, choice))
    return best if gain > 0 else None


def _gain(schema: Schema, choice: Mapping[str, Candidate], trial: Mapping[str, Candidate], year: int | None) -> int:
    """How many more identities close, and how many fewer checks fail, with the trial."""
    checks = checks_on(schema, (name for name in trial if trial[name] is not choice[name]))
    before, after = (
        sum(bool(outcome.ties) - (outcome.status == "failed") for outcome in _outcomes(schema, tried, checks, year))
        for tried in (choice, trial)
    )
    return after - before


def _outcomes(schema: Schema, choice: Mapping[str, Candidate], checks: list[str], year: int | None) -> list[Outcome]:
    arithmetic = Arithmetic(schema, {name: chosen.value for name, chosen in choice.items()}, year)
    return [arithmetic.outcome(name) for name in checks]


def _trials(
    schema: Schema, name: str, ranked: Mapping[str, list[Candidate]], choice: dict[str, Candidate]
) -> Iterator[dict[str, Candidate]]:
    """Every change of one or two terms. More than that would close an identity by chance."""
    check = schema.checks[name]
    names = (name.partition(".")[0] for expression in check.holds for name in parse(expression).names)
    terms = [name for name in names if name in schema.fields]
    terms += [name for term in terms for derivation in schema.fields[term].derive for name in parse(derivation).names]
    changes = [(term, other) for term in dict.fromkeys(terms) for other in ranked.get(term, [])[:_MOST_TRIED]]
    changes = [(term, other) for term, other in changes if other is not choice[term]]
    changes = [(term, other) for term, other in changes if term in (check.chooses or terms)]
    is_identity = parse(check.holds[0]).steps[-1].operation == "equal"
    changes = [(term, other) for term, other in changes if is_identity or other.proposed]
    return (choice | dict(pair) for pair in product(changes, repeat=2))


def _method(winner: Candidate, losers: tuple[Candidate, ...]) -> Method:
    if not losers:
        return "unopposed"
    return "majority" if winner.weight - max(loser.weight for loser in losers) >= _CLEAR_LEAD - 1e-9 else "evidence"


def _averaged(candidates: list[Candidate]) -> Candidate:
    readings = [r for c in candidates for r in c.readings if r.role == "proposes"]
    pairs = [(r.value, Decimal(str(round(r.confidence, 4)))) for r in readings if isinstance(r.value, Amount)]
    total = sum(weight for _, weight in pairs)
    mean = sum((amount.value * weight for amount, weight in pairs), Decimal(0)) / total
    program = f"({' + '.join(f'{plain(a.value)} * {plain(weight)}' for a, weight in pairs)}) / {total}"
    evidence = tuple(evidence for reading in readings for evidence in reading.evidence)
    average = replace(pairs[0][0], value=round(mean, 4))
    return Candidate((replace(readings[0], value=average, evidence=evidence, program=program, footings=()),))
