"""Tables that have lost their layout, as a retriever or a PDF's text layer leaves them: "2024 2023 Net sales 8 7 Tax…".

Prose never has bare figures side by side. So a row is a label and a run of figures, and a table is rows that are alike.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, pairwise
from typing import NamedTuple

from tieout.read.document import Text
from tieout.read.grid.cells import tidy
from tieout.read.text.inline import unmarked

Span = tuple[int, int]

_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[yij]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]{0,6}\.?"
_DAY, _YEAR = rf"(?:{_MONTH}\s+\d\d?,?|\d\d?\.?\s+{_MONTH})", r"(?:19|20)\d\d"
_PERIOD = (
    rf"(?:{_DAY}\s+|{_MONTH}\s+|(?:[QH]\d\s+)?(?:FY|fiscal)\s*|[QH]\d\s+)?{_YEAR}(?:-\d\d-\d\d)?|\d\d\.\d\d\.{_YEAR}"
    r"|(?:\dQ|FY|Q\d['’ ]FY)\d\d"
)
_FIGURE = r"(?:[$€£¥]\s*)?(?:\(\s?[$€£¥]?\d[\d,.]*\s?%?\s*\)|[-−–+]?[$€£¥]?\d(?:[\d,.\xa0\u202f]*\d)?|[—–-])(?:\s?%)?"
_TOKEN = re.compile(rf"(?<!\S)(?:(?P<period>{_PERIOD})|{_FIGURE}|n[./]?[am]\.?)(?!\S)", re.IGNORECASE)
_MAY_HAVE_TABLE = re.compile(r"[\d)%]\s+[$€£¥(-]?\s*\d|\d [A-Z][^.]*?\d [A-Z]")
_LENGTH = r"(?:(?:three|six|nine|twelve|\d\d?)\s+(?:months|weeks)|(?:fiscal\s+)?years?|quarters?)\s+end(?:ed|ing)"
_OVER_PERIODS = re.compile(rf"(?:for\s+the\s+)?{_LENGTH}(?:\s+{_DAY})?|(?:as\s+(?:of|at)\s+)?{_DAY}|as\s+of", re.I)
_CAPTION = re.compile(r"\([^()]*\b(?:in|millions?|thousands?|unaudited|tkr|[mt]sek|[mt]eur)\b[^()]*\)", re.IGNORECASE)
_CHANGE = re.compile(r"\s*((?:[%$]\s*|percent\s+)?change|growth|förändring|veränderung)\b(?! (?:in|of)\b)", re.I)
_SENTENCE_END = re.compile(r"(?<=[a-z]{4}|\d{4})[.!?]\s|\n\s*\n|\|")
_TITLE_BREAK = re.compile(r"(?<=Inc\.|Ltd\.| plc|orp\.)\s+(?=[A-Z])|(?<=[a-z])\s+(?=[A-Z]{5,}\s+[A-Z]{2})|\s*\n\s*")
_HEADING_END = re.compile(r"(?<=:)\s+|\s*\n\s*(?=[A-ZÅÄÖÜ])|(?<=\b[A-Z]{6})\s+(?=[A-Z][a-z]+ [a-z]+:)")
_ENDS_LABEL = re.compile(rf"\b(?:{_YEAR}|(?:and|of) \S+)$")  # "Notes due 2030", "less allowances of $12 and $10"
_NOTE = re.compile(r"\(\d\)|\d\d?")
_DELIMITER_ROW = re.compile(r"\|(?: ?:?-{2,}:? ?\|)+")
_LONGEST_LABEL, _LONGEST_TITLE, _WIDEST = 160, 300, 16


class FlatTable(NamedTuple):
    start: int
    end: int
    titles: list[Span]
    rows: list[list[Span]]


class _Run(NamedTuple):
    """Figures or periods side by side."""

    cells: list[Span]
    are_periods: bool

    @property
    def start(self) -> int:
        return self.cells[0][0]

    @property
    def end(self) -> int:
        return self.cells[-1][1]


def flat_tables(text: str) -> Iterator[FlatTable]:
    """Yield the tables of a text that neither pipes nor gaps set out."""
    done = 0
    for header, rows in _candidates(text) if _MAY_HAVE_TABLE.search(text) else ():
        if table := _table(text, done, header, rows):
            yield table
            done = table.end


def cells_of(whole: Text, row: Sequence[Span]) -> list[Text]:
    return [replace(tidy(unmarked(whole.part(*span))), columns=(at, at + 1)) for at, span in enumerate(row)]


def piped_rows(line: Text) -> list[Text]:
    """Return a line, or the lines of the Markdown table that was joined into it."""
    rule = _DELIMITER_ROW.search(line.text)
    pipes = [pipe.start() for pipe in re.finditer(r"\|", line.text)] if rule else []
    if not rule or (first := pipes.index(rule.start()) - (width := rule[0].count("|"))) < 0:
        return [line]
    cuts = [0, pipes[first]]
    for at in range(first + width - 1, len(pipes), width):
        cuts.append(pipes[at] + 1)
        if at + 1 < len(pipes) and line.text[pipes[at] + 1 : pipes[at + 1]].strip():
            break
    return [line.part(start, end) for start, end in pairwise([*cuts, len(line.text)])]


def _runs(text: str) -> Iterator[_Run]:
    cells, are_periods = list[Span](), True
    for token in _TOKEN.finditer(text):
        if cells and text[cells[-1][1] : token.start()].strip():
            yield _Run(cells, are_periods)
            cells, are_periods = [], True
        cells.append(token.span())
        are_periods = are_periods and bool(token["period"])
    yield from [_Run(cells, are_periods)] if cells else ()


def _candidates(text: str) -> Iterator[tuple[_Run | None, list[_Run]]]:
    """Yield the runs of figures that only labels part, with the periods that come before them."""
    header, rows = None, list[_Run]()
    for run in _runs(text):
        last = rows[-1] if rows else header
        label = text[last.end : run.start] if last else ""
        is_header = run.are_periods and (len(run.cells) > 1 or not last)
        if is_header or _SENTENCE_END.search(label) or len(_CAPTION.sub("", label)) > _LONGEST_LABEL:
            yield header, rows
            header, rows = run if run.are_periods else None, []
        if not run.are_periods and _ends_row(text, run):
            rows.append(run)
    yield header, rows


def _ends_row(text: str, run: _Run) -> bool:
    """A lone figure may be part of a label, as in "net of allowance of $12 and $10", and a lone dash is."""
    following = text[run.end : run.end + 40].lstrip(" ")[:1]
    return len(run.cells) > 1 or (
        text[run.start : run.end].strip("—–-") != "" and (following in "\r\n" or following.isupper())
    )


def _table(text: str, done: int, header: _Run | None, runs: list[_Run]) -> FlatTable | None:
    periods = len(header.cells) if header else 0
    if not runs or (len(runs) < 3 and periods < 2) or _is_laid_out(text, runs):
        return None
    if _has_spaced_thousands(text, runs):
        if not periods:
            return None
        runs = [run._replace(cells=_regrouped(text, run.cells, periods)) for run in runs]
    widths = Counter(len(run.cells) for run in runs)
    width, count = max(widths.items(), key=lambda pair: (pair[1], pair[0] == periods))
    are_named = 2 * sum(text[run.end : run.end + 4].strip()[:1].islower() for run in runs) < len(runs)
    is_one_line = "\n" not in text[runs[0].start : runs[-1].end]
    if not (width == periods > 1 or (are_named and 2 * count > len(runs))) or width > _WIDEST:
        return None
    if width == 1 and not (is_one_line and count > 2):
        return None
    start, titles, rows, at = _head(text, done, header, runs[0])
    for run in runs:
        end, cells = _fitted(text, run, width)
        *headings, label = _pieces(text, at, end, _HEADING_END) or [(at, at)]
        rows += [
            *([one] for one in headings),
            [label, *(cells or [(label[0], run.end)])],
        ]  # with its words, a cell is listed as unread
        at = run.end
    return FlatTable(start, at, titles, rows)


def _fitted(text: str, run: _Run, width: int) -> tuple[int, list[Span]]:
    """Return where a row's label ends, and its cells, or none if it has more figures than anything explains."""
    if not run.cells[1:] and " " in text[run.start : run.end].strip("$€£¥ %") and width > 1:
        return run.start, []
    first, *others = run.cells
    if len(others) == width and _ENDS_LABEL.search(text, max(0, run.start - 8), first[1]):
        return first[1], others
    if len(others) == width and _NOTE.fullmatch(text, *first):
        return run.start, others
    return run.start, run.cells if len(others) < width else []


def _is_laid_out(text: str, runs: Sequence[_Run]) -> bool:
    """Return whether its rows are lines with a gap after their labels."""
    gapped = [run for run in runs if text[max(0, run.start - 2) : run.start].endswith(("  ", "\t", ". ", ".."))]
    return 2 * len(gapped) > len(runs) and ("\n" in text[runs[0].end : runs[-1].end] or _starts_line(text, runs[0]))


def _starts_line(text: str, run: _Run) -> bool:
    return "\n" in text[max(0, run.start - _LONGEST_LABEL) : run.start] and not text[run.end : run.end + 2].strip()


def _has_spaced_thousands(text: str, runs: Sequence[_Run]) -> bool:
    printed = [[text[slice(*cell)] for cell in run.cells] for run in runs]
    if any(re.search(r"\d[,.\xa0\u202f]\d{3}|\$", cell) for cells in printed for cell in cells):
        return False
    pairs = (pair for cells in printed for pair in pairwise(cells))
    spaced = sum(bool(re.fullmatch(r"\W?\d\d? \d{3}(?:,\d+)?|.* 0\d\d", " ".join(pair))) for pair in pairs)
    return 2 * spaced >= len(runs) or any(re.fullmatch(r"0\d\d", cell) for cells in printed for cell in cells)


def _regrouped(text: str, cells: list[Span], count: int) -> list[Span]:
    """Return "3 591 3 337" as `count` figures. Where that can be done in several ways, they stay one cell."""
    ways = []
    for cuts in combinations(range(1, len(cells)), count - 1) if len(cells) <= _WIDEST else ():
        groups = [(cells[first][0], cells[last - 1][1]) for first, last in pairwise((0, *cuts, len(cells)))]
        if all(re.fullmatch(r"\S+|\W?[1-9]\d{,2}(?: \d{3})+(?:,\d+)?", text[a:b]) for a, b in groups):
            ways += [groups] * (not any(re.match(r"0\d", text[a:b]) for a, b in groups))
    even = [way for way in ways if len({text.count(" ", *group) for group in way}) == 1]
    return ways[0] if len(ways) == 1 else even[0] if even else [(cells[0][0], cells[-1][1])]


def _head(text: str, done: int, header: _Run | None, first: _Run) -> tuple[int, list[Span], list[list[Span]], int]:
    """Return where a table starts, its titles and captions, its rows of headers, and where its first label starts."""
    end = header.start if header else first.start
    start = max(done, end - _LONGEST_TITLE)
    start = max([start, *(found.end() for found in _SENTENCE_END.finditer(text, start, end))])
    start = text.find(" ", start, end) + 1 or start if start == end - _LONGEST_TITLE > done else start
    captions = [found.span() for found in _CAPTION.finditer(text, start, first.start)]
    if not header:
        at = max([start, text.rfind("\n", start, end - 1) + 1, *(caption[1] for caption in captions)])
        return start, _titles(text, start, at, captions), [], at
    cells, over, at = list(header.cells), list[Span](), header.end
    if len(cells) > 1 and text[slice(*cells[1])].isdecimal() and re.match(_DAY, text[slice(*cells[0])], re.I):
        cells[0] = cells[0][1] - len("2024"), cells[0][1]  # in "June 30, 2024 2023" the day is over both
    end = cells[0][0]
    for found in reversed(list(_OVER_PERIODS.finditer(text, start, end))):
        if not _CAPTION.sub("", text[found.end() : end]).strip():
            over, end = [found.span(), *over], found.start()
    while change := _CHANGE.match(text, at):
        cells, at = [*cells, change.span(1)], change.end()
    at = max([at, *(caption[1] for caption in captions if not text[at : caption[0]].strip())])
    return start, _titles(text, start, end, [one for one in captions if one[1] <= at]), [over, cells][not over :], at


def _titles(text: str, start: int, end: int, captions: Sequence[Span]) -> list[Span]:
    edges = [start, *(edge for caption in captions if caption[1] <= end for edge in caption), end]
    between = (
        piece for a, b in zip(edges[::2], edges[1::2], strict=True) for piece in _pieces(text, a, b, _TITLE_BREAK)
    )
    return sorted([*between, *captions])


def _pieces(text: str, start: int, end: int, cut: re.Pattern[str]) -> list[Span]:
    end = start + len(text[start:end].rstrip())
    edges = [start, *(edge for found in cut.finditer(text, start, end) for edge in found.span()), end]
    return [(a, b) for a, b in zip(edges[::2], edges[1::2], strict=True) if text[a:b].strip()]
