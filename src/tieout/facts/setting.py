"""What the text around a table or a paragraph says about it."""

from collections.abc import Callable, Hashable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from tieout.core.entities import Entity
from tieout.core.facts import Series
from tieout.core.numbers import Convention
from tieout.core.periods import UNKNOWN_CALENDAR, FiscalCalendar, Period
from tieout.core.units import Measure
from tieout.read.tags import Tags

if TYPE_CHECKING:
    from tieout.facts.duplicates import Duplicates


class Report(NamedTuple):
    """What holds for a whole source."""

    entity: Entity | None = None
    calendar: FiscalCalendar = UNKNOWN_CALENDAR
    has_statements: bool = False  # then a table that names no date is as of the report's own
    is_english: bool = False  # what is learned from filings applies only then
    origin: Series | None = None
    tags: Tags = Tags()
    part_names: Callable[[], Mapping[str, str]] = dict  # its segments, products and regions, by their folded names
    stated: Callable[[], Mapping[Hashable, "Duplicates"]] = dict  # the figures of its statements, by their aspects
    given_period: Period | None = None  # a caller's, for the sentences that name none


class Setting(NamedTuple):
    source: str
    convention: Convention
    report: Report
    kind: str  # of the report's part, such as "balance_sheet"
    section: tuple[str, ...]  # the part's title and the nearest heading
    outline: tuple[str, ...]  # all the headings that it stands under, the outermost first
    title: str  # what names a bare total: the last heading that is not the header of a table's labels
    measure: Measure
    share_scale: int | None  # that of counts of shares, where a caption gives them their own
    caption: str  # the end of the short lines above it
    intro: tuple[str, ...]  # the sentence that leads up to it, and the short lines after that
