"""The taxonomy's data is consistent, and a label gives its own concept and never a neighbour."""

import tomllib
from collections import Counter
from dataclasses import fields
from importlib.resources import files

import pytest

import tieout
from tieout.calc import parse
from tieout.core.errors import SchemaError
from tieout.language.labels import subject
from tieout.taxonomy import Concept, concept_of, concept_tagged, concepts, concepts_named

INCOME, BALANCE, CASH = "income_statement", "balance_sheet", "cash_flow"
UNITS = {"money", "per_share", "shares", "percent", "count", "ratio", "days", "years", "area", "per_area"}


def tables_in(package, folder=""):
    found = (files(package) / folder).iterdir()
    return {file.name: tomllib.loads(file.read_text("utf-8")) for file in found if file.name.endswith(".toml")}


def repeated(things):
    return [thing for thing, count in Counter(things).items() if count > 1]


def test_every_file_is_loaded_and_no_id_or_xbrl_name_is_used_twice():
    ids = [id for table in tables_in("tieout.taxonomy").values() for id in table if id != "defaults"]
    assert sorted(ids) == sorted(concepts())
    assert not repeated(name for concept in concepts().values() for name in concept.xbrl)


def test_entries_have_only_known_keys_and_values():
    keys = {key for table in tables_in("tieout.taxonomy").values() for entry in table.values() for key in entry}
    assert keys <= {field.name for field in fields(Concept)}
    for concept in concepts().values():
        assert concept.period in ("instant", "duration"), concept
        assert concept.unit in UNITS, concept
        assert set(concept.statements) <= {INCOME, BALANCE, CASH, "comprehensive_income", "equity_changes"}, concept
        assert bool(concept.under) == bool(concept.labels_under), concept
        assert concept.statements or not concept.labels_at_home, concept
        assert not concept.twin or concepts()[concept.twin].twin == concept.id, concept


def test_formulas_name_other_concepts():
    for concept in concepts().values():
        terms = {name.removesuffix(".prior") for formula in concept.formulas for name in parse(formula).names}
        assert terms <= concepts().keys() - {concept.id}, concept


def test_every_label_that_is_spelt_out_finds_its_concept():
    lost = []
    for concept in concepts().values():
        home, in_percent = next(iter(concept.statements), ""), concept.unit == "percent"
        outright = [label for label in concept.labels if label not in concept.loose]
        for label in (*outright, *concept.labels_at_home):
            found = concept_of(label, home, in_percent=in_percent), concept_of(label, in_percent=in_percent)
            if "*" not in label and "!" not in label and concept not in found:
                lost.append((concept.id, label, subject(label), found))
    assert not lost


def test_no_id_gives_its_labels_to_a_field_that_means_something_else():
    schemas = tables_in("tieout.jobs.extract", "schemas")
    taken = {*schemas["invoice.toml"]["fields"], *schemas["creditor-claim.toml"]["fields"]}
    assert not concepts().keys() & (taken | {"rent", "heating", "deposit", "amount", "price", "salary", "balance"})


def test_the_shipped_panels_measure_concepts():
    agents = [agent for panel in tables_in("tieout.panel", "panels").values() for agent in panel["agents"]]
    listed = [one.get(key, ()) for one in agents for key in ("measures", "optional")]
    listed += [pair for one in agents for pair in one.get("gaps", ())]
    names = {name for measures in listed for measure in measures for name in measure.split(" | ")}
    assert names
    assert not [name for name in names if not concepts_named(name)]


@pytest.mark.parametrize(
    ("label", "statement", "headings", "id"),
    [
        ("Inventories", BALANCE, [], "inventories"),
        ("Inventories", CASH, [], "change_in_inventories"),
        ("Inventories", "", ["Changes in operating assets and liabilities:"], None),
        ("Inventories", "", ["Deferred tax assets:"], None),
        ("Accounts receivable, net", CASH, [], "change_in_receivables"),
        ("Diluted", INCOME, ["Earnings per share:"], "earnings_per_share"),
        ("Diluted", INCOME, ["Weighted average shares:"], "diluted_shares"),
        ("Basic", INCOME, ["Shares used in computing earnings per share"], "basic_shares"),
        ("Basic", INCOME, ["Weighted average shares", "Net income per common share"], "basic_earnings_per_share"),
        ("Diluted (in shares)", INCOME, [], "diluted_shares"),
        ("Diluted", INCOME, [], None),
        ("Adjusted diluted earnings per share", "", [], None),
        ("Diluted adjusted earnings per share", "", [], None),
        ("Total", BALANCE, ["Assets", "Current assets:"], "current_assets"),
        ("Total Current assets:", BALANCE, [], "current_assets"),
        ("Total", BALANCE, [], None),
        ("Net income including noncontrolling interests", INCOME, [], "net_result"),
        ("Net income (loss) attributable to Norvale Inc.", INCOME, [], "net_result_to_parent"),
        ("Less: Net income attributable to non-controlling interests", INCOME, [], "net_result_to_noncontrolling"),
        ("Net income attributable to Norvale common stockholders", INCOME, [], "net_result_to_common"),
        ("Net income", INCOME, ["Earnings per share"], None),
        ("Total Norvale Inc. stockholders’ equity", BALANCE, [], "equity_to_parent"),
        ("Total equity", BALANCE, [], "total_equity"),
        ("Total liabilities and stockholders’ equity", BALANCE, [], "equity_and_liabilities"),
        ("Deferred income taxes", BALANCE, ["Liabilities and equity"], "deferred_tax_liabilities"),
        ("Deferred income taxes", BALANCE, ["Assets"], "deferred_tax_assets"),
        ("Deferred income taxes", CASH, [], "deferred_tax_expense"),
        ("Operating lease liabilities", BALANCE, ["Current liabilities"], "current_lease_liabilities"),
        ("Operating lease liabilities", BALANCE, [], "long_term_lease_liabilities"),
        ("Research and development", "", [], "research_and_development"),
        ("Research and development", "", ["Stock-Based Compensation"], None),
        ("Net cash provided by (used in) operating activities", CASH, [], "operating_cash_flow"),
        ("Cash and cash equivalents at end of period", CASH, [], "closing_cash"),
        ("Cash equivalents", "", [], None),
        ("Net interest income", INCOME, [], "net_interest_income"),
        ("Deposits", BALANCE, ["Liabilities"], "customer_deposits"),
        ("Deposits", INCOME, ["Interest expense"], "deposit_interest_expense"),
        ("Deposits", BALANCE, ["Assets"], None),
        ("Summa kortfristiga skulder", BALANCE, [], "short_term_liabilities"),
        ("Skulder till kreditinstitut", BALANCE, ["Långfristiga skulder"], "long_term_debt"),
        ("Umsatzerlöse", INCOME, [], "revenue"),
        ("GDP per capita (current US$)", "", [], "gdp_per_capita"),
        ("Unemployment, youth total (% of total labor force ages 15-24)", "", [], "youth_unemployment"),
        ("", "", [], None),
    ],
)
def test_a_label_names_its_own_concept_or_none(label, statement, headings, id):
    assert concept_of(label, statement, headings) is (concepts()[id] if id else None)


def test_a_percentage_is_not_the_amount_with_its_label():
    assert concept_of("Gross margin", INCOME).id == "gross_profit"
    assert concept_of("Gross margin", INCOME, in_percent=True).id == "gross_margin"
    assert concept_of("Cost of sales", INCOME, in_percent=True) is None


def test_a_tag_is_known_with_or_without_its_prefix():
    tags = ("us-gaap:Revenues", "Revenue", "core:TurnoverRevenue", "se-gen-base:Nettoomsattning")
    assert {concept_tagged(tag).id for tag in tags} == {"revenue"}
    assert concept_tagged("norvale:WidgetRevenue") is None


@pytest.mark.parametrize(
    ("name", "id"),
    [
        ("top line", "revenue"),
        ("Capex", "capital_expenditure"),
        ("buyback", "share_repurchases"),
        ("EPS", "earnings_per_share"),
        ("NII", "net_interest_income"),
        ("SG&A", "selling_general_administrative"),
        ("net income", "net_result_to_parent"),
        ("total equity", "total_equity"),
        ("inventories", "inventories"),
        ("soliditet", "equity_ratio"),
        ("Jahresüberschuss", "net_result"),
    ],
)
def test_an_everyday_name_gives_the_usual_concept_first(name, id):
    assert concepts_named(name)[0].id == id


def test_a_schema_can_take_a_concepts_labels_and_formula(tmp_path):
    report, schema = tmp_path / "report.txt", tmp_path / "margin.toml"
    report.write_text("Net sales: 2,000\nOperating income: 300\n")
    ratio = 'operating_margin = { type = "percent", derive = true }'
    schema.write_text(f"[fields]\nrevenue = {{}}\noperating_result = {{}}\n{ratio}\n")
    assert tieout.extract(report, schema=schema).fields["operating_margin"].value == 15
    schema.write_text(f"[fields]\nrevenue = {{}}\n{ratio}\n")
    with pytest.raises(SchemaError, match=r"operating_margin.*no formula"):
        tieout.extract(report, schema=schema)
