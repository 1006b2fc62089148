"""Which total a creditor's mail gives, and whether it needs review. Every name is invented."""

from decimal import Decimal

import pytest
from babel.numbers import format_decimal
from example_bills import printed
from example_mail import ROWS, STATEMENT, TOTAL, letter, mail, rules, values
from hypothesis import given, settings
from hypothesis import strategies as st
from saved_as import delimited, docx, word_table, xlsx, zipped

from tieout.intake import stages


@pytest.mark.parametrize(
    ("text", "total"),
    [
        (STATEMENT, "1000.50"),
        ("Der Anspruch beläuft sich auf 847,19 EUR. Täglich kommen 0,41 EUR Zinsen hinzu.", "847.19"),
        ("The card had a limit of €3,500.00. The outstanding balance is €3,962.08.", "3962.08"),
        ("Bei Kündigung betrug der Saldo 11.200,00 EUR. Heute sind es 12.980,44 EUR.", "12980.44"),
        ("Ich habe ihr 3.000 Euro geliehen. 700 Euro sind zurück. Ich bekomme also noch 2.300 Euro.", "2300"),
        ("Das Konto ist mit 1.150,00 € im Soll, der Kredit mit 3.250,00 €. Insgesamt 4.400,00 €.", "4400"),
        ("Judgment was for £510.00. With interest and costs the sum required today is £593.12.", "593.12"),
        ("There is an invoice of €1,290.00 and interest of €37.40. Take off the €225.00 she paid.", "1102.40"),
        ("Ihre Zahl ist zu niedrig. Korrekt sind 1.902,80 €.", "1902.80"),
        ("Kapital 22 000,00 kr\nRänta 4 531,00 kr\nKostnader 780,00 kr", "27311"),
        ("She owes €640.00.\n\nBeware of fraud: we never change our bank details.", "640"),
        ("Es sind jetzt 1.688,02 €.\n\n> Sie nannten uns eine Gesamtforderung von 1.431,77 €.", "1688.02"),
        ("> Is the balance €1,760.00?\n\nNo, it has gone up to €2,015.00.", "2015"),
        ("Die Forderung beträgt 820,00 € zuzüglich laufender Zinsen ab dem 08.12.2026.", "820"),
        ("Derzeit ausstehend: 714,35 €\nIhr Einkaufsrahmen: 1.500,00 €", "714.35"),
        ("She owes €820.00. Nothing has been paid.", "820"),
        ("Wie besprochen: Frau Irma Tessloff, 3.499,10 EUR.", "3499.10"),
        ("Skulden består av kapital 2 400,00 kr, ränta 353,18 kr och kostnader 180,00 kr.", "2933.18"),
        ("Arrears: €486.00\nMinimum payment: €162.00\nFull balance: €6,034.90", "6034.90"),
        ("That figure is correct.\n\n> Our client says that she owes you €990.00.", "990"),
        ("Den totala skulden uppgår till 4 318,60 kr, varav 3 700,00 kr är kapital.", "4318.60"),
        ("The last €402.18 was written off.\n\nCurrent balance: €0.00", "0"),
        ("Stand 30.06.2026: 1.954,10 €\nStand 30.11.2026: 2.019,44 €", "2019.44"),
        ("Balance at 30 November 2026: £880.10\nBalance at 30 June 2026: £954.10", "880.10"),
        ("HF 2.200,00\nZinsen 289,50\nZahlung 100,00\n= 2.389,50 EUR", "2389.50"),
        ("Die Rechnung über 2.480,00 € ist nicht beglichen. Mahnkosten von 10,00 € haben wir storniert.", "2480"),
    ],
)
def test_a_plain_statement_goes_straight_through(triaged, text, total):
    result = triaged(text)
    assert (result.intent, result.needs_review) == ("debt_statement", False)
    assert result.fields["total_claim"].value == Decimal(total)


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("<ul><li>Rent: £410.00</li><li>Water: £735.50</li><li>Court costs: £95.00</li></ul>", "1240.50"),
        ("Zwei Rechnungen sind unbezahlt: eine über 980,00 € und eine über 550,00 €.", "1530"),
        ("Der Wagen brachte 400,00 €. Von dem Saldo von 1.130,00 € verbleibt eine Forderung von 730,00 €.", "730"),
    ],
)
def test_a_total_is_reported_with_its_own_probability_and_passes_by_it(triaged, text, total):
    field = triaged(text).fields["total_claim"]
    assert (field.value, field.status) == (Decimal(total), "review")
    assert field.confidence < 0.7


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("Come Friday, another £45.00 lands. The total outstanding balance is £1,240.50.", "unsure_total"),
        ("Die Gesamtforderung beträgt 1.240,50 €. Die Versicherung übernimmt 400,00 €.", "unsure_total"),
        ("Hauptforderung: 1.200,00 €\nZinsen: 140,00 €\nGesamtforderung: 1.850,00 €", "components_add_up"),
        ("Hauptforderung 1.200,00 €, Zinsen 140,00 €. Gesamtforderung: 1.850,00 €.", "conflict"),
        ("Sie schuldet uns 4.100,00 €. Die Gesamtforderung beträgt 5.400,00 €.", "conflict"),
        ("Kapital: 900,00 €\nZinsen: 40,00 €\nUnterm Strich: 990,00 €", "unsure_total"),
        ("Die Forderung beträgt 490,00 €.\n\nKapital: 350,00 €\nZinsen: 40,00 €\nSumme: 390,00 €", "conflict"),
        ("Sie schuldet 1.500,00 €. Davon gehen ihre Zahlungen ab.", "unsure_total"),
        ("Hauptforderung: 500,00 €\nKosten: 15,00 €\nZinsen: 5 Prozentpunkte über dem Basiszins", "unsure_total"),
        ("Wir stimmen dem Vergleich zu: 30 Raten zu 50,00 €, insgesamt 1.500,00 €.", "unsure_total"),
        ("Sie schuldet 900,00 €. Die Zinsen sind noch nicht enthalten.", "unsure_total"),
        ("Die Rechnung über 1.250,00 € ist, bis auf eine Rate von 200,00 €, offen. Dazu 9 € Zinsen.", "unsure_total"),
        ("Der Saldo ist 2.000,00 €. Die Hälfte kam von ihrem Bruder.", "unsure_total"),
        ("We are owed €500.00. She also never paid for the course, which was €360.00.", "unsure_total"),
        ("Offen ist die Rechnung über 320,00 €. Die Rechnung über 610,00 € hat sie bezahlt.", "unsure_total"),
        ("Yes.\n\n> Does she still live there? She owes you €990.00.", "unsure_total"),
    ],
)
def test_a_doubtful_total_is_reviewed(triaged, text, rule):
    result = triaged(text)
    assert result.fields["total_claim"].status == "review"
    assert rule in rules(result)


@pytest.mark.parametrize(
    ("text", "needs_review"),
    [
        ("You asked about your client Ann Lisk.\n\nAccount holder: Tom Quay\nBalance: £512.00", True),
        ("Account holder: Tom Quay\nBalance: £512.00\n\n> What does our client Ann Lisk owe you?", True),
        ("You asked about your client Ann Lisk.\n\nAccount holder: Mrs Ann Marie Lisk\nBalance: £512.00", False),
    ],
)
def test_a_total_is_reviewed_if_two_people_are_named_as_the_client(triaged, text, needs_review):
    result = triaged(text)
    assert (result.fields["total_claim"].value, result.needs_review) == (512, needs_review)
    assert any("Tom Quay" in finding.message for finding in result.findings) == needs_review


def test_a_sum_over_two_file_numbers_is_not_filed_under_one(triaged):
    result = triaged("Az. KW-1001: 400,00 EUR\nAz. KW-1002: 250,00 EUR\nGesamtforderung: 650,00 EUR", "Irma Tessloff")
    assert (result.fields["total_claim"].status, "several_debts" in rules(result)) == ("review", True)
    assert not triaged(f"Kundennummer: 7741208\nVertragsnummer: 3190554\n\n{STATEMENT}", "Auskunft").needs_review


def test_the_sum_of_two_accounts_is_offered_for_review(triaged):
    result = triaged("She has two accounts with us.\n\nWater\nBalance: £310.40\n\nBroadband\nBalance: £95.15")
    assert (result.fields["total_claim"].value, result.needs_review) == (Decimal("405.55"), True)


def test_a_fee_note_gives_its_printed_sum_for_review(triaged):
    note = letter(["Geschäftsgebühr", "90,00"], ["Auslagen", "18,00"], ["Gesamtbetrag der Kosten", "108,00"])
    result = triaged("Die Kosten treten neben die Hauptforderung von 940,00 €.", a_pdf=note)
    assert (result.fields["total_claim"].value, result.needs_review) == (108, True)


@pytest.mark.parametrize(
    "text",
    [
        "Die Aufstellung finden Sie anbei.\n\nKranwell AG, Grundkapital 500.000,00 EUR",
        "Sie hatte ein Darlehen über 12.000,00 €. Den Stand zeigt die beigefügte Abrechnung.",
        "Die Höhe steht erst im Mai fest. Die Miete betrug 520,00 €.",
        "Ich schaue nach.\n\n> Schuldet sie Ihnen wirklich eine Gesamtforderung von 1.900,00 €?",
        "I can confirm that we have your letter.\n\n> She says that the balance is €990.00.",
    ],
)
def test_no_amount_is_made_up(triaged, text):
    result = triaged(text)
    assert (result.intent, result.fields["total_claim"].value, result.needs_review) == ("debt_statement", None, True)


@pytest.mark.parametrize(
    "file",
    [
        {"a_pdf": letter(*ROWS, TOTAL)},
        {"a_csv": delimited([["Posten", "EUR"], *ROWS, TOTAL], ";")},
        {"a_docx": docx(word_table([*ROWS, TOTAL]))},
        {"a_xlsx": xlsx([["Capital", 1000], ["Interest", 80.5], ["Fees", 120], ["Receipts", -200], ["Total", 1000.5]])},
        {"a_zip": zipped({"a.pdf": letter(*ROWS, TOTAL)})},
        {"a_pdf": letter(*ROWS)},
    ],
    ids=["pdf", "csv", "docx", "xlsx", "zip", "derived"],
)
def test_the_claim_and_its_components_come_from_an_attachment(triaged, file):
    result = triaged("Anbei die Aufstellung zu Frau Irma Tessloff.", **file)
    assert not result.needs_review
    amounts = [result.fields[name].value for name in ("total_claim", "principal", "interest", "costs", "payments")]
    assert amounts == [Decimal("1000.5"), 1000, Decimal("80.5"), 120, 200]
    assert "reply.eml/a." in result.fields["total_claim"].evidence[0].source


@pytest.mark.parametrize(
    ("rows", "total"),
    [
        ("Date;Text;Charged;Received;Running total|1/8/26;Rent;850;;850|5/8/26;Transfer;;462,50;387,50", "387.50"),
        ("Faktura;Belopp;Betalt;Kvar|1001;499,00;0,00;499,00|1002;541,12;100,00;441,12", "940.12"),
        ("Text;Betrag|Saldovortrag;-540,00|Sollzinsen;-16,30|Einzahlung;50,00|Kontostand;-506,30", "506.30"),
        ("Invoice;Net;VAT;Gross|1041;600;120;720|1077;500;100;600|Total;1100;220;1320", "1320"),
        ("Monat;Miete;Zinsen;Summe|Juli;295,00;12,00;307,00|August;295,00;9,00;304,00", "611"),
    ],
)
def test_a_ledger_of_several_columns_gives_what_is_left(triaged, rows, total):
    result = triaged("Siehe Anlage.", a_csv=rows.replace("|", "\n"))
    assert result.fields["total_claim"].value == Decimal(total)


def test_a_unit_price_is_no_component(triaged):
    result = triaged("Sie hat 24 Beiträge à 39,90 € nicht gezahlt, macht 957,60 €. Dazu kommen 7,20 € Gebühren.")
    assert result.fields["total_claim"].value == Decimal("964.80")


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("Die Forderung beträgt 1.000,50 €.", None),
        ("Die Forderung beträgt 950,00 €.", "conflict"),
        ("Die Forderung beträgt 1.500,00 €.", "conflict"),
    ],
)
def test_a_text_and_a_table_give_one_total_or_a_conflict(triaged, body, reason):
    result = triaged(body, a_pdf=letter(*ROWS, TOTAL))
    assert (result.fields["total_claim"].value, result.review_reason) == (Decimal("1000.5"), reason)


def test_two_statements_that_differ_are_reviewed_even_if_the_text_sides_with_one(triaged):
    files = {"a_pdf": letter(["Gesamtforderung", "1.000,50"]), "b_pdf": letter(["Gesamtforderung", "1.040,00"])}
    assert [triaged(text, **files).review_reason for text in ("Anbei.", STATEMENT)] == ["conflict", "conflict"]


def test_an_old_invoice_and_the_terms_are_no_rivals(triaged):
    invoice = letter(["Lieferung", "500,00"], ["Umsatzsteuer 19 %", "95,00"], ["Rechnungsbetrag", "595,00"])
    terms = printed("Bedingungen\n\nForderungen können an Dritte abgetreten werden.\nSchecks lehnen wir ab.")
    result = triaged(f"{STATEMENT} Die Rechnung liegt bei.", a_pdf=invoice, b_pdf=terms)
    assert (result.intent, values(result)["total_claim"], result.needs_review) == ("debt_statement", "1000.5", False)


@pytest.mark.parametrize(
    "note",
    [
        "Sie hat inzwischen 500,00 € gezahlt.",
        "Die Aufstellung ist leider veraltet.",
        "Anbei. Es fehlen noch die Gerichtskosten.",
        "After her last payment it was €1,400.00.",
        "That figure is correct.\n\n> She says that the balance is €1,400.00.",
    ],
)
def test_a_note_that_knows_better_than_its_statement_sends_it_to_review(triaged, note):
    result = triaged(note, a_pdf=letter(*ROWS, TOTAL))
    assert (result.fields["total_claim"].status, result.needs_review) == ("review", True)


def test_another_balance_in_the_subject_or_an_old_statement_is_doubted(triaged):
    assert triaged(STATEMENT, "KW-20418: Saldo 2.940,00 €").fields["total_claim"].status == "review"
    old = printed("Stand: 31.03.2022\n\nGesamtforderung: 2.100,00 EUR")
    assert triaged("Anbei.", a_pdf=old).fields["total_claim"].status == "review"


def test_a_letter_from_years_ago_is_no_rival_to_what_it_has_become(triaged):
    old = printed("Altenbrück, 14.03.2022\n\nGesamtforderung: 2.100,00 EUR")
    result = triaged("Die Forderung beträgt heute 2.644,20 €.", a_pdf=old)
    assert (values(result)["total_claim"], result.needs_review) == ("2644.2", False)


def test_the_court_order_that_a_claim_has_grown_from_is_no_rival(triaged):
    order = printed("Vollstreckungsbescheid\n\nHauptforderung: 700,00 EUR\nKosten: 30,00 EUR\nSumme: 730,00 EUR")
    result = triaged("Anbei.", a_pdf=letter(*ROWS, TOTAL), b_pdf=order)
    assert (values(result)["total_claim"], result.fields["total_claim"].status) == ("1000.5", "accepted")


@settings(max_examples=25, deadline=None)
@given(
    st.lists(st.decimals(20, 9_999, places=2), min_size=3, max_size=3),
    st.sampled_from(["de", "en", "sv"]),
    st.booleans(),
)
def test_components_give_their_sum_and_a_total_that_is_off_is_reviewed(parts, locale, is_off):
    rows = [*zip(("Principal", "Interest", "Costs"), parts, strict=True), *[("Total", sum(parts) + 2)] * is_off]
    text = "\n".join(f"{label}: {format_decimal(amount, '#,##0.00', locale)} EUR" for label, amount in rows)
    result = stages.run_stages(stages.Original("a.eml", mail(text)))
    assert (result.fields["total_claim"].value, result.needs_review) == (sum(parts) + 2 * is_off, is_off)
    assert ("components_add_up" in rules(result)) == is_off
