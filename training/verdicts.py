"""Training check's verdicts, on true figures and on twins of them with the mistakes that writers make."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from random import Random
from typing import NamedTuple

import numpy as np
from corpus import Study
from labels import Reliability, record
from learning import Lesson, apart, each, fit_trees

from examples import queries_in
from tieout.core.amounts import Amount
from tieout.jobs.check.agreement import Stated
from tieout.jobs.check.weighing import Option, Verdicts, weigh
from tieout.match import Query
from tieout.match.trees import Features, Table
from tieout.programs import Interpretation, interpretations
from tieout.programs.over_time import evaluate

TREES = {"rounds": 120, "learning_rate": 0.08, "num_leaves": 8, "min_data_in_leaf": 60, "lambda_l2": 10}
_NAMES = {"holds": "true", "refuted": "refuted by the rival figure"}
# Whether each feature can only speak for an outcome (1), or only against it (-1).
_HOLDS = {"support": 1, "lead": 1, "against": -1, "digits": 1, "is_slip": -1}
_REFUTED = {"support": -1, "lead": -1, "against": 1, "is_slip": 1, "rival_likeness": 1, "rival_period_fit": -1}


class Case(NamedTuple):
    is_held_out: bool
    origin: str
    features: Features
    holds: bool  # whether the sources bear it out
    refuted: bool | None  # None where there is no rival


def cases_of(study: Study) -> list[Case]:
    chance, found = Random(study.group), []
    for text, index, origin, is_absent in study.claims():
        for query, stated in queries_in(text, index):
            meant = interpretations(query, index)
            own = weigh(stated, meant)
            true = stated.amount if not is_absent else None
            twins = (
                _twins(stated, query, meant, own.agreeing) if own.agreeing or is_absent or "own" not in origin else ()
            )
            borrowed = _as(stated, own.rival.amount.value) if is_absent and own.rival else ()  # a neighbour's figure
            for one in (stated, *borrowed, *chance.sample(twins := list(twins), min(1, len(twins)))):
                agreeing, rival, _, features = own if one is stated else weigh(one, meant)
                is_right = bool(true and one is not stated and rival and stated.is_near(rival.amount))
                holds = bool(true) and one is stated and (bool(agreeing) or "own" not in origin)
                found.append(Case(study.is_held_out, origin, features, holds, is_right if rival else None))
    return found


def _twins(
    stated: Stated, query: Query, found: Sequence[Interpretation], agreeing: Sequence[Option]
) -> Iterator[Stated]:
    """Return the figure with other digits, in another scale, for another period, and from a row that is near it."""
    chance, value = Random(str(stated.amount)), abs(stated.amount.value)
    others = [one for one in found if not agreeing or one is not agreeing[0].meant][:12]
    elsewhen = [
        replace(one.meant, quantity=quantity)
        for one in agreeing[:1]
        for period in one.meant.series.periods
        for quantity in evaluate(one.meant.operation, one.meant.series, replace(query.phrase, period=period, base=None))
    ]
    values = [value * Decimal(1 + chance.choice([-1, 1]) * chance.uniform(0.02, 0.3)) for _ in range(2)]
    values += [value * Decimal(10 ** chance.uniform(-1.3, 1.3)) for _ in range(3)]  # as another company's is
    values += [value * 1000] * (stated.amount.scale > 1 and chance.random() < 0.5)
    for some in (others, others[:3], elsewhen, elsewhen):
        amounts = [one for one in map(stated.counterpart, some) if one and not stated.is_near(one)]
        values += [abs(chance.choice(amounts).value)] if amounts else []
    return (twin for other in values for twin in _as(stated, other))


def _as(stated: Stated, other: Decimal) -> Iterator[Stated]:
    step = 2 * stated.amount.slack or Decimal(1)
    amount = replace(stated.amount, value=(round(other / step) * step).copy_sign(stated.amount.value))
    if amount.value and not stated.is_near(Amount(other)) and amount.value != stated.amount.value:
        yield Stated.of(replace(stated.mention, figure=replace(stated.mention.figure, amount=amount)), Decimal(0))


def fit_verdicts(studies: Sequence[Study]) -> Verdicts:
    return fitted([case for found in each(cases_of, studies) for case in found])


def fitted(cases: Sequence[Case]) -> Verdicts:
    rows = []

    def trees(truth: str, directions: dict[str, int]):
        labelled = [case for case in cases if getattr(case, truth) is not None]
        seen = [case for case in labelled if not case.is_held_out]
        table = Table.of([case.features for case in seen], {})
        lesson = Lesson(0, table.values, np.array([getattr(case, truth) for case in seen], int), (), table.names)
        model = fit_trees(
            [lesson], apart, monotone_constraints=[directions.get(name, 0) for name in table.names], **TREES
        )
        by_origin = defaultdict(Reliability)
        for case in (case for case in labelled if case.is_held_out):
            chance = model.probability(case.features)
            by_origin[case.origin].add(max(chance, 1 - chance), (chance > 0.5) == getattr(case, truth))
        for origin, found in sorted(by_origin.items()):
            rows.append(("held-out", {"held out": f"whether a claim is {_NAMES[truth]}: {origin}"} | found.row()))
        return model

    verdicts = Verdicts(trees("holds", _HOLDS), trees("refuted", _REFUTED))
    record("training-verdicts", rows)
    return verdicts
