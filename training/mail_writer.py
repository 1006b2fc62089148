"""Invented creditors' mail in German, English and Swedish, each with what it means. Every name is made up."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import count, product

from mail_drafts import ENDINGS, FOLDS, Draft, Table, phrasings
from mail_statements import in_a_body, in_a_file, in_a_line, in_a_sentence, itemised, of_costs, of_two_products

_DRILLED = 10  # phrasings in one mail


@dataclass
class Case:
    """`total` is None where the mail does not give all that the client owes now. A `clear` one needs no review."""

    blocks: list
    total: Decimal | None = None
    clear: bool = False
    intent: str = "debt_statement"
    files: list[list] = field(default_factory=list)
    quoted: str = ""
    subject: str = ""


def written(seed: int) -> tuple[bytes, Case, Draft]:
    draft = Draft(seed)
    [write] = draft.chance.choices(list(_SHARES), list(_SHARES.values()))
    case = write(draft)
    if not case.quoted and case.intent != "spam" and draft.maybe(0.1):
        is_silent = case.intent == "payment_plan" or case.total is None  # then a quoted figure might count
        case.quoted = draft.say("request" if is_silent or draft.maybe(0.5) else "request_total")
    is_personal = case.intent not in ("spam", "auto_reply")
    blocks = _framed(draft, case.blocks) if is_personal else case.blocks
    subject = case.subject or (draft.filled(draft.word("subject")) if is_personal else draft.invented().title())
    case.clear &= case.total is not None and case.total >= 0
    return draft.as_mail(subject, blocks, case.files, case.quoted), case, draft


def drills() -> Iterator[tuple[bytes, Case, Draft]]:
    """Yield mails that say every phrasing, twice if it varies. Mail that is drawn by chance misses many."""
    seeds = count(0, FOLDS)
    for language, fold in product(("de", "en", "sv"), range(FOLDS)):
        first = Draft(fold, language)
        kinds = [kind for kind in phrasings(language) if kind not in ("labels", "words") and "request" not in kind]
        lines = [(kind, phrasing) for kind in kinds for phrasing in first.known(kind)]
        lines += [(kind, text) for kind, text in lines if {"{", "["} & set(text) or kind in ENDINGS]
        first.chance.shuffle(lines)
        for at in range(0, len(lines), _DRILLED):
            draft = Draft(next(seeds) + fold, language)
            blocks = [draft.say(kind, phrasing=phrasing) for kind, phrasing in lines[at : at + _DRILLED]]
            yield draft.as_mail("", blocks, [], ""), Case(blocks), draft


def _framed(draft: Draft, blocks: list) -> list:
    """Put what a letter says anyway around some blocks. Sentences that follow each other may share a paragraph."""
    before = [draft.say("opening") for _ in range(draft.chance.choice([0, 0, 1, 1, 2]))]
    after = [draft.say("filler") for _ in range(draft.chance.choice([0, 0, 1, 1, 2, 2, 3, 7]))]
    if len(blocks) > 1 and after and draft.maybe(0.3):
        blocks = [*blocks[:-1], after.pop(), blocks[-1]]
    body = []
    for block in (*before, *blocks, *after):
        is_prose = body and all(
            isinstance(one, str) and "\n" not in one and one[-1] in ".?" for one in (body[-1], block)
        )
        body.append(draft.joined(body.pop(), block) if is_prose and draft.maybe(0.6) else block)
    heads = f"{draft.word('client')}: {draft.name}\n{draft.word('reference')}: {draft.reference}"
    closing = f"{draft.word('closing')}\n{draft.invented().title()} {draft.invented().title()}"
    closing = "\n".join([closing, *draft.perhaps("signature", 0.5)])
    around = [draft.word("greeting")] * draft.maybe(0.8) + [heads] * draft.maybe(0.4)
    return [*around, *body, *[closing] * draft.maybe(0.8), *draft.perhaps("footer", 0.35)]


def _asides(draft: Draft, share: float = 0.3) -> list[str]:
    """Beside items that have no printed sum, few writers name further amounts."""
    share /= 1 if "T" in draft.last or "P" not in draft.last else 2
    return [draft.say("aside") for _ in range(draft.maybe(share) + draft.maybe(share / 5))]


def _letter(draft: Draft, blocks: list) -> list:
    return _framed(draft, blocks) if draft.maybe(0.4) else [f"{draft.word('client')}: {draft.name}", *blocks]


def plain(draft: Draft) -> Case:
    blocks, total = in_a_body(draft)
    blocks = [*_asides(draft, 0.1), *blocks, *_asides(draft), *draft.perhaps("total", 0.08, total)]
    return Case(blocks, total, True, subject=in_a_line(draft, total)[0][0] if draft.maybe(0.04) else "")


def enclosed(draft: Draft) -> Case:
    blocks, total = in_a_file(draft)
    note, files = [draft.say("encloses"), *_asides(draft, 0.15)], [_letter(draft, [*blocks, *_asides(draft, 0.2)])]
    if draft.maybe(0.4):
        note.insert(draft.maybe(0.5), in_a_sentence(draft, total)[0][0])
    elif draft.maybe(0.05):
        note.append(in_a_sentence(draft, Decimal(round(total)))[0][0])
    elif draft.maybe(0.1):
        files.append(_letter(draft, in_a_sentence(draft, total)[0]))
    if total > 20 and draft.maybe(0.08):
        old = draft.amount("T", Decimal(int(total) * draft.chance.randrange(40, 90) // 100))
        tax = draft.amount("o", round(old / 6, 2))
        rows = [(draft.label("principal"), draft.amount("P", old - tax)), (draft.word("vat"), tax)]
        title = draft.word(kind := draft.chance.choice(["invoice", "order"]))
        files.append([title, draft.listed([*rows * (kind == "invoice"), (draft.label("total"), old)])])
        note += [draft.word("with_invoice")] * (kind == "invoice")
    return Case(note, total, True, files=files)


def grown(draft: Draft) -> Case:
    """It encloses a letter from years ago, and says what that has become."""
    draft.year = draft.chance.randrange(2019, 2025)
    blocks, _ = itemised(draft)
    file, draft.year = [draft.day(), *blocks], 2026
    total = round(max(draft.roles) * draft.chance.randrange(110, 190) / 100, 2)
    return Case([draft.say("encloses"), draft.say("total_now", total)], total, True, files=[file])


def after_a_part(draft: Draft) -> Case:
    """This month's payment or a fee note has a total of its own, and the whole debt follows."""
    if draft.maybe(0.5):
        blocks = [*of_costs(draft, "total", "T")[0], *draft.perhaps("charged", 0.7), draft.say("total_now")]
        return Case(blocks, draft.last["T"], True)
    parts = [(draft.label("part"), draft.amount("A")) for _ in range(2)]
    rows = [*parts * draft.maybe(0.6), *[(draft.label("other"), draft.amount("O"))] * draft.maybe(0.5)]
    due = draft.label("due"), draft.amount("A", sum(value for _, value in parts))
    return Case([draft.listed([due, *rows, (draft.label("whole"), draft.amount("T"))])], draft.last["T"], True)


def fee_note(draft: Draft) -> Case:
    """A collector's bill for its costs. It is all that this paper claims, but not all that is owed."""
    blocks, total = of_costs(draft, "fee_sum", "C")
    return Case([*blocks, *draft.perhaps("besides", 0.7)], total)


def hedged(draft: Draft) -> Case:
    return Case([draft.say("catch")], draft.last["T"])


def stated(draft: Draft) -> Case:
    """Return a clear statement, for something to be added to it."""
    return enclosed(draft) if draft.maybe(0.3) else plain(draft)


def _distractor(draft: Draft, kind: str) -> str:
    slot = {"former": "F", "part": "A", "offer": "B", "foreign": "X"}.get(kind)
    return draft.line(kind, slot) if slot and draft.maybe(0.25) else draft.say(kind)


def distracted(draft: Draft) -> Case:
    """The debt is stated beside an amount that is something else."""
    kind = draft.chance.choices(["former", "part", "offer", "all_debts", "foreign"], [6, 4, 4, 2, 2])[0]
    other, case = _distractor(draft, kind), stated(draft) if draft.maybe(0.4) else None
    if not case:
        case = Case([draft.say("total_now")], draft.last["T"], True)
    case.blocks.insert(0 if draft.maybe(0.65) else len(case.blocks), other)
    case.subject = other if kind == "part" and len(other) < 50 and draft.maybe(0.5) else case.subject
    case.clear = kind != "foreign"
    return case


def corrected(draft: Draft) -> Case:
    """A figure is given as the total, and then taken back for another."""
    case = stated(draft) if draft.maybe(0.4) else Case(draft.chance.choice([in_a_line, in_a_sentence])(draft)[0])
    retraction = draft.perhaps("retracts", 0.55)
    case.blocks += [*retraction, draft.say("total_now" if retraction and draft.maybe(0.7) else "corrected")]
    case.total, case.clear = draft.last["T"], not case.files and not case.subject
    return case


def updated(draft: Draft) -> Case:
    """It sets right a figure of the reader's."""
    quoted = draft.say("request_total")
    blocks = [*draft.perhaps("retracts", 0.7), draft.say(draft.chance.choice(["total_now", "corrected"]))]
    return Case(blocks, draft.last["T"], True, quoted=quoted if draft.maybe(0.7) else "")


def adjusted(draft: Draft) -> Case:
    """Something is owed on top of the total, or has been paid since."""
    if draft.maybe(0.2):
        return Case([draft.say("then"), draft.say("since")], draft.last["F"] - draft.last["S"])
    case, kind = stated(draft), draft.chance.choice(["added", "since"])
    case.blocks.append(draft.say(kind))
    case.total += draft.last["D"] if kind == "added" else -draft.last["S"]
    return case


def doubted(draft: Draft) -> Case:
    case, kind = stated(draft), draft.chance.choices(["doubts", "retracts", "voids", "defers"], [10, 2, 6, 0.5])[0]
    case.blocks.insert(0 if kind == "doubts" and draft.maybe(0.15) else len(case.blocks), draft.say(kind))
    case.total, case.clear = case.total if kind in ("doubts", "defers") else None, False
    return case


def settled(draft: Draft) -> Case:
    if draft.maybe(0.2):
        return Case([draft.say("cancels")], Decimal(0))
    if draft.maybe(0.12):
        case = stated(draft)
        return Case([*case.blocks, draft.say("nil")], Decimal(0), files=case.files)
    before = draft.chance.choice(["total", "total", "former", "foreign", "closed", "closed", "closed", "voids"])
    blocks = [draft.say(before), in_a_line(draft, Decimal(0))[0][0] if draft.maybe(0.3) else draft.say("nil")]
    clear = before in ("former", "closed")
    return Case(blocks[::-1] if before == "foreign" and draft.maybe(0.5) else blocks, Decimal(0), clear)


def without_total(draft: Draft) -> Case:
    kind = draft.chance.choices(["rough", "foreign", "part", "former", "offer", "aside", ""], [5, 4, 3, 2, 1, 2, 3])[0]
    blocks = [_distractor(draft, kind)] if kind else []
    if kind in ("former", "aside", "") or draft.maybe(0.25):
        blocks.append(
            draft.say(draft.chance.choice(["defers", "encloses"] if kind != "rough" else ["defers", "doubts"]))
        )
    elif kind == "part" and draft.maybe(0.5):
        blocks.append(draft.say("doubts"))
    return Case([*blocks, *_asides(draft, 0.15)])


def inconsistent(draft: Draft) -> Case:
    """Its papers, its subject or its items give another total."""
    if draft.maybe(0.45):
        blocks, total = itemised(draft, is_off=True)
        return Case([draft.say("encloses")], total, files=[blocks]) if draft.maybe(0.5) else Case(blocks, total)
    case = enclosed(draft) if draft.maybe(0.7) else plain(draft)
    if not case.files and draft.maybe(0.5):
        case.subject = in_a_line(draft)[0][0]
    else:
        case.blocks.insert(draft.maybe(0.5), draft.say("total"))
    case.clear = False
    return case


def several(draft: Draft) -> Case:
    """Two debts with no sum, to one creditor or to two, or a list of several clients."""
    if draft.maybe(0.3):
        blocks = [*draft.perhaps("accounts", 0.6), draft.say("two_debts")]
        return Case(blocks, sum(value for value, role in draft.roles.items() if role == "total"))
    if draft.maybe(0.55):
        blocks, total = of_two_products(draft, has_sum=False)
        if draft.maybe(0.25):
            return Case([draft.say("creditors"), *blocks])
        return Case([*draft.perhaps("accounts", 0.7), *blocks], total)
    if draft.maybe(0.4):
        pairs = [(draft.amount("O"), draft.amount("P")) for _ in range(draft.chance.choice([2, 3]))]
        rows = [[draft.word("product"), *map(draft.digits, pair)] for pair in pairs]
        table = Table([[draft.word("item"), draft.label("other"), draft.word("balance")], *rows])
        return Case([draft.say("accounts"), draft.say("encloses")], sum(pair[1] for pair in pairs), files=[[table]])
    names = [draft.name, *(f"{draft.invented().title()} {draft.invented().title()}" for _ in range(2))]
    owed = {name: draft.amount("T") for name in names[: draft.chance.choice([2, 3])]}
    rows = [[name, draft.digits(owed[name])] for name in sorted(owed)]
    rows += [[draft.label("total"), draft.digits(draft.amount("T", sum(owed.values())))]] * draft.maybe(0.5)
    table = Table([[draft.word("client"), draft.word("balance")], *rows])
    return Case([f"{draft.word('client')}: {draft.name}", draft.say("encloses")], owed[draft.name], files=[[table]])


def stale(draft: Draft) -> Case:
    draft.year = draft.chance.randrange(2019, 2025)
    day = f"{ {'de': 'Stand', 'en': 'As at', 'sv': 'Per'}[draft.language] } {draft.day()}"
    blocks, total = draft.chance.choice([in_a_line, in_a_sentence, itemised])(draft)
    return (
        Case([draft.say("encloses")], total, files=[[day, *blocks]])
        if draft.maybe(0.5)
        else Case([day, *blocks], total)
    )


def confirmed(draft: Draft) -> Case:
    quoted = draft.say("request_total")
    total, kind = draft.last["T"], draft.chance.choices(["confirms", "defers", "asks"], [4, 1, 1])[0]
    if kind != "confirms":
        return Case([draft.say(kind)], intent="inquiry" if kind == "asks" else "debt_statement", quoted=quoted)
    reservation = draft.perhaps("doubts", 0.2)
    return Case([draft.say(kind), *reservation], total, not reservation, quoted=quoted)


def plan(draft: Draft) -> Case:
    if draft.maybe(0.25):
        quoted = draft.say("request_plan")
        return Case([draft.say("yes")], draft.last["T"], True, "payment_plan", quoted=quoted)
    blocks, files = [draft.say("accepts"), *_asides(draft, 0.2)], []
    if draft.maybe(0.12):
        draft.last.pop("T", None)
        rate = f"{draft.word('instalment')}: {draft.money(draft.last['R'])}"
        lines = [in_a_line(draft)[0][0].replace("\n\n", ": "), rate, draft.filled(draft.word("term"))]
        blocks = [
            Table([[], *([*line.split(": "), ""][:2] for line in lines)]) if ": " in lines[0] else "\n".join(lines)
        ]
    elif "T" not in draft.last and draft.maybe(0.7):
        blocks.insert(0, draft.chance.choice([in_a_sentence, in_a_line])(draft)[0][0])
    if draft.maybe(0.16):
        rows = [[str(at), draft.day(), draft.digits(draft.last["R"])] for at in range(1, draft.chance.randrange(4, 9))]
        files.append([Table([[draft.word(kind) for kind in ("rate", "date", "amount")], *rows])])
        if draft.maybe(0.4):  # the schedule speaks for itself
            blocks = [draft.say("total", len(rows) * draft.last["R"]), *draft.perhaps("encloses", 0.5)]
    return Case([*blocks, *draft.perhaps("yes", 0.1)], draft.last.get("T"), True, "payment_plan", files)


def rejection(draft: Draft) -> Case:
    kind = draft.chance.choices(["refuses", "refuses_total", "disowns"], [4, 2, 3])[0]
    blocks = [draft.say(kind), *draft.perhaps(kind, 0.3 * (kind != "refuses_total"))]
    if kind == "refuses" and draft.maybe(0.5):
        blocks.insert(draft.maybe(0.5), draft.say(draft.chance.choice(["total", "total_now"])))
    if kind != "disowns" and draft.maybe(0.15):
        blocks.insert(0, draft.say("all_debts"))
    total = draft.last.get("T")
    if kind == "disowns" and draft.maybe(0.1):
        blocks.insert(0, draft.say("total"))
    return Case(blocks, total, True, "rejection")


def inquiry(draft: Draft) -> Case:
    return Case([draft.say("asks") for _ in range(draft.chance.choice([1, 1, 2]))], intent="inquiry")


def statement_that_asks(draft: Draft) -> Case:
    case = stated(draft)
    case.blocks.append(draft.say(draft.chance.choice(["asks", "invites"])))
    return case


def noise(draft: Draft) -> Case:
    kind, intent = draft.chance.choice([("automatic", "auto_reply"), ("spam", "spam")])
    blocks = [draft.say(kind) for _ in range(draft.chance.choice([1, 2, 3]))]
    return Case(blocks + in_a_line(draft)[0] * (kind == "spam" and draft.maybe(0.25)), intent=intent)


def vague(draft: Draft) -> Case:
    intent = draft.chance.choices(["debt_statement", "inquiry", "rejection", "payment_plan"], [3, 1, 1, 1])[0]
    return Case([draft.say("vague")], intent=intent)


_SHARES = {plain: 32, enclosed: 14, distracted: 15, corrected: 6, updated: 2, adjusted: 6, doubted: 9, settled: 6}
_SHARES |= {without_total: 7, inconsistent: 4, several: 5, stale: 0.7, confirmed: 2, plan: 7, rejection: 7}
_SHARES |= {inquiry: 5, statement_that_asks: 3, noise: 2.5, vague: 1}
_SHARES |= {grown: 1, after_a_part: 2, fee_note: 1.8, hedged: 1.5}
