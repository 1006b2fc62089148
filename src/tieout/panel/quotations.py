"""What the sources say in their own words, where tables cannot answer: why something moved, or a matter of prose."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import PurePath

from tieout.core.dates import find_years
from tieout.facts.prose import sentences
from tieout.jobs.check.results import Check
from tieout.panel.dossier import Dossier, Indicator
from tieout.panel.guard import Guard
from tieout.panel.library import telling

_MOST, _MOST_TRIED, _SHORTEST, _LONGEST = 4, 10, 40, 400  # sentences, and characters in one


def quotations(dossier: Dossier, in_play: Sequence[Indicator], guard: Guard) -> list[str]:
    """Return the sources' sentences that bear on the question, if each number in them can be cited."""
    if in_play and dossier.question.intent != "explanation":
        return []
    checks = ((guard.check(text), place) for text, place in islice(dict(_sentences(dossier)).items(), _MOST_TRIED))
    cited = (
        f"“{check.rewritten(cite=True)}” ({place})" for check, place in checks if _is_for_the_whole(check, in_play)
    )
    return list(islice(filter(guard.holds, cited), _MOST))


def _is_for_the_whole(check: Check, in_play: Sequence[Indicator]) -> bool:
    """Return whether a sentence has no figures, or one of the briefing's own. Others may be a segment's."""
    known = {fact.evidence for one in in_play for fact in one.facts}
    evidence = {piece for claim in check.claims for piece in claim.evidence}
    return not (known and evidence) or not known.isdisjoint(evidence)


def gives(quoted: list[str], measure: str) -> bool:
    return any("[Per extraction" in text and telling(measure) <= telling(text) for text in quoted)


def _sentences(dossier: Dossier) -> Iterator[tuple[str, str]]:
    for passage in dossier.passages:
        text = " ".join(passage.text.split())
        for said in (text[start:end].lstrip("• ") for start, end in sentences(text)):
            if _SHORTEST <= len(said) <= _LONGEST and said.endswith(".") and _is_apt(said, dossier):
                yield said, passage.place if passage.page else PurePath(passage.source).name


def _is_apt(said: str, dossier: Dossier) -> bool:
    """Return whether a sentence is on the topic. A cause must be this year's, and not a warning of a risk."""
    if len(telling(said) & dossier.wanted) < (1 if dossier.scope.is_broad else min(2, len(dossier.wanted))):
        return False
    if not dossier.question.cue:
        return True
    years = {year for year, _, _ in find_years(said)}
    is_current = not years or not years.isdisjoint(one.period.year for one in dossier.indicators.values() if one.period)
    is_cause = re.search(dossier.question.cue, said, re.IGNORECASE) and not re.search(r"\b(?:may|could)\b", said)
    return bool(is_cause) and (is_current or not dossier.indicators)
