"""An extraction in few enough characters for an assistant's client, which cuts or refuses a long result."""

import json
from collections.abc import Collection
from typing import Any

from tieout.core.errors import UsageError

LONGEST = 20_000  # characters
_OF_FIELD = ("value", "unit", "units", "status", "confidence", "program")
_OF_FINDING = ("rule", "severity", "message", "fields")
_LONGEST_TEXT = 300

Record = dict[str, Any]


def compact(extraction: Record, evidence: Collection[str] = ()) -> Record:
    """Return each field's value, status and page, or only the fields named in `evidence`, with their evidence.

    What is still too long is left out, the largest part first, and `left_out` names it.
    """
    fields = extraction["fields"]
    if unknown := [name for name in evidence if name not in fields]:
        raise UsageError(f"{unknown[0]!r:.60} is no field of {extraction['schema']}; it has {', '.join(fields)}")
    shown = {name: _brief(fields[name], bool(evidence)) for name in evidence or fields}
    findings = [
        {key: finding[key] for key in _OF_FINDING if finding[key]}
        for finding in extraction["findings"]
        if not evidence or not set(finding["fields"]).isdisjoint(evidence)
    ]
    result = {key: value for key, value in extraction.items() if key != "checks"}
    result |= {"fields": shown, "findings": findings}
    while _size(result) >= LONGEST and (shown or findings):
        left_out = result.setdefault("left_out", {"fields": [], "findings": 0})
        largest = max(shown, key=lambda name: _size(shown[name]), default=None)
        if largest is None or _size(findings) > max(_size(shown[largest]), LONGEST / 4):
            findings.pop()  # the least severe
            left_out["findings"] += 1
        else:
            left_out["fields"].append(largest)
            del shown[largest]
    return result


def _brief(field: Record, with_evidence: bool) -> Record:
    if field["status"] == "missing":
        return {"value": None, "status": "missing"}
    brief = {key: field[key] for key in _OF_FIELD if field[key] not in (None, [])}
    if with_evidence:
        return brief | {"evidence": [one | {"text": one["text"][:_LONGEST_TEXT]} for one in field["evidence"]]}
    pages = sorted({one["page"] for one in field["evidence"] if "page" in one})
    return brief | ({"pages": pages} if pages else {})


def _size(part: object) -> int:
    """As the SDK writes it."""
    return len(json.dumps(part, indent=2, ensure_ascii=False))
