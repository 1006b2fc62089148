"""Tie every number to its source. Only the names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tieout.core.machine import collector_paused

if TYPE_CHECKING:
    from tieout.api.claims import acheck as acheck
    from tieout.api.claims import check as check
    from tieout.api.conversation import Conversation as Conversation
    from tieout.api.fields import audit as audit
    from tieout.api.fields import extract as extract
    from tieout.api.intake import Intake as Intake
    from tieout.api.mail import triage as triage
    from tieout.api.sources import Sources as Sources
    from tieout.api.sources import load as load
    from tieout.api.texts import Text as Text
    from tieout.api.tie import tie as tie
    from tieout.core.errors import TieoutError as TieoutError
    from tieout.core.evidence import Evidence as Evidence
    from tieout.core.findings import Finding as Finding
    from tieout.intake.results import Triage as Triage
    from tieout.jobs.ask.results import Answer as Answer
    from tieout.jobs.check.results import Check as Check
    from tieout.jobs.check.results import Claim as Claim
    from tieout.jobs.extract.results import Extraction as Extraction
    from tieout.jobs.extract.results import Field as Field
    from tieout.jobs.tie.results import Tie as Tie
    from tieout.jobs.tie.results import TieOut as TieOut
    from tieout.llm import Models as Models
    from tieout.panel.events import Event as Event
    from tieout.panel.results import Briefing as Briefing

_HOMES = {
    "Answer": "jobs.ask.results",
    "Briefing": "panel.results",
    "Check": "jobs.check.results",
    "Claim": "jobs.check.results",
    "Conversation": "api.conversation",
    "Event": "panel.events",
    "Evidence": "core.evidence",
    "Extraction": "jobs.extract.results",
    "Field": "jobs.extract.results",
    "Finding": "core.findings",
    "Intake": "api.intake",
    "Models": "llm",
    "Sources": "api.sources",
    "Text": "api.texts",
    "Tie": "jobs.tie.results",
    "TieOut": "jobs.tie.results",
    "TieoutError": "core.errors",
    "Triage": "intake.results",
    "acheck": "api.claims",
    "audit": "api.fields",
    "check": "api.claims",
    "extract": "api.fields",
    "load": "api.sources",
    "tie": "api.tie",
    "triage": "api.mail",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    """Import on first use, so that `tieout --help` need not load the readers, nor `extract` a database's driver."""
    if name not in _HOMES:
        raise AttributeError(f"module 'tieout' has no attribute {name!r}")
    with collector_paused():
        return getattr(import_module(f"tieout.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
