"""Only what a reader sees on the page is read, spelt as the reader sees it."""

import sys

import pytest
from example_report import ASSETS, REVENUE, Report, spaced
from typeset import LEFT, RIGHT, Typesetter

import tieout


class Haunted(Typesetter):
    """Calls `haunt` wherever this year's revenue is set."""

    def __init__(self, haunt):
        super().__init__()
        self.haunt = haunt

    def put(self, x, text, bold=False, size=8.5, right=False):
        super().put(x, text, bold, size, right)
        if text == spaced(REVENUE[0]):
            self.canvas.saveState()
            self.haunt(self, x, text)
            self.canvas.restoreState()


def overprinted(pdf, x, text):
    pdf.canvas.drawRightString(x + 0.3, pdf.y, text)


def white(pdf, x, text):
    pdf.canvas.setFillGray(1)
    pdf.canvas.drawRightString(x - 48, pdf.y, "9")


def unpainted(pdf, x, text):
    pdf.canvas.drawRightString(x - 48, pdf.y, "9", mode=3)


def watermark(pdf, x, text):
    pdf.canvas.translate(x - 60, pdf.y - 10)
    pdf.canvas.rotate(35)
    pdf.canvas.drawString(0, 0, "UTKAST 2")


def whited_out(pdf, x, text):
    pdf.canvas.drawRightString(x - 54, pdf.y, "9")
    pdf.canvas.setFillGray(1)
    pdf.canvas.rect(x - 62, pdf.y - 3, 10, 12, stroke=0, fill=1)


def typed_again(pdf, x, text):
    pdf.canvas.drawRightString(x, pdf.y, "777 777 777 777")
    pdf.canvas.setFillGray(0.9)
    pdf.canvas.rect(x - 80, pdf.y - 3, 82, 12, stroke=0, fill=1)
    pdf.canvas.setFillGray(0)
    pdf.canvas.drawRightString(x, pdf.y, text)


def highlighted(pdf, x, text):
    pdf.canvas.setFillColorRGB(1, 1, 0, alpha=0.4)
    pdf.canvas.rect(x - 80, pdf.y - 3, 82, 12, stroke=0, fill=1)


@pytest.mark.parametrize("haunt", [overprinted, white, unpainted, watermark, whited_out, typed_again, highlighted])
def test_hidden_and_doubled_text_adds_no_facts(saved, shown, haunt):
    clean, haunted = Typesetter(), Haunted(haunt)
    for pdf in (clean, haunted):
        Report().set(pdf)
    assert shown(saved(haunted.finish(), "haunted.pdf")) == shown(saved(clean.finish()))


class Garbling(Typesetter):
    """Its font draws the right letters, but calls them something else."""

    def __init__(self, claims):
        super().__init__()
        self.claims = claims

    def finish(self):
        data = super().finish()
        for letter, claimed in self.claims.items():
            named = b"> <%04X>" % ord(letter)
            assert named in data
            data = data.replace(named, b"> <%04X>" % ord(claimed))
        return data


@pytest.mark.parametrize("claimed", ['!"#', "\ue001\ue002\ue003"])
def test_a_font_that_misnames_its_letters_is_mended(saved, claimed):
    Report().set(pdf := Garbling(dict(zip("åäö", claimed, strict=True))))
    fields = tieout.extract(saved(pdf.finish())).fields
    assert fields["total_assets"].value == ASSETS[0]
    assert fields["revenue"].evidence[0].row == "Nettoomsättning"


def test_a_lost_ligature_is_restored(saved):
    class Ligatures(Garbling):
        def put(self, x, text, bold=False, size=8.5, right=False):
            super().put(x, text.replace("tt", "π"), bold, size, right)

    Report().set(pdf := Ligatures({"π": "\ue000"}))
    assert tieout.extract(saved(pdf.finish())).fields["revenue"].evidence[0].row == "Nettoomsättning"


def test_a_page_that_cannot_be_read_is_reported(saved, monkeypatch):
    monkeypatch.setitem(sys.modules, "tieout.read.ocr.engine", None)  # as without the extra
    pdf = Garbling(dict.fromkeys("πΩ∂", "\ue000"))
    Report().set(pdf)
    for _ in range(12):
        pdf.put(LEFT, "πΩ∂ ∂πΩπ Ωπ∂∂ ππΩ")
        pdf.down()
    result = tieout.extract(saved(pdf.finish()))
    assert [f.rule for f in result.findings if "7" in f.message.split()] == ["unread_page"]
    assert result.needs_review
    assert result.fields["total_assets"].status == "accepted"


def test_the_box_is_where_the_amount_is_set(saved):
    [evidence] = tieout.extract(saved(Report(current_last=True).pdf())).fields["total_assets"].evidence
    assert (evidence.page, evidence.text, evidence.column) == (3, spaced(ASSETS[0]), "2024-12-31")
    assert evidence.box.right == pytest.approx(RIGHT, abs=1)
    assert 40 < evidence.box.right - evidence.box.left < 70


def test_a_second_report_in_the_file_is_set_aside(saved):
    pdf = Typesetter()
    Report().set(pdf)
    Report(amount=lambda amount: spaced(amount * 2), name="Brf Grannen").set(pdf)
    result = tieout.extract(saved(pdf.finish()))
    assert result.fields["total_assets"].value == ASSETS[0]
    assert result.fields["total_assets"].status == "accepted"
    assert any(f.rule == "second_document" and "page 7" in f.message for f in result.findings)


def test_a_ligature_that_a_browser_printed_stays_in_its_word(saved):
    pdf = Typesetter()
    pdf.canvas.setFont("Regular", 10)
    x = LEFT
    for piece in ("The ", "ﬁ", "rst pro", "ﬁ", "t came in ", "ﬁ", "ve years, and was 40 million."):
        pdf.canvas.addLiteral("/Span <</ActualText (fi)>> BDC" if piece == "ﬁ" else "/Span BMC")
        pdf.canvas.drawString(x, pdf.y, piece)
        pdf.canvas.addLiteral("EMC")
        x += pdf.canvas.stringWidth(piece)
    pdf.down()
    assert (
        tieout.load(saved(pdf.finish()))._sources[0].text == "The first profit came in five years, and was 40 million."
    )
