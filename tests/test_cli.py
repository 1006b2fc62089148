"""The command, run as users run it."""

import csv
import io
import json

import openpyxl
import pytest
from example_report import ASSETS, EQUITY, REVENUE, Report


@pytest.fixture
def report(saved):
    return saved(Report().pdf())


def test_extract_prints_a_table_with_pages_and_findings(command, report):
    done = command("extract", report)
    assert done.returncode == 0
    assert ["revenue", "3", "591", "097", "SEK", "✓", "accepted"] in [
        line.split()[:7] for line in done.stdout.split("\n")
    ]
    assert "disagrees with itself on total_debt" in done.stdout


def test_a_bad_file_costs_one_line_and_the_batch_goes_on(command, saved, report):
    whole = report.read_bytes()
    bad = {
        saved(whole[: len(whole) // 3], "cut.pdf"): "cut off",
        saved(b"", "empty.pdf"): "empty",
        saved(Report().pdf(password="hemligt"), "locked.pdf"): "--password",
        report.with_name("absent.pdf"): "no such file",
    }
    done = command("extract", *bad, report, "--json")
    assert done.returncode == 2
    for (path, cause), line in zip(bad.items(), done.stderr.splitlines(), strict=True):
        assert path.name in line
        assert cause in line.partition(path.name)[2]
    *failures, result = map(json.loads, done.stdout.splitlines())
    assert [failure["source"] for failure in failures] == list(map(str, bad))
    assert result["fields"]["total_assets"]["value"] == str(ASSETS[0])


def test_a_password_opens_a_locked_file(command, saved):
    locked = saved(Report().pdf(password="hemligt"))
    assert command("extract", locked, "--password", "hemligt", "--out", "page.html").returncode == 0
    assert "does not open" in command("extract", locked, "--password", "fel").stderr


def test_a_dash_reads_standard_input(command, report):
    done = command("extract", "-", "--json", stdin=report)
    assert json.loads(done.stdout)["fields"]["revenue"]["value"] == str(REVENUE[0])


def test_a_folder_becomes_one_row_a_document(command, saved, tmp_path):
    (tmp_path / "in").mkdir()
    saved(Report().pdf(), "in/a.pdf")
    saved(Report(name="Brf Åsen").pdf(), "in/b.pdf")
    saved(Report().pdf(), "=1+1.pdf")
    assert command("extract", "in", "=1+1.pdf", "--out", "all.csv", "--out", "all.xlsx").returncode == 0
    rows = list(csv.DictReader(io.StringIO((tmp_path / "all.csv").read_text("utf-8-sig"))))
    assert [(row["name"], row["revenue"]) for row in rows[:2]] == [
        ("Brf Lärkträdet", "3591097"),
        ("Brf Åsen", "3591097"),
    ]
    assert rows[2]["source"] == "'=1+1.pdf"
    book = openpyxl.load_workbook(tmp_path / "all.xlsx")
    assert book.sheetnames == ["Documents", "Fields", "Findings", "Comparison"]
    assert (book["Documents"]["A4"].value, book["Documents"]["A4"].data_type) == ("=1+1.pdf", "s")
    assert REVENUE[0] in [cell.value for cell in book["Documents"][2]]


@pytest.mark.parametrize(("target", "cause"), [("out.txt", ".html"), ("nowhere/out.csv", "does not exist")])
def test_an_impossible_output_is_refused_before_any_work(command, report, target, cause):
    done = command("extract", report, "--out", target)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


def test_strict_fails_only_where_something_needs_review(command, saved, report):
    misprints = {"Medlemsinsatser": 74_255_000, "Summa eget kapital": EQUITY[0] + 5000}
    unbalanced = saved(Report(misprints=misprints).pdf(), "unbalanced.pdf")
    assert command("extract", report, "--strict").returncode == 0
    assert command("extract", unbalanced).returncode == 0
    assert command("extract", unbalanced, "--strict").returncode == 1


def test_flags_outrank_variables_and_variables_the_settings_file(command, saved, report):
    def schema(*flags, **variables):
        return json.loads(command("extract", report, "--json", *flags, **variables).stdout)["schema"]

    saved('schema = "annual-report"', "tieout.toml")
    assert schema() == "annual-report"
    assert schema(TIEOUT_SCHEMA="brf") == "brf"
    assert schema("--schema", "annual-report", TIEOUT_SCHEMA="brf") == "annual-report"


@pytest.mark.parametrize(
    ("values", "status"),
    [
        (f'{{"revenue": {REVENUE[0]}}}'.encode(), 0),
        (f'```json\r\n{{"revenue": {REVENUE[0]}}}\r\n```'.encode("utf-16"), 0),
        (f'{{"revenue": {REVENUE[1]}}}'.encode(), 1),
        (b"revenue: 5", 2),
    ],
)
def test_audits_exit_status_tells_the_outcome(command, saved, report, values, status):
    assert command("audit", saved(values, "values.json"), report).returncode == status


def test_show_prints_the_rebuilt_table_with_its_sums(command, report):
    lines = [" ".join(line.split()) for line in command("show", report, "--page", "2").stdout.splitlines()]
    assert "Nettoomsättning 3 591 097 3 337 996" in lines
    assert any(line.startswith("Rörelseresultat") and line.endswith("✓ adds up") for line in lines)
    assert not any("Kassa och bank" in line for line in lines)


@pytest.mark.parametrize(
    ("encoding", "label"), [("cp1252", "Fjärrvärme"), ("latin-1", "Fjärrvärme"), ("ascii", "Fjarrvarme")]
)
def test_a_narrow_encoding_loses_no_mark_or_sign(command, saved, report, encoding, label):
    draft = saved("Heating cost SEK −525,000 in 2024. Revenue was SEK 3,591,097 in 2024.", "memo.md")
    verdicts = command("check", draft, "--source", report, encoding=encoding).stdout
    assert "[x1]" in verdicts
    assert "[+2]" in verdicts
    assert "-525,000" in verdicts
    assert label in verdicts
    others = [["extract", report], ["show", report], ["ask", "What did heating cost", "--source", report, "--explain"]]
    for text in (verdicts, *(command(*line, encoding=encoding).stdout for line in others)):
        assert text
        assert "?" not in text


@pytest.mark.parametrize("saved_as", ["utf-8-sig", "cp1252", "utf-16"])
def test_piped_questions_may_come_in_any_encoding(command, saved, report, saved_as):
    questions = ["Vad kostade fjärrvärme 2024?", "Och året före?"]
    piped = saved("\r\n".join([*questions, ""]).encode(saved_as), "questions.txt")
    lines = command("ask", "--source", report, "--json", stdin=piped, encoding="ascii").stdout.splitlines()
    assert [json.loads(line)["question"] for line in lines] == questions
