"""How well check tells true sentences from false ones, beside three other checkers: python benchmarks/checking.py DATA

The others need the extra `bench`. They cannot read reports, so they are given tieout's own reading of each source:
factguard-check and figured its rows, parsed and scaled, and corroborate its text.
"""

import random
import re
import sys
import time
from functools import cache
from pathlib import Path
from statistics import median

import corroborate
import factguard
import figured
import pypdfium2
from cases import Tally, cases, loaded

import tieout
from tieout.core.numbers import Convention
from tieout.facts.prose.figures import find_figures

SHORT_SOURCES = ("company-prose", "findver")  # on these, random numbers are tried too
COMPARED = ("model-answers", "filing-claims", *SHORT_SOURCES)
SETS = (*COMPARED, "interim-claims", "check-reports", "check-statistics")
SAMPLE = 4  # the others are slow on whole filings, so they get one in so many
DRAWS = 5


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


def is_written(value: float | None, text: str) -> bool:
    """Return whether a text gives a value, at its own precision."""
    amount = next(find_figures(text, text.lower(), Convention.of(text))).amount
    return value is not None and abs(abs(float(amount.value)) - abs(value)) <= 1.02 * float(amount.slack)


def accuracy(name: str, labelled: list[dict], is_short: bool) -> Tally:
    tally, chance, accepts = Tally(), random.Random(0), CHECKERS[name]
    for case in labelled:
        tally.mark("right", right := accepts(case["text"], case) == case["true"])
        tally.mark("true accepted" if case["true"] else "false caught", right)
        if name == "tieout":
            claims = tieout.check(case["text"], loaded(*case["files"])).claims
            named = any(claim.verdict == "contradicted" for claim in claims)
            tally.mark("true not contradicted" if case["true"] else "false contradicted", named != case["true"])
            for claim in (claim for claim in claims if claim.correction and (case["true"] or "right" in case)):
                tally.mark("corrections right", not case["true"] and is_written(case["right"], claim.correction))
        for text in with_random_numbers(case, chance) if case["true"] and is_short else ():
            tally.mark("random number accepted", accepts(text, case))
    return tally


def seconds(text: str, sources: tieout.Sources) -> float:
    started = time.process_time()
    tieout.check(text, sources)
    return time.process_time() - started


def speed(folder: Path) -> None:
    """Sentences about 10-Ks, all against the longest one."""
    filings = [case["files"][0] for case in cases(folder, "reports-en")]
    sources = max(map(loaded, filings), key=lambda read: read._sources[0].document.page_count)
    texts = [case["text"] for case in cases(folder, "check-reports") if "10k" in case["files"][0].name]
    seconds(texts[0], sources)  # builds the index
    took = median(seconds(text, sources) for text in texts)
    print(f"a sentence against {sources._sources[0].document.page_count} pages: {1000 * took:.0f} ms at the median")


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    for title in SETS:
        labelled, is_short = cases(folder, title), title in SHORT_SOURCES
        print(f"{title}, tieout: {accuracy('tieout', labelled, is_short)}", flush=True)
        for name in CHECKERS if title in COMPARED else ():
            compared = sample(labelled) if title == "filing-claims" else labelled
            if name != "tieout" or compared is not labelled:
                print(f"{title}, {len(compared)} cases, {name}: {accuracy(name, compared, is_short)}", flush=True)
    speed(folder)
