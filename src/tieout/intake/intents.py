"""What a mail is for. Rules set automatic mail aside, and a learned classifier judges the rest."""

import re
from collections.abc import Set

from tieout.core.knowledge import load_toml
from tieout.facts.source import Source
from tieout.intake.noise import as_noise, names_a_case
from tieout.intake.results import CLAIM, NOISE, SKIP_ABOVE, Classification
from tieout.jobs.debts.debt import Debt, debt_in
from tieout.jobs.debts.papers import Paper
from tieout.jobs.debts.stance import STANCE_NAMES
from tieout.jobs.debts.weights import Described, shipped
from tieout.jobs.debts.wording import ACTS
from tieout.language.cues import Cues

_WORDS = load_toml("tieout.intake", "intents.toml")
_CUES = Cues(_WORDS)
SIGN_NAMES = (*_WORDS, *STANCE_NAMES)
_QUESTION = re.compile(r"[\w€)\"] ?\?(?!\S)")
_LIKELY = 0.8
_STEPS = (0.15, 0.3, 0.5, 0.7, 0.9)  # a probability is a feature for each of these that it passes


def classified(source: Source) -> Classification:
    debt = debt_in(source)
    signs = signs_of(debt)
    if debt.mail.body.headers and (noise := as_noise(debt.mail.body, signs)):
        return noise
    chances = shipped().intents.chances(describe_mail(debt, signs), SIGN_NAMES)
    intent = max(chances, key=chances.__getitem__)
    confidence = min(chances[intent], SKIP_ABOVE if intent in NOISE else 0.99)  # only the rules set a mail aside
    return Classification(intent, round(confidence, 2), CLAIM, tuple(sorted(signs)))  # type: ignore[arg-type]


def signs_of(debt: Debt) -> set[str]:
    """Return the cues and stances of the new text, and what the mail holds. A letter with amounts asks as a form."""
    mail, body, total = debt.mail, debt.mail.body, debt.total
    worded = [paper for paper in mail.papers if paper is body or paper.headers or _is_a_reply(paper)]
    said = {cue.name for paper in worded for cue in _CUES.find(paper.message)}
    said |= {cue.name for cue in _CUES.find(body.subject.folded)} & {"plan_words", "statement_words"}
    said |= mail.stances | {stance.name for paper in worded for stance in paper.stances}
    holding = {
        "money": any(item.value for paper in mail.papers for item in mail.items[paper]),
        "total": total and (total.own[0].role == "total" or debt.confidence > _LIKELY),
        "sole_amount": total,
        "components": len(debt.components) > 1,
        "enclosed_money": any(paper.entries for paper in mail.papers[1:]),
        "enclosed_total": total and total.paper in mail.papers[1:] and total.terms,
        "instalment": debt.instalment,
        "count": debt.count,
        "quoted_money": mail.history and mail.items.get(mail.history),
        "question": any(_QUESTION.search(paper.message) for paper in worded),
        "case": names_a_case(body),
        "files": mail.papers[1:] or body.document.unread,
        "unread": body.document.unread,
    }
    return said | {name for name, holds in holding.items() if holds}


def _is_a_reply(paper: Paper) -> bool:
    return not paper.entries and names_a_case(paper)


def describe_mail(debt: Debt, signs: Set[str]) -> Described:
    """Return the features of a mail's intent."""
    mail = debt.mail
    chances = {act: mail.most(act) for act in ACTS}
    chances |= {
        f"amount {role}": max((item.chances[role] for items in mail.items.values() for item in items), default=0)
        for role in ("total", "instalment", "offer")
    }
    return {
        "sign": ("any", *signs),
        "act": [f"{name} {step}" for name, chance in chances.items() for step in _STEPS if chance > step],
        "with terms": signs if debt.instalment else (),
    }
