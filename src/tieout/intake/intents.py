"""What a mail is for, by cheap rules on its headers and its text."""

import re
from collections.abc import Iterator, Sequence

from tieout.core.knowledge import load_toml
from tieout.facts.source import Source
from tieout.intake.noise import as_noise, names_a_case
from tieout.intake.results import CLAIM, Classification
from tieout.jobs.extract.agents.claim.confidence import GUESSED
from tieout.jobs.extract.agents.claim.figures import COMPONENTS
from tieout.jobs.extract.agents.claim.ledger import ledger_of
from tieout.jobs.extract.agents.claim.paper import Paper, paper_of
from tieout.jobs.extract.cues import Cues

_DATA = load_toml("tieout.intake", "intents.toml")
_CUES = Cues(_DATA["words"])
_RULES = [
    (intent, confidence, [(sign[0] != "-", set(sign.lstrip("-").split("|"))) for sign in signs.split()])
    for intent, confidence, signs in _DATA["rules"]
]
_AMBIGUOUS = 0.5
_QUESTION = re.compile(r"[\w€)\"] ?\?(?!\S)")
# A printed letter asks and warns as a matter of form.
_ONLY_IN_MAIL = {
    "question",
    "request",
    "undecided",
    "assent",
    "insistence",
    "regret",
    "asked_amount",
    "negation",
    "outdated",
}
_IN_ANY_FILE = {"money", "total", "components", "instalment", "count", "terms_add_up", "plan_words", "statement_words"}


def sources_in(source: Source) -> Iterator[Source]:
    """The body and every attachment, at any depth, but not the history that a mail quotes."""
    yield source
    for one in source.attached:
        yield from () if one.document.is_history else sources_in(one)


def history_of(source: Source) -> Source | None:
    return next((one for one in source.attached if one.document.is_history), None)


def classified(source: Source) -> Classification:
    body, *attached = map(paper_of, sources_in(source))
    own = _signs(body)
    signs = own | _enclosed(attached, "total" in own) | ({"files"} if attached or source.document.unread else set())
    if body.headers and (noise := as_noise(body, signs | ({"unread"} if source.document.unread else set()))):
        return noise
    if signs & {"acceptance", "assent", "confirmation"} and (history := history_of(source)):
        quoted = paper_of(history)
        signs |= _holding(quoted_terms=quoted.instalment, quoted_money=quoted.figures)
    stated = [paper for paper in attached if paper.figures]
    is_stale = stated and all(paper.is_stale_beside(body) for paper in stated)
    signs |= _holding(case=names_a_case(body), outdated=is_stale)
    for intent, confidence, conditions in _RULES:
        if all(needed != signs.isdisjoint(names) for needed, names in conditions):
            return Classification(intent, confidence, CLAIM, tuple(sorted(signs)))
    return Classification("debt_statement", _AMBIGUOUS, CLAIM, tuple(sorted(signs)))


def _signs(paper: Paper) -> set[str]:
    said = {cue.name for cue in _CUES.find(paper.message)} | {stance.name for stance in paper.stances}
    said |= {cue.name for cue in _CUES.find(paper.subject.folded)} & {"plan_words", "statement_words"}
    said |= {"pending"} if paper.words & {"pending", "incomplete"} else set()
    said |= {"outdated"} if paper.words & {"outdated", "incomplete"} and not paper.figures else set()
    totals = [found for found in ledger_of(paper) if found.field == "total_claim" and found.confidence > GUESSED]
    is_named = any(found.figures[0].role and "asked" not in found.figures[0].marks for found in totals)
    return said | _holding(
        money=paper.figures,
        total=is_named,
        sole_amount=totals and not is_named,
        asked_amount=any("asked" in figure.marks for figure in paper.figures),
        components=sum(found.field in COMPONENTS for found in ledger_of(paper)) > 1,
        offer=any(
            f.role in ("other", "instalment") and not f.in_row and not f.marks & {"past", "unpaid"}
            for f in paper.figures
        ),
        principal=any(found.field == "principal" and found.confidence > GUESSED for found in ledger_of(paper)),
        instalment=paper.instalment,
        count=paper.instalment and paper.count,
        terms_add_up=paper.instalment and "fits" in paper.instalment.marks,
        counter_offer=paper.is_counter_offer,
        question=_QUESTION.search(paper.message),
    )


def _enclosed(papers: Sequence[Paper], has_total: bool) -> set[str]:
    """A covering note leaves it to the letter that it encloses. Terms and conditions are about no case."""
    signs = set[str]()
    for paper in papers:
        own = _signs(paper)
        if not (paper.headers or names_a_case(paper)):
            own &= {"money"} if has_total and "terms_add_up" not in own else _IN_ANY_FILE
        signs |= own if paper.headers else own - (_ONLY_IN_MAIL if paper.figures else {"question"})
        signs |= _holding(enclosed_money=paper.figures, enclosed_total="components" in own and "refusal" not in own)
    return signs


def _holding(**facts: object) -> set[str]:
    return {name for name, holds in facts.items() if holds}
