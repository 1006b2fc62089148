"""Whose debts are summed together: two people of one name, and one person under two spellings."""

import gc
from datetime import date

import pytest
from example_inbox import AWAY, statement, worked

import tieout
from tieout import TieoutError
from tieout.facts.source import Source

ELDER, YOUNGER = date(1958, 3, 12), date(1991, 11, 2)


@pytest.fixture
def one_store(tmp_path):
    with tieout.Intake(tmp_path / "tieout.db") as store:
        yield store


def born(on, total="1.250,00 EUR", **more):
    return statement(total, more=f"Geburtsdatum: {on:%d.%m.%Y}\n", **more)


def from_a_bank(**more):
    return statement("70,00 EUR", creditor="Tannhof Bank AG", reference="TB-5521", sender="a@tannhof.example", **more)


def sums(intake):
    return {client.born: client.total.get("EUR") for client in intake.clients()}


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("Schuldner: Jonas Brückner, geb. 12.03.1958", ELDER),
        ("Schuldner: Brückner, Jonas (geboren am 12. März 1958)", ELDER),
        ("Schuldner: Jonas Brückner *12.03.58", ELDER),
        ("Debtor: Jonas Brückner\nDate of birth: 12 March 1958", ELDER),
        ("Gäldenär: Jonas Brückner, 580312-0000", ELDER),
        ("Gäldenär: Jonas Brückner\nPersonnummer: 19911102-XXXX", YOUNGER),
        ("Bürgin ist Ada Brückner, geb. 02.11.1991.\n\nSchuldner: Jonas Brückner, geb. 12.03.1958", ELDER),
        ("Schuldner: Jonas Brückner\n\nEs bürgt Ada Brückner, geb. 02.11.1991.", None),
        ("Schuldner: Jonas Brückner, 240315-0042", None),
        ("Schuldner: Jonas Brückner, 12.03.2024\nOrg.nr: 556012-5790", None),
    ],
)
def test_only_the_clients_own_date_of_birth_is_read(triaged, text, day):
    result = triaged(f"{text}\n\nGesamtforderung: 1.250,00 EUR")
    assert (result.fields["client_name"].value, result.fields["client_born"].value) == ("Jonas Brückner", day)
    assert [finding for finding in result.findings if "client_born" in finding.fields] == []


def test_two_people_of_one_name_have_a_sum_each(intake):
    worked(intake, born(ELDER), statement("1.260,00 EUR", day=4), from_a_bank())
    assert sums(intake) == {ELDER: 1330}
    worked(intake, born(YOUNGER, "480,00 EUR", reference=None))
    assert (sums(intake), intake.queue()) == ({ELDER: 1260, YOUNGER: 480, None: 70}, [])
    assert [[one.born for one in client.may_be] for client in intake.clients()] == [[ELDER, YOUNGER], [None], [None]]
    intake.correct(3, {"client_born": "1991-11-02"}, "anna")
    assert (sums(intake), [client.may_be for client in intake.clients()]) == ({ELDER: 1260, YOUNGER: 550}, [(), ()])


def test_another_date_of_birth_under_the_same_number_is_reviewed(one_store):
    _, item = worked(one_store, born(ELDER), born(YOUNGER, "1.260,00 EUR", day=4))
    assert (item.review, item.result.findings[0].rule) == ("open", "unsure_debt")
    one_store.correct(2, {"client_born": "1958-03-12"}, "anna")
    assert sums(one_store) == {ELDER: 1260}


def test_a_namesake_is_not_erased(one_store, command):
    away = AWAY.replace(b"Ihre Anfrage", b"Az. FR-20418")
    worked(one_store, born(ELDER), born(YOUNGER, "480,00 EUR", reference="FR-77310"), away)
    with pytest.raises(TieoutError, match="born 1958-03-12 and 1991-11-02"):
        one_store.erase_client("Jonas Brückner", "anna")
    assert command("erase", "--client", "Jonas Brückner", "--born", ELDER, "--yes").stdout == "Erased 2.\n"
    assert (sums(one_store), one_store.items_of("Jonas Brückner", born=ELDER)) == ({YOUNGER: 480}, [])


@pytest.mark.parametrize(
    ("spelling", "may_be"),
    [("J. Brückner", True), ("Jonas Peter Brückner", True), ("Jonas Brükner", True), ("Ada Brückner", False)],
)
def test_another_spelling_is_pointed_out_beside_the_sum_and_when_erasing(one_store, command, spelling, may_be):
    worked(one_store, statement(), from_a_bank(client=spelling))
    [client] = one_store.clients("FR-20418")
    assert client.to_dict()["may_be"] == [{"name": spelling, "born": None}] * may_be
    assert (f"{spelling} may be the same" in command("erase", "--client", client.name, "--yes").stderr) == may_be


def test_a_worker_keeps_no_mail_in_memory(one_store):
    one_store.submit(statement(), "forgotten.eml")
    worked(one_store)
    gc.collect()
    assert not [one for one in gc.get_objects() if type(one) is Source and one.name == "forgotten.eml"]
