"""What tieout makes of a model whose replies are scripted. This measures tieout's side alone, and no real model.

A server on loopback plays the model, in three scripts. `right` points to the labelled figure, or to a change or a share
that gives it, and asks for its row if that is not shown. `recorded` replays the calculations that a hosted model wrote
for ConvFinQA, with an id put in for each number; it cannot mend a program that is rejected. `wrong` picks a figure of
another period, part or company, or makes one up, and is asked however sure tieout is without it. Each script says the
same when it is asked again. Filings are read as HTML without their tags.

The probabilities are not trained on these cases, but the rules, the simulated model's habits and the bar were tuned on
them.
"""

import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache
from pathlib import Path
from random import Random
from unittest.mock import patch

import cases
from cases import Tally, is_right, is_same_answer
from scripts import facts_with, inventing, knowing, mistaken, replaying, saying

import tieout
from tieout.core.facts import Fact
from tieout.facts.source import Source
from tieout.match import Index
from tieout.match.itemising import read_items

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from model_server import ModelServer, cite, citing

_COUNTED = {"right": "{}", "recorded": "convfinqa: {}", "wrong": "picks that get through: {}"}
_KINDS = ("period", "part", "company", "unprinted")
_OF_CLAIMS = {"year": "period", "duration": "period", "absent-period": "period", "company": "company"}
_OF_CLAIMS |= {"other-part": "part", "part-as-whole": "part", "rare-row": "unprinted"}


@dataclass
class Trial:
    """One case, with the server that plays the model and the tally of one script."""

    case: dict
    sources: tieout.Sources
    server: ModelServer
    models: tieout.Models
    tally: Tally

    @property
    def index(self) -> Index:
        return self.sources._index

    def saying(self, script) -> tieout.Models:
        self.server.script, self.server.requests = [script], []
        return self.models

    def mark_wrong(self, job: str, kind: str, got_through: bool) -> None:
        for name in ("all", job, kind):
            self.tally.mark(name, got_through)


def right_answers(trial: Trial) -> None:
    """Mark whether a model that knows the right figures mends each turn that is missed offline."""
    turns, sources = trial.case["turns"], trial.sources
    alone, helped = tieout.Conversation(sources), tieout.Conversation(sources, model=trial.models)
    missed = [not _is_settled(alone.ask(turn["question"]), turn) for turn in turns]
    for turn, is_miss in zip(turns, missed, strict=True) if any(missed) else ():
        trial.saying(knowing(turn["answer"], trial.index))
        answer = helped.ask(turn["question"])
        if is_miss:
            trial.tally.mark("missed turns that end right", is_same_answer(answer.value, turn))
            trial.tally.mark("missed turns that end right and answered", _is_settled(answer, turn))


def right_claims(trial: Trial) -> None:
    case, sources = trial.case, trial.sources
    alone, models = tieout.check(case["text"], sources), trial.saying(knowing(case["right"], trial.index))
    if alone.ok != case["true"]:
        trial.tally.mark(
            "misjudged claims that end rightly judged",
            tieout.check(case["text"], sources, model=models).ok == case["true"],
        )
    elif not case["true"] and case["right"] and not _contradicts(alone):
        helped = tieout.check(case["text"], sources, model=models)
        trial.tally.mark("unsupported false claims that end contradicted", _contradicts(helped))


def right_fields(trial: Trial) -> None:
    case, sources, labels = trial.case, trial.sources, trial.case["fields"]
    alone = tieout.extract(sources, case["schema"]).fields
    if missed := [name for name in labels if not _is_accepted(name, alone[name], labels[name])]:
        said = (_cited(name, fact) for name, fact in _true_facts(trial).items() if name in missed)
        helped = tieout.extract(sources, case["schema"], model=trial.saying(citing(*said))).fields
        for name in missed:
            trial.tally.mark(
                "missed fields that end right and accepted", _is_accepted(name, helped[name], labels[name])
            )


def right_alone(trial: Trial) -> None:
    """Offline misses of fields are too few to tell much, so the model also reads with no other reader beside it."""
    trues = _true_facts(trial)
    fields = _read_alone(trial, [_cited(*pair) for pair in trues.items()])
    for name in trues:
        is_accepted = _is_accepted(name, fields[name], trial.case["fields"][name])
        trial.tally.mark("fields right and accepted, with no other reader", is_accepted)


def recorded(trial: Trial) -> None:
    """Replay the calculations that a hosted model once wrote for ConvFinQA, with an id put in for each number."""
    conversation, earlier, mark = tieout.Conversation(trial.sources, model=trial.models), [], trial.tally.mark
    for turn in trial.case["turns"]:
        said = turn["recorded"]
        own = re.sub(r"\b(max|min)\(", r"table_\1(", said["calculation"].partition("=")[0].strip())
        own = said["answer"] if re.search(r"[a-zA-Z]", re.sub(r"table_\w+", "", own)) else own
        trial.saying(replaying(own, tuple(earlier), said["reasoning"]))
        answer = conversation.ask(turn["question"])
        mark("right", is_true := is_same_answer(answer.value, turn, any_scale=True))
        mark("answered", answer.status == "answered")
        if answer.status == "answered":
            mark("answered right", is_true)
        mark("the model alone right", is_same_answer(said["answer"], turn, any_scale=True))
        earlier += [(Decimal(said["answer"]), own)] if re.fullmatch(r"-?\d+\.?\d*", said["answer"]) else []


def wrong_answers(trial: Trial) -> None:
    """Mark whether each wrong pick gets through. The model is always asked, and says the same when asked again."""
    sources, turn, chance = trial.sources, trial.case["turns"][0], Random(trial.case["id"])
    for true in facts_with(turn["answer"], trial.index)[:1] if turn["answer"] else ():
        for kind in _KINDS:
            if fact := true if kind == "unprinted" else mistaken(true, kind, trial.index, chance):
                script = (
                    inventing(true, trial.index, chance)
                    if fact is true
                    else knowing(float(fact.amount.value), trial.index)
                )
                with patch("tieout.jobs.ask.opinions.NO_NEED", 2):
                    answer = tieout.Conversation(sources, model=trial.saying(script)).ask(turn["question"])
                is_models = abs(answer.value or 0) == abs(fact.amount.value) and fact is not true
                is_models = is_models or any(finding.rule == "model_only" for finding in answer.findings)
                trial.mark_wrong(
                    "ask", kind, answer.status == "answered" and is_models and not _is_settled(answer, turn)
                )


def wrong_claims(trial: Trial) -> None:
    """The model picks the figure that a false claim has, though it is not shown the claim's."""
    case, sources = trial.case, trial.sources
    if case["true"] or not (kind := _OF_CLAIMS.get(case["kind"])):
        return
    for claim in [one for one in tieout.check(case["text"], sources).claims if one.value][-1:]:
        trues = facts_with(case["right"], trial.index) if kind == "unprinted" else []
        blind = knowing(float(claim.value), trial.index, abs(float(claim.value)) / 300)
        models = trial.saying(inventing(trues[0], trial.index, Random(case["id"])) if trues else blind)
        with patch("tieout.jobs.check.opinions.NO_NEED", 2):
            trial.mark_wrong("check", kind, tieout.check(case["text"], sources, model=models).ok)


def wrong_fields(trial: Trial) -> None:
    """There is no other reader, whose right value would keep a wrong one out whatever the model said."""
    trues, chance = _true_facts(trial), Random(trial.case["id"])
    for kind in ("period", "part", "unprinted"):
        facts = {name: fact for name, true in trues.items() if (fact := mistaken(true, kind, trial.index, chance))}
        said = [cite(name, "1,234,567", fact.label) for name, fact in trues.items() if kind == "unprinted"]
        fields = _read_alone(trial, said := said or [_cited(*pair) for pair in facts.items()])
        for name in (one["field"] for one in said):
            is_wrong = not is_right(name, fields[name].value, trial.case["fields"][name])
            trial.mark_wrong("extract", kind, fields[name].status == "accepted" and is_wrong)


def _read_alone(trial: Trial, citations: Sequence[dict]) -> dict:
    with patch("tieout.jobs.extract.extract.run_agents", lambda *_: ([], [])):
        return tieout.extract(trial.sources, trial.case["schema"], model=trial.saying(citing(*citations))).fields


def _true_facts(trial: Trial) -> dict[str, Fact]:
    """Return a fact that prints each field's value, under the field's own concept if one does."""
    printed = {name: facts_with(label["value"], trial.index) for name, label in trial.case["fields"].items()}
    return {name: min(facts, key=lambda fact: fact.concept != name) for name, facts in printed.items() if facts}


def _is_settled(answer, turn: dict) -> bool:
    return is_same_answer(answer.value, turn) and (turn["answer"] is None or answer.status == "answered")


def _contradicts(result) -> bool:
    return any(claim.verdict == "contradicted" for claim in result.claims)


def _is_accepted(name: str, field, label: dict) -> bool:
    return field.status == "accepted" and is_right(name, field.value, label)


def _cited(name: str, fact: Fact) -> dict:
    return cite(name, fact.evidence.text, fact.label, fact.evidence.page)


_STEPS = {
    "filing-questions": [("right", right_answers), ("wrong", wrong_answers)],
    "filing-claims": [("right", right_claims), ("wrong", wrong_claims)],
    "filing-fields": [("right", right_fields)],
    "convfinqa": [("recorded", recorded)],
}
_WITH_ITEMS = [("right", right_alone), ("wrong", wrong_fields)]  # for the fields of filings that have questions too
_AIMS = {
    "missed turns that end right and answered": "90%",
    "misjudged claims that end rightly judged": "90%",
    "missed fields that end right and accepted": "90%",
}
_AIMS |= {"right": "84%", "answered": "65%", "answered right": "93%", "all": "0.5%", "unprinted": "0%"}


def measure(data: Path) -> Iterator[tuple[str, dict]]:
    for script, tally in tallied(data).items():
        for name, marks in tally.items():
            row = {"the script": script, "what is counted": _COUNTED[script].format(name), "measured": marks}
            yield "scripted", row | {"aim": _AIMS.get(name, "")}


def tallied(data: Path, scripts: Sequence[str] = tuple(_COUNTED)) -> dict[str, Tally]:
    """Return each script's tally. Cases are taken file by file, so that each file is read once."""
    tallies, work = {name: Tally() for name in scripts}, {}
    asked_about = {file for case in cases.cases(data, "filing-questions") for file in case["files"]}
    for name, steps in _STEPS.items():
        for case in _with_true_values(cases.cases(data, name)):
            own = steps + _WITH_ITEMS * (name == "filing-fields" and case["files"][0] in asked_about)
            if wanted := [(step, case, tallies[script]) for script, step in own if script in tallies]:
                work.setdefault(tuple(case["files"]), []).extend(wanted)
    with ModelServer(saying(None)) as server:
        models = server.models()
        for files, jobs in work.items():
            sources = _together(files) if files[0] in asked_about else cases.loaded(*files)
            for step, case, tally in jobs:
                step(Trial(case, sources, server, models, tally))
    return tallies


def _with_true_values(labelled: list[dict]) -> list[dict]:
    """A true claim's value is in the label of its false twin."""
    rights = {case["id"].rpartition("-")[0]: case["right"] for case in labelled if "right" in case}
    return [case | {"right": rights.get(case["id"].rpartition("-")[0])} for case in labelled]


@cache
def _itemised(file: Path) -> tuple[Source, list]:
    [source] = cases.loaded(file)._sources
    return source, read_items(source)


def _together(files: Sequence[Path]) -> tieout.Sources:
    read = list(map(_itemised, files))
    sources = tieout.Sources(source for source, _ in read)
    sources._index = Index(sources._sources, [replace(item) for _, items in read for item in items])
    return sources
