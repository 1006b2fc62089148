"""Files that are too big, damaged or hostile are refused in one line, and nothing in a file reaches out."""

import io
import socket
import struct
import zlib

import pypdfium2 as pdfium
import pytest
from hypothesis import given
from hypothesis import strategies as st
from saved_as import compound, docx, eml, facts_of, findings_of, html, ods, source_of, word_table, xls, xlsx, zipped

import tieout

TABLE = [["", "2024"], ["Rents", 50], ["Fees", 7]]
ENTITY = '<!DOCTYPE d [<!ENTITY e "42">]>'


def refusal(content):
    with pytest.raises(tieout.TieoutError, match=r"\Afile: [^\n]+; [^\n]+\Z") as error:
        source_of(content)
    return str(error.value)


def test_a_huge_file_is_refused_before_it_is_read(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(501_000_000)
    with pytest.raises(tieout.TieoutError, match=r"huge\.csv: over the limit of 500 MB"):
        tieout.load(tmp_path / "huge.csv")


def test_too_many_pages():
    pdf, file = pdfium.PdfDocument.new(), io.BytesIO()
    for _ in range(5001):
        pdf.new_page(100, 100).close()
    pdf.save(file)
    assert "5,000 pages" in refusal(file.getvalue())


@pytest.mark.parametrize("side", [13_000, 60_000])
def test_too_many_pixels(side):
    chunks = [b"IHDR" + struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0), b"IDAT", b"IEND"]
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    assert "150,000,000 pixels" in refusal(b"\x89PNG\r\n\x1a\n" + b"".join(framed))


def test_an_archive_that_would_unpack_to_too_much():
    archive = bytearray(zipped({"word/document.xml": "<a/>"}))
    struct.pack_into("<I", archive, archive.index(b"PK\x01\x02") + 24, 2_000_000_000)
    assert "500 MB when unpacked" in refusal(bytes(archive))


def test_too_many_cells():
    assert "5,000,000 cells" in refusal("a,1\n" * 2_600_000)
    assert "5,000,000 cells" in refusal("|---|\n| a " + "| 1 " * 2_500 + "|\n" + "| b | 2 |\n" * 2_500)
    cell = '<t:table-cell o:value-type="float" o:value="1" t:number-columns-repeated="999999999"/>'
    assert "1,000,000 cells" in refusal(ods([[cell]]))


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda: "Item,A,B,C\n" + "Rent,1.5,2.5,3.5\n" * 210_000, "600,000 figures"),
        (lambda: "Item" + ",A" * 20_000 + "\nRent" + ",15" * 20_000, "16,384 columns"),
        (lambda: "Rents rose. " * 510_000, "5,500,000 characters"),
        (lambda: docx("<w:p/>" * 5_100_000), "5,000,000 XML elements"),
        (lambda: "<html>" + "<br>" * 1_100_000, "1,000,000 tags"),
        (lambda: "Yes\n" * 510_000, "500,000 lines"),
    ],
)
def test_more_than_can_be_worked_through(make, limit):
    assert limit in refusal(make())


def test_a_cell_in_the_far_corner_of_a_sheet_costs_nothing():
    rows = [*TABLE, *[[]] * 50_000, [""] * 16_000 + ["end"]]
    assert len(facts_of(xlsx(rows))) == 2


@pytest.mark.parametrize(
    "content",
    [
        '[{"a":' * 150 + "1" + "}]" * 150,
        '{"a":' * 50_000,
        "<table><tr><td>" * 300,
        docx("<w:sdt>" * 300 + "</w:sdt>" * 300),
    ],
    ids=["json", "deeper json", "html", "docx"],
)
def test_elements_nested_too_deeply(content):
    assert "200 levels" in refusal(content)


def test_attachments_nested_too_deeply_or_too_many_are_findings():
    content = b"Fee: 5 EUR"
    for _ in range(11):
        content = zipped({"inner": content})
    source = source_of(content)
    while source.attached:
        (source,) = source.attached
    assert "10 levels of attachments" in next(source.findings).message
    source = source_of(zipped({f"{n}.txt": "Fee" for n in range(600)}))
    assert len(source.attached) == 500
    assert ["500 attachments" in finding.message for finding in source.findings] == [True]


def test_xml_entities_are_never_resolved():
    assert "entities" in refusal(docx("<w:p><w:r><w:t>&e;</w:t></w:r></w:p>", ENTITY))
    assert "entities" in refusal(zipped({"xl/workbook.xml": "<w/>", "xl/sharedStrings.xml": f"{ENTITY}<s>&e;</s>"}))
    assert "entities" in refusal(zipped({"mimetype": "opendocument.spreadsheet", "content.xml": f"{ENTITY}<s>&e;</s>"}))


def test_links_in_a_document_are_not_followed():
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/"
        page = f'<html><link rel=stylesheet href="{url}"><img src="{url}"><iframe src="{url}"></iframe>Fee 5'
        word = docx("<w:p><w:r><w:t>Fee 5</w:t></w:r></w:p>", f'<!DOCTYPE d SYSTEM "{url}">')
        for content in (page, eml(page=page), f"![chart]({url}) Fee 5", word):
            assert facts_of(content) == [("Fee", None, "5", None)]
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (xlsx(TABLE)[:900], "damaged"),
        (compound({"EncryptedPackage": b"x"}), "password-protected"),
        (compound({"WordDocument": b"x"}), ".doc"),
        (zipped({"[Content_Types].xml": "", "visio/document.xml": ""}), "office format"),
        (bytes(range(256)), "not a format"),
        ('<?xml version="1.0"?><ledger/>', "not an e-invoice"),
        ('{"total": 5,\n"tax": }', "line 2"),
        (b"\xef\xbb\xbf\r\n", "empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_names_its_cause(content, cause):
    assert cause in refusal(content)


SAMPLES = [xlsx(TABLE), xls(TABLE), ods(TABLE), docx(word_table(TABLE)), eml("Fee 5", html(TABLE), a=b"Fee,5\nTax,6")]
SAMPLES += [html(TABLE).encode(), compound({"__properties_version1.0": b"", "__substg1.0_1000001E": b"Fee 5"})]


@given(st.integers(0, len(SAMPLES) - 1), st.lists(st.tuples(st.integers(0, 999), st.binary(max_size=4)), max_size=4))
def test_a_damaged_file_is_read_or_refused_but_never_crashes(sample, damage):
    content = bytearray(SAMPLES[sample])
    for share, put in damage:
        at = len(content) * share // 1000
        content[at : at + 2] = put
    try:
        assert all(message.endswith(".") for message in findings_of(bytes(content)).values())
        assert all(value for _, _, value, _ in facts_of(bytes(content)))
    except tieout.TieoutError:
        refusal(bytes(content))
