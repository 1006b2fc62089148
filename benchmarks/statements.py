"""What the other pages of a long PDF would have changed, where its statements alone gave the result.

The texts are made from lines of each filing's statements: a right figure, a wrong one, a growth that is right or wrong,
and questions about a level and a change. Each is run as it is, and again with the statements' first try turned off.
"""

import random
from collections import Counter
from decimal import Decimal
from functools import partial
from pathlib import Path
from unittest import mock

from cases import Tally, cases

import tieout
from tieout.api import claims, conversation
from tieout.match.statements import statements_index
from tieout.taxonomy import concepts

LINES = 8  # of each filing


def measure(data: Path):
    files = {file for name in ("reports-en", "financebench") for case in cases(data, name) for file in case["files"]}
    tallies, chance = {"sentences": Tally(), "questions": Tally()}, random.Random(0)
    for file in sorted(files):
        sources = tieout.load(file)
        for sentences, questions in texts_about(sources, chance):
            for text in sentences:
                compare(tallies["sentences"], claims, "is_settled", partial(checked, text, sources))
            for text in questions:
                compare(tallies["questions"], conversation, "is_answered", partial(asked, text, sources))
    return [("statements", {"texts": kind, **tally}) for kind, tally in tallies.items()]


def compare(tally: Tally, module, test: str, job) -> None:
    """`job` returns an outcome and its figure. `test` names what says that the statements are enough."""
    real, said = getattr(module, test), Counter()
    with mock.patch.object(module, test, lambda *given: said.update([stands := real(*given)]) or stands):
        outcome, figure = job()
    tally.mark("settled by the statements", said[True])
    if said[True]:
        with mock.patch.object(module, "statements_for", return_value=None):
            whole_outcome, whole_figure = job()
        tally.mark("same verdict or status", outcome == whole_outcome)
        if figure is not None and whole_figure is not None:
            tally.mark("same figure", figure == whole_figure)
        if figure is not None or whole_figure is not None:
            tally.mark("a figure only by the statements", whole_figure is None)
            tally.mark("a figure only by all pages", figure is None)


def checked(text: str, sources: tieout.Sources):
    [claim] = [claim for claim in tieout.check(text, sources).claims if claim.verdict != "skipped"]
    return claim.verdict, claim.correction


def asked(text: str, sources: tieout.Sources):
    answer = tieout.Conversation(sources).ask(text)
    return answer.status, answer.value


def texts_about(sources: tieout.Sources, chance: random.Random):
    index = statements_index(sources._sources[0])
    lines = [item for item in (index.items if index else ()) if item.is_at_home and len(item.periods) > 1]
    lines = [item for item in lines if concepts()[item.concept].unit == "money" and 0 not in item.signs]
    for item in chance.sample(lines, min(LINES, len(lines))):
        now, before = (next(abs(f.amount.value) for f in item.facts if f.period == when) for when in item.periods[:2])
        name = chance.choice([concepts()[item.concept].name, *concepts()[item.concept].english_names[:3]])
        when, growth = chance.choice([f" in {item.periods[0].year}", ""]), 100 * (now - before) / before
        said = (
            f"was ${now / 10**6:,.0f} million",
            f"was ${now * Decimal(chance.choice(['0.8', '1.13', '1.4'])) / 10**6:,.0f} million",
            f"{'rose' if growth > 0 else 'fell'} {abs(growth) + chance.choice([0, 7]):.0f}%",
        )
        sentences = [f"{name[0].upper()}{name[1:]} {one}{when}." for one in said]
        yield sentences, [f"What was {name}{when}?", f"How much did {name} change{when}?"]
