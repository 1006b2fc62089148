"""Inline XBRL: a tagged number takes its aspects from its tag, and the others are read as in any HTML."""

import json

import pytest

import tieout

HEADER = """<div style="display:none"><ix:header><ix:hidden>
<ix:nonNumeric name="bus:EntityCurrentLegalOrRegisteredName" contextRef="year">Pellam Joinery Limited</ix:nonNumeric>
</ix:hidden><ix:references><link:schemaRef xlink:href="http://127.0.0.1:9/never-fetched.xsd"/></ix:references><ix:resources>
<xbrli:context id="year"><xbrli:period><xbrli:startDate>2023-04-01</xbrli:startDate>
<xbrli:endDate>2024-03-31</xbrli:endDate></xbrli:period></xbrli:context>
<context id="abroad"><entity><segment><xbrldi:explicitMember dimension="ifrs-full:GeographicalAreasAxis">country:DE
</xbrldi:explicitMember></segment></entity><period><instant>2024-03-31</instant></period></context>
<xbrli:context id="damaged"><xbrli:period><xbrli:instant>31 March</xbrli:instant></xbrli:period></xbrli:context>
<xbrli:unit id="gbp"><xbrli:measure>iso4217:GBP</xbrli:measure></xbrli:unit>
<xbrli:unit id="pure"><xbrli:measure>xbrli:pure</xbrli:measure></xbrli:unit>
</ix:resources></ix:header></div>"""


def tag(printed, name="ifrs-full:Revenue", context="year", unit="gbp", more=""):
    return f'<ix:nonFraction name="{name}" contextRef="{context}" unitRef="{unit}" {more}>{printed}</ix:nonFraction>'


@pytest.fixture
def facts(saved, command):
    def show(body):
        page = (
            f'<?xml version="1.0" encoding="UTF-8"?>\n<html xmlns="http://www.w3.org/1999/xhtml"><body>{body}{HEADER}'
        )
        return json.loads(command("show", saved(f"{page}</body></html>", "accounts.xhtml"), "--json").stdout)["facts"]

    return show


def row(*cells):
    return f"<table><tr><td></td><td>This year</td></tr><tr><td>Work done</td><td>{''.join(cells)}</td></tr></table>"


@pytest.mark.parametrize(
    ("cell", "value", "unit"),
    [
        (tag("1,234", more='scale="3" format="ixt2:numdotdecimal"'), "1234000", "GBP"),
        (tag("1.234", more='format="ixt:num-comma-decimal"'), "1234", "GBP"),
        (tag("1 234,50", more='format="ixt:numspacecomma"'), "1234.5", "GBP"),
        (tag("<span>1,2</span><span>34</span>", more='format="ixt:numcommadot"'), "1234", "GBP"),
        ("(" + tag("75", more='sign="-" scale="6"') + ")", "-75000000", "GBP"),
        (tag("12.5", "x:Margin", unit="pure", more='scale="-2"'), "12.5", "percent"),
    ],
)
def test_a_tag_gives_scale_unit_and_period(facts, cell, value, unit):
    [fact] = facts(row(cell))
    assert (fact["label"], fact["value"], fact["unit"]) == ("Work done", value, unit)
    assert (fact["start"], fact["end"], fact["entity"]) == ("2023-04-01", "2024-03-31", "Pellam Joinery Limited")


def test_a_tag_gives_concept_and_part_in_a_sentence_and_beside_untagged_numbers(facts):
    assets = tag("48", "ifrs-full:Assets", "abroad", more='scale="3"')
    untagged, tagged = facts(f"<p>We run 48 vans, and hold £{assets} thousand there.</p>")
    assert (untagged["value"], untagged["concept"], untagged["dimensions"]) == ("48", None, {})
    assert (tagged["value"], tagged["concept"], tagged["start"]) == ("48000", "total_assets", None)
    assert tagged["dimensions"] == {"part": "Germany"}


def test_a_tagged_number_that_stands_in_no_table_or_sentence_is_a_fact(facts):
    [fact] = facts(f"<h2>Turnover {tag('2019')}</h2>")
    assert (fact["value"], fact["concept"], fact["evidence"]["text"]) == ("2019", "revenue", "2019")


def test_a_loss_that_only_its_tag_signs_is_negative(facts):
    [fact] = facts(row(tag("420", "ifrs-full:ProfitLoss", more='sign="-"')))
    assert (fact["concept"], fact["value"]) == ("net_result", "-420")


@pytest.mark.parametrize("damage", [{"context": "damaged"}, {"context": "absent"}, {"more": 'scale="99999"'}])
def test_a_damaged_tag_is_read_as_if_there_were_none(facts, damage):
    [fact] = facts(row(tag("1,234", **damage)))
    assert (fact["value"], fact["end"]) == ("1234", None)


def test_a_field_is_found_by_its_tag_whatever_its_row_is_called(saved):
    page = f"<html><body>{row(tag('1,234', more='scale=3'))}{HEADER}</body></html>"
    field = tieout.extract(saved(page, "accounts.html"), "annual-report").fields["revenue"]
    assert (field.value, field.evidence[0].text) == (1_234_000, "1,234")
