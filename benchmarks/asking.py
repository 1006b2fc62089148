"""How well ask answers, what its validator adds, and how fast it is: python benchmarks/asking.py DATA [SET...]"""

import sys
import time
from pathlib import Path
from statistics import median

from cases import Tally, cases, is_same_answer, loaded

import tieout
from tieout.jobs.ask.dialogue import Dialogue
from tieout.jobs.ask.planner import ROUNDS

SETS = ("filing-questions", "interim-questions", "convfinqa", "financebench", "ask-reports", "ask-statistics")
LONG_FILING = 150  # pages


def accuracy(name: str, labelled: list[dict], rounds: int, times: list[float], models=None) -> Tally:
    tally = Tally()
    for case in labelled:
        sources = loaded(*case["files"])
        dialogue = Dialogue(sources._fields, rounds, models)
        for turn in case["turns"]:
            started = time.process_time()
            answer = dialogue.answer(turn["question"])
            if rounds and sources._sources[0].document.page_count >= LONG_FILING:
                times.append(time.process_time() - started)
            tally.mark("right", right := is_same_answer(answer.value, turn, name == "convfinqa"))
            if turn["answer"] is None:
                tally.mark("declined", right)
            else:
                tally.mark("answered", answer.status == "answered")
            if answer.status == "answered":
                tally.mark("answered right", right)
            if rounds:
                tally.mark("text passes check", tieout.check(answer.text, sources, require_citations=True).ok)
    return tally


def main(data: Path, names: list[str]) -> None:
    times: list[float] = []
    for name in names:
        print(f"{name}: {accuracy(name, cases(data, name), ROUNDS, times)}")
        print(f"{name}, with no validator: {accuracy(name, cases(data, name), 0, times)}")
    if times:
        print(
            f"a turn on a filing of {LONG_FILING} pages or more: median {1000 * median(times):.0f} ms, of {len(times)}"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or list(SETS))
