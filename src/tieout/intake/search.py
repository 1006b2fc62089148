"""Finding items by what was read in them. Each item keeps its words folded, so that SQL need not know any language."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import Any

from sqlalchemy import ColumnElement, and_, false

from tieout.core.text import words
from tieout.intake.results import Triage, rivals_of
from tieout.jobs.extract.values import native
from tieout.store.tables import items


@lru_cache(maxsize=512)
def folded(text: str | None) -> str:
    """Return a text's words without case, accents and punctuation. "Müller", "Muller" and "MUELLER" are one word."""
    return re.sub("(?<=[aou])e", "", " ".join(words(unicodedata.normalize("NFC", text or ""))))


def words_of(source: str, *results: Triage) -> str:
    """Return what an item is found by: its name, subject and sender, and every value that was read or typed."""
    texts = [source]
    for result in results:
        texts += filter(None, (result.subject, result.sender, result.caption))
        for found in result.fields.values():
            texts += _texts((found.value, *(native(reading.value) for reading in rivals_of(found))))
    return " ".join(dict.fromkeys(filter(None, map(_joined, texts))))


def having(about: str) -> ColumnElement[bool]:
    """Return the condition that an item has each word of `about`, in any order."""
    parts = [part for word in about.split() if (part := _joined(word))]
    return and_(*(items.c.words.contains(part) for part in parts)) if parts else false()


def _joined(text: str) -> str:
    """Without spaces, so that "FR-20418", "FR 20418" and "fr20418" find each other."""
    return folded(text).replace(" ", "")


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, tuple | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _texts(part)
    elif value is not None:
        yield f"{value:.2f}" if isinstance(value, Decimal) else str(value)
