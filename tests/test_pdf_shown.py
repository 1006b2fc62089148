"""A PDF page is read as its viewer shows it: without what is struck or covered, and with what is filled in."""

import io

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName, PDFString
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas
from saved_as import facts_of, findings_of, source_of

OLD, LEFT, BASE = "Fees were EUR 900.", 60, 680


def page(*steps):
    canvas = Canvas(file := io.BytesIO())
    canvas.setFont("Helvetica", 10)
    canvas.drawString(LEFT, 700, "Rents were EUR 950.")
    for step in steps:
        canvas.saveState()
        step(canvas)
        canvas.restoreState()
    canvas.save()
    return file.getvalue()


def width(text):
    return stringWidth(text, "Helvetica", 10)


def old(canvas):
    canvas.drawString(LEFT, BASE, OLD)


def annotation(kind, rect=(LEFT, BASE - 3, LEFT + 100, BASE + 9), **more):
    entries = {"Type": PDFName("Annot"), "Subtype": PDFName(kind), "Rect": PDFArray(list(rect)), **more}
    return lambda canvas: canvas._addAnnotation(PDFDictionary(entries))


def line(height, left=LEFT, right=None):
    return lambda canvas: canvas.line(left, BASE + height, right or LEFT + width(OLD), BASE + height)


def picture(alpha):
    noise = Image.effect_noise((40, 10), 80).convert("RGBA")
    noise.putalpha(alpha)
    return lambda canvas: canvas.drawImage(ImageReader(noise), LEFT - 5, BASE - 5, 150, 17, mask="auto")


def black_box(canvas):
    canvas.roundRect(LEFT - 5, BASE - 5, 150, 17, 3, stroke=0, fill=1)


def on_blue(canvas, colour):
    canvas.setFillColorRGB(0.2, 0.4, 0.8)
    black_box(canvas)
    canvas.setFillColorRGB(*colour)
    old(canvas)


def in_size(canvas, points):
    canvas.setFont("Helvetica", points)
    old(canvas)


def in_a_form(step, clipped=False):
    def draw(canvas):
        canvas.beginForm("part")
        canvas.setFont("Helvetica", 10)
        canvas.translate(-20, 40)
        step(canvas)
        canvas.endForm()
        if clipped:
            (path := canvas.beginPath()).rect(0, 690, 500, 100)
            canvas.clipPath(path, stroke=0)
        canvas.translate(20, -40)
        canvas.doForm("part")

    return draw


def many_rules(canvas):
    for at in range(200):
        canvas.line(at, 10, at, 12)


END = LEFT + width(OLD)
CORNERS = [LEFT, BASE + 9, END, BASE + 9, LEFT, BASE - 3, END, BASE - 3]
TAKEN_AWAY = {
    "line": (old, line(3)),
    "line in a form": (old, in_a_form(line(3))),
    "strike-out note": (old, annotation("StrikeOut", (LEFT, BASE - 3, END, BASE + 9), QuadPoints=PDFArray(CORNERS))),
    "picture": (old, picture(255)),
    "box, then much else": (old, black_box, many_rules),
    "black on black": (black_box, old),
    "blue on blue": (lambda canvas: on_blue(canvas, (0.2, 0.41, 0.8)),),
    "box note": (old, annotation("Square", (50, BASE - 6, 200, BASE + 13), IC=PDFArray([0, 0, 0]))),
    "clip": (in_a_form(old, clipped=True),),
}
LEFT_STANDING = {
    "underline": (old, line(-1.5)),
    "grid line": (old, line(3, 20, 500)),
    "see-through picture": (old, picture(40)),
    "picture behind": (picture(255), old),
    "yellow on blue": (lambda canvas: on_blue(canvas, (1, 1, 0)),),
    "small print": (lambda canvas: in_size(canvas, 3),),
    "form": (in_a_form(old),),
    "typed note": (annotation("FreeText", Contents=PDFString(OLD), DA=PDFString("/Helv 10 Tf")),),
    "field": (lambda canvas: canvas.acroForm.textfield(OLD, x=LEFT, y=BASE - 20, width=200, height=20, fontSize=10),),
    "bare field": (annotation("Widget", FT=PDFName("Tx"), T=PDFString("a"), V=PDFString(OLD)),),
}


@pytest.mark.parametrize("way", TAKEN_AWAY)
def test_text_that_is_taken_away_is_named_and_not_read(way):
    content = page(*TAKEN_AWAY[way])
    assert [fact[2] for fact in facts_of(content)] == ["950"]
    assert "900" in findings_of(content)["unseen_text"]


@pytest.mark.parametrize("way", LEFT_STANDING)
def test_text_that_shows_is_read(way):
    content = page(*LEFT_STANDING[way])
    assert ([fact[2] for fact in facts_of(content)], findings_of(content)) == (["950", "900"], {})


def test_text_too_small_to_see_is_not_read():
    assert source_of(page(lambda canvas: in_size(canvas, 0.3))).text == "Rents were EUR 950."


def test_a_hidden_note_is_not_read():
    assert len(facts_of(page(annotation("FreeText", Contents=PDFString(OLD), F=32)))) == 1


def test_a_struck_figure_does_not_join_the_one_that_replaces_it():
    start = LEFT + width("Fees were EUR ")
    content = page(lambda canvas: canvas.drawString(LEFT, BASE, "Fees were EUR 900850."), line(3, start, start + 16.7))
    assert source_of(content).text.endswith("Fees were EUR 850.")


def table(rows, *edges, top=600):
    def draw(canvas):
        for at, (label, *figures) in enumerate(rows):
            canvas.drawString(edges[0], top - 15 * at, label)
            for edge, figure in zip(edges[1:], figures, strict=True):
                canvas.drawRightString(edge, top - 15 * at, figure)

    return draw


SALES = [["EUR millions", "2024", "2023"], ["Sales", "4.5", "4.1"], ["Wages", "1.5", "1.4"]]
FEES = [["EUR thousands", "2024", "2023"], ["Audit", "26", "24"], ["Advice", "13", "12"]]


def this_year(content):
    return [(label, value) for label, period, value, _ in facts_of(content) if period == "2024"]


def test_tables_side_by_side_keep_their_own_scales():
    content = page(table(SALES, 60, 200, 260), table(FEES, 310, 450, 510))
    assert this_year(content)[-4:] == [
        ("Sales", "4500000"),
        ("Wages", "1500000"),
        ("Audit", "26000"),
        ("Advice", "13000"),
    ]


def test_a_column_of_remarks_parts_no_table():
    places = [["Location", "2024"], ["Other assets", "2.5"], ["Other debts", "3.5"]]
    content = page(table([row[:2] for row in SALES], 60, 200), table(places, 310, 450))
    assert ("Sales", "2500000") in this_year(content)


def test_a_sideways_table_is_read_but_a_sideways_stamp_is_not():
    def turned(step, angle):
        return lambda canvas: (canvas.translate(300, 300), canvas.rotate(angle), step(canvas))

    prose = table([["The board reviewed the year and found it in line with the plan."]] * 3, 60)
    stamp = turned(lambda canvas: canvas.drawString(0, 200, "Received 12 copies"), -90)
    content = page(prose, turned(table(SALES, 0, 140, 200, top=100), 90), stamp)
    assert this_year(content)[-2:] == [("Sales", "4500000"), ("Wages", "1500000")]
    assert "Received" not in source_of(content).text


def test_a_space_of_no_width_and_a_raised_ordinal():
    def draw(canvas):
        text = canvas.beginText(LEFT, BASE)
        text.textOut("On 23")
        for size, rise, piece in [(6.5, 3.5, "rd"), (10, 0, " June fees were EUR 48"), (0.5, 0, " "), (10, 0, ",215.")]:
            text.setFont("Helvetica", size)
            text.setRise(rise)
            text.textOut(piece)
        canvas.drawText(text)

    assert source_of(page(draw)).text.endswith("On 23rd June fees were EUR 48,215.")
