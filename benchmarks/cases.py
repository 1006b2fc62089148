"""Labelled cases from a data folder, and what counts as right. docs/benchmarks.md describes the folder."""

import hashlib
import json
import lzma
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal, InvalidOperation
from functools import lru_cache
from pathlib import Path

import tieout
from tieout.core.text import words

# All that tells of a filing's numbers besides its print.
_TAGS = re.compile(r"<ix:header>.*?</ix:header>|</?ix:[^>]*>|<title>.*?</title>|<img[^>]*>", re.DOTALL)
_LETTERS = str.maketrans("0123456789", "ghijklmnop")
LEGAL_FORMS = {"brf", "rbf", "hsb", "nr", "riksbyggen", "riksbyggens", "bostadsrattsforening", "bostadsrattsforeningen"}


def cases(folder: Path, name: str) -> list[dict]:
    lines = (folder / f"{name}.jsonl").read_text(encoding="utf-8").split("\n")
    found = [json.loads(line) for line in lines if line]
    return [case | {"files": [folder / file for file in case["files"]]} for case in found]


def unpacked(file: Path, typos: Iterable[Sequence[str]] = (), tagged: bool = False) -> Path | tieout.Text:
    """Return a packed filing under a name that says nothing, and any other file as it is.

    Its tags are removed, since the labels come from them. Each of `typos` is a tagged number and what replaces it.
    """
    if file.suffix != ".xz":
        return file
    html = lzma.decompress(file.read_bytes()).decode()
    for printed, typo in typos:
        html = html.replace(f">{printed}</ix:nonFraction>", f">{typo}</ix:nonFraction>", 1)
    content = (html if tagged else _TAGS.sub("", html)).encode()
    return tieout.Text(content, f"{hashlib.sha1(content).hexdigest()[:10].translate(_LETTERS)}.html")


@lru_cache(maxsize=4)
def loaded(*files: Path) -> tieout.Sources:
    return tieout.load(map(unpacked, files))


def is_right(field: str, value: object, label: dict) -> bool:
    return any(_matches(field, value, wanted) for wanted in (label["value"], *label.get("alt", ())))


def _matches(field: str, value, wanted) -> bool:
    if value is None or wanted is None:
        return value is wanted
    if isinstance(wanted, list):
        return Counter(map(_item, value)) == Counter(map(_item, wanted))
    if isinstance(wanted, int | float) or field in ("total", "amount_due", "total_claim"):
        to_the_unit = isinstance(wanted, int | float) and abs(wanted) >= 10_000
        number = _decimal(value)
        return number is not None and abs(number - _decimal(wanted)) <= (1 if to_the_unit else Decimal("0.005"))
    ours, theirs = _pieces(value), _pieces(wanted)
    if field == "name":
        return set(ours) ^ set(theirs) <= LEGAL_FORMS
    if field == "property_designation":  # the municipality may be left out
        extra = (set(ours) ^ set(theirs)) - {"och"}
        return len(extra) <= 1 and all(map(str.isalpha, extra)) and len(set(ours) & set(theirs)) > 1
    return "".join(ours) == "".join(theirs)


def _item(item) -> tuple:
    return (_decimal(item["balance"]), _decimal(item["rate"])) if isinstance(item, dict) else tuple(_pieces(item))


def _pieces(text: object) -> list[str]:
    return re.findall(r"\d+|[^\d ]+", " ".join(words(str(text))))


def _decimal(value: object) -> Decimal | None:
    try:
        return Decimal(str(value))
    except InvalidOperation:
        return None


class Tally(dict[str, list[bool]]):
    """Whether each thing held, by the name of the figure that it counts for."""

    def mark(self, figure: str, held: object) -> None:
        self.setdefault(figure, []).append(bool(held))

    def __str__(self) -> str:
        return ", ".join(f"{name} {share(marks)}" for name, marks in self.items())


def share(marks: Sequence[bool]) -> str:
    """Return "97.5% of 40". Few marks are counted, and so are those that would be rounded to none or to all."""
    held, percent = sum(marks), 100 * sum(marks) / max(len(marks), 1)
    is_counted = len(marks) < 20 or not 0.05 < percent < 99.95
    return f"{held:,} of {len(marks):,}" if is_counted else f"{percent:.1f}% of {len(marks):,}"


def is_same_answer(value: object, turn: dict, any_scale: bool = False) -> bool:
    """To 0.1%, or to the label's rounding. `any_scale` is for sets that answer in a page's printed unit."""
    wanted, number = turn["answer"], _decimal(value)
    if wanted is None or isinstance(wanted, str) or number is None:
        return value == wanted
    exponent = Decimal(repr(float(wanted))).normalize().as_tuple().exponent
    rounding = min(10.0**exponent / 2, abs(wanted) / 50) if exponent < 0 else 0
    slack = turn.get("within", max(abs(wanted) / 1000, rounding))
    powers = (0, 2, -2, 3, -3, 6, -6, 9, -9) if any_scale else (0,)
    number = abs(number) if turn.get("any_sign") else number
    return any(abs(float(number) * 10.0**power - wanted) <= slack for power in powers)
