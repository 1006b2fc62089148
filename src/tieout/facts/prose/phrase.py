"""What some words ask for: a subject, a period, and what to do with them."""

from dataclasses import dataclass
from typing import Literal

from tieout.core.periods import Period

Words = tuple[str, ...]
Operation = Literal["level", "change", "share", "gap", "average", "sum", "cagr"]


@dataclass(slots=True, unsafe_hash=True)  # never changed, but a frozen one takes four times as long to make
class Phrase:
    """A claim is a phrase with an answer attached. Words are folded, and come in runs that stood together."""

    subject: tuple[Words, ...] = ()
    near: tuple[Words, ...] = ()  # probably part of the subject
    context: tuple[Words, ...] = ()  # the rest of the sentence
    background: tuple[Words, ...] = ()  # the headings, and last the sentence before
    points_back: bool = False  # "its" or "the segment" says that it stays with the sentence before
    other: Words = ()  # what the subject is a share of, or is compared with
    period: Period | None = None
    base: Period | None = None  # where a change or a span starts
    earlier: bool = False  # it is about the period before `period`
    sequential: bool = False  # `earlier` or a change looks back to the period just before, not to the year before
    per: int | None = None  # for an amount "a month", "a week" or "a quarter", how many of those a year has
    basis: str | None = None  # a name from dimensions.toml; "" where it is expressly as reported, None where unsaid
    scenario: str | None = None  # "budget", "forecast", "guidance" or "hypothetical"; None for an actual figure
    operations: tuple[Operation, ...] = ("level",)  # the likeliest first
    lists: bool = False  # whether the subject has an "and" in it, and so may be a sum
    sign: int = 0  # -1 where the words speak of a loss or an outflow, 1 of a profit
    unit: str | None = None  # of the answer; "points" for percentage points and "times" for a multiple
    wording: Words = ()  # its whole clause word for word, with a mark in place of each figure and period
