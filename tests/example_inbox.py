"""Creditors' mail with invented names, as files and as mailboxes."""

from decimal import Decimal
from email.message import EmailMessage

from tieout.intake.pipeline import Runner

_SYLLABLES = ("bra", "dol", "fin", "gar", "hum", "kel", "lin", "mor", "nix", "pal")
AWAY = (
    b"From: Ida Quandt <ida@falkenried.example>\nTo: office@counsel.example\nAuto-Submitted: auto-replied\n"
    b"Subject: Automatische Antwort: Ihre Anfrage\n\nIch bin bis zum 4. Mai nicht im Haus.\n"
)


def statement(
    total="1.250,00 EUR",
    client="Jonas Brückner",
    day=3,
    creditor="Falkenried Inkasso GmbH",
    reference="FR-20418",
    more="",
    attached=None,
    year=2025,
    sender=None,
):
    stated = {"Gläubiger": creditor, "Schuldner": client, "Aktenzeichen": reference, "Gesamtforderung": total}
    mail = EmailMessage()
    mail["From"], mail["To"] = sender or f"{creditor} <post@falkenried.example>", "office@counsel.example"
    mail["Subject"], mail["Date"] = "Forderungsaufstellung", f"{day} Mar {year} 09:00:00 +0100"
    lines = "\n".join(f"{label}: {value}" for label, value in stated.items() if value)
    opening = "Sehr geehrte Damen und Herren,\n\nwie gewünscht erhalten Sie unsere Forderungsaufstellung."
    mail.set_content(f"{opening}\n\n{lines}\n{more}\nMit freundlichen Grüßen\n{creditor or ''}\n", cte="8bit")
    if attached:
        mail.add_attachment(attached, filename="aufstellung.txt")
    return mail.as_bytes()


def from_clerk(total="1.260,00 EUR", domain="falkenried.example", day=4, **more):
    """Return a statement that names no creditor, from a clerk's own address."""
    return statement(total, day=day, creditor=None, sender=f"Ida Quandt <ida.quandt@{domain}>", **more)


def amount_of(number):
    return Decimal(10_000 + 7 * number) / 100


def numbered(number):
    """Each client gets two mails, with nearly the same amount."""
    surname = "".join(_SYLLABLES[int(digit)] for digit in f"{number // 2:03}").title()
    total = f"{amount_of(number):.2f} EUR".replace(".", ",")
    return statement(total, f"Jonas {surname}", 3 + number % 2, reference=f"FR-{20_000 + number // 2}")


def mbox(mails):
    postmark = b"From post@falkenried.example Mon Mar  3 09:00:00 2025\n"
    return b"".join(postmark + mail.replace(b"\nFrom ", b"\n>From ") + b"\n" for mail in mails)


def worked(intake, *mails, schema=None):
    """Store mails and do all that is pending in this process, which spares starting another. Gives their items."""
    receipts = [receipt for mail in mails for receipt in intake.submit(mail, "mail.eml", schema)]
    while Runner(intake._db, "test").run():
        pass
    return [intake.item(receipt.item) for receipt in receipts]


def total_of(item):
    return item.result.fields["total_claim"].value


CONFLICT = statement(client="Ada Kolbe", reference="FR-1", attached="Gesamtforderung: 2.100,00 EUR\n")
WRONG_SUM = statement(
    client="Bo Lenz", reference="FR-2", more="Hauptforderung: 900,00 EUR\nZinsen: 20,00 EUR\nKosten: 30,00 EUR\n"
)
QUESTION = (
    "From: Ida Quandt <ida@falkenried.example>\nTo: office@counsel.example\nSubject: Rückfrage\n"
    "Content-Type: text/plain; charset=utf-8\n\n"
    "Guten Tag,\n\nvertreten Sie Herrn Ottokar Senf noch? Bitte teilen Sie uns das mit.\n"
).encode()
