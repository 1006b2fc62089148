"""The debts on file: which statements are of one debt, and which figure counts."""

from datetime import timedelta
from decimal import Decimal
from itertools import permutations

import pytest
from example_inbox import from_clerk, statement, worked
from hypothesis import given, settings
from hypothesis import strategies as st

import tieout
from tieout import TieoutError


def histories(intake):
    return [[(one.amount, one.flagged) for one in claim.history] for claim in intake.claims()]


def groups(intake):
    return sorted(sorted(one.item for one in claim.history) for claim in intake.claims())


def waiting(intake):
    return sorted(item.id for item in intake.queue())


def test_a_change_of_over_a_tenth_is_flagged_and_reviewed(intake):
    totals = ["1.000,00 EUR", "1.100,00 EUR", "1.210,01 EUR"]
    first, tenth, more = worked(intake, *(statement(total, day=3 + at) for at, total in enumerate(totals)))
    assert histories(intake) == [[(1000, False), (1100, False), (Decimal("1210.01"), True)]]
    assert [item.review_reason for item in (first, tenth, more)] == [None, None, "conflict"]
    assert "was 1 100 EUR (item 2), and this makes it 1 210.01 EUR" in more.result.findings[0].message.replace(
        "\xa0", " "
    )


def test_the_newest_mail_counts_in_whatever_order_they_come(intake):
    mails = [("1.000,00 EUR", 3, True), ("1.050,00 EUR", 4, False), ("2.000,00 EUR", 5, True)]
    for name, order in zip(["Alm", "Berg", "Dahl", "Ek", "Falk", "Gran"], permutations(mails), strict=True):
        for total, day, is_named in order:
            worked(
                intake, statement(total, f"Jonas {name}" if is_named else None, day, reference=f"FR-1{name}".upper())
            )
    assert histories(intake) == [[(1000, False), (1050, False), (2000, True)]] * 6
    assert [item.result.fields["total_claim"].value for item in intake.queue()] == [2000] * 6


def test_spellings_of_a_name_share_a_claim_and_other_parties_do_not(intake):
    worked(
        intake,
        statement(),
        statement(client="BRUECKNER, Jonas", creditor="Falkenried Inkasso", day=4),
        statement(client="Jana Brückner"),
        statement(creditor="Tannhof Bank AG"),
    )
    assert sorted([one.item for one in claim.history] for claim in intake.claims()) == [[1, 2], [3], [4]]


@pytest.mark.parametrize(
    ("second", "is_same", "is_unsure"),
    [
        (statement("480,00 EUR", reference="FR-77310", day=4), False, False),
        (statement("480,00 EUR", reference="FR-20419", day=4), False, False),
        (statement("480,00 EUR", creditor="Tannhof Bank AG", reference="TB-5521", day=4), False, False),
        (statement("1.260,00 EUR", reference="FR 20418", day=4), True, False),
        (statement("1.260,00 EUR", reference=None, day=4), True, False),
        (statement("1.260,00 EUR", client=None, day=4), True, False),
        (statement("1.260,00 EUR", client="Jonas Peter Brückner", day=4), True, False),
        (from_clerk(), True, False),
        (from_clerk(client=None), True, False),
        (from_clerk(reference=None), False, True),
        (from_clerk(domain="postfach.example"), False, True),
        (statement("1.260,00 EUR", creditor="Tannhof Bank AG", day=4), False, True),
        (statement("1.260,00 EUR", client="Jana Brückner", day=4), False, True),
        (statement("1.260,00 EUR", reference="FR-20418/2", day=4), False, True),
        (statement(reference="KD-99120", day=4), False, True),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_a_debt_is_a_creditor_a_client_and_a_number(tmp_path, second, is_same, is_unsure):
    with tieout.Intake(tmp_path / "tieout.db") as intake:
        _, item = worked(intake, statement(), second)
        assert groups(intake) == ([[1, 2]] if is_same else [[1], [2]])
        assert (waiting(intake), item.provisional) == ([2] * is_unsure, is_unsure)
        assert intake.claims()[0].creditor == "Falkenried Inkasso GmbH"


@settings(max_examples=8)
@given(
    st.lists(
        st.tuples(st.booleans(), st.booleans(), st.sampled_from(["FR-2041", "FR-7731", None])), min_size=3, max_size=5
    ),
    st.randoms(),
)
def test_the_debts_do_not_depend_on_the_order_of_arrival(tmp_path_factory, cases, random):
    mails = [
        (from_clerk if by_clerk else statement)(
            f"{1000 + 60 * day},00 EUR", day=day, reference=number, client="Jonas Brückner" if is_named else None
        )
        for day, (by_clerk, is_named, number) in enumerate(cases, 1)
    ]
    outcomes = []
    for order in (mails, random.sample(mails, len(mails))):
        with tieout.Intake(tmp_path_factory.mktemp("order") / "tieout.db") as intake:
            worked(intake, *order)
            outcomes.append(
                sorted([(one.amount, one.provisional, one.review) for one in debt.history] for debt in intake.claims())
            )
    assert outcomes[0] == outcomes[1]
    assert all(provisional == (review == "open") for debt in outcomes[0] for _, provisional, review in debt)


@pytest.mark.parametrize(
    ("values", "debts", "total"), [({"debt": 3}, [[1], [2, 3]], "1740"), ({}, [[1], [2], [3]], "2220")]
)
def test_a_person_says_which_debt_an_unsure_statement_is_of(intake, values, debts, total):
    worked(
        intake,
        statement(),
        statement("490,00 EUR", reference=None, day=5),
        statement("480,00 EUR", reference="FR-77310"),
    )
    [client], [item] = intake.clients(), intake.queue()
    assert (item.id, client.total, client.provisional) == (2, {"EUR": 1730}, {"EUR": 490})
    assert "FR-77310: 480 EUR (item 3)" in item.result.findings[0].message
    intake.correct(item, values, "anna") if values else intake.approve(item, "anna")
    assert (groups(intake), waiting(intake), intake.clients()[0].total) == (debts, [], {"EUR": Decimal(total)})
    intake.undo(2, "anna")
    assert (groups(intake), waiting(intake)) == ([[1], [2], [3]], [2])


def test_a_merge_and_a_split_last_through_replays_and_guide_later_mail(intake):
    worked(intake, statement(), from_clerk(domain="postfach.example"), statement("1.270,00 EUR", reference=None, day=5))
    intake.merge(2, 1, "anna")
    assert (groups(intake), waiting(intake)) == ([[1, 2, 3]], [])
    intake.split(3, "anna")
    intake.replay("classify")
    worked(intake, from_clerk("1.280,00 EUR", "postfach.example", 6))
    assert (groups(intake), waiting(intake)) == ([[1, 2, 4], [3]], [])
    intake.undo(3, "ben")
    assert groups(intake) == [[1, 2, 3, 4]]
    with pytest.raises(TieoutError, match="same debt already"):
        intake.merge(1, 4, "anna")


def test_what_a_person_has_kept_apart_stays_apart(intake):
    worked(intake, statement(), from_clerk(domain="postfach.example"), from_clerk(domain="postfach.example", day=5))
    intake.approve(2, "anna")
    worked(intake, statement(day=6))
    assert (groups(intake), waiting(intake)) == ([[1, 4], [2, 3]], [])


def test_a_number_that_many_clients_share_is_no_file_number(intake):
    names = ["Alm", "Berg", "Dahl", "Ek", "Falk", "Gran", "Holm"]
    items = worked(intake, *(statement(client=f"Jonas {name}") for name in names))
    assert (len(intake.clients()), items[-1].review) == (len(names), None)


def test_a_figure_in_doubt_never_replaces_the_last_trusted_one(intake):
    worked(intake, statement("1.000,00 EUR"), statement("2.000,00 EUR", day=4), statement("2.010,00 EUR", day=5))
    intake._db._skew += timedelta(days=8)
    [debt] = intake.claims()
    assert [(one.review, one.provisional) for one in debt.history] == [(None, False), *[("auto_closed", True)] * 2]
    assert (debt.current.amount, debt.newer.amount, debt.to_dict()["amount"]) == (1000, 2010, "1000")
    intake.approve(2, "anna")
    assert [(item.provisional, item.superseded_by) for item in intake.items()] == [
        (False, 3),
        (False, 3),
        (False, None),
    ]
    assert intake.clients()[0].total == {"EUR": 2010}


@pytest.mark.parametrize(("verdict", "history"), [("reject", [1000, 1020]), ("correct", [1000, 1010, 1020])])
def test_a_wrong_figure_casts_no_doubt_on_the_next_one(intake, verdict, history):
    totals = ["1.000,00 EUR", "10.100,00 EUR", "1.020,00 EUR"]
    worked(intake, *(statement(total, day=3 + at) for at, total in enumerate(totals)))
    assert waiting(intake) == [2]
    intake.reject(2, "anna") if verdict == "reject" else intake.correct(2, {"total_claim": "1010"}, "anna")
    assert (histories(intake), intake.queue()) == ([[(amount, False) for amount in history]], [])


def test_another_currency_is_flagged(intake):
    worked(intake, statement("1.000,00 EUR"), statement("1.000,00 SEK", day=4))
    assert histories(intake) == [[(1000, False), (1000, True)]]


def test_a_mail_with_no_amount_leaves_the_claim_as_it_is(intake):
    _, silent = worked(intake, statement(), statement(None, day=4))
    assert (histories(intake), silent.review) == ([[(1250, False)]], "open")


def test_a_mail_dated_in_the_future_counts_from_its_arrival_and_only_if_a_person_says_so(intake):
    [item] = worked(intake, statement(year=intake._db.now().year + 2))
    assert (intake.claims()[0].current.dated, item.review) == (item.received_at, None)
    worked(intake, statement("1.240,00 EUR"))
    assert (intake.claims()[0].current.amount, waiting(intake)) == (1240, [1])
    intake.approve(1, "anna")
    assert intake.claims()[0].current.amount == 1250
