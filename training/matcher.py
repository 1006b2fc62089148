"""Training the matcher: its lexicon, its ranker, and the calibration of both on companies that they have not seen."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from random import Random
from typing import NamedTuple

import numpy as np
from corpus import Study
from labels import Reliability, record
from learning import Adam, Lesson, against_none, each, fit_trees
from scipy import optimize, sparse

from examples import nearest
from tieout.facts.terms import terms
from tieout.match import candidates_for
from tieout.match.features import features_of
from tieout.match.lexicon import Lexicon, traits_of
from tieout.match.trees import Table, Trees, logistic, softmax
from tieout.taxonomy import concepts

VOICES = 3  # folds of phrasings; the ranker learns how far to trust a lexicon that has not seen the one in hand
TREES = {"rounds": 300, "learning_rate": 0.09, "num_leaves": 40, "min_data_in_leaf": 40, "feature_fraction": 0.35}
TREES |= {"lambda_l2": 10, "min_sum_hessian_in_leaf": 2, "max_delta_step": 2}
_RISING = ("overlap", "covered", "label_in", "guessed_co", "guessed_label", "guessed_overlap", "owner_in", "shared_")
_RISING += ("stems_", "pairs", "same_spelling", "is_anchor", "has_figure", "printed_again", "named", "head_")
_FALLING = (
    "missing_listed",
    "missing_in",
    "missing_q",
    "missing_pl",
    "missing_names",
    "missing_capitals",
    "unsaid_",
    "lacks_",
    "guessed_missing",
)
_MORE_FOR_LEXICON = 3  # times as many examples as the ranker gets
_HIDDEN, _LEAST_CUES, _LEAST_TRAITS = 96, 4, 12


def described(study: Study) -> list[tuple[int, list[str], list[str]]]:
    """Return each example's voice, its cues, and the traits of the row that it means."""
    found = []
    for one in (one for one in study.examples(_MORE_FOR_LEXICON) if one.origin != "retold sentences"):
        rows = (
            [one.item]
            if one.item
            else []
            if one.is_absent
            else (row.item for row in nearest(one.query, one.index, one.means))
        )
        if item := next((row for row in rows if not row.mentions and row not in one.hidden), None):
            found.append((one.voice, list(one.query.cues), traits_of(item)))
        elif one.concept:
            ideas = [term.idea for term in terms(concepts()[one.concept].name)]
            found.append((one.voice, list(one.query.cues), [*ideas, f"={one.concept}", "in:"]))
    return found


def fit_lexicon(cases: Sequence[tuple[int, list[str], list[str]]], epochs: int = 8) -> Lexicon:
    """At each step a fifth of the cues are hidden, so that it leans on none."""

    def matrix(at: int, least: int) -> tuple[np.ndarray, sparse.csr_matrix]:
        counts = Counter(name for case in cases for name in set(case[at]))
        places = {name: place for place, name in enumerate(sorted(name for name in counts if counts[name] >= least))}
        rows = [[places[name] for name in set(case[at]) if name in places] for case in cases]
        starts, columns = np.cumsum([0, *map(len, rows)]), np.concatenate([sorted(row) for row in rows])
        return np.array(list(places)), sparse.csr_matrix(
            (np.ones(len(columns), np.float32), columns, starts), (len(cases), len(places))
        )

    (cues, said), (traits, truth), chance = matrix(1, _LEAST_CUES), matrix(2, _LEAST_TRAITS), np.random.default_rng(0)
    said = sparse.csr_matrix(said.multiply(1 / np.sqrt(np.maximum(said.getnnz(axis=1), 1))[:, None]), dtype=np.float32)
    inner, outer = (
        chance.normal(0, 0.1, size).astype(np.float32) for size in ((len(cues), _HIDDEN), (_HIDDEN, len(traits)))
    )
    bias = np.log(np.asarray(truth.mean(axis=0), np.float32).ravel())
    order = np.concatenate([chance.permutation(len(cases)) for _ in range(epochs)])
    batches = np.array_split(order, len(order) // 128)
    adams, spread = [Adam(part, 0.01, len(batches)) for part in (outer, bias)], np.full(len(cues), 1e-6, np.float32)
    for batch in batches:
        inputs = said[batch]
        inputs.data *= (chance.random(len(inputs.data)) < 0.8) / np.float32(0.8)
        used, places = np.unique(inputs.indices, return_inverse=True)
        inputs = sparse.csr_matrix((inputs.data, places, inputs.indptr), (len(batch), len(used)))
        hidden = np.maximum(inputs @ inner[used], 0)
        slope = (logistic(hidden @ outer + bias) - truth[batch].toarray()) / len(batch)
        back = inputs.T @ (slope @ outer.T * (hidden > 0))
        spread[used] += (back**2).mean(axis=1)
        inner[used] -= 0.15 * back / np.sqrt(spread[used])[:, None]
        adams[0].step(hidden.T @ slope)
        adams[1].step(slope.sum(axis=0))
    return Lexicon(cues, traits, inner.astype(np.float16), outer, bias)


class Trial(NamedTuple):
    lesson: Lesson  # its truth has one more place than its table has rows, for none
    origin: str
    figures: np.ndarray  # each candidate's, or NaN
    text: str
    labels: list[str]  # of the candidates


def tried(study: Study, lexicons: Sequence[Lexicon]) -> tuple[tuple[str, ...], list[Trial]]:
    """Return the features' names, and each example's candidates with which of them are right."""
    trials, names, chance = [], (), Random(study.group)
    for one in study.examples(1):
        lexicon = lexicons[(one.voice + chance.choice([0, 1])) % VOICES]  # half of what people say is new to it
        if not (candidates := candidates_for(one.query, one.index, lexicon, one.hidden)):
            continue
        truth = [one.means(candidate.series) for candidate in candidates]
        if any(truth) or one.is_absent is not None:
            table = features_of(one.query, candidates, one.index, lexicon)
            figures = np.array([float(abs(c.figures[0].amount.value)) if c.figures else np.nan for c in candidates])
            lesson = Lesson(
                study.is_held_out, table.values, np.array([*truth, bool(one.is_absent) or not any(truth)], np.float32)
            )
            names = table.names
            trials.append(
                Trial(
                    lesson,
                    one.origin + " (absent)" * bool(one.is_absent),
                    figures,
                    " ".join(one.query.wording),
                    [c.series.name for c in candidates],
                )
            )
    return names, trials


def calibrated(trees: Trees, names: tuple[str, ...], trials: Sequence[Trial]) -> Trees:
    """Return the trees with the scale and the offset under which held-out examples are likeliest."""
    scores = [trees.scores(Table(names, trial.lesson.table)) for trial in trials]

    def loss(fitted: np.ndarray) -> float:
        chances = (softmax(np.append(fitted[0] * own + fitted[1], 0)) for own in scores)
        return -np.mean([np.log(p @ trial.lesson.truth + 1e-6) for p, trial in zip(chances, trials, strict=True)])

    scale, offset = optimize.minimize(loss, [1, 0], method="L-BFGS-B", options={"maxiter": 6}).x
    leaves = scale * trees.values + offset / len(trees.roots)
    return replace(trees, values=np.where(trees.children, trees.values, leaves).astype(np.float32))


def report(trees: Trees, names: tuple[str, ...], trials: Sequence[Trial]) -> None:
    """Record how often the likeliest figure, or none, is right on what was held out, and how well that is known."""
    by_origin, overall = defaultdict(Reliability), Reliability()
    for trial in trials:
        chances = softmax(np.append(trees.scores(Table(names, trial.lesson.table)), 0))
        figures = np.append(np.nan_to_num(trial.figures, nan=-1), -1)
        pooled = (figures[:, None] == figures) @ chances
        is_right = bool(trial.lesson.truth[figures == figures[pooled.argmax()]].any())
        for tally in (by_origin[trial.origin], overall):
            tally.add(pooled.max(), is_right)
    print(*(f"matcher, {origin}: {tally}" for origin, tally in sorted(by_origin.items())), sep="\n")
    record("training-matcher", [("held-out", {"held out": "the matcher's likeliest figure, or none"} | overall.row())])


def fit_lexicons(studies: Sequence[Study]) -> list[Lexicon]:
    """Return a lexicon without each fold of voices, and then one with all."""
    cases = [case for found in each(described, studies) for case in found]
    return each(lambda fold: fit_lexicon([case for case in cases if case[0] % VOICES != fold]), range(VOICES + 1))


def fit_ranker(studies: Sequence[Study], lexicons: Sequence[Lexicon]) -> Trees:
    results = each(partial(tried, lexicons=lexicons), studies)
    return fit_scores(max(names for names, _ in results), [trial for _, found in results for trial in found])


def fit_scores(names: tuple[str, ...], trials: Sequence[Trial]) -> Trees:
    seen, unseen = ([trial for trial in trials if trial.lesson.fold == fold] for fold in (False, True))
    directions = [name.startswith(_RISING) - name.startswith(_FALLING) for name in names]
    trees = fit_trees(
        [trial.lesson._replace(names=names) for trial in seen],
        against_none,
        monotone_constraints=directions,
        num_threads=2,
        **TREES,
    )
    trees = calibrated(trees, names, unseen)
    print(f"matcher: {len(seen)} examples, and {len(unseen)} held out")
    report(trees, names, unseen)
    return trees
