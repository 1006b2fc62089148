"""How far to trust a model's reading that code has found no fault in. `training/trust.py` makes the weights."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, fields
from functools import cache

from tieout.facts.terms import WEAK
from tieout.match import Index, Match, Query, TimeSeries
from tieout.match.items import ideas_in
from tieout.match.trees import Features, Trees, load_arrays, log_of
from tieout.taxonomy import concepts

NONE = -9.0  # stands for a feature that does not apply


@dataclass(frozen=True)
class Trust:
    """Each gives the probability that a reading is right."""

    answer: Trees  # the model's answer to a question, or its refusal
    planner: Trees  # the planner's, where the model's is another
    claim: Trees  # the model's reading of a claim's words
    field: Trees  # its reading of a field, by the printed label alone


@cache
def shipped() -> Trust:
    saved = load_arrays("tieout.match.trust")
    return Trust(*(Trees(*(saved[f"{one.name}.{key}"] for key in Trees.__match_args__)) for one in fields(Trust)))


def probability(trees: Trees, features: Features, repeats: bool | None = None) -> float:
    """Return the probability that some trees give. A feature that is left out does not apply.

    `repeats` is whether a second sample of the model said the same, if there was one.
    """
    known = features | {"repeats": sampled(repeats)}
    return trees.probability({name: known.get(name, NONE) for name in trees.names.tolist()})


def sampled(repeats: bool | None) -> float:
    """Return the feature for a second sample. Having none lies between one that differs and one that agrees."""
    return 0.5 if repeats is None else repeats


def share(said: Set[str], found: Set[str], weight: Callable[[str], float] = lambda _: 1) -> float:
    """Return how much of some ideas is among others."""
    return sum(map(weight, sorted(said & found))) / sum(map(weight, sorted(said))) if said else NONE


def row_features(series: TimeSeries, query: Query, found: Match, index: Index) -> Features:
    """Return how well a row fits a query's words, beside the other row that the matcher likes best."""
    ranked = {one.key: one for one in (*found.nearest, *found.series)}
    figures = {abs(one.amount.value) for one in series.at(query.phrase.period)}
    same = [one for one in found.series if figures & {abs(q.amount.value) for q in one.at(query.phrase.period)}]
    rival = next((one for one in found.series if one.key != series.key and one not in same), None)
    own, item = _fit(series, query, index), series.item
    theirs = _fit(rival, query, index) if rival else dict.fromkeys(own, NONE)
    chances = (one.probability for one in (*same, ranked.get(series.key)) if one)
    return {
        "matched": log_of(max(chances, default=0)),
        "rival_matched": rival.probability if rival else 0,
        "none": found.none,
        **own,
        **{f"rival_{name}": value for name, value in theirs.items()},
        **{
            f"{name}_lead": own[name] - theirs[name] if rival else 1 for name in ("recall", "label_recall", "precision")
        },
        "rivals_label": bool(rival and rival.item.names[0].keys() == item.names[0].keys()),
        "rivals_table": bool(rival and rival.item.group is item.group),
        "is_computed": bool(series.formula),
        "has_part": bool(item.owners),
        "under_other_name": bool(item.heading_name - index.company_ideas - query.background),
    }


def label_features(
    names: Sequence[Set[str]], label: Set[str], around: Set[str], rivals: Sequence[Set[str]], is_sentence: bool
) -> Features:
    """Return how well a label fits the best of some names, beside the best label of another value. All are ideas."""

    def fit(found: Set[str]) -> tuple[float, float, Set[str]]:
        pairs = ((share(name - WEAK or name, found), share(found - WEAK or found, name), name) for name in names)
        return max(pairs, key=lambda pair: pair[0] + pair[1], default=(NONE, NONE, frozenset[str]()))

    recall, precision, name = fit(label)
    theirs = max(map(fit, rivals), key=lambda pair: pair[0] + pair[1], default=(0, 0, name))
    return {
        "label_recall": recall,
        "recall": share(name - WEAK or name, {*label, *around}),
        "precision": precision,
        "label_recall_lead": recall - theirs[0],
        "precision_lead": precision - theirs[1],
        "is_sentence": is_sentence,
    }


def part_missed(series: TimeSeries, query: Query, index: Index) -> bool:
    """Return whether a query names a segment, product or region of which a row says nothing."""
    named = {owner for idea in query.subject for owner in index.owners.get(idea, ()) if owner <= query.own}
    return bool(named) and not any(owner <= _ideas_of(series) for owner in named)


def _fit(series: TimeSeries, query: Query, index: Index) -> Features:
    item, said = series.item, query.own - index.company_ideas
    label = frozenset(item.names[0]) if not series.formula else ideas_in(series.name)
    return {
        "recall": share(said, _ideas_of(series), index.weight),
        "label_recall": share(said, label, index.weight),
        "precision": share(label, query.background, index.weight),
        "is_concept": (item.concept in query.concepts) + (item.concept in query.named_concepts),
        "part_missed": part_missed(series, query, index),
        "is_primary": item.is_primary,
        "is_sentence": bool(item.mentions),
    }


def _ideas_of(series: TimeSeries) -> frozenset[str]:
    """Return the ideas of a row's label, headings and parts, and of the names that people give its concept."""
    item = series.item
    names = concepts()[item.concept].english_names if item.concept else ()
    return series.ideas.union(*map(ideas_in, (*names, *item.owners)))
