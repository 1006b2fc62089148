"""How long a query takes, in CPU time. The code was profiled on these same sentences, questions and files.

A sentence and a turn: those of filing-claims and filing-questions about four 10-Ks, each loaded alone, after one
sentence and one question to warm it. Remembered matches are forgotten before each sentence and conversation.

Statistics: a new process loads the folder and answers one question, against one that reads the same files with Python's
csv. Each runs three times, in turns, and the quickest counts. The second ratio leaves out starting and importing.

A hundred filings: those that filing-questions asks about, and other companies' to fill up, as HTML without tags. A
conversation that does not name its company gets the name in front. Each is held with all the filings and with its own
alone, in turns. The first question about a company reads that company's facts, and is timed apart from the warm ones.
"""

import re
import resource
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import groupby
from pathlib import Path
from statistics import median

from cases import Tally, cases, is_same_answer, loaded, unpacked
from page import timing

import tieout
from tieout.match.entities import find_entities

REPORTS, RUNS, HUNDRED = 4, 3, 100
ASKING = """import sys, time; from tieout import Conversation
started = time.process_time()
assert Conversation(sys.argv[1]).ask("What was the unemployment rate in Sweden in 2020?").status == "answered"
print(time.process_time(), time.process_time() - started)"""
READING = """import csv, pathlib, sys, time
started = time.process_time()
for path in pathlib.Path(sys.argv[1]).iterdir(): list(csv.reader(path.open(encoding="utf-8-sig", newline="")))
print(time.process_time(), time.process_time() - started)"""


def measure(data: Path):
    yield from (("queries", row) for row in (*on_a_filing(data), *on_statistics(data / "statistics")))


def on_a_filing(data: Path):
    claims, talks = (by_filing(data, name) for name in ("filing-claims", "filing-questions"))
    sentences, turns = [], []
    for file in [file for file in claims if "10k" in file.name][:REPORTS]:
        sources = loaded(file)
        tieout.check("Revenue was $5 million.", sources)
        tieout.Conversation(sources).ask("What was revenue?")
        for case in claims[file]:
            sources._index.memory.clear()
            sentences.append(milliseconds(partial(tieout.check, case["text"], sources))[0])
        for case in talks[file]:
            sources._index.memory.clear()
            conversation = tieout.Conversation(sources)
            turns += (milliseconds(partial(conversation.ask, turn["question"]))[0] for turn in case["turns"])
    yield timing("a sentence on a loaded 10-K, median ms", median(sentences), "5 or less", f"{len(sentences)} of them")
    yield timing("a turn on a loaded 10-K, median ms", median(turns), "20 or less", f"{len(turns)} of them")


def on_statistics(folder: Path):
    def seconds(program: str) -> list[float]:
        done = subprocess.run([sys.executable, "-c", program, folder], capture_output=True, check=True)
        return list(map(float, done.stdout.split()))

    runs = [(seconds(ASKING), seconds(READING)) for _ in range(RUNS)]
    for at, what in enumerate(("a first question on statistics, times csv", "the same without starting Python")):
        ours, theirs = (min(run[side][at] for run in runs) for side in (0, 1))
        yield timing(what, ours / theirs, "20 or less", f"{ours:.2f} s and {theirs:.3f} s")


def hundred(data: Path):
    talks = by_filing(data, "filing-questions")
    filed = sorted([*(data / "filings").iterdir(), *(data / "filings-train").iterdir()])
    others = [file for file in filed if company_of(file) not in map(company_of, talks)]
    loading, together = milliseconds(lambda: tieout.load(map(unpacked, [*talks, *others][:HUNDRED])))
    first, warm, tally = defaultdict(list), defaultdict(list), Tally()
    for file, conversations in talks.items():
        alone = tieout.load(unpacked(file))
        for number, case in enumerate(conversations):
            questions = [turn["question"] for turn in case["turns"]]
            questions[0] = with_company(questions[0], alone)
            for side, sources in [("alone", alone), ("together", together)][:: -1 if number % 2 else 1]:
                opening, conversation = milliseconds(partial(tieout.Conversation, sources))
                for at, (question, turn) in enumerate(zip(questions, case["turns"], strict=True)):
                    took, answer = milliseconds(partial(conversation.ask, question))
                    (warm if number or at else first)[side].append(took + opening * (not at))
                    tally.mark(side, is_same_answer(answer.value, turn))
    for what, times, aim in (("a warm question", warm, "3 or less"), ("a company's first question", first, "none")):
        among, apart = median(times["together"]), median(times["alone"])
        behind = f"{among:.0f} ms and {apart:.0f} ms, at the median of {len(times['alone'])}"
        yield "hundred", timing(f"{what}, times that on one filing", among / apart, aim, behind)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    behind = f"{len(together)} filings, read in {loading / 1000:.0f} s; {len(talks)} were asked about"
    yield "hundred", timing("peak memory, GB", peak, "under 2", behind)
    lost = 100 * (sum(tally["alone"]) - sum(tally["together"])) / len(tally["alone"])
    yield "hundred", timing("right answers lost, points", lost, "2 or less", str(tally))


def by_filing(data: Path, name: str) -> dict[Path, list[dict]]:
    """Return the cases of a set that are about one filing."""
    single = sorted((case for case in cases(data, name) if not case["files"][1:]), key=lambda case: case["files"])
    return {file: list(some) for file, some in groupby(single, lambda case: case["files"][0])}


def company_of(file: Path) -> str:
    return re.sub(r"_\d{4}.*", "", file.name)


def with_company(question: str, filing: tieout.Sources) -> str:
    entity = filing._sources[0].entity
    is_named = any(find_entities(question, [entity]))
    return question if is_named else f"For {entity.short_name}, {question[0].lower()}{question[1:]}"


def milliseconds(job: Callable[[], object]) -> tuple[float, object]:
    started = time.process_time()
    result = job()
    return 1000 * (time.process_time() - started), result
