"""A mail as a whole: its body, its attachments and what it confirms of its history, with roles and acts."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from tieout.core.dates import find_dates
from tieout.core.evidence import Evidence
from tieout.facts.source import Source
from tieout.jobs.debts.clients import two_clients_in
from tieout.jobs.debts.dating import years_in
from tieout.jobs.debts.papers import Paper, history_of, paper_of, sources_in
from tieout.jobs.debts.pieces import CUE_NAMES, Sentence
from tieout.jobs.debts.references import two_numbers_in
from tieout.jobs.debts.spots import Named
from tieout.jobs.debts.sums import Item
from tieout.jobs.debts.weights import Chances, Classifier, Described
from tieout.jobs.debts.wording import describe_entries, describe_sentence, tokens_in

_AGREES = {"confirmation", "acceptance", "assent"}
_INVOICE = re.compile(r"\b(?:rechnung(?:en|skopie)?|invoices?|fakturan?|fakturakopia)\b")
_ORDER = re.compile(r"(?:.*\n){0,2}(?:vollstreckungsbescheid|mahnbescheid|\w*urteil|(?:default )?judge?ment|utslag)\b")


def describe_sentences(paper: Paper) -> dict[Sentence, Described]:
    ends = {entry.sentence: entry.end for entry in paper.entries if "nil" not in entry.marks}
    return {one: describe_sentence(one, ends.get(one)) for one in paper.sentences if not one.is_row}


@dataclass(frozen=True)
class Mail:
    """A file that is no mail is read like a mail's body."""

    papers: tuple[Paper, ...]  # the body first
    history: Paper | None
    roles: Classifier
    acts: Classifier

    @classmethod
    def of(cls, source: Source, roles: Classifier, acts: Classifier) -> "Mail":
        history = history_of(source)
        return cls(tuple(map(paper_of, sources_in(source))), paper_of(history) if history else None, roles, acts)

    @property
    def body(self) -> Paper:
        return self.papers[0]

    @cached_property
    def telling(self) -> list[Paper]:
        """The papers whose words count. Enclosed terms and conditions are about no case."""
        return [paper for paper in self.papers if paper is self.body or paper.headers or paper.entries]

    @cached_property
    def stances(self) -> set[str]:
        return {stance.name for paper in self.telling for stance in paper.stances}

    @cached_property
    def items(self) -> dict[Paper, list[Item]]:
        """Those of each paper. Quoted amounts are the reader's own, and count only where the new text agrees."""
        agrees = self.history and any(stance.name in _AGREES for stance in self.body.stances)
        units = {entry.amount.unit for paper in self.papers for entry in paper.entries} - {None}
        currency = units.pop() if len(units) == 1 else None  # for a sheet that names none
        return {
            paper: [
                Item(entry.in_currency(currency), self.roles.chances(described, CUE_NAMES))
                for entry, described in zip(paper.entries, paper.once(describe_entries), strict=True)
            ]
            for paper in (*self.papers, *([self.history] if self.history and agrees else []))
        }

    @cached_property
    def said(self) -> dict[Paper, dict[Sentence, Chances]]:
        """For each sentence of the papers that count, the probability of each act."""
        return {
            paper: {one: self.acts.chances(said, CUE_NAMES) for one, said in paper.once(describe_sentences).items()}
            for paper in self.telling
        }

    def most(self, act: str, among: Callable[[Paper], bool] = bool) -> float:
        """Return the highest probability that any sentence has for an act."""
        return max((one[act] for paper, said in self.said.items() if among(paper) for one in said.values()), default=0)

    def strangeness(self, sentence: Sentence) -> float:
        """Return the share of a sentence's words that training has not met."""
        tokens = tokens_in(sentence.text)
        return sum(not self.acts.knows(f"word={token}") for token in tokens) / max(1, len(tokens))

    @cached_property
    def two_clients(self) -> tuple[Evidence, ...]:
        """Where it names two people as the client. The one who was asked about, in its history, counts."""
        return two_clients_in((*self.telling, *filter(None, [self.history])))

    @cached_property
    def two_numbers(self) -> tuple[Named, ...]:
        """Two of the sender's file numbers. A total would be filed under one, though it may be the sum of both."""
        return two_numbers_in(self.telling)

    @cached_property
    def year(self) -> int | None:
        return max(years_in(self.body.headers.get("date", "")), default=None)

    @cached_property
    def old_papers(self) -> set[Paper]:
        """The attachments that a debt may have grown from.

        They are a court's order, an invoice that the mail tells of, or a letter from years ago with less in it.
        """
        tells_of_invoice = _INVOICE.search(self.body.text)

        def is_overtaken(paper: Paper) -> bool:
            then, now = (max((entry.amount.value for entry in one.entries), default=0) for one in (paper, self.body))
            days = (found.value for found in find_dates(paper.text, paper.document.convention))
            last = max(filter(None, days), default=None) if then < now else None
            return bool(last and self.year and last.year < self.year - 1)

        def is_invoice(paper: Paper) -> bool:
            cues = {cue.name for sentence in paper.sentences for cue in sentence.cues}
            return bool(tells_of_invoice and "vat" in cues and "interest" not in cues)

        return {
            paper for paper in self.papers[1:] if _ORDER.match(paper.text) or is_invoice(paper) or is_overtaken(paper)
        }
