"""The words of a sentence and around an amount, as features for the classifiers of acts and of roles."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations, pairwise

from tieout.jobs.debts.papers import Paper
from tieout.jobs.debts.pieces import NOUNS, Entry, Sentence, cues_in
from tieout.jobs.debts.terms import counts_in
from tieout.jobs.debts.weights import Chances, Described
from tieout.language.cues import Cue, folded, within

COMPONENTS = ("principal", "interest", "costs", "payments")
CHANGES = ("added", "paid_since")
ROLES = (
    "total",  # all that is owed now, as far as its own sentence shows
    *COMPONENTS,
    "subtotal",
    "part",  # arrears, or this month's bill
    "former",  # an earlier figure, or one that is being corrected
    "rough",  # a total that is hedged or incomplete
    "foreign",  # a credit, or the debt of somebody else
    "added",  # owed on top of a total
    "paid_since",  # paid, and not yet shown in a total
    "instalment",
    "offer",
    "other",
)
UNSETTLING = ("doubts", "voids", "corrects", "defers")
ACTS = ("plain", "states", "encloses", *UNSETTLING, "accepts", "refuses", "asks", "confirms", "noise")
_TOKEN = re.compile(r"[^\W\d_]+|\d[\d.,/-]*\d|\d|[:?(),;=%]")
_REACH = 200  # characters on each side of an amount
_NEAR, _STEM, _MOST_PAIRED = 3, 5, 12
_CLAUSE = re.compile(r",\s|[;()]|\s-\s|\b(?:und|sowie|aber|and|but|och|samt|men)\b")


def unsettles(acts: Chances) -> float:
    """Return the probability that a sentence puts a total in doubt."""
    return sum(acts[act] for act in UNSETTLING)


def tokens_in(text: str) -> list[str]:
    return ["#" if token[0].isdigit() else token for token in _TOKEN.findall(text)]


def _with_stems(tokens: Sequence[str]) -> Iterator[str]:
    """Yield each word, and both ends of a long one: they stand for its inflections and for the parts of a compound."""
    for token in tokens:
        yield from (token, f"{token[:_STEM]}-", f"-{token[-_STEM - 1 :]}") if len(token) > _STEM else (token,)


def _names(cues: Sequence[Cue]) -> list[str]:
    return [cue.name for cue in cues]


def describe_sentence(sentence: Sentence, money_end: int | None) -> Described:
    """`money_end` is where its last amount ends. The words after that may take back what those before it state."""
    tokens, cues = tokens_in(sentence.text), sorted(set(_names(sentence.cues)))
    has_money, end = money_end is not None, len(sentence.text)
    tail, last = tokens_in(sentence.text[money_end or end :]), within(sentence.cues, money_end or end, end)
    return {
        "shape": ("any", f"money {has_money}", f"length {len(tokens).bit_length()}"),
        "word": list(_with_stems(tokens)),
        "pair": list(map(" ".join, pairwise(("^", *tokens, "$")))),
        "cue": [*cues, *(f"{cue} {has_money}" for cue in cues)],
        "tail": (f"length {len(tail).bit_length()}", *_with_stems(tail), *(f"cue {name}" for name in _names(last))),
        "cues": list(map(" ".join, combinations(cues[:_MOST_PAIRED], 2))),
    }


def describe_entries(paper: Paper) -> list[Described]:
    entries, above = paper.entries, dict(zip(paper.sentences[1:], paper.sentences, strict=False))
    counts, values = {count.value for count in paper.once(counts_in)}, {entry.amount.value for entry in entries}
    return [
        _describe(entry, before, after, above.get(entry.sentence), _arithmetic(entry.amount.value, counts, values))
        for before, entry, after in zip((None, *entries), entries, (*entries[1:], None), strict=False)
    ]


def _arithmetic(value: Decimal, counts: set[Decimal], values: set[Decimal]) -> list[str]:
    is_factor, is_product = (any(value * count**power in values for count in counts) for power in (1, -1))
    return [*["factor"] * bool(value and is_factor), *["product"] * bool(value and is_product)]


def _describe(
    entry: Entry, previous: Entry | None, following: Entry | None, above: Sentence | None, arithmetic: list[str]
) -> Described:
    """An amount's own words reach as far as its neighbours in the sentence. Those of a lone amount stand above it."""
    sentence, text = entry.sentence, entry.sentence.text
    first, last = max(0, entry.start - _REACH), entry.end + _REACH
    is_later, is_earlier = (bool(one and one.sentence is sentence and not one.column) for one in (previous, following))
    start = max(first, previous.end) if previous and is_later else first
    end = min(last, following.start) if following and is_earlier else last
    before, after = tokens_in(text[start : entry.start]), tokens_in(text[entry.end : end])
    leading, trailing = within(sentence.cues, start, entry.start), within(sentence.cues, entry.end, end)
    if above and not entry.column and not is_later and not any(map(str.isalpha, before + after)) and "=" not in before:
        before, leading = tokens_in(above.text[-_REACH:]), above.cues
    clause = _CLAUSE.search(text, entry.end, end)
    attached = [cue for cue in trailing if not clause or cue.start < clause.start()]
    nouns, later_nouns = ([name for name in _names(cues) if name in NOUNS] for cues in (leading, attached))
    noun, later_noun = nouns[-1] if nouns else "", later_nouns[0] if later_nouns else ""
    around = set(_names(within(sentence.cues, first, last)))
    header = folded(entry.evidence.column or "") if entry.column else ""
    column = [name for name in _names(cues_in(header)) if name in NOUNS] or [""]
    place = "cell" if entry.column else "line" if not after and len(before) < 7 else "text"
    value, marks = entry.amount.value, sorted(entry.marks)
    shape = f"minus {value < 0}", f"nil {not value}", f"digits {value.adjusted()}", f"round {not value % 10}"
    return {
        "shape": ("any", place, *shape, f"{is_later} {is_earlier}", f"scaled {entry.amount.scale > 1}", *arithmetic),
        "mark": (*marks, " ".join(marks), *(f"{mark} {name}" for mark in marks for name in (noun, f"in {column[0]}"))),
        "just before": (" ".join(before[-1:]), " ".join(before[-2:]), *_with_stems(before[-_NEAR:])),
        "just after": (" ".join(after[:1]), " ".join(after[:2]), *_with_stems(after[:_NEAR])),
        "before": list(_with_stems(before)),
        "after": list(_with_stems(after)),
        "header": (*_with_stems(tokens_in(header)), *column, f"{column[0]} {noun}" * bool(entry.column)),
        "noun": (noun, f"{place} {noun}", f"then {later_noun}", f"{noun} then {later_noun}", " ".join(nouns[-2:])),
        "first noun": [f"{place == 'text'} {name}" for name in nouns[:1]],
        "cue before": (*_names(leading), *(f"last {name}" for name in _names(leading[-1:]))),
        "cue after": (*_names(trailing), *(f"attached {name}" for name in _names(attached))),
        "cue": (*around, *(f"{noun or later_noun} {name}" for name in around - NOUNS)),
        "cue above": _names(above.cues) if above and not entry.column else (),
    }
