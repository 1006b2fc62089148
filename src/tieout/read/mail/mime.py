"""Mail as it travels: .eml files."""

import base64
import binascii
import re
from email import message_from_bytes
from email.errors import CloseBoundaryNotFoundDefect
from email.message import Message
from itertools import groupby
from urllib.parse import unquote_to_bytes

from tieout.read.decoding import decode
from tieout.read.limits import DEPTH
from tieout.read.mail.letter import Enclosure, Letter
from tieout.read.mail.mbox import is_mbox, mails_in

_WORD = r"=\?([^?\s]+)\?([bq])\?([^?]*)\?="
_WORDS = re.compile(rf"{_WORD}(?:\s*{_WORD})*", re.IGNORECASE)
_ENCODING = "Content-Transfer-Encoding"
_PADDED_BREAK = re.compile(r"=[ \t]+(?=\r?\n)")  # servers may add spaces, which the decoder takes for text
_SIGNATURES = ("application/pkcs7-signature", "application/x-pkcs7-signature", "application/pgp-signature")
_REPORTS = ("delivery-status", "disposition-notification", "feedback-report", "global-delivery-status")


def letter_of_mime(data: bytes, source: str) -> Letter:
    """The further mails of an mbox are enclosed in its first, so that their texts do not run together."""
    first, *further = mails_in(data) if is_mbox(data) else [data]
    try:
        letter = _letter(
            message_from_bytes(first.lstrip() if b"\n" in first else first.replace(b"\r", b"\n")), source, 0
        )
    except RecursionError as error:
        raise DEPTH.passed(source) from error
    letter.enclosures += (Enclosure(f"mail {number}.eml", mail) for number, mail in enumerate(further, 2))
    return letter


def headers_in(message: Message) -> list[tuple[str, str]]:
    return [(_readable(name), _readable(value)) for name, value in message.raw_items()]


def _letter(message: Message, source: str, depth: int) -> Letter:
    letter = Letter(headers_in(message))
    _collect(message, letter, source, depth)
    return letter


def _collect(part: Message, letter: Letter, source: str, depth: int) -> None:
    DEPTH.check(depth, source)
    if encoding := part.get(_ENCODING):
        part.replace_header(_ENCODING, str(encoding).strip(' \t;"').lower())  # or the parser leaves it undecoded
    if part.get(_ENCODING) == "quoted-printable" and isinstance(raw := part.get_payload(), str) and raw.isascii():
        part.set_payload(_PADDED_BREAK.sub("=", raw))
    kind, name, payload = part.get_content_type(), _file_name(part), part.get_payload()
    inner = [one for one in payload if isinstance(one, Message)] if isinstance(payload, list) else []
    letter.is_cut_off |= any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in part.defects)
    if part.get_content_subtype() in _REPORTS and inner:
        letter.bodies.append(("\n".join(f"{key}: {value}" for one in inner for key, value in headers_in(one)), ""))
    elif part.get_content_maintype() == "message" and inner:
        letter.enclosures.append(Enclosure(name or "message.eml", _enclosed(part, inner[0], source, depth)))
    elif inner:
        start = len(letter.bodies)
        for one in inner:
            _collect(one, letter, source, depth + 1)
        if kind == "multipart/alternative" and (choices := letter.bodies[start:]):
            letter.bodies[start:] = [("\n".join(plain for plain, _ in choices), "".join(html for _, html in choices))]
    elif kind not in _SIGNATURES and isinstance(content := part.get_payload(decode=True), bytes):
        is_text = kind in ("text/plain", "text/html", "text/rfc822-headers", "text") or kind.startswith("multipart/")
        if is_text and not name and part.get_content_disposition() != "attachment":
            text = decode(content, part.get_content_charset())
            letter.bodies.append(("", text) if kind == "text/html" else (_unflowed(text, part), ""))
        else:
            letter.enclosures.append(Enclosure(name, content, part.get_content_charset()))


def _enclosed(part: Message, message: Message, source: str, depth: int) -> Letter | bytes:
    """Some programs encode an enclosed mail, which the standard forbids and the parser does not expect."""
    if part.get(_ENCODING) == "base64" and not message.keys():
        return _base64(str(message.get_payload()))
    return _letter(message, source, depth + 1)


def _unflowed(text: str, part: Message) -> str:
    """In flowed text a line that ends with a space goes on, perhaps in the middle of "1 234"."""
    if str(part.get_param("format", "")).lower() != "flowed":
        return text
    space = "" if str(part.get_param("delsp", "")).lower() == "yes" else " "
    return re.sub(r"^(?!>|-- \r?$)(.*) \r?\n(?=[^>\r\n])", rf"\1{space}", text, flags=re.MULTILINE)


def _file_name(part: Message) -> str:
    """From the raw headers, since the standard parser replaces the bytes that many programs put there."""
    raw = {key.lower(): value for key, value in part.raw_items()}
    for header, key in (("content-disposition", "filename"), ("content-type", "name")):
        pieces = re.findall(rf'(?i)\b{key}(?:\*\d+)?(\*?)\s*=\s*(?:"([^"]*)"|([^;\r\n]*))', raw.get(header, ""))
        name = "".join(quoted or plain.strip() for _, quoted, plain in pieces)
        if pieces and pieces[0][0] and name.count("'") > 1:
            charset, _, name = name.split("'", 2)
            return decode(unquote_to_bytes(_bytes(name)), charset)
        if name:
            return _readable(name)
    return ""


def _readable(value: str) -> str:
    text = decode(_bytes(value)) if not value.isascii() else value
    return _WORDS.sub(_decoded, re.sub(r"\r?\n[ \t]*", " ", text)).strip()


def _decoded(run: re.Match[str]) -> str:
    """Encoded words side by side are decoded together, since a character may be split between two."""
    decoded = []
    for charset, words in groupby(re.findall(_WORD, run[0], re.IGNORECASE), lambda word: word[0].lower()):
        parts = (_base64(text) if way in "bB" else binascii.a2b_qp(_bytes(text), header=True) for _, way, text in words)
        decoded.append(decode(b"".join(parts), charset.partition("*")[0]))
    return "".join(decoded)


def _base64(text: str) -> bytes:
    letters = re.sub(r"[^A-Za-z0-9+/]", "", text)
    return base64.b64decode(letters[: len(letters) - (len(letters) % 4 == 1)] + "==")


def _bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")
