"""Learn the weights in src/tieout/facts/weights from filings in inline XBRL.

    python training/aspects.py FOLDER...

It learns whether a figure is a balance, whether a balance opens its period, whether a figure is a number of shares, an
amount per share or another count, and whether a text names a part of the company.
"""

import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from datetime import timedelta
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from filings import Cell, company_of, labelled_tables, read_filing
from scipy import optimize, sparse

import tieout.facts
from tieout.core.amounts import PERCENT
from tieout.core.text import words
from tieout.facts.learned import file_name
from tieout.facts.part_features import Candidate
from tieout.facts.part_names import name_in
from tieout.facts.periods import CLOSING, OPENING
from tieout.facts.quantities import KINDS, Quantities, shape_of
from tieout.facts.tables import FactTable
from tieout.facts.tagged import parts_in
from tieout.read.document import Document

WEIGHTS = Path(tieout.facts.__file__).with_name("weights")
_FEWEST_COMPANIES = 3  # that must show a feature, so that no name of one company's is learned
_DECAY = dict.fromkeys(("balance", "opening", "part", *KINDS), 2.0)
_SMALLEST_WEIGHT = 0.05
_ONLY_SEGMENT = "Reportable"  # how a company with one segment tags what is its whole
_SHOWN = 0.4
_OF_WORDS = re.compile(r"[a-z ]+=")
_WEEK = timedelta(7)
_IDLE = {"and", "segment", "member", "of", "the", "total", "product", "products", "revenue", "revenues"}


class Example(NamedTuple):
    question: str
    features: frozenset[str]
    answer: bool


def examples_in(document: Document) -> set[Example]:
    tables = labelled_tables(document)
    return {
        example
        for table, cells in tables
        for example in (*_of_time(table, cells), *_of_parts(table, cells), *_of_units(table, cells))
    }


def _of_time(table: FactTable, cells: list[Cell]) -> Iterator[Example]:
    balances = table.balances
    for row, column, _, tag in cells if not balances.by_statement else ():
        _, headings, when, concept = table.meanings[row]
        of_column = balances.table_features | balances.column_features(column)
        features = frozenset(of_column | balances.row_features(row, when, headings, concept))
        yield Example("balance", features, not tag.context.start)
        periods = [table.timing.of_cell(when, column, kind).period for kind in (OPENING, CLOSING)]
        opens, closes = (bool(p and p.end and abs(p.end - tag.context.end) <= _WEEK) for p in periods)
        if not tag.context.start and opens != closes:
            yield Example("opening", features, opens)


def _of_units(table: FactTable, cells: list[Cell]) -> Iterator[Example]:
    quantities = Quantities(table.table, table.setting)
    columns, rows = cache(quantities.column_features), cache(quantities.row_features)
    for row, column, fact, tag in cells if quantities.applies else ():
        if fact.amount.unit != PERCENT and tag.number and tag.scale >= 0:
            is_money = len(tag.unit) == 3 and tag.unit.isupper()
            kind = (
                "shares" if tag.unit == "shares" else "per share" if "/" in tag.unit else None if is_money else "count"
            )
            features = frozenset({*columns(column), *rows(row), *shape_of(fact.evidence.text)})
            yield from (Example(question, features, question == kind) for question in KINDS)


def _of_parts(table: FactTable, cells: list[Cell]) -> Iterator[Example]:
    """A text names a part if it is like the part of most figures under it, and names none if most have no part."""
    parts = table.parts
    under: dict[Candidate, list[list[str]]] = defaultdict(list)
    for row, column, _, tag in cells:
        for candidate in (*parts.column_candidates(column), *parts.row_candidates(row)):
            under[candidate].append([part for part in parts_in(tag.context.members) if part != _ONLY_SEGMENT])
    named = {
        part for candidate, tagged in under.items() for some in tagged for part in some if _is_like(candidate, part)
    }
    for candidate, features in parts.features():
        if tagged := under.get(candidate):
            if sum(any(_is_like(candidate, part) for part in some) for some in tagged) > 0.7 * len(tagged):
                yield Example("part", frozenset(features), True)
            elif sum(named.issuperset(some) for some in tagged) > 0.3 * len(
                tagged
            ):  # or it may be a part by another name
                yield Example("part", frozenset(features), False)


def _is_like(candidate: Candidate, part: str) -> bool:
    printed, tagged = words(name_in(candidate.text)), words(part)
    if "".join(printed) == "".join(tagged) or "".join(printed) == "".join(word[0] for word in tagged if word != "and"):
        return True
    ours, theirs = (
        {word[:5] for word in said if word not in _IDLE} or {word[:5] for word in said} for said in (printed, tagged)
    )
    return 2 * len(ours & theirs) >= max(len(ours), len(theirs)) > 0


def fit(examples: list[tuple[str, Example]], decay: float) -> dict[str, float]:
    """Return the weights of a logistic regression over each company's examples."""
    companies = Counter(feature for _, feature in {(name, f) for name, example in examples for f in example.features})
    names = sorted(feature for feature, count in companies.items() if count >= _FEWEST_COMPANIES)
    places = {feature: at for at, feature in enumerate(names)}
    rows = [sorted(places[f] for f in example.features if f in places) for _, example in examples]
    # Each example comes again with most of its words hidden, so that a table in other words falls back on its shape.
    chance, is_word = np.random.default_rng(0), np.array([bool(_OF_WORDS.match(name)) for name in names])
    rows += [
        [at for at, luck in zip(row, chance.random(len(row)), strict=True) if not is_word[at] or luck < _SHOWN]
        for row in rows
    ]
    ends = np.cumsum([0, *map(len, rows)])
    table = sparse.csr_matrix((np.ones(ends[-1]), np.concatenate(rows), ends), (len(rows), len(names)))
    signs = np.array([1.0 if example.answer else -1.0 for _, example in 2 * examples])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        margins = signs * (table @ weights)
        slope = table.T @ (-signs * np.exp(-np.logaddexp(0, margins))) + decay * weights
        return np.logaddexp(0, -margins).sum() + decay * weights @ weights / 2, slope

    weights = optimize.minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", options={"maxiter": 300}).x
    return {name: round(float(w), 2) for name, w in zip(names, weights, strict=True) if abs(w) >= _SMALLEST_WEIGHT}


def _examples_of(path: Path) -> set[Example]:
    return examples_in(read_filing(path))


def write_weights(by_company: list[tuple[str, set[Example]]]) -> None:
    distinct = {(company, example) for company, examples in by_company for example in examples}
    ordered = sorted(distinct, key=lambda pair: (pair[0], sorted(pair[1].features), pair[1].answer))
    for question, decay in _DECAY.items():
        examples = [pair for pair in ordered if pair[1].question == question]
        weights = fit(examples, decay)
        (WEIGHTS / file_name(question)).write_text(json.dumps(weights, indent=0, ensure_ascii=False) + "\n", "utf-8")
        print(f"{question}: {len(examples)} examples, {sum(e.answer for _, e in examples)} yes; {len(weights)} weights")


if __name__ == "__main__":
    paths = sorted(path for folder in sys.argv[1:] for path in Path(folder).iterdir())
    with ProcessPoolExecutor() as pool:
        write_weights(list(zip(map(company_of, paths), pool.map(_examples_of, paths), strict=True)))
