"""A creditor's mail through the three stages. Every name is invented."""

import csv
import json
from decimal import Decimal

import pytest
from example_bills import printed
from example_inbox import mbox
from example_mail import ROWS, STATEMENT, TOTAL, letter, mail, rules, values
from hypothesis import given, settings
from hypothesis import strategies as st
from model_server import Fail, ModelServer, cite, citing
from saved_as import delimited
from typer.testing import CliRunner

import tieout
from tieout.cli import app
from tieout.intake import stages
from tieout.intake.results import Classification, Extracted
from tieout.jobs.extract.agents import debt


def test_a_sheet_without_a_currency_has_that_of_its_mail(triaged):
    result = triaged("Sie schuldet 1.001,00 €.", a_csv=delimited([["Posten", "Betrag"], *ROWS, TOTAL], ";"))
    assert [result.fields[name].unit for name in ("total_claim", "principal")] == ["EUR", "EUR"]


def test_a_schedule_gives_the_instalment_and_the_count(triaged):
    rows = [["Rate", "Fällig am", "Betrag"], *([str(n), f"15.0{n}.2027", "285,00"] for n in range(1, 5))]
    result = triaged(
        "Der Tilgungsplan über die Forderung von 1.140,00 € liegt bei.",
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
        ("Gern so: elf mal 60 Euro, dann hat sie die 660 Euro abbezahlt.", "660 60 11"),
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
        ("The offer came without a signed authority, so we have declined it.", "missing_documents"),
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
        "Im Haushaltsplan stehen 240,00 € für Fahrten. Wofür?",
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
