"""Tables that have lost their layout, as a retriever leaves them: "2024 2023 Net sales 8,100 8,200 Taxes 40 35".

Prose never has bare figures side by side. So a row is a label and a run of figures, and a table is rows that are alike.
Where the headers do not tell which column is which period, the text is left as it is.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, groupby, pairwise
from typing import NamedTuple

from tieout.read.document import Text
from tieout.read.grid.cells import tidy
from tieout.read.text.inline import unmarked

Span = tuple[int, int]

_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[yij]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]{0,6}\.?"
_DAY, _YEAR = rf"(?:{_MONTH}\s+\d\d?,?|\d\d?\.?\s+{_MONTH})", r"(?:19|20)\d\d"
_PERIOD = (
    rf"(?:{_DAY}\s+|{_MONTH}\s+|(?:[QH]\d\s+)?(?:FY|fiscal)\s*|[QH]\d\s+)?{_YEAR}(?:-\d\d-\d\d|/\d{{2,4}})?"
    rf"|\d\d\.\d\d\.{_YEAR}|(?:\dQ|FY|Q\d['’ ]FY)\s?\d\d"
)
_FIGURE = (
    r"(?:[$€£¥]\s*)?(?:\(\s?[$€£¥]?\s?\d[\d,.]*\s?%?\s*\)|[-−–+]?[$€£¥]?\.?\d(?:[\d,.\xa0\u202f]*\d)?|[—–-])"
    r"(?:\s?%|\s?bps)?"
)
_TOKEN = re.compile(
    rf"(?<!\S)(?:(?P<period>{_PERIOD})(?:\s?\(\d\)|\*)?|{_FIGURE}|n[./]?[am]\.?)(?=\.?(?!\S))", re.IGNORECASE
)
_MAY_HAVE_TABLE = re.compile(r"[\d)%]\s+[$€£¥(-]?\s*\d|\d [A-Z][^.\n]{,80}\d [A-Z]")
_LENGTH = r"(?:(?:three|six|nine|twelve|\d\d?)\s+(?:months|weeks)|(?:fiscal\s+)?years?|quarters?)\s+end(?:ed|ing)"
_OVER_PERIODS = re.compile(rf"(?:for\s+the\s+)?{_LENGTH}(?:\s+{_DAY})?|(?:as\s+(?:of|at)\s+)?{_DAY}|as\s+of", re.I)
_UNIT = r"(?:[A-Z]{,3}[$€£¥]|USD|EUR|RMB|SEK)[\s'’]?(?:m|bn|millions?|000)|tkr|[mt]sek|[mt]eur"
_CAPTION = re.compile(rf"\([^()]*\b(?:in|millions?|thousands?|unaudited|{_UNIT})\b[^()]*\)|(?<!\S)(?:{_UNIT})\b", re.I)
_CHANGE = r"change|growth|variance|increase\W{,4}decrease\)?|förändring|veränderung"
_MORE_HEADERS = re.compile(
    rf"(?:\s+(?:{_CHANGE}|(?:{_YEAR}\s+)?(?:vs\.?|over|to|v)\s+{_YEAR}|amount|percent(?:age)?|notes?|\(?[%$]\)?"
    rf"|{_CAPTION.pattern})(?!\S)(?!\s(?:in|of|due|payable|receivable)\b))*",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[a-z]{4})[.!?]\s|^\.\s|\n\s*\n|\|")
_TITLE_BREAK = re.compile(r"(?<=Inc\.|Ltd\.| plc|orp\.)\s+(?=[A-Z])|(?<=[a-z])\s+(?=[A-Z]{5,}\s+[A-Z]{2})|\s*\n\s*")
_HEADING_END = re.compile(r"(?<=:)\s+|\s*\n\s*(?=[A-ZÅÄÖÜ])|(?<=\b[A-Z]{6})\s+(?=[A-Z][a-z]+ [a-z]+:)")
_ENDS_LABEL = re.compile(rf"\b(?:{_YEAR}|(?:and|of) \S+)$")  # "Notes due 2030", "less allowances of $12 and $10"
_NOTE = re.compile(r"\(\d\)|\d\d?")
_DELIMITER_ROW = re.compile(r"\|(?: ?:?-{2,}:? ?\|)+")
_LONGEST_LABEL, _LONGEST_TITLE, _WIDEST = 200, 300, 16


class Cell(NamedTuple):
    span: Span
    columns: tuple[int, int] = (0, 1)


class FlatTable(NamedTuple):
    start: int
    end: int
    titles: list[Span]
    rows: list[list[Cell]]


class _Run(NamedTuple):
    """Figures or periods side by side."""

    cells: list[Span]
    are_periods: bool
    start: int
    end: int


def flat_tables(text: str) -> Iterator[FlatTable]:
    """Yield the tables of a text that neither pipes nor gaps set out."""
    done = 0
    for header, rows in _candidates(text) if _MAY_HAVE_TABLE.search(text) else ():
        if table := _table(text, done, header, rows):
            yield table
            done = table.end


def cells_of(whole: Text, row: Sequence[Cell]) -> list[Text]:
    return [replace(tidy(unmarked(whole.part(*span))), columns=columns) for span, columns in row]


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
    tokens: list[re.Match[str]] = []
    for token in (*_TOKEN.finditer(text), None):
        if tokens and (not token or text[tokens[-1].end() : token.start()].strip()):
            yield from _parted(tokens)
            tokens = []
        tokens += [token] if token else []


def _parted(tokens: list[re.Match[str]]) -> Iterator[_Run]:
    """A period among figures is a label or a header, unless it is a lone year, which may be an amount."""
    periods = [token["period"] for token in tokens if token["period"]]
    is_amount = len(periods) == 1 and periods[0].isdecimal() and not tokens[0]["period"] and not tokens[-1]["period"]
    for are_periods, run in groupby(tokens, lambda token: bool(token["period"]) and not is_amount):
        alike = list(run)
        yield _Run(
            [one.span("period" if are_periods else 0) for one in alike], are_periods, alike[0].start(), alike[-1].end()
        )


def _candidates(text: str) -> Iterator[tuple[_Run | None, list[_Run]]]:
    """Yield the runs of figures that only labels part, with the periods that come before them."""
    header, rows, end = None, list[_Run](), 0
    for run in _runs(text):
        if run.start < end:
            continue  # it is among the headers, as in "2024 vs 2023"
        label = text[end : run.start] if header or rows else ""
        label = re.sub(r"\s+", " ", label) if header and header.cells[1:] else label  # rows may be set far apart
        is_header = run.are_periods and (len(run.cells) > 1 or not (header or rows))
        if is_header or _SENTENCE_END.search(label) or len(_CAPTION.sub("", label)) > _LONGEST_LABEL:
            yield header, rows
            header, rows = run if run.are_periods else None, []
            end = _after_headers(text, run) if header else run.start
        if not run.are_periods and _ends_row(text, run):
            rows.append(run)
            end = run.end
    yield header, rows


def _after_headers(text: str, header: _Run) -> int:
    found = _MORE_HEADERS.match(text, header.end)
    return found.end() if found else header.end


def _ends_row(text: str, run: _Run) -> bool:
    """A lone figure may be part of a label, as in "net of allowance of $12 and $10", and a lone dash is."""
    following = text[run.end : run.end + 40].lstrip(" ")[:1]
    is_figure = text[run.start : run.end].strip("—–-") != ""
    return len(run.cells) > 1 or (is_figure and (following in "\r\n" or following.isupper()))


def _table(text: str, done: int, header: _Run | None, runs: list[_Run]) -> FlatTable | None:
    periods = len(header.cells) if header else 0
    if not runs or (len(runs) < 3 and periods < 2) or _is_laid_out(text, runs):
        return None
    if _has_spaced_thousands(text, runs):
        if not periods:
            return None
        runs = [run._replace(cells=_regrouped(text, run.cells, periods)) for run in runs]
    start, titles, rows, at = _head(text, done, header, runs[0])
    if not (width := _width(text, periods, text[start:at], runs)):
        return None
    while not _fitted(text, runs[-1], width, periods)[1] and runs[1:]:
        runs.pop()  # it is the text after the table
    if periods and width > periods and (change := re.compile(_CHANGE, re.IGNORECASE).search(text, start, at)):
        rows[-1].append(Cell(change.span(), (1 + periods, 1 + width)))
    for run in runs:
        end, cells = _fitted(text, run, width, periods)
        *headings, label = _pieces(text, at, end, _HEADING_END) or [(at, at)]
        figures = cells[:width] or [(label[0], run.end)]  # with its words, a cell is listed as unread
        rows += [*([Cell(one)] for one in headings), [Cell(label), *_across(figures, 1)]]
        rows += [_across(cells[width:], 1)] * (len(cells) > width)  # a total that has no label
        at = run.end
    return FlatTable(start, at, titles, rows)


def _width(text: str, periods: int, head: str, runs: Sequence[_Run]) -> int | None:
    """Return how many figures a row has, or None if they are no table or its headers do not account for them."""
    widths = Counter(len(run.cells) for run in runs)
    width = max(widths, key=lambda one: (widths[one], one == periods))
    if periods > 1:
        has_changes = periods < width <= 3 * periods - 2 and re.search(_CHANGE, head, re.IGNORECASE)
        has_notes = width == periods + 1 and (re.search(r"\bNotes?\b", head) or widths[periods])
        return width if has_changes else periods if width == periods or has_notes else None
    are_named = 2 * sum(text[run.end : run.end + 4].strip()[:1].islower() for run in runs) < len(runs)
    is_list = width == 1 and "\n" in text[runs[0].start : runs[-1].end]
    is_regular = widths[width] > max(2, len(runs) / 2) and width <= _WIDEST
    return width if is_regular and are_named and not is_list and periods in (0, width) else None


def _fitted(text: str, run: _Run, width: int, periods: int) -> tuple[int, list[Span]]:
    """Return where a row's label ends, and its cells, or none if they cannot be told to the columns."""
    first, *others = run.cells
    if len(others) == width and _ENDS_LABEL.search(text, max(0, run.start - 8), first[1]):
        return first[1], others
    if len(others) == width and _NOTE.fullmatch(text, *first):
        return run.start, others
    return run.start, run.cells if len(run.cells) in (width, periods, 2 * width * (width > 1)) else []


def _across(spans: Sequence[Span], each: int) -> list[Cell]:
    return [Cell(span, (1 + at * each, 1 + (at + 1) * each)) for at, span in enumerate(spans)]


def _is_laid_out(text: str, runs: Sequence[_Run]) -> bool:
    """Return whether its rows are lines with a gap after their labels."""
    gapped = [run for run in runs if text[max(0, run.start - 2) : run.start].endswith(("  ", "\t", ". ", ".."))]
    return 2 * len(gapped) > len(runs) and "\n" in text[max(0, runs[0].start - _LONGEST_LABEL) : runs[-1].end]


def _has_spaced_thousands(text: str, runs: Sequence[_Run]) -> bool:
    printed = [[text[slice(*cell)] for cell in run.cells] for run in runs]
    if any(re.search(r"\d[,\xa0\u202f]\d{3}|\d\.\d|\$", cell) for cells in printed for cell in cells):
        return False
    pairs = (" ".join(pair) for cells in printed for pair in pairwise(cells))
    spaced = sum(bool(re.fullmatch(r"\W?\d\d? \d{3}(?:,\d+)?", pair)) for pair in pairs)
    return 2 * spaced >= len(runs) or any(re.fullmatch(r"0\d\d", cell) for cells in printed for cell in cells)


def _regrouped(text: str, cells: list[Span], count: int) -> list[Span]:
    """Return "3 591 3 337" as `count` figures, the most alike in length. If that is in doubt, they stay one."""
    ways = []
    for cuts in combinations(range(1, len(cells)), count - 1) if len(cells) <= _WIDEST else ():
        groups = [(cells[first][0], cells[last - 1][1]) for first, last in pairwise((0, *cuts, len(cells)))]
        if all(re.fullmatch(r"(?!0\d)\S+|\W?[1-9]\d{,2}(?: \d{3})+(?:,\d+)?", text[a:b]) for a, b in groups):
            ways.append(groups)
    even = [way for way in ways if len({text.count(" ", *group) for group in way}) == 1]
    return ways[0] if len(ways) == 1 else even[0] if even else [(cells[0][0], cells[-1][1])]


def _head(text: str, done: int, header: _Run | None, first: _Run) -> tuple[int, list[Span], list[list[Cell]], int]:
    """Return where a table starts, its titles and captions, its rows of headers, and where its first label starts."""
    end = header.start if header else first.start
    start = max(done, end - _LONGEST_TITLE)
    if start > done:
        start = text.find(" ", start, end) + 1 or start
    start = max([start, *(found.end() for found in _SENTENCE_END.finditer(text, start, end))])
    at = _after_headers(text, header) if header else max(start, text.rfind("\n", start, end - 1) + 1)
    captions = [found.span() for found in _CAPTION.finditer(text, start, at if header else end)]
    if not header:
        at = max([at, *(caption[1] for caption in captions)])
        return start, _titles(text, start, at, captions), [], at
    cells, over = list(header.cells), list[Span]()
    if len(cells) > 1 and text[slice(*cells[1])].isdecimal() and re.match(_DAY, text[slice(*cells[0])], re.I):
        cells[0] = cells[0][1] - len("2024"), cells[0][1]  # in "June 30, 2024 2023" the day is over both
    end = cells[0][0]
    for found in reversed(list(_OVER_PERIODS.finditer(text, start, end))):
        if not re.sub(rf"(?i)(?:{_CHANGE}|[%$])", "", _CAPTION.sub("", text[found.end() : end])).strip():
            over, end = [found.span(), *over], found.start()
    rows = [*_spanning(text, over, len(cells)), _across(cells, 1)]
    return start, _titles(text, start, end, captions), rows, at


def _spanning(text: str, over: Sequence[Span], width: int) -> Iterator[list[Cell]]:
    """Yield the rows of headers over the periods. Lengths of time may stand in one row, and days in the next."""
    for _, run in groupby(over, lambda span: bool(re.search(_LENGTH, text[slice(*span)], re.IGNORECASE))):
        row = list(run)
        yield _across(row, width // len(row)) if not width % len(row) else [Cell((row[0][0], row[-1][1]))]


def _titles(text: str, start: int, end: int, captions: Sequence[Span]) -> list[Span]:
    edges = [start, *(edge for caption in captions if caption[1] <= end for edge in caption), end]
    between = (_pieces(text, a, b, _TITLE_BREAK) for a, b in zip(edges[::2], edges[1::2], strict=True))
    once_each = {text[slice(*caption)]: caption for caption in captions}.values()
    return sorted([*(piece for pieces in between for piece in pieces), *once_each])


def _pieces(text: str, start: int, end: int, cut: re.Pattern[str]) -> list[Span]:
    end = start + len(text[start:end].rstrip())
    edges = [start, *(edge for found in cut.finditer(text, start, end) for edge in found.span()), end]
    return [(a, b) for a, b in zip(edges[::2], edges[1::2], strict=True) if text[a:b].strip()]
