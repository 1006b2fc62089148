"""Scans and photographs. The pages are small, since OCR takes its time by the line."""

import json
import sys
from importlib.util import find_spec
from io import BytesIO

import pypdfium2 as pdfium
import pytest
from example_report import ASSETS, CASH, DEBT, EQUITY, RESULT, REVENUE, Report
from PIL import Image
from reportlab.lib.utils import ImageReader
from saved_as import facts_of, findings_of
from typer.testing import CliRunner
from typeset import HEIGHT, LEFT, WIDTH, Typesetter

import tieout
from tieout.cli import app
from tieout.read import read_file
from tieout.read.options import Options

ROWS = (("Hyror", "412 730", "398 115"), ("Rabatter", "- 18 264", "-"), ("Summa", "394 466", "398 115"))
VALUES = ["412730", "398115", "-18264", "0", "394466", "398115"]


@pytest.fixture(autouse=True)
def _ocr(require, tmp_path, monkeypatch):
    require(find_spec("rapidocr"), "the extra `ocr` is not installed")
    monkeypatch.setenv("TIEOUT_CACHE_DIR", str(tmp_path / "cache"))


def table(rows=ROWS, pdf=None):
    pdf = pdf or Typesetter()
    pdf.title("Resultaträkning")
    pdf.row("", "2024", "2023", bold=True)
    for row in rows:
        pdf.row(*row)
    return pdf.finish()


def scanned(pdf, dpi=150, skew=0):
    pages = (page.render(scale=dpi / 72).to_pil().convert("L") for page in pdfium.PdfDocument(pdf))
    return [page.rotate(skew, Image.Resampling.BICUBIC, fillcolor=255) for page in pages]


def as_file(pictures, kind="PNG", **settings):
    more = {"save_all": True, "append_images": pictures[1:]} if len(pictures) > 1 else {}
    pictures[0].save(file := BytesIO(), kind, **more, **settings)
    return file.getvalue()


def values(facts):
    return [value for _, _, value in facts]


@pytest.fixture
def misread(monkeypatch):
    """Make the first look at a page slip, as it does on a poor scan. The picture itself stays right."""
    from tieout.read.ocr import engine

    look_at = engine.look_at

    def slip(right, wrong):
        def slipping(picture):
            sight = look_at(picture)
            assert any(right in strip.text for strip in sight.strips)
            return sight._replace(strips=[s._replace(text=s.text.replace(right, wrong)) for s in sight.strips])

        monkeypatch.setattr(engine, "look_at", slipping)

    return slip


def test_a_skewed_report_at_100_dpi_gives_the_typed_reports_fields(saved):
    pdf, report = Typesetter(), Report()
    for part in (report.income, report.balance):
        part(pdf)
        pdf.page()
    path = saved(as_file(scanned(pdf.finish(), dpi=100, skew=2), "PDF", resolution=100))
    fields = tieout.extract(path, "brf").fields
    expected = {"revenue": REVENUE, "net_result": RESULT, "cash": CASH, "total_assets": ASSETS}
    expected |= {"total_equity": EQUITY, "total_debt": DEBT}
    assert {name: (fields[name].value, fields[name].status) for name in expected} == {
        name: (pair[0], "accepted") for name, pair in expected.items()
    }


@pytest.mark.parametrize(
    ("turn", "kind"), [(Image.ROTATE_90, "PNG"), (Image.ROTATE_180, "JPEG"), (Image.ROTATE_270, "TIFF")]
)
def test_a_turned_picture_is_read_and_its_boxes_are_where_the_ink_is(saved, turn, kind):
    picture = scanned(table(), skew=-1.5)[0].transpose(turn)
    shown = CliRunner().invoke(app, ["show", str(saved(as_file([picture], kind), "scan")), "--json"])
    facts = json.loads(shown.stdout)["facts"]
    assert [fact["value"] for fact in facts] == VALUES
    darkest, _ = picture.crop([edge * 150 / 72 for edge in facts[0]["evidence"]["box"]]).getextrema()
    assert darkest < 100


def test_every_page_of_a_fax_is_read(saved, shown):
    pages = [scanned(table(rows), dpi=204)[0] for rows in (ROWS[:1], [("Avgifter", "77 120", "75 300")])]
    fax = [
        page.resize((page.width, page.height * 98 // 204)).point(lambda level: 255 * (level > 170)) for page in pages
    ]
    path = saved(as_file([page.convert("1") for page in fax], "TIFF", dpi=(204, 98), compression="group4"), "fax.tif")
    assert values(shown(path)) == ["412730", "398115", "77120", "75300"]


def with_picture_page(layer=()):
    """A typed page, and a scanned one with an unpainted text layer of these rows."""
    pdf = Typesetter()
    Report().cash_flow(pdf)
    pdf.page()
    pdf.canvas.drawImage(ImageReader(scanned(table())[0]), 0, 0, WIDTH, HEIGHT)
    if not layer:
        pdf.down()
        return pdf.finish()
    pdf.canvas._code.append("3 Tr")
    return table(layer, pdf)


def test_only_pages_without_text_get_ocr_and_only_once(saved):
    path, told = saved(with_picture_page()), []
    options = Options(progress=lambda done, total: told.append((done, total)))
    first, second = read_file(path, options), read_file(saved(path.read_bytes(), "copy.pdf"), options)
    assert told == [(0, 1), (1, 1)]
    assert first.blocks == second.blocks
    assert first.blocks[-1].rows[0].cells[0].text == "412 730"


def test_a_page_whose_text_layer_is_garbage_is_read_as_a_picture(saved, shown):
    pdf = table()
    for letter in set("".join(cell for row in ROWS for cell in row)) - {" "}:
        pdf = pdf.replace(b"> <%04X>" % ord(letter), b"> <007E>")
    assert "412" not in pdfium.PdfDocument(pdf)[0].get_textpage().get_text_range()
    assert values(shown(saved(pdf))) == VALUES


def test_a_damaged_cache_entry_is_read_again_and_the_cache_stays_bounded(saved, shown, tmp_path, monkeypatch):
    path = saved(as_file(scanned(table())), "scan.png")
    shown(path)
    for entry in (tmp_path / "cache").rglob("*.ocr"):
        entry.write_bytes(b"\0")
    (old := tmp_path / "cache" / "ocr" / "old.ocr").write_bytes(bytes(50_000))
    monkeypatch.setenv("TIEOUT_CACHE_MB", "0.05")
    assert values(shown(path)) == VALUES
    assert not old.exists()


@pytest.mark.parametrize("tesseract", [True, False], ids=["with Tesseract", "without"])
def test_a_misread_digit_is_mended_where_a_subtotal_fails(saved, shown, misread, monkeypatch, tesseract):
    misread("412", "472")
    if not tesseract:
        monkeypatch.setenv("PATH", "")
    assert values(shown(saved(as_file(scanned(table())), "scan.png"))) == VALUES


def test_tesseract_alone_can_supply_the_reading_that_adds_up(saved, shown, misread, monkeypatch, require):
    from tieout.read.ocr import closeups, tesseract

    require(tesseract.program(), "Tesseract is not installed")
    misread("412", "472")
    monkeypatch.setattr(closeups, "_read", lambda line: "")
    assert values(shown(saved(as_file(scanned(table())), "scan.png"))) == VALUES


def test_a_misprint_is_never_mended_into_a_figure_that_nobody_saw(saved):
    rows = ("Nettoomsättning", "472 730", "398 115"), *ROWS[1:]
    result = tieout.extract(saved(as_file(scanned(table(rows))), "scan.png"), "brf")
    assert result.fields["revenue"].value == 472_730
    assert "subtotal" in [finding.rule for finding in result.findings]


def test_a_misread_last_digit_is_mended_though_the_sum_holds_within_rounding(saved, shown, misread):
    misread("730", "731")
    assert values(shown(saved(as_file(scanned(table())), "scan.png"))) == VALUES


def test_a_rounded_sum_does_not_confirm_a_figure_on_which_the_looks_differ(saved, monkeypatch):
    from tieout.read.ocr import closeups

    monkeypatch.setattr(closeups, "look_closer", lambda picture, boxes, angle: [["412 731"] for _ in boxes])
    rows = ("Nettoomsättning", "412 730", "398 115"), ROWS[1], ("Summa", "394 465", "398 115")
    assert tieout.extract(saved(as_file(scanned(table(rows))), "scan.png"), "brf").fields["revenue"].status == "review"


def test_a_tie_fails_for_a_misprint_but_not_for_a_figure_that_could_not_be_read_again(saved, monkeypatch, tmp_path):
    from tieout.read.ocr import closeups

    rows = ("Hyror", "472 730", "398 115"), ("Garage", "18 264", "17 402"), ("Summa", "430 994", "415 517")
    path = saved(as_file(scanned(table(rows))), "scan.png")
    with monkeypatch.context() as blurred:
        blurred.setenv("TIEOUT_CACHE_DIR", str(tmp_path / "other cache"))
        blurred.setattr(closeups, "look_closer", lambda picture, boxes, angle: [[] for _ in boxes])
        result = tieout.tie(path)
    assert (result.ok, [finding.rule for finding in result.findings]) == (True, ["unsure_scan"])
    assert not tieout.tie(path).ok


SCHEMA = """
[fields]
netto = {}
moms = {}
brutto = {}
[checks.sum]
holds = "netto + moms = brutto"
"""


def test_a_misread_digit_is_mended_where_a_schemas_identity_fails(saved, misread):
    misread("412", "472")
    rows = ("Brutto", "515 912", "500"), ("Netto", "412 730", "400"), ("Moms", "103 182", "100")
    result = tieout.extract(saved(as_file(scanned(table(rows))), "scan.png"), saved(SCHEMA, "own.toml"))
    netto = result.fields["netto"]
    assert (netto.value, netto.status, netto.evidence[0].text, result.findings) == (412_730, "accepted", "412 730", ())


def test_a_scanners_own_text_layer_is_proofread_against_the_picture(saved, shown):
    layer = ("Hyror", "472 730", "398 115"), *ROWS[1:]
    assert values(shown(saved(with_picture_page(layer))))[-6:] == VALUES


def test_a_scanned_amount_that_nothing_corroborates_is_less_sure_than_a_typed_one(saved):
    pdf = table([("Nettoomsättning", "412 730", "398 115"), ("El", "-7 400", "-6 900"), ("Värme", "-900", "-800")])
    paths = saved(pdf), saved(as_file(scanned(pdf)), "scan.png")
    typed, scan = (tieout.extract(path, "brf").fields["revenue"] for path in paths)
    assert typed.value == scan.value == 412_730
    assert scan.confidence < typed.confidence


def test_initials_and_a_stamp_in_the_margin_add_no_facts(saved, shown):
    pdf = Typesetter()
    pdf.canvas.saveState()
    pdf.canvas.rotate(90)
    pdf.canvas.drawString(600, -585, "Dokument 5 8 1 7 3 6 5 8 sida 8 av 15", charSpace=2)
    pdf.canvas.restoreState()
    pdf.canvas.bezier(LEFT + 200, 640, LEFT + 230, 690, LEFT + 180, 690, LEFT + 225, 645)
    assert values(shown(saved(as_file(scanned(table(pdf=pdf))), "scan.png"))) == VALUES


@pytest.mark.parametrize(("sag", "kind"), [(8, "PNG"), (90, "PDF")])
def test_a_curved_page_is_read_right_or_not_at_all(saved, sag, kind):
    flat = scanned(table())[0]
    page = Image.new("L", flat.size, 255)
    for x in range(flat.width):  # as a book's page sinks towards its spine
        page.paste(flat.crop((x, 0, x + 1, flat.height)), (x, round(sag * (x / flat.width) ** 3)))
    content = as_file([page], kind)
    assert [fact[2] for fact in facts_of(content)] == (VALUES if sag < 10 else [])
    assert ("too curved" in findings_of(content).get("unread_page", "")) == (sag > 10)


@pytest.mark.parametrize(
    ("dpi", "kind", "status"), [(90, "PNG", "review"), (90, "PDF", "review"), (150, "PDF", "accepted")]
)
def test_a_name_on_a_coarse_scan_is_left_for_review(saved, dpi, kind, status):
    pdf = Typesetter()
    pdf.text("Tenant: Ines Marsden")
    path = saved(as_file(scanned(pdf.finish(), dpi), kind, resolution=dpi), "scan")
    result = tieout.extract(path, saved('[fields]\ntenant = "name"', "own.toml"))
    assert (result.fields["tenant"].status, len(result.findings)) == (status, status == "review")


def test_lost_diacritics_do_not_lose_a_field(saved):
    pdf = table([("Nettoomsattning", "412 730", "398 115"), ("El", "-7 400", "-6 900"), ("Varme", "-900", "-800")])
    assert tieout.extract(saved(as_file(scanned(pdf)), "scan.png"), "brf").fields["revenue"].value == 412_730


def test_without_the_extra_a_picture_is_refused_and_a_picture_page_reported(saved, monkeypatch):
    monkeypatch.setitem(sys.modules, "tieout.read.ocr.engine", None)
    with pytest.raises(tieout.TieoutError, match=r"scan\.png: .*add the extra `ocr` with: .*pip install"):
        tieout.load(saved(as_file(scanned(table())), "scan.png"))
    result = tieout.extract(saved(with_picture_page()), "brf")
    (unread,) = [finding for finding in result.findings if finding.rule == "unread_page"]
    assert "Page 2" in unread.message
    assert "the extra `ocr`" in unread.suggestion
    assert result.fields["change_in_cash"].value is not None


def test_a_cut_off_picture_gets_one_line(saved):
    with pytest.raises(tieout.TieoutError, match=r"scan\.png: the picture is damaged or cut off; save it again"):
        tieout.load(saved(as_file(scanned(table()))[:3000], "scan.png"))


@pytest.mark.parametrize("size", [(1, 1), (3000, 2), (600, 800)])
def test_a_picture_with_no_text_is_reported_not_read_as_empty(saved, size):
    result = tieout.extract(saved(as_file([Image.new("L", size, 255)]), "blank.png"), "brf")
    assert "Page 1 not read: OCR found no text." in [finding.message for finding in result.findings]
