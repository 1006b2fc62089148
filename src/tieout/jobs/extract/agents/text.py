"""Looks that read running text, and columns of text."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import count

from tieout.calc.operations import table_sum
from tieout.core.amounts import Amount, plain
from tieout.core.dates import DATE, YEAR
from tieout.core.numbers import DIGITS
from tieout.core.text import bare
from tieout.core.units import measure_around
from tieout.jobs.extract.agents.task import Task, best_first
from tieout.jobs.extract.readings import Reading
from tieout.jobs.extract.schema import NUMERIC
from tieout.jobs.extract.values import Scalar, parse_value
from tieout.read.document import Block, Line, Passage, Text

_NUMBER = rf"(?=[\d.-])(?<![\d.,/-])(?<!\b\d )(?<!\b\d\d )(?<!\b\d\d\d )-?{DIGITS}(?!\d)"
_MACROS = {"{number}": _NUMBER, "{date}": DATE, "{year}": YEAR, "{word}": r"(?-i:[A-Z])[\w'-]*"}
_LONGEST_PASSAGE = 600


class _Texts:
    """Paragraphs whole, and other lines one by one with tabs between their cells."""

    def __init__(self, task: Task) -> None:
        self._stretches: list[tuple[tuple[Text, ...], str]] = []
        for block in task.blocks:
            if id(block) not in task.memory:  # looks read overlapping parts
                task.memory[id(block)] = [(cells, _folded(cells)) for cells in _stretches(block)]
            self._stretches += task.memory[id(block)]

    def find(self, pattern: str, field_type: str) -> list[tuple[Text, re.Match[str]]]:
        shape = compiled(pattern, field_type)
        found = ((cells, folded) for cells, folded in self._stretches if shape.search(folded))
        return [(Text.joined(cells, "\t"), match) for cells, folded in found for match in shape.finditer(folded)]


def _stretches(block: Block) -> list[tuple[Text, ...]]:
    if isinstance(block, Passage) and len(block.lines[0].cells) == 1:
        return [(block.content,)]
    return [line.cells for line in block.lines]


def _folded(cells: tuple[Text, ...]) -> str:
    return bare(cells[0].text if len(cells) == 1 else "\t".join([cell.text for cell in cells]).rstrip())


def read_pattern(task: Task) -> Iterator[Reading]:
    """Matches of the look's patterns, the earlier patterns first. Several values in one match are added up."""
    texts = task.once(_Texts)
    found = (texts.find(pattern, task.spec.type) for pattern in task.look.patterns)
    if task.look.adds:
        groups = ([pair for pair in pairs if pair[0].page == pairs[0][0].page] for pairs in found if pairs)
    else:
        groups = ([pair] for pairs in found for pair in pairs)
    return best_first(reading for group in groups for reading in _matched(task, group))


@cache
def compiled(pattern: str, field_type: str) -> re.Pattern[str]:
    default = _NUMBER if field_type in NUMERIC else DATE if field_type == "date" else r"[^\t]+?"
    numbers = count()
    pattern = bare(pattern).replace(" ", r"\s").replace("{value}", f"(?P<value>{default})")
    pattern = re.sub("<value>", lambda _: f"<value{next(numbers)}>", pattern)
    for macro, meaning in _MACROS.items():
        pattern = pattern.replace(macro, f"(?:{meaning})")
    return re.compile(pattern, re.IGNORECASE)


def _value_spans(match: re.Match[str]) -> list[tuple[int, int]]:
    named = [match.span(name) for name, found in match.groupdict().items() if found and name.startswith("value")]
    return named or [match.span()]


def _matched(task: Task, matches: list[tuple[Text, re.Match[str]]]) -> Iterator[Reading]:
    places = [(text, span) for text, match in matches for span in _value_spans(match)]
    if task.spec.type == "amount":
        places = [(text, measure_around(text.text, *span)[1:]) for text, span in places]
    evidence = [text.evidence(task.source.name, *span) for text, span in places]
    values = [task.look.says or _parsed(task, printed.text) for printed in evidence]
    amounts = [value for value in values if isinstance(value, Amount)]
    if len(amounts) == len(values) > 1:
        yield task.reading(table_sum(amounts), evidence, program=" + ".join(plain(a.value) for a in amounts))
    elif values and values[0] is not None:
        yield task.reading(values[0], evidence[:1])


def _parsed(task: Task, text: str) -> Scalar | None:
    return parse_value(text, task.spec, task.source.document.convention)


def read_below(task: Task) -> Iterator[Reading]:
    """What stands under a column's header. Several texts make one list; of other values the first counts."""
    lines = [line for block in task.blocks for line in block.lines]
    headers = ((index, cell) for index, line in enumerate(lines) for cell in line.cells if len(cell.text) < 60)
    columns = (_column(lines, index, cell) for index, cell in headers if cell.text in task.labels)
    return best_first(reading for cells in columns for reading in _column_reading(task, cells))


def _column(lines: list[Line], index: int, header: Text) -> list[Text]:
    cells, above, width = list[Text](), lines[index], len(lines[index].cells)
    for line in lines[index + 1 :]:
        under = [cell for cell in line.cells if cell.left < header.right and cell.right > header.left]
        fits = len(line.cells) > 1 if width > 1 else not cells
        if not under or not fits or line.page != above.page or line.top - above.bottom > 1.5 * line.height:
            break
        cells.append(under[0])
        above = line
    return cells


def _column_reading(task: Task, cells: list[Text]) -> Iterator[Reading]:
    shapes = [compiled(pattern, task.spec.type) for pattern in task.look.patterns]
    matches = ((cell, shape.fullmatch(bare(cell.text))) for cell in cells for shape in shapes or [re.compile(".+")])
    found = [cell.evidence(task.source.name, *_value_spans(match)[0]) for cell, match in matches if match]
    found = list({evidence.text: evidence for evidence in found}.values()) if task.spec.type == "text" else found[:1]
    if found and (value := _parsed(task, ", ".join(evidence.text for evidence in found))) is not None:
        yield task.reading(value, found)


def read_passage(task: Task) -> Iterator[Reading]:
    """The opening of the text under a heading."""
    passages = [block for block in task.blocks if isinstance(block, Passage)]
    for index, passage in enumerate(passages):
        if len(passage.lines) <= 2 and len(passage.text) < 100 and passage.text in task.labels:
            body = next((p for p in passages[index + 1 : index + 4] if not p.heading and len(p.text) > 30), None)
            if body:
                whole = len(body.text) <= _LONGEST_PASSAGE
                end = len(body.text) if whole else body.text.rfind(". ", 0, _LONGEST_PASSAGE) + 1 or len(body.text)
                yield task.reading(body.text[:end], [body.content.evidence(task.source.name, 0, end)])
                return
