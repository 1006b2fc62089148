"""E-mail, as .eml and as Outlook saves it."""

import io
import struct

import pytest
from compressed_rtf import compress
from PIL import Image
from saved_as import compound, eml, facts_of, findings_of, html, source_of, xlsx

import tieout

TABLE = [["", "2024"], ["Principal", "900.50"], ["Costs", "40.25"]]


def values(source):
    return [str(fact.amount.value) for fact in source.facts]


def test_all_headers_are_kept_and_decoded():
    raw = b"Received: by a\nReceived: by b\nFrom: a@example.com\nAuto-Submitted: auto-generated\nX-Team: K\xf6ln\n"
    raw += b"Subject: =?utf-8?q?Geb=C3?=\n =?utf-8?b?vGhy?= offen\n\nHallo"
    headers = source_of(raw).document.headers
    assert [value for _, value in headers] == [
        "by a",
        "by b",
        "a@example.com",
        "auto-generated",
        "Köln",
        "Gebühr offen",
    ]


@pytest.mark.parametrize(
    ("stated", "real"),
    [
        ("us-ascii", "utf-8"),
        ("iso-8859-1", "utf-8"),
        ("utf-8", "cp1252"),
        ("iso-8859-1", "cp1252"),
        ("x-odd", "cp1252"),
    ],
)
def test_a_wrong_or_unknown_charset(stated, real):
    raw = f"From: a@example.com\nContent-Type: text/plain; charset={stated}\n\nGebühren betragen 12,50 €".encode(real)
    assert facts_of(raw) == [("Gebühren betragen", None, "12.5", "EUR")]


def test_attachments_are_read_recursively_and_a_bad_one_is_a_finding():
    logo = io.BytesIO()
    Image.new("RGB", (90, 30)).save(logo, "PNG")
    inner = eml("See the workbook.", book=xlsx(TABLE))
    source = source_of(eml("Fee: 5 EUR", bad=b"%PDF-1.7 cut", inner=inner, logo=logo.getvalue()), name="m.eml")
    book = source.attached[0].attached[0]
    assert (values(source), book.name, values(book)) == (["5"], "m.eml/inner/book", ["900.50", "40.25"])
    assert [(finding.rule, "m.eml/bad" in finding.message) for finding in source.findings] == [
        ("unread_attachment", True),
        ("unread_picture", False),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Now 200 EUR.\n\nOn 3 May 2024, Bo Ek <bo@example.org>\nwrote:\n> Was 100 EUR.\n",
        "Am 03.05.2024 um 10:00 schrieb Bo Ek:\n> Was 100 EUR. \n\nNow 200 EUR.\n",
        "Now 200 EUR.\n\n-----Ursprüngliche Nachricht-----\nVon: Bo Ek\n\nWas 100 EUR.\n",
        "Now 200 EUR.\n\nFrån: Bo Ek\nSkickat: i fredags\nTill: Åsa\nÄmne: Saldo\n\nWas 100 EUR.\n",
        "<div>Now 200 EUR.</div><blockquote type=cite><p>Was 100 EUR.</p></blockquote>",
        "<p>Now 200 EUR.</p><hr><b>From:</b> Bo<br><b>Sent:</b> Friday<br><b>Subject:</b> Sum<p>Was 100 EUR.</p>",
    ],
)
def test_quoted_history_is_told_from_new_text(text):
    source = source_of(eml(page=text) if text[0] == "<" else eml(text))
    (history,) = source.attached
    assert (values(source), history.document.is_history, values(history)[-1]) == (["200"], True, "100")
    assert source.document.text[slice(*list(history.facts)[-1].evidence.span)] == "100 EUR"


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        (
            "Look",
            "FYI\n\n---------- Forwarded message ---------\nFrom: Bo\nDate: Friday\nSubject: Sum\n"
            "\nNow 200 EUR.\n> Was 100 EUR.",
        ),
        (
            "WG: Sum",
            "FYI\n\nVon: Bo\nGesendet: Freitag\nBetreff: Sum\n"
            "\nNow 200 EUR.\n\nVon: Al\nGesendet: Montag\nBetreff: Sum\n\nWas 100 EUR.",
        ),
        (
            "Fwd: Sum",
            "Begin forwarded message:\n\n> From: Bo\n> Date: Friday\n> Subject: Sum\n"
            ">\n> Now 200 EUR.\n>> Was 100 EUR.",
        ),
    ],
)
def test_a_forwarded_message_is_new_but_what_it_quotes_is_not(subject, text):
    source = source_of(eml(text, subject=subject))
    assert (values(source), values(source.attached[0])) == (["200"], ["100"])


def test_flowed_text_is_joined_even_inside_a_number():
    raw = "From: a@example.com\nContent-Type: text/plain; format=flowed\n\nSkulden är 12 \n500 kr. \n> Var 9 kr. \nHej"
    assert values(source_of(raw)) == ["12500"]


def message(**texts):
    streams = {f"__substg1.0_{tag[1:]}001F": text.encode("utf-16-le") for tag, text in texts.items()}
    return {"__properties_version1.0": b"", **streams}


def test_an_outlook_message_with_a_file_and_a_message_attached():
    outer = message(
        x0037="Saldo", x1000="Räntan är 35 kr.", x0C1A="Bo Ek", x5D01="bo@example.org", x007D="X-Loop: 1\r\n"
    )
    outer["__attach_version1.0_#00000000"] = message(x3707="t.html") | {
        "__substg1.0_37010102": html(TABLE).encode().ljust(4096)
    }
    inner = message() | {"__substg1.0_10090102": compress(rb"{\rtf1\ansi Avgiften \'e4r 60 kr.}")}
    outer["__attach_version1.0_#00000001"] = message(x3001="Earlier") | {"__substg1.0_3701000D": inner}
    source = source_of(compound(outer), name="m.msg")
    assert source.document.headers == (("X-Loop", "1"), ("From", "Bo Ek <bo@example.org>"), ("Subject", "Saldo"))
    assert values(source) == ["35"]
    assert [(one.name, values(one)) for one in source.attached] == [
        ("m.msg/t.html", ["900.50", "40.25"]),
        ("m.msg/Earlier", ["60"]),
    ]


def test_files_inside_winmail_dat():
    attributes = [(0x9002, b"\0" * 14), (0x8010, b"sum.xlsx\0"), (0x800F, xlsx(TABLE))]
    packed = b"".join(struct.pack("<BHHI", 2, name, 6, len(data)) + data + b"\0\0" for name, data in attributes)
    book = source_of(eml("Attached.", winmail=b"\x78\x9f\x3e\x22\0\0" + packed)).attached[0].attached[0]
    assert (book.name, values(book)) == ("file/winmail/sum.xlsx", ["900.50", "40.25"])


def test_a_mail_that_is_cut_off_says_so():
    assert "cut_off" in findings_of(eml("Fee: 5 EUR", notes=b"Fee 6 " * 50)[:-90])


def invoice(number, net):
    lines = [
        f"Invoice number: {number}",
        "Invoice date: 2024-05-03",
        "Seller: Alder Tools Ltd",
        "",
        f"Subtotal   {net}.00 EUR",
    ]
    return "\n".join([*lines, f"VAT 25%     {net // 4}.00 EUR", f"Total      {net + net // 4}.00 EUR"]).encode()


def test_fields_come_from_the_attachment_that_has_them(saved):
    result = tieout.extract(
        saved(eml("Here is our bill.", terms=b"Pay in 30 days.", bill=invoice("A-71", 480))), "invoice"
    )
    assert (result.source.endswith("/bill"), result.fields["total"].value, result.needs_review) == (True, 600, False)
    assert "terms" in next(finding.message for finding in result.findings if finding.rule == "other_documents")


def test_two_complete_documents_in_one_mail_need_review(saved):
    result = tieout.extract(saved(eml("Two bills.", one=invoice("A-71", 480), two=invoice("A-72", 440))), "invoice")
    assert (result.fields["total"].status, result.needs_review) == ("accepted", True)


def test_a_mail_whose_line_ends_were_changed():
    raw = eml("Fee: 5 EUR", book=xlsx(TABLE))
    for changed in (raw.replace(b"\n", b"\r"), raw.replace(b"base64\n", b"base64 \n")):
        assert values(source_of(changed).attached[0]) == ["900.50", "40.25"]
