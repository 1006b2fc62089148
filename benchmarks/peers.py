"""check beside three other checkers, which the extra `bench` installs.

They cannot read reports, so they are given tieout's own reading of each source: factguard-check and figured its rows,
parsed and scaled, and corroborate its text.
"""

import random
import re
from functools import cache, lru_cache
from importlib.metadata import version
from pathlib import Path

import corroborate
import factguard
import figured
import pypdfium2
from cases import Tally, cases, loaded

import tieout

SHORT_SOURCES = ("company-prose", "findver")  # on these, random numbers are tried too
LONG_SOURCES = ("filing-claims", "model-answers")
SAMPLE = 4  # the others are slow on whole filings, so all get one in so many
DRAWS = 5


@lru_cache(maxsize=1)
def rows(sources: tieout.Sources) -> dict[str, dict]:
    """By label, and then by year. Of four shapes that were tried, factguard-check does best with this one."""
    found: dict[str, dict] = {}
    for fact in (fact for source in sources._sources for fact in source.facts):
        column = str(fact.period.year) if fact.period else fact.column or "value"
        found.setdefault(fact.label, {}).setdefault(column, abs(float(fact.amount.value)))
    return found


def records(sources: tieout.Sources) -> list[dict]:
    return [{"name": label} | figures for label, figures in rows(sources).items()]


@cache
def text_of(file: Path) -> str:
    text = loaded(file)._sources[0].document.text
    return text or "\n".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(file))


def corroborated(text: str, case: dict) -> bool:
    return corroborate.check_answer(case.get("question", ""), list(map(text_of, case["files"])), text).ok()


CHECKERS = {
    "tieout": lambda text, case: tieout.check(text, loaded(*case["files"]), question=case.get("question")).ok,
    "factguard-check": lambda text, case: factguard.check(text, rows(loaded(*case["files"]))).ok,
    "figured": lambda text, case: figured.trace(text, records(loaded(*case["files"])), derivations="all").ok,
    "corroborate": corroborated,
}


def sample(labelled: list[dict]) -> list[dict]:
    files = sorted({case["files"][0] for case in labelled})[::SAMPLE]
    return [case for case in labelled if len(case["files"]) == 1 and case["files"][0] in files]


def with_random_numbers(case: dict, chance: random.Random) -> list[str]:
    """A true sentence with one of its numbers drawn anew, digit by digit."""
    claims = tieout.check(case["text"], loaded(*case["files"])).claims
    claims, texts = [claim for claim in claims if claim.verdict != "skipped" and re.search(r"\d", claim.text)], []
    for claim in chance.choices(claims, k=DRAWS) if claims else ():
        drawn = re.sub(r"\d", lambda digit: str(chance.randint(1, 9)), claim.text)
        texts += [case["text"][: claim.start] + drawn + case["text"][claim.end :]] * (drawn != claim.text)
    return texts


def measure(data: Path):
    for name in (*SHORT_SOURCES, *LONG_SOURCES):
        tallies, chance, is_short = {checker: Tally() for checker in CHECKERS}, random.Random(0), name in SHORT_SOURCES
        for case in sorted(cases(data, name) if is_short else sample(cases(data, name)), key=lambda one: one["files"]):
            drawn = with_random_numbers(case, chance) if case["true"] and is_short else []
            for checker, accepts in CHECKERS.items():
                tally, right = tallies[checker], accepts(case["text"], case) == case["true"]
                tally.mark("true accepted" if case["true"] else "false caught", right)
                for text in drawn:
                    tally.mark("random number accepted", accepts(text, case))
        for checker, tally in tallies.items():
            named = checker if checker == "tieout" else f"{checker} {version(checker)}"
            columns = ("true accepted", "false caught", "random number accepted")
            yield "peers", {"set": name, "checker": named} | {column: tally.get(column) for column in columns}
