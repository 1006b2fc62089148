"""A total passes only as this client's whole, current debt. Every name is invented."""

from dataclasses import replace
from decimal import Decimal

import numpy as np
import pytest
from example_mail import ROWS, STATEMENT, TOTAL, letter, mail

import tieout
from tieout.jobs.debts import debt
from tieout.jobs.debts.weights import shipped


@pytest.mark.parametrize(
    "text",
    [
        "Sie dürfte uns etwa 900,00 € schulden.",
        "She owes €900.00 plus interest.",
        "She owes more than €2,500.00.",
        "Offen sind zwei Posten zu je 380,00 €.",
        "We owe her €85.00.",
        "Irma Tessloff signed an agreement for €14,500.00.",
        "Hauptforderung: 2.000,00 €\nZinsen: 100,00 €\nÜbertrag: 2.100,00 €",
        "Der Saldo beträgt 212,00 € zu ihren Gunsten.",
        "The balance is €730.00. We have written it off.",
        "Skulden är 7 300 kr. Vi efterskänker hela beloppet.",
        "The total debt of €2,400.00 is her brother's.",
        "The arrears are €310.00, and the rest of the loan is not yet due.",
        "She owes €940.00 on the card and €3,100.00 on the loan.",
        "The balance is €800.00. On top of that there is a loan of three thousand euros.",
        "Die Forderung beträgt 1.820,00 €. Sie dürfte aber verjährt sein.",
        "The balance at 1 January 2023 came to €1,900.00.",
        "Den Saldo von 330,00 € hat sie gestern beglichen.",
        "Has she received the €700.00 from the fund?",
        "Die erste Rate hat sie vollständig überwiesen.",
        "We would get €205.00 in total, so we reject the plan.",
        "Her balance is €310.00 higher than in May.",
        "Die Forderung ist um 95,00 € gestiegen.",
        "Sie schuldet 610,00 €. Für den Rest kann ich Ihnen keine Summe nennen.",
        "She has three accounts with us. The balance is €455.00.",
        "The loan is €2,210.00, and the current card balance is €480.15.",
        "Nothing is owed on the card.",
        "We sold the account, so she owes us nothing.",
        "Die Forderung beträgt 1.200,00 €. Von den 24 Raten zu 50,00 € sind noch neun offen.",
        "Rent May: £650.00\nRent June: £680.00\nRent July: £680.00\nTotal: £1,460.00",
        "Forderung vom 01.03.2025: 500,00 €\nForderung vom 02.04.2026: 700,00 €",
        "Warenkorb: 714,35 €\nBonusstufe: 1.500,00 €",
        "Sie schuldet entweder 1.900,00 € oder 2.600,00 €.",
        "Girokonto\nSaldo per 30.06.2026: 500,00 €\n\nKredit\nSaldo per 30.09.2026: 700,00 €",
        "Sie schuldet 3.850,00 Euro (in Worten: zweitausendachthundert Euro).",
        "For May alone she owes £640.00.",
        "The balance is £1,013.45, less whatever she has paid to the agency.",
        "If that payment is hers, she owes £348.00.",
        "Erledigt.\n\nVon: Beratung\nGesendet: Montag, 16. März 2026 11:20\n\nDie Forderung beträgt 187,60 €.",
    ],
)
def test_what_is_not_the_whole_debt_never_passes(triaged, text):
    result = triaged(text)
    assert (result.fields["total_claim"].status != "accepted", result.needs_review) == (True, True)


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("The balance is EUR 7.5k.", "7500"),
        ("She owes four hundred and ten pounds and sixty-five pence.", "410.65"),
        ("Sie schuldet mir noch dreitausendvierhundertzehn Euro.", "3410"),
        ("The balance is €1,260.00.\n\nPS: Sorry, I meant €2,160.00.", "2160"),
        ("Rückstand: 420,00 €\n\nDie gesamte Restschuld beträgt 9.870,15 €.", "9870.15"),
        ("Die Forderung beträgt 640,00 €.\n\nThe total claim is EUR 640.00.", "640"),
        ("Den totala skulden uppgår till 4 318,60 kr, varav 3 700,00 kr är kapital.", "4318.60"),
        ("The last €402.18 was written off.\n\nCurrent balance: €0.00", "0"),
        ("Die Rechnung über 2.480,00 € ist nicht beglichen. Mahnkosten von 10,00 € haben wir storniert.", "2480"),
        ("HF 2.200,00\nZinsen 289,50\nZahlung 100,00\n= 2.389,50 EUR", "2389.50"),
        ("She owes €900.00. Since then she has paid €150.00.", "750"),
        ("Bei Kündigung betrug der Saldo 5.200,00 €. Danach gingen 700,00 € ein, die abzuziehen sind.", "4500"),
        ("The balance is €300.00. VAT of €60.00 must be added.", "360"),
        ("Die Rechnung über 415,00 € haben wir vollständig storniert.", "0"),
    ],
)
def test_the_total_is_the_whole_current_debt(triaged, text, total):
    assert triaged(text).fields["total_claim"].value == Decimal(total)


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("The old balance of €640.00 was paid in June. She owes us nothing.", "0"),
        ("She owes €380.00, including a €30.00 lost key.", "380"),
        ("The balance is €742.10.\n\nOur liability is limited to €2,000,000.", "742.10"),
        ("Amount due now: €150.00\nOverdue: €100.00\nMinimum payment: €50.00\nFull balance: €2,904.16", "2904.16"),
        ("Da war ein Tippfehler, richtig sind 2.610,00 €.\n\n> Gesamtforderung: 2.160,00 €", "2610"),
        ("She owes €720.00. We would gladly take €40.00 a month.", "720"),
    ],
)
def test_a_total_passes_if_the_other_amounts_are_accounted_for(triaged, text, total):
    result = triaged(text)
    assert (result.fields["total_claim"].value, result.needs_review) == (Decimal(total), False)


def test_a_part_that_is_said_to_be_no_total_is_none(triaged):
    result = triaged("The principal is €5,100.00. Interest and costs have not been added yet.")
    assert (result.fields["total_claim"].value, result.needs_review) == (None, True)


@pytest.mark.parametrize("way", [1, -1])
def test_a_ledger_gives_its_last_balance_whichever_way_it_runs(triaged, way):
    bookings = [
        "03.02.2026;Rechnung;840,00;840,00",
        "17.04.2026;Mahngebühr;6,50;846,50",
        "22.09.2026;Zahlung;-300,00;546,50",
    ]
    result = triaged("Anbei das Konto.", a_csv="\n".join(["Datum;Text;Betrag;Saldo", *bookings[::way]]))
    assert (result.fields["total_claim"].value, result.needs_review) == (Decimal("546.5"), False)


def test_rows_that_each_come_to_a_balance_add_up_to_the_total(triaged):
    rows = "Month,Rent,Paid,Owing\nMay,640.00,500.00,140.00\nJune,655.00,90.00,565.00\nTotal owed,,,705.00\n"
    result = triaged("Please see the statement.", a_csv=rows)
    assert (result.fields["total_claim"].value, result.needs_review) == (705, False)


@pytest.mark.parametrize(
    "headers",
    [
        "Subject: Balance\nTo: post@kranwell.example\nDate: 2 June 2026\nFrom: desk@advice.example",
        "Fra: desk@advice.example\nSendt: 2. juni 2026\nTil: post@kranwell.example\nEmne: Saldo",
        "Feladó: desk@advice.example\nDátum: 2026. 06. 02. 10:14\nCímzett: post@kranwell.example\nTárgy: Saldo",
    ],
)
def test_the_advisers_own_figure_is_history_under_any_headers(triaged, headers):
    result = triaged(f"We will look into it.\n\n{headers}\n\nThe total balance is €1,900.00.")
    assert result.fields["total_claim"].value is None


def test_the_sum_of_a_list_of_clients_never_passes(triaged):
    rows = "Name;Saldo\nUte Behr;410,00\nTom Quay;1.220,50\nSumme;1.630,50\n"
    assert triaged("Anbei die Liste.", a_csv=rows).fields["total_claim"].status != "accepted"


def test_an_accounts_number_in_a_table_is_no_amount(triaged):
    rows = "Konto;200 417 993\nHauptforderung;600,00 €\nMahnkosten;5,00 €\nGesamtforderung;605,00 €\n"
    assert triaged("Anbei die Aufstellung.", a_csv=rows).fields["principal"].value == 600


def test_a_signature_starts_no_history(triaged):
    result = triaged(f"Ann Lisk\nE-Mail: post@kranwell.example\nTel: 0123\nZeiten: 9:00 bis 12:00\n\n{STATEMENT}")
    assert result.fields["total_claim"].value == Decimal("1000.5")


def test_extract_heeds_the_covering_note_and_quotes_it(saved):
    note = "Die Aufstellung ist leider veraltet."
    result = tieout.extract(saved(mail(note, a_pdf=letter(*ROWS, TOTAL)), "a.eml"), schema="creditor-claim")
    assert result.needs_review
    assert any(note in (finding.suggestion or "") for finding in result.findings)


def test_weights_for_other_features_are_an_error(triaged, monkeypatch):
    roles = replace(shipped().roles, kinds=np.append(shipped().roles.kinds, "colour"))
    monkeypatch.setattr(debt, "shipped", lambda: replace(shipped(), roles=roles))
    with pytest.raises(tieout.TieoutError, match=r"other features \(colour\)"):
        triaged(STATEMENT)
