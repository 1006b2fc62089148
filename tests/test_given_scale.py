"""A scale that the caller gives acts as a caption over the tables that state none."""

import json

import pytest
from example_filing import STATEMENTS
from saved_as import facts_of, markdown
from test_long_reports import long_report

import tieout
from tieout.core.errors import UsageError

ROWS = [["Revenue", "$1,200", "$1,100"], ["Margin", "12%", "11%"], ["Earnings per share", "$1.20", "$1.10"]]
TABLE = markdown([["", "2024", "2023"], *ROWS, ["Employees", "812", "790"]])


def values(sources):
    return [fact.amount.value for source in sources._sources for fact in source.facts]


@pytest.mark.parametrize(("name", "factor"), [("thousands", 10**3), ("millions", 10**6), ("billions", 10**9)])
@pytest.mark.parametrize("table", [TABLE, markdown([["", "2024", "2023"], ["", "$", "$"], *ROWS])], ids=["bare", "$"])
def test_it_reads_as_a_caption_does(saved, table, name, factor):
    text = f"{table}\n\nThe fee was $40 in 2024.\n"
    captioned = values(tieout.load(saved(f"(in {name})\n\n{text}", "captioned.md")))
    assert (captioned[0], captioned[2], captioned[-1]) == (1200 * factor, 12, 40)
    for scale in (name, factor):
        assert values(tieout.load(saved(text, "bare.md"), scale=scale)) == captioned


@pytest.mark.parametrize(
    "content",
    [
        f"(in thousands)\n\n{TABLE}",
        f"Amounts in USD\n\n{TABLE}",
        markdown([["TEUR", "2024", "2023"], ["Umsatz", "120", "110"]]),
        "Country,Indicator,Year,Value\nNorway,Population,2023,5500000\nSweden,Population,2023,10500000\n",
    ],
    ids=["a caption", "whole units", "a corner", "statistics"],
)
def test_it_leaves_a_scale_of_its_own_and_statistics_alone(content):
    assert facts_of(content, scale=10**6) == facts_of(content) != []


@pytest.mark.parametrize("scale", ["lakhs", "", 100, 0, True, 1e6, ["millions"]])
def test_any_other_scale_is_refused(saved, scale):
    with pytest.raises(UsageError, match="give thousands, millions or billions"):
        tieout.load(saved(TABLE, "table.md"), scale=scale)


def test_loaded_sources_stay_as_they_were_read(saved):
    sources = tieout.load(saved(TABLE, "table.md"))
    assert values(tieout.load(sources, scale="millions"))[0] == 1200


def test_what_is_kept_for_one_scale_is_not_used_for_another(saved):
    path = saved(long_report(*STATEMENTS))
    sources = [tieout.load(path, scale=scale)._sources[0] for scale in (None, 1000, "millions", None)]
    keys = [source.document.cache_key for source in sources]
    assert keys[0] == keys[3]
    assert len(set(keys) - {None}) == 3


def test_the_command_takes_it(saved, command):
    path = saved(TABLE, "table.md")
    for scale in ("millions", "1000000"):
        shown = command("show", path, "--json", "--scale", scale)
        assert json.loads(shown.stdout)["facts"][0]["value"] == "1200000000"
    refused = command("show", path, "--scale", "lakhs")
    assert (refused.returncode, "give thousands" in refused.stderr) == (2, True)
