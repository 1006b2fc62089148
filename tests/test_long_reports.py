"""A long PDF is skimmed for its statements and kept on disk. Neither may change a result."""

import pickle
import zlib
from pathlib import Path

import pytest
from example_filing import BALANCE, CASH_FLOWS, INCOME, STATEMENTS, filing, prose, statement
from typeset import Typesetter

import tieout
from tieout.read.pdf import typed


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TIEOUT_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache" / "documents"


@pytest.fixture
def laid_out(monkeypatch):
    """The numbers of the pages whose words are made into lines."""
    numbers, lines_of = [], typed.lines_of
    monkeypatch.setattr(typed, "lines_of", lambda words, page: numbers.append(page) or lines_of(words, page))
    return numbers


def long_report(*parts, password=None):
    """Each part is a statement, a paragraph on a page of its own, or a number of pages of prose."""
    pdf = Typesetter("Norvale Instruments, Inc.", password)
    for part in (12, *parts, 28):
        if isinstance(part, int):
            prose(pdf, part)
        elif isinstance(part, str):
            (pdf.text if part.endswith(".") else pdf.title)(part)
            pdf.page()
        else:
            statement(pdf, *part)
    return pdf.finish()


def doubled(rows):
    return [(label, *(2 * cell if isinstance(cell, int) else cell for cell in cells)) for label, *cells in rows]


def test_only_the_statements_and_the_page_after_them_are_laid_out(saved, laid_out):
    assert tieout.extract(saved(long_report(*STATEMENTS))).fields["revenue"].value == 1_234_000_000
    assert laid_out == [13, 14, 15, 16]


LAYOUTS = {
    "plain": STATEMENTS,
    "with an overview far ahead": [("Selected Financial Data", "", INCOME), 1, "Item 7. Discussion", 9, *STATEMENTS],
    "with a segment's table far ahead": [(STATEMENTS[0][0], "", doubled(INCOME)), 9, "Item 8. Accounts", *STATEMENTS],
    "with the scale declared far ahead": [
        "All amounts in this annual report are in millions of dollars, unless otherwise stated.",
        3,
        *((*parts, "") for parts in STATEMENTS),
    ],
    "with a title that is not known": [("Where the cash went", "Year Ended June 30,", CASH_FLOWS), *STATEMENTS[:2]],
    "with a balance sheet on two pages": [
        STATEMENTS[0],
        (*STATEMENTS[1][:2], BALANCE[:7]),
        ("", "June 30,", BALANCE[7:]),
        STATEMENTS[2],
    ],
    "with a second report": [*STATEMENTS, 5, "Directors' report", 5, *((t, c, doubled(r)) for t, c, r in STATEMENTS)],
}


@pytest.mark.parametrize("parts", LAYOUTS.values(), ids=LAYOUTS)
def test_a_skim_gives_what_the_whole_report_gives(saved, parts):
    path = saved(long_report(*parts))
    skimmed = tieout.extract(path)
    assert skimmed.to_dict() == tieout.extract(tieout.load(path)).to_dict()
    assert (skimmed.fields["revenue"].value, skimmed.fields["total_equity"].value) == (1_234_000_000, 1_090_000_000)


JOBS = {
    "extract": tieout.extract,
    "audit": lambda path: tieout.audit({"revenue": 1_102_000_000}, path),
    "check": lambda path: tieout.check("Revenue rose 12% to $1,102 million in 2024. It has 4,300 employees.", path),
}


@pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)
def test_a_second_command_lays_out_nothing_and_gives_the_same(saved, laid_out, job):
    path = saved(filing(appendices=40))
    first = job(path).to_dict()
    laid_out.clear()
    assert job(path).to_dict() == first
    assert not laid_out


def test_a_report_that_is_packed_away_among_many_files_gives_the_same(saved):
    path, sentence = saved(long_report(*STATEMENTS)), "Revenue was $5 million in 2024."
    notes = [tieout.Text("Nothing to report.", name=f"note {n}") for n in range(9)]
    packed, plain = (tieout.check(sentence, sources).claims[0] for sources in ([*notes, path], [path, *notes]))
    assert packed == plain
    assert packed.evidence[0].page == 13


def test_a_copy_is_cited_by_its_own_name_and_a_changed_file_is_read_again(saved):
    report = filing(appendices=40)
    tieout.extract(saved(report, "first.pdf"))
    assert Path(tieout.extract(saved(report, "copy.pdf")).fields["cash"].evidence[0].source).name == "copy.pdf"
    changed = saved(report.replace(b"(2.28)", b"(2.29)"), "first.pdf")
    assert str(tieout.extract(changed).fields["earnings_per_share"].value) == "2.29"


def test_nothing_is_kept_of_a_protected_file_or_with_the_cache_turned_off(saved, cache, monkeypatch):
    assert not tieout.extract(saved(long_report(*STATEMENTS, password="sesame")), password="sesame").needs_review
    monkeypatch.setenv("TIEOUT_CACHE_MB", "0")
    assert not tieout.extract(saved(long_report(*STATEMENTS))).needs_review
    assert not cache.exists()


def test_the_cache_stays_within_its_bound(saved, cache, monkeypatch):
    monkeypatch.setenv("TIEOUT_CACHE_MB", "0.03")
    for pages in (1, 2, 3, 4):
        tieout.extract(saved(long_report(pages, *STATEMENTS)))
    assert 0 < sum(entry.stat().st_size for entry in cache.iterdir()) <= 30_000
    monkeypatch.setenv("TIEOUT_CACHE_MB", "plenty")
    with pytest.raises(tieout.TieoutError, match="TIEOUT_CACHE_MB is 'plenty'"):
        tieout.extract(saved(filing()))


def test_an_entry_that_holds_anything_but_records_is_not_run(saved, cache, tmp_path):
    class Foreign:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    path = saved(long_report(*STATEMENTS))
    first = tieout.extract(path).to_dict()
    for entry in cache.iterdir():
        entry.write_bytes(zlib.compress(pickle.dumps(Foreign())))
    assert tieout.extract(path).to_dict() == first
    assert not (tmp_path / "ran").exists()
