"""What the models learn from: some sources at a time, with labelled queries and conversations over them."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import NamedTuple

from conversations import conversations_about
from filing_talks import conversations_over
from filings import company_of, itemised
from invented.catalogue import worlds
from labels import cases, figures_in
from statements import claims_about
from wordings import Writer

from examples import Example, indexed, of_conversations, of_filing, of_own_sentences, of_world
from tieout.facts.source import Source
from tieout.match import Index
from tieout.read import read_file
from tieout.read.options import Options

PUBLIC = ("train-conversations", "train-questions", "tatqa")
HELD_OUT = 5  # one company, page or world in so many is kept for calibration
_BUNDLED = 12  # pages
_PER_FILING = 150  # wordings


class Claim(NamedTuple):
    """A true sentence, unless it is about something that the sources lack."""

    text: str
    index: Index
    origin: str
    is_absent: bool = False


class Study(NamedTuple):
    """`examples` are the matcher's. Given a number, it yields about so many times the usual count."""

    group: str  # a company, a page or a world
    index: Callable[[], Index]
    conversations: Callable[[], list[dict]]
    examples: Callable[[int], Iterable[Example]] = lambda _: ()
    claims: Callable[[], Iterable[Claim]] = tuple

    @property
    def is_held_out(self) -> bool:
        return zlib.crc32(self.group.encode()) % HELD_OUT == 0


def studies_in(data: Path, kept: Path) -> list[Study]:
    """`kept` is a folder for the files that are made on the way."""
    pages = defaultdict(list)
    for case in (case | {"set": name} for name in PUBLIC for case in cases(data, name)):
        pages[case["files"][0]].append(case)
    filings = sorted([*(data / "filings-train").glob("*.xz"), *(data / "filings-europe").glob("*html")])
    found = [
        *(
            _filing(path, other, kept, at)
            for at, (path, other) in enumerate(zip(filings, [*filings[1:], filings[0]], strict=True))
        ),
        *(_page(path, labelled) for path, labelled in pages.items()),
        *map(_world, worlds(kept / "worlds")),
        *filter(None, (_without_answer(labelled[0], kept) for labelled in list(pages.values())[::6])),
        *_bundles({path: labelled for path, labelled in pages.items() if labelled[0]["set"] != "tatqa"}),
    ]
    Random(0).shuffle(found)
    return found


@cache
def _source(file: Path) -> Source:
    return Source(read_file(file, Options()))


def _index(*files: Path) -> Index:
    return Index(list(map(_source, files)))


def _filing(path: Path, other: Path, kept: Path, number: int) -> Study:
    """The planner keeps its sources in memory, and so takes only every other filing."""

    def examples(times: int) -> Iterator[Example]:
        yield from of_filing(path, other, kept, _PER_FILING * times)
        filing = itemised(path, kept)
        yield from of_conversations(conversations_over(filing, path.name, 25, 0), indexed([filing])[0], "filing turns")

    def conversations() -> list[dict]:
        return [] if number % 2 else conversations_over(itemised(path, kept), f"{path.name} again", 14, 70)

    def claims() -> Iterator[Claim]:
        index = indexed([filing := itemised(path, kept)])[0]
        for one in Writer(filing, Random(f"{path.name} claims")).wordings(90):
            if not one.is_question and not one.hidden and not one.concept:
                yield Claim(one.text, index, "filings", not one.fact)
        yield from _own_claims(index, 8)

    return Study(company_of(path), lambda: indexed([itemised(path, kept)])[0], conversations, examples, claims)


def _own_claims(index: Index, count: int) -> Iterator[Claim]:
    """Yield some of the sources' own sentences, against the rest of them."""
    sentences = sorted({item.facts[0].sentence for item in index.items if item.mentions})
    taken = set(Random(0).sample(sentences, min(count, len(sentences))))
    rest = Index(index.sources, [replace(item) for item in index.items if item.facts[0].sentence not in taken])
    return (Claim(text, rest, "own sentences") for text in sorted(taken) if len(text) < 250 and text.endswith("."))


def _page(path: Path, labelled: list[dict]) -> Study:
    """TAT-QA is scored by cross-validation, so only the planner's folds see it."""

    def examples(times: int) -> Iterator[Example]:
        if (
            labelled[0]["set"] != "tatqa" and times == 1
        ):  # they use their rows' own words, which the lexicon need not learn
            yield from of_own_sentences(index := _index(path), Random(path.name), 1)
            yield from of_conversations(labelled, index, "public turns")

    def claims() -> Iterator[Claim]:
        return _own_claims(_index(path), 1) if labelled[0]["set"] == PUBLIC[0] else ()

    return Study(path.name, partial(_index, path), lambda: labelled, examples, claims)


def _world(world) -> Study:
    def examples(times: int) -> Iterator[Example]:
        yield from of_world(claims_about(world, 70 * times), index := _index(*world.files))
        yield from of_conversations(conversations_about(world, 25 * times), index, "generated turns")

    def claims() -> Iterator[Claim]:
        index = _index(*world.files)
        return (Claim(one["text"], index, "generated", one["absent"]) for one in list(claims_about(world, 110))[-40:])

    def conversations() -> list[dict]:
        return list(conversations_about(world, 39))[25:]  # those that the ranker has not seen

    return Study(world.name, partial(_index, *world.files), conversations, examples, claims)


def _bundles(pages: dict[Path, list[dict]]) -> Iterator[Study]:
    """Real questions over a dozen pages of one year, as over a report: the subject changes, and some have no answer."""
    chance = Random(0)

    def order(page: Path) -> tuple:
        years = Counter(re.findall(r"\b(?:19|20)\d\d\b", page.read_text("utf-8")))
        return fold_of(page.name), max(years.most_common(2), default=("",))[0], chance.random()

    ordered = sorted(pages, key=order)
    for start in range(0, len(ordered) - 2 * _BUNDLED, 10 * _BUNDLED):
        files, outside = ordered[start : start + _BUNDLED], ordered[start + _BUNDLED : start + 2 * _BUNDLED]
        talks = []
        for first, second, other in zip(files, files[1:], outside, strict=False):
            parts = [pages[first][0]["turns"][:2], pages[second][-1]["turns"][:3]]
            parts.insert(chance.randint(0, 2), [pages[other][0]["turns"][0] | {"answer": None}])
            talks.append({"set": "bundled", "turns": [turn for part in parts for turn in part]})
        yield Study(files[0].name, partial(_index, *files), lambda talks=talks: talks)


def _without_answer(case: dict, kept: Path) -> Study | None:
    """The first question, on its page less every row and sentence that prints one of its numbers."""
    turn, [page] = case["turns"][0], case["files"]
    pieces, figures = re.split(r"(?<=\n)|(?<=[a-z\d)]\. )(?![^\n]*\|)", page.read_text("utf-8")), figures_in(turn)

    def prints_one(piece: str) -> bool:
        return any(float(n.replace(",", "")) in figures for n in re.findall(r"\d[\d,]*(?:\.\d+)?", piece))

    left = [piece for piece in pieces if not prints_one(piece)]
    if not 0 < len(pieces) - len(left) <= 3:
        return None
    (path := kept / "pages" / page.name).parent.mkdir(exist_ok=True)
    path.write_text("".join(left), "utf-8")
    return Study(
        page.name, partial(_index, path), lambda: [{"set": "unanswerable", "turns": [turn | {"answer": None}]}]
    )


FOLDS = 3


def fold_of(group: str) -> int:
    """Return which of the planner's folds a group is in, so that no model is judged on a page that it has seen."""
    return zlib.crc32(group.encode()) % FOLDS
