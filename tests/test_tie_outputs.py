"""`tieout tie` and `tieout tables`: the terminal, the files that they write, the API and the workbench."""

import json

import pdfplumber
import pytest
from example_accounts import books, markdown, misprinted, pdf, printed
from openpyxl import load_workbook
from web_server import TOKENS, inline

NOW = books(2024, 0)
RIGHT, WRONG = printed(NOW["Current"]), printed(NOW["Current"] + 540)


@pytest.fixture
def spoilt(saved):
    return saved(pdf(misprints={RIGHT: WRONG}))


def test_the_command_exits_with_1_only_if_a_tie_fails(command, saved, spoilt):
    failing, sound = command("tie", spoilt), command("tie", saved(pdf(), "sound.pdf"), "--json")
    assert (failing.returncode, sound.returncode, json.loads(sound.stdout)["ok"]) == (1, 0, True)
    assert f"is {WRONG} on page 3, where {RIGHT} would mend 2 ties" in " ".join(failing.stdout.split())
    assert "Useful lives (page 5)" in failing.stdout


def test_strict_fails_on_a_difference_that_may_have_a_reason(command, saved):
    text = misprinted(misprinted(markdown(), "Note 1", "Raw materials", 1)[0], "Note 1", "Total inventories", 1)[0]
    assert [command("tie", saved(text, "a.md"), *flags).returncode for flags in ((), ("--strict",))] == [0, 1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("tie a.md --out a.pdf", "is no PDF"),
        ("tie a.md --prior a.md", "the report itself"),
        ("tie a.md --prior gone.md", "no such file"),
        ("tie .", "a folder"),
        ("tables a.md --out a.csv", ".xlsx"),
        ("tables a.md --title leases", "no table has “leases”"),
    ],
)
def test_bad_input_names_its_cause(command, saved, line, cause):
    saved(markdown(), "a.md")
    result = command(*line.split())
    assert (result.returncode, cause in result.stderr) == (2, True)


@pytest.mark.filterwarnings("ignore:Could not decode")  # pdfplumber does not know the PDF's own encoding
def test_the_workpaper_and_the_marked_pdf(command, spoilt, tmp_path):
    command("tie", spoilt, "--out", "paper.xlsx", "--out", "marked.pdf")
    book = load_workbook(tmp_path / "paper.xlsx")
    assert book.sheetnames == ["Summary", "Findings", "Ties", "Not tied"]
    first = next(book["Ties"].iter_rows(min_row=2, values_only=True))
    assert first[:4] + first[5:8] == (
        "page 3",
        "foot",
        "fails",
        "Total current assets",
        NOW["Current"] + 540,
        NOW["Current"],
        540,
    )
    with (
        pdfplumber.open(tmp_path / "marked.pdf", raise_unicode_errors=False) as marked,
        pdfplumber.open(spoilt) as original,
    ):
        page = marked.pages[2]
        assert page.extract_text() == original.pages[2].extract_text()
        [cross], [word] = [one for one in page.annots if b"would mend" in one["data"]["Contents"]], page.search(WRONG)
        assert cross["x0"] < word["x0"] < word["x1"] < cross["x1"] < word["x1"] + 12
        assert cross["top"] < (word["top"] + word["bottom"]) / 2 < cross["bottom"]


@pytest.mark.parametrize("name", ["a.pdf", "a.md"])
def test_a_click_on_a_total_lights_its_terms(command, saved, browse, name):
    text = misprinted(markdown(), "Balance", "Total current assets", 540)[0].replace("Machines", "<img src=x>")
    command("tie", saved(pdf(misprints={RIGHT: WRONG}) if name == "a.pdf" else text, name), "--out", "a.html")
    page = browse("a.html")
    assert page.locator(".tick.fails.subject").count() == page.locator(".tick.fails").count() == 1
    page.locator(".tick.fails").click()
    assert page.locator(".term").count() == 3
    assert f"its rows come to {RIGHT}" in page.locator(".workings .chosen").inner_text()


def test_the_api_and_the_workbench_tie_a_report(api, browser):
    report, earlier = pdf(misprints={RIGHT: WRONG}), pdf(2023)
    result = api.post("/api/tie", json={"document": inline(report, "a.pdf"), "prior": inline(earlier, "b.pdf")}).json()
    assert (result["ok"], result["prior"], result["findings"][0]["evidence"][0]["text"]) == (False, "b.pdf", WRONG)
    ids = [api.submit(data, name) for data, name in ((earlier, "2023.pdf"), (report, "2024.pdf"))]
    headers = {"Authorization": f"Bearer {TOKENS['anna']}"}
    with browser.new_context(base_url=api.url, extra_http_headers=headers) as context:
        page = context.new_page()
        page.set_default_timeout(90_000)
        page.goto(f"/tie?document={ids[0]}&document={ids[1]}")
        page.get_by_role("button", name="Tie out").click()
        page.locator(".tick.fails.subject").wait_for()
        assert page.locator("#report").inner_text() == "2024.pdf"
        with page.expect_download() as download:
            page.get_by_role("button", name="Statements in Excel").click()
        assert "Balance sheet" in load_workbook(download.value.path().open("rb")).sheetnames


def rows_of(path, sheet, **how):
    return {row[0]: row[1:] for row in load_workbook(path, **how)[sheet].iter_rows(min_row=4, values_only=True)}


def test_statements_have_real_numbers_live_totals_and_pages(command, saved, tmp_path):
    assert command("tables", saved(pdf()), "--out", "s.xlsx").returncode == 0
    book = load_workbook(path := tmp_path / "s.xlsx")
    assert book.sheetnames == ["Contents", "Income statement", "Balance sheet", "Cash flow"]
    sheet = book["Balance sheet"]
    assert sheet["A2"].value == "Harrowgate Instruments Inc. · USD in thousands"
    assert (sheet["A6"].alignment.indent, sheet["B6"].value, sheet["B9"].value) == (1, NOW["Cash"], "=SUM(B6:B8)")
    assert {str(note.sqref): note.prompt for note in sheet.data_validations.dataValidation}[
        "B6"
    ] == "report.pdf, page 3"
    assert rows_of(path, "Income statement")["Income before income taxes"][0] == "=B10+B11-B12"
    assert rows_of(path, "Balance sheet", data_only=True)["Total current assets"][0] == NOW["Current"]


def test_a_total_stays_as_printed_and_a_label_stays_text(command, saved, tmp_path):
    text = misprinted(misprinted(markdown(), "Note 1", "Raw materials", -1)[0], "Note 1", "Finished goods", 90, 2)[0]
    command("tables", saved(text.replace("Work in process", "=1+1"), "a.md"), "--title", "invent", "--out", "s.xlsx")
    [_, sheet] = load_workbook(tmp_path / "s.xlsx").worksheets
    assert (sheet["B8"].value, sheet["C8"].value) == ("=SUM(B5:B7)+1", books(2023, 0)["Inventories"])
    assert (sheet["A6"].value, sheet["A6"].data_type) == ("=1+1", "s")


def test_in_a_comparison_a_cost_is_positive_and_a_tax_benefit_is_not(command, saved, tmp_path):
    other = misprinted(markdown(2024, 1, "Oakmere Foods Inc."), "Income", "Income tax expense", -2_500)[0]
    other = misprinted(other, "Income", "Net income", 2_500)[0]
    command("tables", saved(markdown(), "a.md"), saved(other, "b.md"), "--out", "s.xlsx")
    compared = rows_of(tmp_path / "s.xlsx", "Comparison", data_only=True)
    assert compared["Income tax"][::3] == (NOW["Income tax"], books(2024, 1)["Income tax"] - 2_500)
    assert compared["Capital expenditure"][0] == -NOW["Capex"]
    assert compared["Net margin"][0] == pytest.approx(NOW["Net income"] / NOW["Revenue"])


def test_one_entitys_reports_are_joined_and_several_entities_compared(command, saved, tmp_path):
    older = markdown(2023).replace("| Interest income |", "| Interest earned |")
    headers = "\n\nLiabilities and equity\n\n|  | December 31, 2023 | December 31, 2022 |\n|---|---|---|"
    older = older.replace("\n| Accounts payable", f"{headers}\n| Accounts payable")
    reports = {"a.md": older, "b.md": markdown(), "c.md": markdown(2024, 1, "Oakmere Foods Inc.")}
    command("tables", *(saved(text, name) for name, text in reports.items()), "--out", "s.xlsx")
    joined = rows_of(path := tmp_path / "s.xlsx", "Harrowgate Income statement")
    assert joined[""] == ("2024", "2023", "2022")
    assert joined["Interest income"] == tuple(books(year, 0)["Interest income"] for year in (2024, 2023, 2022))
    assert joined["Gross profit"] == ("=B5-B6", "=C5-C6", "=D5-D6")
    balances = rows_of(path, "Harrowgate Balance sheet")
    assert [balances[label][2] for label in ("Inventories", "Long-term debt")] == [
        books(2022, 0)[key] for key in ("Inventories", "Debt")
    ]
    compared, other = rows_of(path, "Comparison", data_only=True), books(2024, 1)
    growth = pytest.approx(NOW["Revenue"] / books(2023, 0)["Revenue"] - 1)
    assert (*compared["Revenue"][::3], compared["Revenue"][2]) == (NOW["Revenue"], other["Revenue"], growth)
    assert compared["Gross margin"][3] == pytest.approx(other["Gross profit"] / other["Revenue"])
    assert rows_of(path, "Comparison")["Gross margin"][3] == "=E7/E5"
