"""docs/fields.md lists just the fields that the shipped schemas have."""

import re
from pathlib import Path

import pytest

from tieout.jobs.extract.loading import built_in

PAGE = (Path(__file__).parent.parent / "docs/fields.md").read_text("utf-8")
SECTIONS = dict(re.findall(r"^## (\S+)\n(.*?)(?=^## |\Z)", PAGE, re.MULTILINE | re.DOTALL))


def documented(name):
    rows = re.findall(r"^\| `(\S+)` \| (\w+) \| (\S.*) \|$", SECTIONS[name], re.MULTILINE)
    base = re.search(r"all the fields of \[`(\S+)`\]", SECTIONS[name])
    return (documented(base[1]) if base else []) + rows


def test_it_has_a_section_for_each_schema():
    assert sorted(SECTIONS) == sorted(built_in())


@pytest.mark.parametrize("name", built_in())
def test_names_types_choices_and_what_is_required(name):
    fields, rows = built_in()[name].fields, documented(name)
    shipped = [(field, spec.type, spec.required) for field, spec in fields.items()]
    shipped += [(f"{field}.{key}", one.type, False) for field in fields for key, one in fields[field].columns.items()]
    assert sorted((field, kind, "**Required**" in meaning) for field, kind, meaning in rows) == sorted(shipped)
    meanings = {field: meaning for field, _, meaning in rows}
    assert [one for field in fields for one in fields[field].choices if f"`{one}`" not in meanings[field]] == []
