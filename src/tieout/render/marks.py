"""The tick mark that each figure of a tie-out gets, on the HTML page and in the PDF alike."""

from dataclasses import dataclass, field
from typing import Literal

from tieout.core.evidence import Evidence
from tieout.jobs.tie.results import TieOut

State = Literal["holds", "queried", "fails", "untied"]
LETTERS = {"foot": "F", "cross-foot": "C", "agree": "A", "prior": "P"}
LEGEND = {
    "F": "footed",
    "C": "cross-footed or recomputed",
    "A": "agreed to another place",
    "P": "agreed to the earlier report",
    "✓": "a term of a tie that holds",
    "?": "to look at",
    "✗": "fails",
}


@dataclass
class Mark:
    state: State = "untied"
    letters: str = ""
    ties: list[int] = field(default_factory=list)  # indexes of those that it is in: failing ones first, then its own
    notes: list[str] = field(default_factory=list)  # the findings that are about it

    @property
    def symbol(self) -> str:
        return {"holds": self.letters or "✓", "queried": "?", "fails": "✗", "untied": ""}[self.state]


def marks_of(result: TieOut) -> dict[Evidence, Mark]:
    """Return each figure's mark. Where a wrong figure is named, it is crossed, and the totals over it are not."""
    marks: dict[Evidence, Mark] = {}
    for index, tie in enumerate(result.ties):
        for at, piece in enumerate(tie.evidence):
            mark = marks.setdefault(piece, Mark())
            mark.ties.append(index)
            mark.state = "holds" if tie.holds else mark.state
            is_repeated = tie.kind == "agree" and len(tie.evidence) == 2 and tie.evidence[0].row is not None
            if tie.holds and (not at or is_repeated):
                mark.letters = "".join(one for one in LETTERS.values() if one in mark.letters + LETTERS[tie.kind])
    for piece, mark in marks.items():
        mark.ties.sort(key=lambda index: (result.ties[index].holds, result.ties[index].evidence[0] != piece))
    for tie in result.failed:
        marks[tie.evidence[0]].state = "queried"
    for finding in (one for one in result.findings if one.evidence and one.severity != "low"):
        mark = marks.setdefault(finding.evidence[0], Mark())
        mark.state = "fails" if finding.severity == "high" or mark.state == "fails" else "queried"
        mark.notes.append(finding.message)
    return marks
