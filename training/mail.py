"""Rebuild the weights that read creditors' mail: python training/mail.py [--mails COUNT]

The data is invented, by mail_writer.py. The classifiers of roles and acts come first. What builds on them must learn
how far to trust them with new wording, so it is trained on what they say of a fold of phrasings that they have not
seen. What is printed is measured in the same way.
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

import numpy as np
from learning import Adam, Lesson, against_none, apart, fit_trees
from mail_drafts import FOLDS, Draft
from mail_writer import Case, drills, written
from scipy import sparse
from train import save

from tieout.core.machine import collector_paused
from tieout.core.text import words
from tieout.facts.source import Source
from tieout.intake.intents import SIGN_NAMES, describe_mail, signs_of
from tieout.jobs.debts.candidates import weighed
from tieout.jobs.debts.debt import Debt
from tieout.jobs.debts.doubts import SURE
from tieout.jobs.debts.mails import Mail, describe_sentences
from tieout.jobs.debts.papers import history_of, paper_of, sources_in
from tieout.jobs.debts.pieces import CUE_NAMES, Entry, Sentence
from tieout.jobs.debts.weights import Classifier, Described, Weights, features_in
from tieout.jobs.debts.wording import ACTS, ROLES, UNSETTLING, describe_entries
from tieout.match.trees import Trees, softmax
from tieout.read import read_bytes
from tieout.read.options import Options

INTENTS = ("debt_statement", "payment_plan", "rejection", "inquiry", "auto_reply", "spam")
_TREES = {
    "learning_rate": 0.09,
    "num_leaves": 18,
    "min_data_in_leaf": 20,
    "feature_fraction": 0.3,
    "lambda_l2": 5,
}
_AGAINST = (
    "unexplained",
    "later",
    "earlier",
    "elsewhere",
    "larger",
    "own",
    "before",
    "after",
    "mail has",
    "components",
)
_AGAINST += (
    "age",
    "is otherwise",
    "is rough",
    "is foreign",
    "is former",
    "is offer",
    "mail doubts",
    "mail voids",
    "mail defers",
)
# A single word is held back more than a list of words, or it would memorise its few phrasings.
_DECAY, _OF_WORDS = (3, 9), ("word", "pair", "just before", "just after", "before", "after")
_RARER = 0.2  # mail that needs review is written some five times as often as it is met
_FOR = ("is owed", "places", "terms' signs", "terms are all", "has owes_nothing")
Example = tuple[int, Described, str]  # its fold, its features and its class


@dataclass
class Study:
    """An invented mail as tieout reads it, and what it means."""

    source: Source
    case: Case
    draft: Draft

    @classmethod
    def of(cls, data: bytes, case: Case, draft: Draft) -> "Study":
        return cls(Source(read_bytes(data, "mail.eml", Options())), case, draft)

    def examples(self) -> tuple[list[Example], list[Example]]:
        """Return those of roles, and those of acts."""
        roles, acts, fold, history = [], [], self.draft.fold, history_of(self.source)
        for paper in map(paper_of, (*sources_in(self.source), *filter(None, [history]))):
            pairs = zip(paper.entries, paper.once(describe_entries), strict=True)
            roles += [(fold, described, self._role(entry)) for entry, described in pairs]
            sentences = {} if paper.document.is_history else paper.once(describe_sentences)
            acts += [(fold, described, self._act(sentence)) for sentence, described in sentences.items()]
        return roles, acts

    def _role(self, entry: Entry) -> str:
        if "nil" in entry.marks:
            return "total" if self._act(entry.sentence) == "voids" else "other"
        role = self.draft.roles.get(abs(entry.amount.value), "other")
        return "subtotal" if role != "total" and "row's result" in entry.marks and role != "principal" else role

    @cached_property
    def _phrasings(self) -> list[tuple[str, str]]:
        return [("".join(words(text)), act) for text, act in self.draft.acts]

    def _act(self, sentence: Sentence) -> str:
        """Of a sentence that joins two phrasings, the act that tells more."""
        said = "".join(words(sentence.text))
        acts = [act for text, act in self._phrasings if text in said or (len(said) > 8 and said in text)]
        return max(acts, key=lambda act: (act in UNSETTLING, ACTS.index(act)), default="plain")


def fit_classifiers(
    examples: Sequence[Example], classes: Sequence[str], cues: Sequence[str], folds: int = FOLDS
) -> list[Classifier]:
    """Return a logistic regression without each fold, and then one on all. Features that occur once are left out."""
    kinds = np.array([*examples[0][1], *cues])
    distinct = Counter((fold, frozenset(features_in(described)), truth) for fold, described, truth in examples)
    counts = Counter(name for _, names, _ in distinct for name in names)
    names = sorted(name for name, count in counts.items() if count > 1)
    columns = {name: at for at, name in enumerate(names)}
    rows = [sorted(columns[name] for name in features if name in columns) for _, features, _ in distinct]
    starts = np.cumsum([0, *map(len, rows)])
    table = sparse.csr_matrix((np.ones(starts[-1], np.float32), np.concatenate(rows), starts), (len(rows), len(names)))
    truths = np.eye(len(classes), dtype=np.float32)[[classes.index(truth) for _, _, truth in distinct]]
    decays = np.float32([_DECAY[name.partition("=")[0] in _OF_WORDS] for name in names])
    of_fold = np.array([fold for fold, _, _ in distinct])

    def fitted(without: int) -> Classifier:
        seen = table[of_fold != without]
        known, truth, steps = np.flatnonzero(seen.getnnz(axis=0) > 1), truths[of_fold != without], 60
        seen, decay = seen[:, known], decays[known, None]
        adam = Adam(np.zeros((len(known), len(classes)), np.float32), 0.06, steps)
        for _ in range(steps):
            adam.step(seen.T @ (softmax(seen @ adam.weights) - truth) + decay * adam.weights)
        if (unseen := of_fold == without).any():
            chances = softmax(table[unseen][:, known] @ adam.weights)
            right, loss = chances.argmax(1) == truths[unseen].argmax(1), -np.log((chances * truths[unseen]).sum(1))
            print(f"  without fold {without}: {right.mean():.1%} right, log loss {loss.mean():.3f}")
        text = np.frombuffer("\n".join(names[at] for at in known).encode(), np.uint8)
        return Classifier(kinds, np.array(classes), text, adam.weights.astype(np.float16))

    return [fitted(without) for without in (*range(folds), FOLDS)]


def lesson_of(study: Study, mail: Mail) -> tuple[Lesson, Lesson] | None:
    """Return which of a mail's candidates is its total, and which may pass without review."""
    candidates, table = weighed(mail)
    if not table:
        return None
    right, is_clear = np.array([one.amount.value == study.case.total for one in candidates]), study.case.clear
    lesson = Lesson(study.draft.fold, table.values, np.append(right, not right.any()), names=table.names)
    return lesson, lesson._replace(truth=np.where(right & is_clear, 1, -1 if is_clear else -_RARER))


def fit_totals(lessons: Sequence[tuple[Lesson, Lesson]]) -> tuple[Trees, Trees]:
    """Return the trees that choose a total, and those that say how sure it is. A doubt never makes it surer."""
    chosen, sure = map(list, zip(*lessons, strict=True))
    signs = [(name in _FOR) - name.startswith(_AGAINST) for name in sure[0].names]
    monotone = {"monotone_constraints": signs, "monotone_constraints_method": "intermediate"}
    return fit_trees(chosen, against_none, 250, **_TREES), fit_trees(sure, apart, 400, **monotone, **_TREES)


def report(read: Sequence[tuple[Study, Debt]]) -> None:
    right = np.array([(debt.total and debt.total.amount.value) == study.case.total for study, debt in read])
    clear, passed = np.array([study.case.clear for study, _ in read]), np.array([debt.is_sure for _, debt in read])
    confidences, weights = np.array([debt.confidence for _, debt in read]), np.where(clear, 1, _RARER)
    print(f"totals: {right.mean():.1%} right, and {passed[clear].mean():.1%} of the clear ones pass")
    print(f"  of {passed.sum()} that pass, {(~right[passed]).sum()} are wrong and {(~clear[passed]).sum()} need review")
    for low, high in pairwise((0.01, 0.5, SURE, 0.97, 1)):
        if (among := (confidences >= low) & (confidences < high)).any():
            said, held = (np.average(one[among], weights=weights[among]) for one in (confidences, right & clear))
            print(f"  confidence {said:.3f}: {held:.3f} of {among.sum()}")


def trained(studies: Sequence[Study]) -> Weights:
    examples = [study.examples() for study in chain(studies, (Study.of(*drill) for drill in drills()))]
    print("roles")
    roles = fit_classifiers([one for some, _ in examples for one in some], ROLES, CUE_NAMES)
    print("acts")
    acts = fit_classifiers([one for _, some in examples for one in some], ACTS, CUE_NAMES)
    mails = [Mail.of(study.source, roles[study.draft.fold], acts[study.draft.fold]) for study in studies]
    lessons = [lesson_of(study, mail) for study, mail in zip(studies, mails, strict=True)]
    chosen, sure = fit_totals([lesson for lesson in lessons if lesson and lesson[0].fold])
    report(
        [(study, Debt(mail, chosen, sure)) for study, mail in zip(studies, mails, strict=True) if not study.draft.fold]
    )
    chosen, sure = fit_totals(list(filter(None, lessons)))
    debts = [Debt(mail, chosen, sure) for mail in mails]
    print("intents")
    pairs = zip(studies, debts, strict=True)
    meant = [(one.draft.fold, describe_mail(debt, signs_of(debt)), one.case.intent) for one, debt in pairs]
    return Weights(roles[-1], acts[-1], chosen, sure, fit_classifiers(meant, INTENTS, SIGN_NAMES, folds=1)[-1])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mails", type=int, default=6000)
    with collector_paused():
        save(trained([Study.of(*written(seed)) for seed in range(parser.parse_args().mails)]), "jobs/debts")
