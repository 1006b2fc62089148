"""What counts as right. Each function runs one job on one labelled case, and marks the outcome."""

import random
import re
from collections import defaultdict
from collections.abc import Callable
from datetime import date
from typing import NamedTuple

from cases import Tally, is_right, is_same_answer, unpacked
from seeded_errors import KINDS, spoilt

import tieout
from tieout.core.facts import Fact
from tieout.core.numbers import Convention
from tieout.facts.prose.figures import find_figures

_NOT_BY_NUMBERS_ALONE = ("findver", "model-answers")  # a text in these may be false though its numbers hold
_START = 14  # letters of a row's label that must match, since its end may have notes and dates


class Trial(NamedTuple):
    set: str
    case: dict
    sources: Callable[[], tieout.Sources]  # read when they are first wanted
    tally: Tally
    judged: list[tuple[float, bool]]  # each confidence of this job, with whether it came true
    models: tieout.Models | None


def extract(trial: Trial) -> None:
    [file], mark = trial.case["files"], trial.tally.mark
    source = trial.sources() if file.suffix == ".xz" else file  # given a path, it lays out fewer pages
    fields = tieout.extract(source, trial.case["schema"], model=trial.models).to_dict()["fields"]
    for name, label in trial.case["fields"].items():
        field = fields[name]
        if label["value"] is None and name == "total_liabilities" and field["derived"]:
            continue  # not printed, but rightly computed
        mark("right", right := is_right(name, field["value"], label))
        if label["value"] is not None:
            mark("accepted", field["status"] == "accepted")
        if field["status"] == "accepted":
            mark("accepted and right", right)
            mark("with evidence", field["evidence"])


def audit(trial: Trial) -> None:
    """Audit the labels as they are, and then with one amount wrong in one of the ways that models get them wrong."""
    labels, schema, chance = trial.case["fields"], trial.case["schema"], random.Random(trial.case["id"])
    true = {name: label["value"] for name, label in labels.items() if label["value"] is not None}
    amounts = {name: value for name, value in true.items() if isinstance(value, int) and abs(value) >= 10_000}
    fields = tieout.audit(true, trial.sources(), schema).fields
    for name in true:
        trial.tally.mark("true accepted", fields[name].status == "accepted")
    for name, value in amounts.items():
        errors = [value + 9_000, value * 1000, -value, labels[name].get("prior", 0), *amounts.values()]
        wrong = chance.choice([error for error in errors if abs(error - value) > 1][:5])
        judged = tieout.audit(true | {name: wrong}, trial.sources(), schema).fields[name]
        trial.tally.mark("false caught", judged.status != "accepted")


def facts(trial: Trial) -> None:
    """Every place where the labelled row prints the labelled digits must be right."""
    printed = defaultdict(list)
    for fact in trial.sources()._sources[0].facts:
        printed[re.sub(r"[^\d.]", "", fact.evidence.text)].append(fact)
    for label in trial.case["facts"]:
        alike = printed[label["printed"].replace(",", "")]
        own = [fact for fact in alike if _letters(label["row"])[:_START] in _letters(fact.evidence.row)]
        held = {"found": bool(own)}
        if own:
            held["value"] = all(abs(float(abs(fact.amount.value)) - label["value"]) < 0.005 for fact in own)
            held["period"] = all(_has_period(fact, label) for fact in own)
        if own and "part" in label:
            held["scope"] = all(bool(fact.dimensions.part) == label["part"] for fact in own)
        for name, holds in (held | {"all right": all(held.values())}).items():
            trial.tally.mark(name, holds)


def tagged_facts(trial: Trial) -> None:
    facts(trial._replace(sources=lambda: tieout.load(unpacked(trial.case["files"][0], tagged=True))))


def _letters(text: str | None) -> str:
    return re.sub("[^a-z]", "", (text or "").casefold())


def _has_period(fact: Fact, label: dict) -> bool:
    """A period may be a week off, as years of 52 weeks are."""
    period = fact.period
    if not period or not period.end:
        return False
    months = (period.end - period.start).days / 30.4 if period.start else 0
    return abs((period.end - date.fromisoformat(label["end"])).days) <= 7 and abs(months - label["months"]) <= 1


def check(trial: Trial) -> None:
    """A case may have the number that it is about `at` a place, and the `right` value: None if no source has one."""
    case, mark, is_true = trial.case, trial.tally.mark, trial.case["true"]
    result = tieout.check(case["text"], trial.sources(), question=case.get("question"), model=trial.models)
    claims = [one for one in result.claims if one.verdict != "skipped"]
    claims = [one for one in claims if "at" not in case or one.start <= case["at"] + 1 < one.end]
    holds = any(claim.verdict in ("supported", "derived") for claim in claims)
    mark("right", right := (holds if "at" in case else result.ok) == is_true)
    mark("true accepted" if is_true else "false caught", right)
    if case.get("right", True) is not None:
        named = any(claim.verdict == "contradicted" and claim.evidence for claim in claims)
        mark("true not contradicted" if is_true else "false contradicted", named != is_true)
    for claim in claims:
        if claim.correction and (is_true or "right" in case):
            mark("corrections right", not is_true and _is_written(case["right"], claim.correction))
    if len(claims) == 1 and trial.set not in _NOT_BY_NUMBERS_ALONE:  # since a label is for the whole text
        trial.judged.append((round(claims[0].confidence, 3), holds == is_true))


def _is_written(value: float | None, text: str) -> bool:
    """Return whether a text gives a value, at its own precision."""
    if value is None:
        return False
    amount = next(find_figures(text, text.lower(), Convention.of(text))).amount
    return abs(abs(float(amount.value)) - abs(value)) <= 1.02 * float(amount.slack)


def ask(trial: Trial) -> None:
    conversation, mark = tieout.Conversation(trial.sources(), model=trial.models), trial.tally.mark
    for turn in trial.case["turns"]:
        answer = conversation.ask(turn["question"]).to_dict()
        mark("right", right := is_same_answer(answer["value"], turn, any_scale=trial.set == "convfinqa"))
        if turn["answer"] is None:
            mark("declined", right)
        else:
            mark("answered", answer["status"] == "answered")
        if answer["status"] == "answered":
            mark("answered right", right)
        if answer["status"] != "not_in_data":
            trial.judged.append((round(answer["confidence"], 3), right))


def tie(trial: Trial) -> None:
    """Tie a report as it was published, and if the case has `edits`, again with those typos."""
    result, mark = tieout.tie(trial.sources()), trial.tally.mark
    mark("reports with no failing tie", result.ok)
    for one in result.ties:
        mark("ties that hold", one.holds)
    for at in range(result.coverage.figures):
        mark("figures tied", at < result.coverage.tied)
    if typos := trial.case.get("edits"):
        failed = tieout.tie(unpacked(trial.case["files"][0], typos)).failed
        for _, typo in typos:
            mark("typos caught", any(typo in piece.text for one in failed for piece in one.evidence))


def seeded_errors(kind: str, trial: Trial) -> None:
    copy, errors = spoilt(trial.sources()._sources[0], *KINDS[kind], random.Random(f"{trial.case['id']} {kind}"))
    result = tieout.tie(tieout.Sources([copy]))
    cited = {piece.text for one in result.failed for piece in one.evidence}
    named = {finding.evidence[0].text for finding in result.findings if finding.rule == "wrong_figure"}
    for error in errors:
        trial.tally.mark("caught", error in cited)
        trial.tally.mark("named", error in named)


def totals(trial: Trial) -> None:
    case, mark, result = trial.case, trial.tally.mark, tieout.triage(trial.case["files"][0])
    mark("intent", result.intent == case["intent"])
    if case["must_review"]:
        mark("doubts reviewed", result.needs_review)
    elif case["intent"] == "debt_statement":
        mark("straight through", not result.needs_review)
    if label := case["fields"].get("total_claim"):
        total = result.fields["total_claim"].value if "total_claim" in result.fields else None
        mark("total", right := is_right("total_claim", total, label))
        if not result.needs_review:
            mark("unreviewed totals right", right)


def noise(trial: Trial) -> None:
    """A case has an `intent`, or a `class`: human, auto_reply, bounce or spam."""
    result, kind = tieout.triage(trial.case["files"][0]), trial.case.get("class") or trial.case["intent"]
    set_aside = result.intent if result.intent in ("auto_reply", "spam") and not result.needs_review else None
    if kind == "spam":
        trial.tally.mark("spam set aside", set_aside == "spam")
    elif kind in ("auto_reply", "bounce"):
        trial.tally.mark("automatic mail set aside", set_aside == "auto_reply")
    else:
        trial.tally.mark("real mail kept", not set_aside)
