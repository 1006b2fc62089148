"""Tie every number to its source. Only the names in `__all__` are public."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tieout.api import (
        Check,
        Claim,
        Evidence,
        Extraction,
        Field,
        Finding,
        Sources,
        TieoutError,
        audit,
        check,
        extract,
        load,
    )

__all__ = [
    "Check",
    "Claim",
    "Evidence",
    "Extraction",
    "Field",
    "Finding",
    "Sources",
    "TieoutError",
    "audit",
    "check",
    "extract",
    "load",
]


def __getattr__(name: str) -> Any:
    """Import on first use, so that `tieout --help` need not load the readers."""
    if name not in __all__:
        raise AttributeError(f"module 'tieout' has no attribute {name!r}")
    from tieout import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
