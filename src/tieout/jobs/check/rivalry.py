"""When a reading that disagrees with a figure overrules one that agrees."""

from typing import NamedTuple

from tieout.core.amounts import Amount
from tieout.facts.terms import WEAK, is_listed
from tieout.match.periods import NOT_CURRENT
from tieout.match.series import TimeSeries
from tieout.programs import Candidate

# How much better a disagreeing candidate must fit. Rows of one table are worded to be told apart, so little is enough
# there. Elsewhere the same thing goes by other words, and other things by the same.
LEAD_IN_TABLE, _LEAD_ELSEWHERE, _LEAD_OF_PROSE = 0.07, 0.25, 0.35
_WELL_NAMED, _HALF_NAMED = 0.75, 0.45  # shares of a label that the words account for


class Reading(NamedTuple):
    candidate: Candidate
    amount: Amount  # the candidate's, as the figure would put it
    is_aside: bool = False  # it is for a segment, or from a note, that the words do not name


def overrules(rival: Reading, reading: Reading) -> bool:
    theirs, ours = rival.candidate, reading.candidate
    lead = theirs.fit - ours.fit
    is_operand = not theirs.track.formula and any(theirs.track.item is track.item for track in ours.track.operands)
    if theirs.operation != ours.operation or is_operand or (rival.is_aside and not reading.is_aside):
        return False
    if reading.is_aside and not rival.is_aside and _says_as_much(theirs, ours):
        return True
    if lead > 0 and _is_for_the_whole(theirs.track, ours.track):
        return True
    if (ours.quantity.fact and not theirs.quantity.fact) or theirs.track.formula or "/" in ours.track.formula:
        return lead > _LEAD_ELSEWHERE and _may_overrule_if_computed(theirs, ours)
    if theirs.track.item is ours.track.item:
        return False
    if _is_for_another_time(ours, theirs) and lead > 0:
        return True
    if theirs.track.item.mentions:
        return lead > (2 * LEAD_IN_TABLE if _stand_together(theirs, ours) else _LEAD_OF_PROSE)
    return _row_overrules(rival, reading, lead)


def _may_overrule_if_computed(theirs: Candidate, ours: Candidate) -> bool:
    """What is computed overrules only what is computed in the same way, or a row whose label says something else."""
    if ours.quantity.fact and not theirs.quantity.fact:
        is_named = not theirs.track.formula.startswith("table_") and "/" not in ours.track.unit
        return is_named and ours.track.precision < 0.7 and not ours.track.item.mentions
    return not theirs.track.formula or (theirs.track.formula == ours.track.formula and "/" in ours.track.formula)


def _row_overrules(rival: Reading, reading: Reading, lead: float) -> bool:
    theirs, ours = rival.candidate, reading.candidate
    if ours.quantity.fact and lead > -LEAD_IN_TABLE and _knows_better(rival, reading):
        return True
    if theirs.is_tied and not ours.is_tied and lead > (0 if ours.track.item.mentions else 2 * LEAD_IN_TABLE):
        return True  # the sentence's other figure is from that row
    if theirs.track.matched > ours.track.matched and theirs.track.precision > _WELL_NAMED and lead > 2 * LEAD_IN_TABLE:
        return True  # it has every word that the other has, and more
    if _is_headline(ours.track) and not theirs.track.item.is_primary and ours.track.matched >= theirs.track.matched:
        return False
    if _is_another_line(theirs.track, ours.track) and not _stand_together(theirs, ours):
        return False
    is_apt = theirs.track.precision >= min(0.5, ours.track.precision)  # or its label is about something narrower
    return lead > (LEAD_IN_TABLE if is_apt and _stand_together(theirs, ours) else _LEAD_ELSEWHERE)


def _stand_together(a: Candidate, b: Candidate) -> bool:
    return a.track.item.group is b.track.item.group


def _says_as_much(theirs: Candidate, ours: Candidate) -> bool:
    """A heading is less sure to speak for a sentence below it than for a table."""
    a, b = theirs.track, ours.track
    precision, lag = (
        (_WELL_NAMED, LEAD_IN_TABLE) if b.item.mentions else (min(_HALF_NAMED, b.precision), 2 * LEAD_IN_TABLE)
    )
    return (
        a.formula == b.formula and a.matched >= b.matched and a.precision >= precision and theirs.fit > ours.fit - lag
    )


def _is_another_line(theirs: TimeSeries, ours: TimeSeries) -> bool:
    """As "Net interest income" is, where the words are just those of "Net income"."""
    return ours.precision > 0.99 > theirs.precision and any(map(is_listed, ours.matched - theirs.matched))


def _is_for_another_time(ours: Candidate, theirs: Candidate) -> bool:
    """Whether ours is for an earlier year or a part of one, while the same thing is given for the period itself."""
    is_same_thing = theirs.track.matched >= ours.track.matched and theirs.track.precision >= ours.track.precision
    return is_same_thing and ours.quantity.doubt >= NOT_CURRENT and not theirs.quantity.doubt


def _is_headline(track: TimeSeries) -> bool:
    """Writers call "Restructuring, impairment and other costs" in the statements by the first of its list."""
    first = next(iter(track.item.names[0]), None)
    return track.item.is_primary and "," in track.name and first in track.matched


def _is_for_the_whole(theirs: TimeSeries, ours: TimeSeries) -> bool:
    """A segment's table repeats the statements' labels. Words that do not name the segment mean the statements."""
    if not theirs.item.is_primary or ours.item.is_primary or ours.item.mentions or theirs.formula != ours.formula:
        return False
    labels = [name.keys() - WEAK for name in theirs.item.names]
    is_segments = ours.precision < 0.2 or ours.item.names[0].keys() - WEAK in labels
    return is_segments and theirs.precision > 0.8 and theirs.matched >= ours.matched


def _knows_better(rival: Reading, reading: Reading) -> bool:
    """Whether a row has the same figure more exactly, or has it for another period when the reading's is in doubt."""
    if rival.amount.slack < reading.amount.slack and rival.amount.agrees(reading.amount):
        return True
    is_dated = reading.candidate.quantity.period and not reading.candidate.track.item.mentions
    sizes = (reading.amount, -reading.amount)
    return not is_dated and any(f.amount.agrees(size) for f in rival.candidate.track.item.facts for size in sizes)
