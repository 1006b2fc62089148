"""The ways in which an invented creditor states a debt. Each returns its blocks and what is owed."""

from decimal import Decimal

from mail_drafts import Draft, Table

Stated = tuple[list, Decimal]
_KINDS = {"P": "principal", "I": "interest", "C": "costs", "Z": "payments", "A": "part", "F": "former", "O": "other"}


def in_a_sentence(draft: Draft, total: Decimal | None = None) -> Stated:
    kind = draft.chance.choices(["total", "tail", "total_now", "total_with"], [6, 2, 1, 2])[0]
    return [draft.say(kind, total)], draft.last["T"]


def in_a_line(draft: Draft, total: Decimal | None = None) -> Stated:
    return [draft.line("total", "T", total)], draft.last["T"]


def in_prose(draft: Draft) -> Stated:
    kind = draft.chance.choices(["worked", "items", "bill"], [4, 4, 3])[0]
    return [draft.say(kind)], draft.last["sum"]


def as_facts(draft: Draft) -> Stated:
    """A balance among other facts of the account, which do not add up to it."""
    slots = draft.chance.sample("AFO", draft.chance.choice([1, 1, 2]))
    rows = [(draft.label(_KINDS[slot]), draft.amount(slot)) for slot in slots]
    rows.insert(draft.chance.randrange(len(rows) + 1), (draft.label("total"), draft.amount("T")))
    if draft.maybe(0.25):
        return [Table([[label for label, _ in rows], [draft.money(value) for _, value in rows]])], draft.last["T"]
    block = draft.listed(rows)
    if isinstance(block, Table) and len(block[1]) == 2 and draft.maybe(0.6):
        block[:1] = [[], [draft.word("client"), draft.name], [draft.word("reference"), draft.reference]]
        draft.roles |= {Decimal(draft.reference): "other"} if draft.reference.isdigit() else {}
    return [block], draft.last["T"]


def itemised(draft: Draft, is_off: bool = False) -> Stated:
    """A total that is off has a slip of the pen, or leaves out the last item."""
    slots = "P" * draft.chance.choice([1, 1, 1, 2, 3]) + draft.chance.choice(["I", "C", "IC", "IC", "CI", "ICC", "CCI"])
    slots += draft.chance.choice(["", "", "Z", "Z", "ZZ", "ZI"])
    rows, total, sign = [], Decimal(0), draft.chance.choice([1, -1])
    for at, slot in enumerate(slots):
        if at > 1 and draft.maybe(0.06):
            rows.append((draft.label("subtotal"), draft.amount("subtotal", total)))
        value = draft.amount(slot)
        total += -value if slot == "Z" else value
        rows.append((draft.label(_KINDS[slot]), sign * value if slot == "Z" else value))
    error = draft.chance.choice([-9, 3, 50, 300, *[value if slot == "Z" else -value] * 3]) if is_off else 0
    total, lead, ending = total + error, draft.perhaps("leads", 0.7), draft.chance.random()
    if ending < 0.3 and not error:
        return [*lead, draft.listed(rows)], total
    if ending < 0.39:
        return draft.chance.sample([draft.listed(rows), draft.say("total", total)], 2), total
    row = draft.label("sum" if draft.maybe(0.2) else "total"), draft.amount("T", total)
    aside = [(draft.label("other"), draft.amount("o"))] * draft.maybe(0.06)
    return [*lead, draft.listed([row, *rows] if ending < 0.44 else [*rows, row, *aside])], total


def as_ledger(draft: Draft) -> Stated:
    """Debits, credits and a running balance."""
    rows, balance, sums = [], Decimal(0), {"P": Decimal(0), "Z": Decimal(0)}
    slots = "P" + "".join(draft.chance.choices("PPCIZZ", k=draft.chance.randrange(1, 5)))
    for slot in slots:
        value = draft.amount(slot)
        balance += -value if slot == "Z" else value
        sums["Z" if slot == "Z" else "P"] += value
        sides = ["", draft.digits(value)] if slot == "Z" else [draft.digits(value), ""]
        rows.append([draft.day(), draft.label(_KINDS[slot]), *sides, draft.digits(draft.amount("subtotal", balance))])
    if draft.maybe(0.4):
        sides = [draft.digits(draft.amount("subtotal", value)) * draft.maybe(0.7) for value in sums.values()]
        rows.append(["", draft.label("total"), *sides, draft.digits(balance)])
    draft.roles[abs(balance)] = "total"
    if rows[-1][0] and draft.maybe(0.4):
        rows = [[day, label, debit or f"-{credit}", left] for day, label, debit, credit, left in rows]
        return [Table([[draft.word(kind) for kind in ("date", "item", "amount", "balance")], *rows])], balance
    return [Table([[draft.word(kind) for kind in ("date", "item", "debit", "credit", "balance")], *rows])], balance


def by_age(draft: Draft) -> Stated:
    """One customer's row of an aged list of debtors."""
    cells = [(age, draft.amount("P")) for age in draft.word("ages").split(";")[: draft.chance.choice([3, 4])]]
    total = draft.amount("T", sum(value for _, value in cells))
    cells = [*[(draft.label("other"), draft.amount("O"))] * draft.maybe(0.5), *cells, (draft.label("total"), total)]
    header, row = [label for label, _ in cells], [draft.digits(value) for _, value in cells]
    return [Table([[draft.word("client"), *header], [draft.name, *row]])], total


def in_columns(draft: Draft) -> Stated:
    """A row for each bill, and in its last column what the row comes to."""
    slots, headers = draft.chance.choice(
        [
            ("PIC", [draft.label("principal"), draft.label("interest"), draft.label("costs"), draft.word("row_sum")]),
            ("PI", [draft.word("debit"), draft.label("interest"), draft.word("row_sum")]),
            ("PZ", [draft.word("debit"), draft.word("credit"), draft.word("balance")]),
            ("Oo", [draft.word("net"), draft.word("tax"), draft.word("gross")]),
        ]
    )
    grid = [[draft.amount(slot) for slot in slots] for _ in range(draft.chance.choice([1, 2, 2, 3, 4]))]
    if len(grid) > 1 and slots == "PIC" and draft.maybe(0.5):  # a deposit, and a bill with no charges
        grid[1][1:] = grid[-1][1:] = [draft.amount("subtotal", Decimal(0))] * 2
        grid[-1][0] = -draft.amount("Z")
    role = "total" if len(grid) == 1 else "principal" if slots == "Oo" else "subtotal"
    grid = [[*row, draft.amount(role, row[0] - row[1] if slots == "PZ" else sum(row))] for row in grid]
    sums = [sum(column) for column in zip(*grid, strict=True)]
    if len(grid) == 1:
        return [Table([[*headers[:-1], draft.label("total")], list(map(draft.money, grid[0]))])], sums[-1]
    rows = [[draft.label("payments" if row[0] < 0 else "principal"), *map(draft.digits, row)] for row in grid]
    if draft.maybe(0.55):
        draft.amount("T", sums[-1])
        rows.append([draft.label("total"), *(draft.digits(draft.amount("subtotal", value)) for value in sums)])
    return [Table([[draft.word("item"), *headers], *rows])], sums[-1]


def as_invoice(draft: Draft) -> Stated:
    """Items with their counts and prices, then their sum, the tax and the total."""
    rows, net = [], Decimal(0)
    for at in range(draft.chance.randrange(1, 4)):
        count, value = draft.chance.choice([1, 1, 2, 5]), draft.amount("P")
        price = draft.amount("o", round(value / count, 2))
        rows.append([f"{draft.label('principal')} {at + 1}", str(count), draft.money(price), draft.money(value)])
        net += value
    tax = draft.amount("P", round(net / 5, 2))
    sums = (draft.word("net"), draft.amount("subtotal", net)), (draft.word("vat"), tax)
    rows += [[label, "", "", draft.money(value)] for label, value in sums]
    label = draft.word("gross") if draft.maybe(0.3) else draft.label("total")
    rows.append([label, "", "", draft.money(draft.amount("T", net + tax))])
    table = Table([[draft.word(kind) for kind in ("item", "count", "price", "amount")], *rows])
    return [table if draft.maybe(0.6) else Table([[row[0], row[3]] for row in table])], net + tax


def of_two_products(draft: Draft, has_sum: bool = True) -> Stated:
    values = [draft.amount("T"), draft.amount("T")]
    if has_sum and draft.maybe(0.4):
        draft.roles |= dict.fromkeys(values, "principal") if draft.maybe(0.5) else {}
        rows = [(draft.word("product"), value) for value in values]
        return [draft.listed([*rows, (draft.label("total"), draft.amount("T", sum(values)))])], sum(values)
    if not has_sum and draft.maybe(0.35):
        return [draft.listed([(draft.word("product"), value) for value in values])], sum(values)
    way = draft.chance.choice([in_a_line, in_a_sentence])
    blocks = [block for value in values for block in (draft.word("product"), *way(draft, value)[0])]
    if has_sum:
        blocks.append(draft.filled(draft.word("both"), sum(values)))
    return blocks, sum(values)


def on_two_days(draft: Draft) -> Stated:
    """An earlier balance and the latest: as two lines in either order, or as two columns."""
    days = [draft.day(draft.chance.randrange(1, 8)), draft.day(10)]
    if draft.maybe(0.6):
        label = draft.word("as_of")
        rows = [(label.format(d=day), draft.amount(slot)) for day, slot in zip(days, "FT", strict=True)]
        return [draft.listed(rows[:: draft.chance.choice([1, 1, -1])])], draft.last["T"]
    slots = draft.chance.choice(["PI", "PIC"])
    now = [draft.amount(slot) for slot in slots]
    then = [draft.amount("F", round(value * draft.chance.randrange(70, 130) / 100, 2)) for value in now]
    pairs = [*zip(then, now, strict=True), (draft.amount("F", sum(then)), draft.amount("T", sum(now)))]
    labels = [*(draft.label(_KINDS[slot]) for slot in slots), draft.label("total")]
    rows = [[label, *map(draft.digits, pair)] for label, pair in zip(labels, pairs, strict=True)]
    return [Table([[draft.word("item"), *days], *rows])], sum(now)


def of_costs(draft: Draft, label: str, role: str) -> Stated:
    """A list of fees with its sum, at times with tax."""
    labels = [
        draft.label("costs") if draft.maybe(0.6) else draft.invented() for _ in range(draft.chance.choice([2, 3]))
    ]
    rows = [(label, draft.amount("C")) for label in labels]
    net = sum(value for _, value in rows)
    tax = draft.amount("C", round(net / 5, 2)) if draft.maybe(0.5) else 0
    rows += [(draft.word("net"), draft.amount("subtotal", net)), (draft.word("vat"), tax)] if tax else []
    return [draft.listed([*rows, (draft.label(label), draft.amount(role, net + tax))])], net + tax


def in_a_body(draft: Draft) -> Stated:
    ways = in_a_sentence, in_a_line, in_prose, as_facts, itemised, as_ledger, in_columns, as_invoice, of_two_products
    return draft.chance.choices((*ways, on_two_days), [46, 9, 24, 6, 26, 1, 3, 3, 5, 3])[0](draft)


def in_a_file(draft: Draft) -> Stated:
    ways = in_a_sentence, in_a_line, in_prose, as_facts, itemised, as_ledger, in_columns, as_invoice, of_two_products
    return draft.chance.choices((*ways, on_two_days, by_age), [7, 4, 4, 6, 50, 16, 20, 4, 4, 3, 3])[0](draft)
