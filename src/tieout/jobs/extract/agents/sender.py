"""The look that tells which firm sent a letter or a bill, where no label says so."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from tieout.core.knowledge import load_toml
from tieout.core.patterns import lazy
from tieout.core.text import bare, words
from tieout.jobs.extract.agents.cells import CENTS, Cell, Sheet, sheet_of
from tieout.jobs.extract.agents.task import Task
from tieout.jobs.extract.readings import Reading

_DATA = load_toml("tieout.jobs.extract.agents", "sender.toml")
_OTHERS, _BANKS, _CREDENTIALS, _TITLES = (
    lazy(rf"(?<!\w)(?:{'|'.join(_DATA[name])})(?!\w)", re.IGNORECASE)
    for name in ("others", "banks", "credentials", "titles")
)
_FORM = "|".join(form for written in _DATA["forms"] for form in (written, written.upper()))
_WORD = r"[\w&(+][\w&'.+()-]*"
_NEXT_WORD = rf" (?:(?=[A-Z&(+]){_WORD}|and|und|de|en|et)"
FIRM = lazy(rf"(?<![\w.'-]){_WORD}(?:{_NEXT_WORD}){{0,7}},? (?:{_FORM})(?![\w-])(?! ?\d{{4}})")
_RETURN_ADDRESS = lazy(r" ?[-–|·•,] .*\d{4}")
_DOMAIN = lazy(r"(?:@|www\.|//)([\w.-]+)\.[a-z]{2,}")
_LETTERHEAD = 4  # lines
_WINDOW = 110  # points from the top; an envelope's window shows nothing higher
_UNSURE = 0.75  # what is left of the confidence where little speaks for a name


class _Mention(NamedTuple):
    cell: Cell
    start: int
    end: int

    @property
    def name(self) -> str:
        return self.cell.text[self.start : self.end]


def read_sender(task: Task) -> Iterator[Reading]:
    """The firm for which most speaks, or else the name at the head of the first page."""
    sheet = sheet_of(task.source)
    firms: dict[str, list[_Mention]] = {}
    for mention in (*_firms(sheet), *_letterhead(sheet)):
        firms.setdefault("".join(words(mention.name)), []).append(mention)
    domains = " ".join("".join(words(domain)) for domain in _DOMAIN.findall(sheet.text.lower()))
    ranked = sorted(firms.values(), key=lambda mentions: -_score(sheet, mentions, domains))
    score, rival, *_ = [*(_score(sheet, mentions, domains) for mentions in ranked[:2]), 0, 0]
    if score > 0:
        best = ranked[0][0]
        reading = task.reading(best.name, [best.cell.content.evidence(task.source.name, best.start, best.end)])
        is_shown = _signs_of_sender(sheet, ranked[0], domains) or any(map(_is_above_window, ranked[0]))
        is_sure = is_shown and score - max(0, rival) >= 2
        yield reading if is_sure else replace(reading, confidence=_UNSURE * reading.confidence)


def _is_above_window(mention: _Mention) -> bool:
    """Under a letterhead that is a picture, the first name on the page is the addressee's."""
    line = mention.cell.line
    is_typed_page = line.words and line.words[0].certainty is None
    return mention.cell.row < _LETTERHEAD and not (is_typed_page and line.top > _WINDOW)


def _firms(sheet: Sheet) -> Iterator[_Mention]:
    for cell in sheet.cells:
        for firm in FIRM.finditer(bare(cell.text)):
            start = firm.start()
            if start and not cell.text[start].isupper():  # the tail of a sentence, not a name in lower case
                start = cell.text.index(" ", start) + 1
            if " " in cell.text[start : firm.end()] and not _BANKS.search(firm[0]):
                yield _Mention(cell, start, firm.end())


def _letterhead(sheet: Sheet) -> Iterator[_Mention]:
    """The first name on the page, unless it is a firm's, which is counted already."""
    for cell in (cell for row in sheet.rows[:_LETTERHEAD] if not CENTS.search(row[-1].text) for cell in row):
        name = re.split(r" [-–|·•] |, ", cell.text)[0]
        if FIRM.search(bare(cell.text)):
            return
        if re.fullmatch(r"[^\W\d][^\d:@]{3,50}", name) and not (
            _TITLES.search(bare(name)) or _OTHERS.search(bare(name))
        ):
            yield _Mention(cell, 0, len(name))
            return


def _score(sheet: Sheet, mentions: list[_Mention], domains: str) -> int:
    return (
        bool(FIRM.search(bare(mentions[0].name)))
        + (len(mentions) > 1)
        + any(mention.cell.row < _LETTERHEAD for mention in mentions)
        + _signs_of_sender(sheet, mentions, domains)
        - 4 * any(_is_other(sheet, mention) for mention in mentions)
    )


def _signs_of_sender(sheet: Sheet, mentions: list[_Mention], domains: str) -> int:
    stem = max(words(mentions[0].name)[:2], key=len)
    around = [cell for mention in mentions for cell in sheet.column(mention.cell, *range(-1, 5))]
    around += [cell for mention in mentions for cell in sheet.after(mention.cell) if cell.row >= _LETTERHEAD]
    return (
        any(_CREDENTIALS.search(bare(cell.text)) for cell in around)
        + 2 * any(_RETURN_ADDRESS.match(mention.cell.text, mention.end) for mention in mentions)
        + 3 * (stem in domains)
    )


def _is_other(sheet: Sheet, mention: _Mention) -> bool:
    above = [cell.text for cell in sheet.above(mention.cell) if not re.search(r"\d", cell.text)]
    left = [cell.text for cell in sheet.before(mention.cell)[:1] if cell.text.endswith(":")]
    leads = (mention.cell.text[: mention.start], *above, *left)
    return any(_OTHERS.search(bare(text)) for text in leads if len(text) < 40)
