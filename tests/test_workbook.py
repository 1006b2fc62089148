"""Several reports in one workbook."""

import io

import openpyxl
import pytest
from example_inbox import worked

import tieout
from tieout.render.sheets import result_sheets
from tieout.render.workbook import to_xlsx

SCHEMA = """
[fields]
debt = {}
interest = {}
area = { type = "number", unit = "m2" }
debt_per_m2 = { derive = "debt / area", decimals = 0 }
[checks]
possible = "interest < debt"
"""


@pytest.fixture
def book(saved):
    schema = saved(SCHEMA, "house.toml")
    houses = {"ash": (9000, 10), "birch": (20000, 20), "cedar": (50000, 60000)}
    texts = {name: f"Debt: {debt} kr\nInterest: {paid} kr\nArea: 30 m2\n" for name, (debt, paid) in houses.items()}
    results = [tieout.extract(saved(text, f"{name}.txt"), schema) for name, text in texts.items()]
    return openpyxl.load_workbook(io.BytesIO(to_xlsx(result_sheets(results))))


def test_documents_of_one_kind_stand_side_by_side_with_ratios_first(book):
    header, ratio, *_ = book["Comparison"].iter_rows()
    assert [cell.value for cell in header] == ["field", "median", "ash", "birch", "cedar"]
    assert [cell.value for cell in ratio] == ["debt_per_m2", 667, 300, 667, 1667]
    assert {cell.number_format for cell in ratio[1:]} == {'#,##0" SEK/m2"'}


def test_a_cell_tells_its_place_and_why_it_needs_review(book):
    sheet = book["Documents"]
    notes = {cell: note.prompt for note in sheet.data_validations.dataValidation for cell in str(note.sqref).split()}
    assert notes["C2"] == "line 1"
    assert notes["C4"].startswith("line 1\nTo review:\n60 000 < 50 000 is false")
    assert [sheet[cell].fill.fill_type for cell in ("C2", "C4")] == [None, "solid"]
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("B2", "A1:H4")


@pytest.mark.parametrize(("area", "ratio"), [("90", 100), (None, None)])
def test_a_ratio_follows_a_reviewers_correction(saved, tmp_path, area, ratio):
    with tieout.Intake(f"sqlite:///{tmp_path}/store.db") as intake:
        [item] = worked(intake, b"Debt: 9000 kr\nArea: 30 m2\n", schema=saved(SCHEMA, "house.toml"))
        assert item.result.fields["debt_per_m2"].value == 300
        assert intake.correct(item, {"area": area}, "anna").result.fields["debt_per_m2"].value == ratio
