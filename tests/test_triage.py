"""A creditor's mail through the three stages. Every name is invented."""

import csv
import json
import re
from decimal import Decimal
from pathlib import Path

import pytest
from babel.numbers import format_decimal
from example_bills import printed
from example_inbox import mbox
from example_mail import ROWS, STATEMENT, TOTAL, letter, mail, rules, values
from hypothesis import given, settings
from hypothesis import strategies as st
from model_server import Fail, ModelServer, cite, citing
from saved_as import delimited, docx, word_table, xlsx, zipped
from typer.testing import CliRunner

import tieout
from tieout.cli import app
from tieout.intake import stages
from tieout.intake.results import Classification, Extracted
from tieout.jobs.extract.agents import debt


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
        ("<ul><li>Rent: £410.00</li><li>Water: £735.50</li><li>Court costs: £95.00</li></ul>", "1240.50"),
        ("She owes €640.00.\n\nBeware of fraud: we never change our bank details.", "640"),
        ("Es sind jetzt 1.688,02 €.\n\n> Sie nannten uns eine Gesamtforderung von 1.431,77 €.", "1688.02"),
        ("> Is the balance €1,760.00?\n\nNo, it has gone up to €2,015.00.", "2015"),
        ("Die Forderung beträgt 820,00 € zuzüglich laufender Zinsen ab dem 08.12.2026.", "820"),
        ("Derzeit ausstehend: 714,35 €\nIhr Einkaufsrahmen: 1.500,00 €", "714.35"),
        ("She owes €820.00. Nothing has been paid.", "820"),
        ("Wie besprochen: Frau Irma Tessloff, 3.499,10 EUR.", "3499.10"),
        ("Zwei Rechnungen sind unbezahlt: eine über 980,00 € und eine über 550,00 €.", "1530"),
        ("Der Wagen brachte 400,00 €. Von dem Saldo von 1.130,00 € verbleibt eine Forderung von 730,00 €.", "730"),
        ("Skulden består av kapital 2 400,00 kr, ränta 353,18 kr och kostnader 180,00 kr.", "2933.18"),
        ("Arrears: €486.00\nMinimum payment: €162.00\nFull balance: €6,034.90", "6034.90"),
        ("That figure is correct.\n\n> Our client says that she owes you €990.00.", "990"),
    ],
)
def test_a_plain_statement_goes_straight_through(triaged, text, total):
    result = triaged(text)
    assert (result.intent, result.needs_review) == ("debt_statement", False)
    assert result.fields["total_claim"].value == Decimal(total)


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("Hauptforderung 1.200,00 €, Zinsen 140,00 €. Gesamtforderung: 1.850,00 €.", "components_add_up"),
        ("Sie schuldet uns 4.100,00 €. Die Gesamtforderung beträgt 5.400,00 €.", "conflict"),
        ("Sie schuldet entweder 1.900,00 € oder 2.600,00 €.", "unsure_total"),
        ("Kapital: 900,00 €\nZinsen: 40,00 €\nUnterm Strich: 990,00 €", "unsure_total"),
        ("Die Forderung beträgt 490,00 €.\n\nKapital: 350,00 €\nZinsen: 40,00 €\nSumme: 390,00 €", "conflict"),
        ("Sie schuldet 1.500,00 €. Davon gehen ihre Zahlungen ab.", "unsure_total"),
        ("The balance at 1 January 2023 came to €1,900.00.", "unsure_total"),
        ("Hauptforderung: 500,00 €\nKosten: 15,00 €\nZinsen: 5 Prozentpunkte über dem Basiszins", "unsure_total"),
        ("Wir stimmen dem Vergleich zu: 30 Raten zu 50,00 €, insgesamt 1.500,00 €.", "unsure_total"),
        ("Sie schuldet 900,00 €. Die Zinsen sind noch nicht enthalten.", "unsure_total"),
        ("Warenkorb: 714,35 €\nBonusstufe: 1.500,00 €", "unsure_total"),
        ("Forderung vom 01.03.2025: 500,00 €\nForderung vom 02.04.2026: 700,00 €", "conflict"),
        ("Die Rechnung über 1.250,00 € ist, bis auf eine Rate von 200,00 €, offen. Dazu 9 € Zinsen.", "unsure_total"),
        ("Den Saldo von 330,00 € hat sie gestern beglichen.", "unsure_total"),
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
        ("Faktura;Belopp;Betalt;Kvar|1001;499,00;0,00;499,00|1002;541,12;100,00;441,12|Summa;;;940,12", "940.12"),
        ("Text;Betrag|Saldovortrag;-540,00|Sollzinsen;-16,30|Einzahlung;50,00|Kontostand;-506,30", "506.30"),
        ("Invoice;Net;VAT;Gross|1041;600;120;720|1077;500;100;600|Total;1100;220;1320", "1320"),
        ("Monat;Miete;Zinsen;Summe|Juli;295,00;12,00;307,00|August;295,00;9,00;304,00", "611"),
    ],
)
def test_a_ledger_of_several_columns_gives_what_is_left(triaged, rows, total):
    result = triaged("Siehe Anlage.", a_csv=rows.replace("|", "\n"))
    assert result.fields["total_claim"].value == Decimal(total)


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


def test_the_court_order_that_a_claim_has_grown_from_is_no_rival(triaged):
    order = printed("Vollstreckungsbescheid\n\nHauptforderung: 700,00 EUR\nKosten: 30,00 EUR\nSumme: 730,00 EUR")
    result = triaged("Anbei.", a_pdf=letter(*ROWS, TOTAL), b_pdf=order)
    assert (values(result)["total_claim"], result.fields["total_claim"].status) == ("1000.5", "accepted")


def test_a_sheet_without_a_currency_has_that_of_its_mail(triaged):
    result = triaged("Sie schuldet 1.001,00 €.", a_csv=delimited([["Posten", "Betrag"], *ROWS, TOTAL], ";"))
    assert [result.fields[name].unit for name in ("total_claim", "principal")] == ["EUR", "EUR"]


def test_a_schedule_gives_the_instalment_and_the_count(triaged):
    rows = [["Rate", "Fällig am", "Betrag"], *([str(n), f"15.0{n}.2027", "285,00"] for n in range(1, 5))]
    result = triaged(
        "Wir stimmen der Ratenzahlung zu. Der Tilgungsplan über die Forderung von 1.140,00 € liegt bei.",
        a_csv=delimited(rows, ";"),
    )
    assert [values(result)[name] for name in ("total_claim", "instalment_amount", "instalment_count")] == [
        "1140",
        "285",
        "4",
    ]


def test_a_list_of_several_clients_is_not_accepted_as_one_claim(triaged):
    result = triaged("List attached.", a_csv="Name,Balance\nAnn Lisk,410.00\nTom Quay,1220.50\n")
    assert (result.fields["total_claim"].status != "accepted", result.needs_review) == (True, True)


def test_an_unreadable_attachment_is_flagged_and_the_rest_goes_on(triaged):
    result = triaged(STATEMENT, a_pdf=letter(TOTAL)[:200])
    assert (values(result)["total_claim"], result.needs_review) == ("1000.5", True)
    assert "unread_attachment" in rules(result)


def test_a_field_that_fails_is_null_and_the_rest_goes_on(triaged, monkeypatch):
    monkeypatch.setattr(debt, "reference_of", lambda paper: 1 / 0)
    result = triaged(STATEMENT)
    assert (values(result)["total_claim"], values(result)["client_name"]) == ("1000.5", "Irma Tessloff")
    assert (result.fields["reference"].value, result.needs_review) == (None, True)
    assert [finding.fields for finding in result.findings if finding.rule == "agent_failed"] == [("reference",)]


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("Wir sind einverstanden, dass sie die Forderung von 1.800,00 € in 36 Raten zu 50,00 € zahlt.", "1800 50 36"),
        ("Sie mag die 960,00 € in zwölf Monatsraten von 80,00 € zahlen.", "960 80 12"),
        ("We reject €40.00 a month. We would accept 48 payments of €70.00 on the €3,360.00.", "3360 70 48"),
        ("Vi godtar att skulden på 2 700 kr betalas med 90 kr i månaden under 30 månader.", "2700 90 30"),
        (
            "Wir stimmen zu. Auf unsere Forderung von 780,00 € entfallen 12 Raten zu 30,00 €, also 360,00 €.",
            "780 30 12",
        ),
        ("Gern so: elf mal 60 Euro, dann ist die Schuld von 660 Euro abbezahlt.", "660 60 11"),
        ("Einverstanden.\n\n> Sie kann Ihre Forderung von 1.000,00 € in 40 Raten à 25,00 € zahlen.", "1000 25 40"),
    ],
)
def test_a_plan_has_its_terms(triaged, text, terms):
    result = triaged(text)
    assert result.intent == "payment_plan"
    assert [values(result)[name] for name in ("total_claim", "instalment_amount", "instalment_count")] == terms.split()


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Bei einer Quote von 3 % können wir nicht zustimmen.", "quota_too_low"),
        ("Vi säger nej till förslaget. Det räcker inte.", "quota_too_low"),
        ("We reject the offer, since it came without proof of income.", "missing_documents"),
        ("Die Forderung haben wir im April an die Tessmer GmbH verkauft.", "claim_sold"),
        ("Hon har aldrig varit kund hos oss.", "not_our_client"),
        ("She obtained the loan with forged payslips. We will not take part.", "fraud_alleged"),
        ("An Vergleichen nehmen wir grundsätzlich nicht teil.", "other"),
    ],
)
def test_a_rejection_has_its_reason(triaged, text, reason):
    result = triaged(text)
    assert (result.intent, values(result)["reason_code"]) == ("rejection", reason)


@pytest.mark.parametrize(
    "text",
    [
        "Bevor wir zustimmen: Ist im Einkommen von 1.720,00 EUR das Weihnachtsgeld enthalten?",
        "Wofür sind die 240,00 € im Haushaltsplan gedacht?",
        "Please send us a signed authority.",
        "Gäller förslaget på 250 kr i månaden från januari?",
    ],
)
def test_a_question_is_an_inquiry_without_a_claim(triaged, text):
    result = triaged(text)
    assert (result.intent, result.fields["total_claim"].value) == ("inquiry", None)


@pytest.mark.parametrize(
    ("text", "client", "reference"),
    [
        ("Guten Tag,\n\nHerr Wiko Brandsen schuldet 90,00 €. Unser Az.: 311/25 MK", "Wiko Brandsen", "311/25 MK"),
        ("Schuldnerin: Tessloff, Irma\nIhr Zeichen: SB-7712\nUnser Zeichen: 4402.118", "Irma Tessloff", "4402.118"),
        ("Dear Mr Tom Quay,\n\nUna Pellow has account LR-8821.\n\nRegards\nAnn Lisk", "Una Pellow", "LR-8821"),
        ("Dear Adviser,\n\nGrace Pellow's balance is €90.00. Ref RS 26/204", "Grace Pellow", "RS 26/204"),
        ("Ärende 77120: Sara Nyvalls skuld är 900 kr.", "Sara Nyvall", "77120"),
    ],
)  # fmt: skip
def test_the_client_and_the_file_number_are_told_from_other_people_and_numbers(triaged, text, client, reference):
    found = values(triaged(text, "Reply"))
    assert (found["client_name"], found["reference"]) == (client, reference)


def test_spaces_that_a_server_adds_to_encoded_lines_split_no_amount(saved):
    head = "From: a@kranwell.example\nSubject: KW-20418\nContent-Transfer-Encoding: quoted-printable\n\n"
    result = tieout.triage(saved(f"{head}The balance is EUR 1,2=  \n40.50 today.\n", "a.eml"))
    assert result.fields["total_claim"].value == Decimal("1240.50")


@pytest.mark.parametrize(
    ("text", "creditor"),
    [
        ("Guten Tag,", "Kranwell Inkasso"),
        ("Wir vertreten die Funkwerk Ost GmbH.", "Funkwerk Ost GmbH"),
        ("Gläubiger: Stadtwerke Altenbrück, Am Markt 3\nUnser Zeichen: 4711/22", "Stadtwerke Altenbrück"),
        ("Gläubigerin:\nBank für Handel AG", "Bank für Handel AG"),
        ("Creditor: mobilo Ltd", "mobilo Ltd"),
        ("Our client: Northgate Water. Please write to us only.", "Northgate Water"),
        ("Original creditor: Funkwerk Ltd\nCurrent creditor: Tarn Capital Ltd", "Tarn Capital Ltd"),
        ("Ursprünglicher Gläubiger: Funkwerk Ost GmbH", "Kranwell Inkasso"),
        ("Gläubiger: siehe Anlage\nGläubiger-ID: DE98ZZZ09999999999", "Kranwell Inkasso"),
    ],
)
def test_the_creditor_is_who_holds_the_claim_now_or_else_the_sender(triaged, text, creditor):
    assert values(triaged(f"{text}\n\n{STATEMENT}"))["creditor"] == creditor


def test_a_model_may_find_a_total_but_not_vouch_for_it(triaged):
    said = {"intent": "debt_statement"}
    found = citing(cite("total_claim", "480,00 €"))
    with ModelServer(lambda asked: said if asked.output == "Opinion" else found) as server:
        result = triaged("Es bleibt beim Angebot von 480,00 €, wie gehabt.", model=server.models())
    assert (result.fields["total_claim"].value, result.fields["total_claim"].status) == (480, "review")


def test_a_model_that_fails_leaves_the_rules_result(triaged):
    with ModelServer(Fail(400)) as server:
        result = triaged("Zur Kenntnis.", model=server.models())
    assert (result.intent, result.needs_review) == ("debt_statement", True)
    assert "model_failed" in rules(result)


@pytest.mark.parametrize("text", [STATEMENT, "Die Forderung beträgt 1.500,00 €.", "Wir lehnen ab: zu wenig."])
def test_the_stages_give_the_same_through_their_checkpoints(text):
    data = mail(text, a_pdf=letter(*ROWS, TOTAL), b_pdf=b"%PDF-1.4")

    def stored(result):
        return json.loads(json.dumps(result.to_dict(), sort_keys=True))

    kind = Classification.from_dict(stored(stages.classify(stages.Original("a.eml", data))))
    found = Extracted.from_dict(stored(stages.extract(stages.Original("a.eml", data), kind)))
    result = stages.consolidate(stages.Original("a.eml", b""), kind, found)
    assert stored(result) == stored(stages.run_stages(stages.Original("a.eml", data)))


@settings(max_examples=25, deadline=None)
@given(
    st.tuples(*(st.decimals(least, 9 * least, places=2) for least in (1_000, 100, 10))),
    st.sampled_from(["de", "en", "sv"]),
    st.booleans(),
)
def test_components_give_their_sum_and_a_total_that_is_off_is_reviewed(parts, locale, is_off):
    rows = [*zip(("Principal", "Interest", "Costs"), parts, strict=True), *[("Total", sum(parts) + 2)] * is_off]
    text = "\n".join(f"{label}: {format_decimal(amount, '#,##0.00', locale)} EUR" for label, amount in rows)
    result = stages.run_stages(stages.Original("a.eml", mail(text)))
    assert result.fields["total_claim"].value == sum(parts) + 2 * is_off
    assert ("components_add_up" in rules(result)) == is_off


WORDS = "Saldo|nicht|Raten|zu|Herr|Ute|von|Zinsen|€|12,50|1.200|36|x|-|?|.|,|(|:|\n|\n> |\t|%|Az.|ja|Summe|0,00"


@settings(max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split("|")), max_size=30))
def test_no_text_breaks_a_stage_or_is_dropped(words):
    result = stages.run_stages(stages.Original("a.eml", mail(" ".join(words))))
    assert "agent_failed" not in rules(result)
    assert result.fields


def test_a_dunning_letter_is_detected_as_a_claim(saved):
    text = "Zahlungserinnerung\n\nDie Rechnung R-2041 in Höhe von 698,00 € wurde trotz Fälligkeit nicht bezahlt."
    result = tieout.extract(saved(printed(text)))
    assert (result.schema, result.fields["total_claim"].value) == ("creditor-claim", 698)


def test_the_command_prints_saves_and_signals_review(saved, tmp_path):
    clear = saved(mail(STATEMENT), "clear.eml")
    torn = saved(mail("Die Forderung beträgt 1.500,00 €.", a_pdf=letter(*ROWS, TOTAL)), "torn.eml")

    def run(*arguments):
        return CliRunner().invoke(app, ["triage", *map(str, arguments)], env={"COLUMNS": "160"})

    one = run(clear, "--strict")
    assert (one.exit_code, "debt_statement" in one.stdout, "Irma Tessloff" in one.stdout) == (0, True, True)
    both = run(clear, torn, "--strict", "--out", tmp_path / "a.csv", "--out", tmp_path / "a.html")
    assert (both.exit_code, "! conflict" in both.stdout) == (1, True)
    assert "Two values are given" in (tmp_path / "a.html").read_text("utf-8")
    assert "debt_statement" in {
        cell for row in csv.reader((tmp_path / "a.csv").read_text("utf-8").splitlines()) for cell in row
    }
    lines = run(tmp_path / "none.eml", clear, "--json")
    assert (lines.exit_code, json.loads(lines.stdout.splitlines()[1])) == (2, tieout.triage(clear).to_dict())


def test_the_manuals_example_prints_what_it_says(saved, tmp_path, monkeypatch, capsys):
    manual = (Path(__file__).parent.parent / "docs/triage.md").read_text("utf-8")
    [example] = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    saved(mail(STATEMENT), "reply.eml")
    monkeypatch.chdir(tmp_path)
    exec(example, {})
    assert capsys.readouterr().out.split() == re.findall(r"# (.*)", example)


def test_a_mailbox_is_not_taken_for_one_mail(saved):
    box = saved(mbox([mail(STATEMENT), mail("Herr Udo Behr schuldet uns 77,00 €.")]), "Inbox")
    with pytest.raises(tieout.TieoutError, match="mailbox of 2 mails"):
        tieout.triage(box)
    [claim] = tieout.check("Udo Behr schuldet 77,00 €.", box).claims
    assert claim.evidence[0].source.endswith("mail 2.eml")
    assert tieout.triage(saved(mbox([mail(STATEMENT)]), "One")).fields["total_claim"].value == Decimal("1000.5")


def test_a_subject_may_change_its_character_set(saved):
    head = "From: a@kranwell.example\nSubject: =?iso-8859-1?q?R=FCckstand_?= =?utf-8?q?D=C3=B6rr?=\n\n"
    assert tieout.triage(saved(head + STATEMENT, "a.eml")).subject == "Rückstand Dörr"
