import re
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Annotated, ClassVar, Literal

import pytest
from example_bills import printed
from pydantic import BaseModel, Field, model_validator

import tieout

PAGE = (Path(__file__).parents[1] / "docs" / "schemas.md").read_text(encoding="utf-8")
(NOTICE, MESSAGE), (RENT, ORDER, BANK, FEES, CHECKS, AGENTS), (PROGRAM,) = (
    re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL) for language in ("text", "toml", "python")
)
STATEMENT = """
Direct debit: yes              Floor area: 74.5 m2            Flats: 12
Service               Fee
Cleaning             40.00
Caretaker            12.50
Total                52.50
"""


def accepted(result):
    return {name: field["value"] for name, field in result.to_dict()["fields"].items() if field["status"] == "accepted"}


@pytest.mark.parametrize("form", [printed, str], ids=["pdf", "text"])
def test_the_documented_schema_reads_the_documented_notice(saved, form):
    result = tieout.extract(saved(form(NOTICE), "notice"), saved(RENT, "rent.toml"))
    assert accepted(result) == {
        "tenant": "Ines Valdemar",
        "lease": "L-2041",
        "due": "2026-03-01",
        "rent": "1150",
        "heating": "85.5",
        "total": "1235.5",
    }
    assert (result.schema, result.fields["rent"].unit, result.needs_review) == ("rent", "EUR", False)


def test_the_documented_model_runs(saved, monkeypatch):
    monkeypatch.chdir(saved(NOTICE, "notice.txt").parent)
    names = {"__name__": __name__}
    exec(PROGRAM, names)
    assert names["result"].fields["due"].value == date(2026, 3, 1)


def test_the_documented_mistake_gets_the_documented_message(saved):
    with pytest.raises(tieout.TieoutError) as raised:
        tieout.extract("unread.pdf", saved(RENT.replace("+ heating", "+ heatng"), "rent.toml"))
    assert str(raised.value).endswith(MESSAGE.strip())


def test_the_documented_list_and_agents_work(saved):
    fees = accepted(tieout.extract(saved(printed(STATEMENT)), saved(FEES, "fees.toml")))["fees"]
    assert fees == [{"service": "Cleaning", "fee": "40"}, {"service": "Caretaker", "fee": "12.5"}]
    result = tieout.extract(saved(f"{NOTICE}\nPlease pay €1,235.50 soon.", "a.txt"), saved(AGENTS, "agents.toml"))
    assert [reading["agent"] for reading in result.to_dict()["fields"]["total"]["readings"]] == ["labels", "letter"]


def test_a_failed_identity_sends_its_fields_to_review(saved):
    result = tieout.extract(saved(NOTICE.replace("85.50", "58.50"), "notice.txt"), saved(RENT, "rent.toml"))
    assert set(accepted(result)) == {"tenant", "lease", "due"}
    assert "a gap of 27" in result.findings[0].message


def test_a_label_is_found_in_a_sentence(saved):
    letter = "Dear tenant,\n\nFrom next year the monthly rent is €1,190.00, and a reminder costs €5.00."
    assert accepted(tieout.extract(saved(letter, "letter.txt"), saved(RENT, "rent.toml"))) == {"rent": "1190"}


def test_a_line_is_not_taken_for_the_total_of_the_same_name(saved):
    schema = saved('[fields]\nrent = "amount"\ntotal_rent = "amount"', "rent.toml")
    result = tieout.extract(
        saved(printed(NOTICE.replace("Monthly rent", "Rent").replace("Total     ", "Total rent"))), schema
    )
    assert accepted(result) == {"rent": "1150", "total_rent": "1235.5"}


def test_in_a_table_of_years_the_latest_counts_in_its_declared_scale(saved):
    table = "Amounts in thousands\n\n| | 2024 | 2025 |\n|---|---|---|\n| Grants | 120 | 135 |\n| Gifts | 14 | 19 |"
    result = tieout.extract(saved(table, "table.md"), saved('fields.grants = "amount"', "grants.toml"))
    assert accepted(result) == {"grants": "135000"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_schema_may_be_saved_as_windows_saves_it(saved, encoding):
    schema = saved('[fields]\r\nheat = { labels = "Wärme" }\r\n'.encode(encoding), "heat.toml")
    assert accepted(tieout.extract(saved("Wärme: 85,50 €", "notice.txt"), schema)) == {"heat": "85.5"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("b = { lables = ['x'] }", "line 3: fields.b.lables: unknown key; did you mean 'labels'"),
        ("b = 'dat'", "line 3: fields.b.type: 'dat' is not a choice; did you mean 'date'"),
        ("b = { labels = 3 }", "line 3: fields.b.labels: give a list"),
        ("b = 'list'", "line 3: fields.b: a list, and only a list, has columns"),
        ("b = { derive = 'a = 2' }", "line 3: fields.b.derive: 'a = 2' should give a number"),
        ("b = ", r"not valid TOML: .*line 3"),
        ("[check]", "line 3: check: unknown key; did you mean 'checks'"),
        ("[checks]\nc = 'a + 1'", "line 4: checks.c.holds: 'a \\+ 1' compares nothing"),
        ("[checks]\nc = 'a + = 1'", "line 4: checks.c.holds: expected a number or a name at character 5"),
        ("b = {type='list', columns.x='amount'}\n[checks]\nc = 'b.x = a'", r"line 5: .*write table_sum\(b.x\)"),
        ("[agents.x]\nfields = 'a'", r"line 3: agents.x: .*write \[\[agents.x\]\]"),
        (
            "[[agents.x]]\nfields = 'a'\n[[agents.x]]\nfields = [\n'z',\n]",
            r"line 6: agents.x\[2\].fields: 'z' is not a",
        ),
        ("[[agents.x]]\nfields = 'a'\nby = 'sender'", "line 5: .*'sender' cannot read a, whose type is amount"),
        ("[[agents.x]]\nfields = 'a'\nby = 'pattern'\npatterns = '({value}'", r"line 6: .*missing \)"),
        ("[[agents.x]]\nby = 'label'", r"line 3: agents.x\[1\].fields: missing"),
    ],
)
def test_a_mistake_is_reported_with_its_place(saved, text, message):
    with pytest.raises(tieout.TieoutError, match=rf"own\.toml(, |: ){message}"):
        tieout.extract("unread.pdf", saved(f"[fields]\na = 'amount'\n{text}\n", "own.toml"))


class Fee(BaseModel):
    service: str
    fee: Annotated[Decimal, Field(lt=100)]


class Statement(BaseModel):
    direct_debit: bool
    area: float = Field(alias="floor_area", json_schema_extra={"type": "number", "unit": "m2", "widget": "slider"})
    flats: int | None
    kind: Literal["flat", "shop"] = "flat"
    fees: list[Fee]
    total: Decimal

    checks: ClassVar = {"fees_add_up": "table_sum(fees.fee) = total"}

    @model_validator(mode="after")
    def _is_small(self):
        if self.flats and self.flats > 50:
            raise ValueError("too many flats")
        return self


def test_a_model_gives_types_labels_and_checks_but_no_defaults(saved):
    result = tieout.extract(saved(printed(STATEMENT)), Statement)
    assert [accepted(result)[name] for name in ("direct_debit", "area", "flats")] == ["yes", "74.5", "12"]
    assert (result.fields["kind"].value, result.findings) == (None, ())
    assert [check["status"] for check in result.to_dict()["checks"]] == ["held"]


@pytest.mark.parametrize(
    ("right", "wrong", "message", "field"),
    [("Flats: 12", "Flats: 51", "too many flats", "flats"), ("40.00", "140.00", "less than 100", "fees")],
)
def test_what_a_model_objects_to_is_a_finding(saved, right, wrong, message, field):
    result = tieout.extract(saved(printed(STATEMENT.replace(right, wrong))), Statement)
    assert any(f.rule == "model" and message in f.message and field in f.fields for f in result.findings)


def test_a_mistake_in_a_model_names_the_model_and_the_field():
    class Odd(BaseModel):
        tags: dict[str, int]

    class Slip(BaseModel):
        rent: Decimal = Field(json_schema_extra={"label": "rent"})

    for schema, message in [
        (Odd, "Odd: tags: .* cannot be read"),
        (Slip, "Slip: fields.rent.label: "),
        (3, "not a schema"),
    ]:
        with pytest.raises(tieout.TieoutError, match=message):
            tieout.extract("unread.pdf", schema)


def test_the_manuals_schema_that_extends_another_has_the_fields_of_both(saved):
    bill = saved("Invoice no: 2041\nOrder no: PO-77120\nTotal: 119.00 EUR\n", "bill.txt")
    fields = tieout.extract(bill, saved(ORDER, "order.toml")).to_dict()["fields"]
    assert (fields["order_number"]["value"], fields["total"]["value"]) == ("PO-77120", "119")


def test_the_manuals_checks_are_run(saved):
    fields = "[fields]\n" + "".join(f'{name} = "amount"\n' for name in ("rent", "heating", "total"))
    notice = saved("Rent: 100.00 EUR\nHeating: 50.00 EUR\nTotal: 150.00 EUR\n", "notice.txt")
    checks = tieout.extract(notice, saved(fields + CHECKS, "checks.toml")).to_dict()["checks"]
    assert [check["status"] for check in checks] == ["held", "failed"]


def test_the_manuals_bank_schema_takes_each_period_and_part(saved):
    columns = "| | Three months ended June 30, 2024 | Six months ended June 30, 2024 |\n|-|-|-|\n"
    report = (
        "# Consolidated Statements of Income\n\n"
        f"{columns}| Net interest income | 90 | 175 |\n| Net income | 31 | 60 |\n\n"
        f"# Commercial Banking segment\n\n{columns}| Net interest income | 40 | 78 |\n| Net income | 12 | 25 |\n"
    )
    fields = tieout.extract(saved(report, "bank.md"), saved(BANK, "bank.toml")).fields
    assert [field.value for field in fields.values()] == [90, 175, 12]
