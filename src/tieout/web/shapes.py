"""What responses hold, for OpenAPI. Results are the library's own `to_dict()`, and may gain keys."""

from datetime import datetime
from typing import Any, Generic, Literal, TypeVar

from pydantic import BaseModel, Field

from tieout.core.findings import Severity
from tieout.intake.items import ItemStatus, ReviewState
from tieout.intake.results import Intent, ReviewReason
from tieout.jobs.ask.results import Status as AnswerStatus
from tieout.jobs.check.judge import Verdict
from tieout.jobs.tie.relation import Kind

T = TypeVar("T")


class Failure(BaseModel):
    error: str = Field(description="The cause and the remedy, in one line.")


class Page(BaseModel, Generic[T]):
    items: list[T]
    next: str | None = Field(description="Give it as `cursor` for the next page. Null on the last.")


class Evidence(BaseModel):
    source: str
    text: str = Field(description="As printed.")
    page: int | None = None
    box: list[float] | None = Field(None, description="Left, top, right and bottom, in points.")
    cell: str | None = None
    span: list[int] | None = None
    row: str | None = None
    column: str | None = None


class Finding(BaseModel):
    rule: str
    severity: Severity
    message: str
    fields: list[str]
    agents: list[str]
    suggestion: str | None
    evidence: list[Evidence]
    resolved: bool


class Tie(BaseModel):
    kind: Kind
    holds: bool
    label: str
    printed: str = Field(description="A decimal string in base units.")
    expected: str
    unit: str | None
    change: Literal["restated", "reclassified"] | None
    message: str
    working: str
    evidence: list[Evidence] = Field(description="Every figure in it, its own first.")


class TieOut(BaseModel):
    ok: bool
    source: str
    prior: str | None
    summary: str
    findings: list[Finding]
    coverage: dict[str, Any]
    ties: list[Tie]


class Reading(BaseModel):
    agent: str
    value: Any
    confidence: float
    about: str | None = Field(None, description="The figure's part, period and basis, in plain words.")
    evidence: list[Evidence]


class FieldResult(BaseModel):
    value: Any = Field(description="A number is a decimal string in base units, and a date is ISO.")
    unit: str | None
    status: Literal["accepted", "review", "missing"]
    confidence: float
    derived: bool
    program: str | None
    evidence: list[Evidence]
    readings: list[Reading]


class Extraction(BaseModel):
    source: str
    schema_name: str | None = Field(None, alias="schema")
    fields: dict[str, FieldResult]
    findings: list[Finding]
    needs_review: bool


class Claim(BaseModel):
    text: str
    start: int
    end: int
    verdict: Verdict
    confidence: float = Field(description="The probability that the verdict is right.")
    reason: str
    correction: str | None
    follows_from: int | None = Field(description="The `start` of an earlier wrong claim that this one only builds on.")
    evidence: list[Evidence]


class Check(BaseModel):
    ok: bool
    confidence_adjustment: float
    summary: str
    claims: list[Claim]
    findings: list[Finding]
    answer: dict[str, Any] | None = Field(description="With a question, the verdict on the text's final value.")
    feedback: str = Field(description="What to tell the model that wrote the text. Empty if it is ok.")
    corrected_text: str = Field(description="The text with its contradicted numbers put right.")


class Receipt(BaseModel):
    source: str
    item: int | None = Field(None, description="The stored document's number.")
    new: bool | None = Field(None, description="False if the same content was there already.")
    error: str | None = Field(None, description="Why it was not stored.")


class Receipts(BaseModel):
    receipts: list[Receipt]


class Document(Extraction):
    id: int
    revision: int
    received_at: datetime
    status: ItemStatus
    stage: str | None
    error: str | None
    intent: Intent | None = None
    subject: str | None = None
    caption: str | None = None
    sender: str | None = None
    review: ReviewState | None
    review_reason: ReviewReason | None
    reviewer: str | None = Field(description="Who decided.")
    held_by: str | None = Field(None, description="Who holds it for review now.")
    as_read: dict[str, Any] = Field({}, description="For each corrected field, the value that was read.")
    debt: int | None = Field(None, description="The debt on file that it states, by the number of its first document.")
    provisional: bool = Field(False, description="Its figure is in doubt, and does not count.")
    superseded_by: int | None = Field(None, description="The document whose newer figure counts in its place.")
    closed_at: datetime | None
    note: str | None
    corrected: list[str]


class DocumentEvent(BaseModel):
    at: datetime
    step: str
    outcome: str
    by: str | None
    corrections: dict[str, Any]
    note: str | None


class DocumentWithEvents(Document):
    events: list[DocumentEvent]


class Answer(BaseModel):
    value: Any
    unit: str | None
    status: AnswerStatus
    confidence: float
    text: str
    program: str | None
    evidence: list[Evidence]
    findings: list[Finding]
    reasoning_chain: list[dict[str, Any]]
    trust: float | None = Field(None, description="This and the next three come only with a panel's briefing.")
    contradiction: float | None = None
    team_chat: list[dict[str, str]] | None = None
    reports: list[dict[str, Any]] | None = None


class Session(BaseModel):
    session_id: str
    user_id: str
    started_at: datetime
    documents: list[int]
    panel: str | None
    turns: int
    title: str | None = Field(description="Its first question.")


class Turn(BaseModel):
    session_id: str
    turn: int
    input: str
    asked_by: str
    answered_at: datetime
    answer: Answer


class FirstTurn(Turn):
    documents: list[int]


class Health(BaseModel):
    status: Literal["ok"]
