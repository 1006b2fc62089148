"""What MCP's `extract` returns is short enough for a client, whatever the document holds."""

import json

import pytest
from example_report import Report

import tieout
from tieout.mcp.compact import compact


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    (path := tmp_path_factory.mktemp("reports") / "report.pdf").write_bytes(Report().pdf())
    return tieout.extract(path, "brf").to_dict()


def test_every_value_is_there_and_evidence_comes_on_request(whole):
    brief, asked = compact(whole), compact(whole, ["revenue"])
    assert len(json.dumps(brief, indent=2)) < 20_000 < len(json.dumps(whole, indent=2))
    assert {n: f["value"] for n, f in brief["fields"].items()} == {n: f["value"] for n, f in whole["fields"].items()}
    assert asked["fields"]["revenue"]["evidence"] == whole["fields"]["revenue"]["evidence"]
    with pytest.raises(tieout.TieoutError, match="'sales' is no field of brf"):
        compact(whole, ["sales"])


def test_what_does_not_fit_is_named(whole):
    loans = whole["fields"]["loans"] | {"value": whole["fields"]["loans"]["value"] * 200}
    findings = [{"rule": "conflict", "severity": "low", "message": "x" * 200, "fields": []}] * 200
    brief = compact(whole | {"fields": whole["fields"] | {"loans": loans}, "findings": findings})
    assert len(json.dumps(brief, indent=2, ensure_ascii=False)) < 20_000
    assert brief["left_out"] == {"fields": ["loans"], "findings": 200 - len(brief["findings"])}
