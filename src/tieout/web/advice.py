"""Advice as a page can give it. The library's own names flags and commands, which a page does not have."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from tieout.core.findings import Finding

_OF_THE_COMMAND = re.compile(r"(?<!\S)--[a-z]|`tieout ")


def without_flags(message: str) -> str:
    """Return "the cause; the remedy" without a remedy that takes the command line."""
    cause, _, remedy = message.rpartition("; ")
    return cause + "." * remedy.endswith(".") if cause and _OF_THE_COMMAND.search(remedy) else message


def for_page(findings: Iterable[Finding], own: Mapping[str, str] | None = None) -> tuple[Finding, ...]:
    """Return findings with the page's `own` advice for their rule, or else with none that takes the command line."""

    def advice(finding: Finding) -> str | None:
        kept = None if _OF_THE_COMMAND.search(finding.suggestion or "") else finding.suggestion
        return (own or {}).get(finding.rule, kept)

    return tuple(replace(one, message=without_flags(one.message), suggestion=advice(one)) for one in findings)
