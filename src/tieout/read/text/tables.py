"""Tables in text: drawn with pipes, or set in columns with spaces or tabs."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from tieout.read.document import Text
from tieout.read.grid.cells import is_figure, is_piece, tidy
from tieout.read.text.inline import unmarked

RULE = re.compile(r"(?=.*?(?:[-=_*─═]\s?){3})[-=_*+|:─═┼├┤┌┐└┘┬┴\s]+")
_DELIMITER_ROW = re.compile(r"\s*\|?(?:\s*:?-+:?\s*\|)+(?:\s*:?-+:?\s*)?\s*")
_PIPE = re.compile(r"(?<!\\)[|│]")
_GAP = re.compile(r"(?<![\s.])[ .]*(?:\.{3}|(?: \.){3})[ .]*(?=\S)|\s*\t\s*|\s{2,}")
_MAY_HAVE_GAP = re.compile(r"\s\s|\t|\. ?\.")
_MOST_BETWEEN = 3  # lines of headings, rules and blanks between two rows
_LONGEST_LABEL, _LONGEST_ROW = 70, 2_000


class Found(NamedTuple):
    rows: list[list[Text]]
    end: int
    ragged: bool = False


def piped_table(lines: Sequence[Text], start: int) -> Found | None:
    first, second = lines[start].text, lines[start + 1].text if start + 1 < len(lines) else ""
    fenced = first.lstrip().startswith(("|", "│"))
    if not _PIPE.search(first) or not (fenced or _DELIMITER_ROW.fullmatch(second) or _has_figure(_piped(lines[start]))):
        return None
    end = start
    while end < len(lines) and (
        _PIPE.search(lines[end].text) or lines[end].text.lstrip().startswith(("+-", "+=", "├"))
    ):
        end += 1
    if not fenced and end - start < 2:
        return None
    rows = [
        _piped(line)
        for line in lines[start:end]
        if not (RULE.fullmatch(line.text) or _DELIMITER_ROW.fullmatch(line.text))
    ]
    uneven, has_rules = len({len(row) for row in rows}) > 1, len(rows) < end - start
    return Found(rows, end, uneven and (not has_rules or any(is_piece(cell) for row in rows for cell in row)))


def _piped(line: Text) -> list[Text]:
    cuts = [pipe.start() for pipe in _PIPE.finditer(line.text)]
    pieces = [(start + 1, line.text[start + 1 : end]) for start, end in pairwise([-1, *cuts, len(line.text)])]
    pieces = pieces[not pieces[0][1].strip() : len(pieces) - (not pieces[-1][1].strip())]
    cells = []
    for at, (start, padded) in enumerate(pieces):  # each is made once, without its padding, since tables are long
        text, first = padded.strip(), start + len(padded) - len(padded.lstrip())
        places = line.places[first : first + len(text)]
        cells.append(tidy(unmarked(Text(text, places=places, columns=(at, at + 1), line_starts=line.line_starts))))
    return cells


def spaced_table(lines: Sequence[Text], start: int) -> Found | None:
    """Lines of several cells, with at most a few headings, rules and blank lines between them."""
    if not _MAY_HAVE_GAP.search(lines[start].text) or not _is_row(_spaced(lines[start])):
        return None
    end = at = start + 1
    while at < len(lines) and at - end <= _MOST_BETWEEN and not _PIPE.search(lines[at].text):
        cells = _spaced(lines[at])
        if _is_row(cells) or (_has_figure(cells) and lines[at].text[0].isspace()):
            end = at + 1
        elif len(cells) > 1 or (cells and _is_prose(cells[0].text)):
            break
        at += 1
    rows = [_spaced(line) for line in lines[start:end] if not RULE.fullmatch(line.text)]
    if not any(_has_figure(row) for row in rows):
        return Found(rows, end)
    tabbed = [line.text for line in lines[start:end] if "\t" in line.text]
    if tabbed and len({text.count("\t") for text in tabbed}) == 1:
        return Found([_tabbed(line) for line in lines[start:end] if not RULE.fullmatch(line.text)], end)
    return Found(rows, end, ragged=not _lines_up(rows))


def _is_row(cells: Sequence[Text]) -> bool:
    return len(cells) > 1 and (_has_figure(cells) or all(len(cell.text) < _LONGEST_LABEL for cell in cells))


def _is_prose(text: str) -> bool:
    return len(text) > _LONGEST_LABEL or text[0] == "#" or text[-1] in ".,"


def _spaced(line: Text) -> list[Text]:
    """Each cell's columns are its characters' positions. Two spaces after a full stop or a bullet are no gap."""
    if len(line.text) > _LONGEST_ROW or RULE.fullmatch(line.text):
        return [line] if len(line.text) > _LONGEST_ROW else []
    text = line.text.rstrip()
    gaps = [gap.span() for gap in _GAP.finditer(text) if not _is_typists(text, gap)]
    cells = []
    for (_, start), (end, _) in zip([(0, 0), *gaps], [*gaps, (len(text), 0)], strict=True):
        if (cell := tidy(unmarked(line.part(start, end)))).text:
            left = len(text[:start].expandtabs())
            cells.append(replace(cell, columns=(left, left + end - start)))
    return cells


def _is_typists(text: str, gap: re.Match[str]) -> bool:
    before, after = text[: gap.start()], text[gap.end() :]
    if re.fullmatch(r"\s*(?:[-*+•#]+|\d{1,2}[.)])", before):
        return True
    if "." in gap[0]:
        return not is_figure(after.split("  ")[0])
    in_sentence = len(gap[0]) == 2 and "\t" not in gap[0] and len(after.split("  ")[0].split()) > 3
    return bool(before) and (in_sentence or (gap[0] == "  " and (before[-1] in ".!?," or after[0].islower())))


def _tabbed(line: Text) -> list[Text]:
    cuts = [at for at, character in enumerate(line.text) if character == "\t"]
    spans = enumerate(zip([-1, *cuts], [*cuts, len(line.text)], strict=True))
    return [replace(unmarked(line.part(start + 1, end)), columns=(at, at + 1)) for at, (start, end) in spans]


def _has_figure(cells: Sequence[Text]) -> bool:
    return any(is_figure(cell.text) for cell in cells)


def _lines_up(rows: list[list[Text]]) -> bool:
    """Whether the fullest rows keep to their columns, as they do not once a proportional font has been used."""
    figured = [[cell for cell in row if not is_piece(cell)] for row in rows if _has_figure(row)]
    full = [row for row in figured if len(row) == max(map(len, figured))]
    columns = list(zip(*full, strict=True))[1:]
    return all(max(c.columns[0] for c in column) < min(c.columns[1] for c in column) for column in columns)
