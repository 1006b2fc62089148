"""What a file or a text is, by how it starts."""

import re

PICTURES = (b"\x89PNG\r\n", b"\xff\xd8\xff", b"II*\0", b"MM\0*")
ZIP, COMPOUND_FILE, TNEF = (b"PK\x03\x04", b"PK\x05\x06"), b"\xd0\xcf\x11\xe0", b"\x78\x9f\x3e\x22"
CONTAINERS = (*ZIP, COMPOUND_FILE, TNEF, b"{\\rtf")
SAVE_AS = "save it as PDF, XLSX, DOCX or CSV"  # the remedy for any other kind

_HEADER = re.compile(r"([!-9;-~]{1,76}):")
_MAIL_HEADERS = {
    "from",
    "to",
    "subject",
    "date",
    "received",
    "message-id",
    "mime-version",
    "content-type",
    "return-path",
}
_PROLOGUE = r"(?:\s|<\?.*?\?>|<!--.*?-->)*+"
_TAGS = "html|head|body|meta|table|div|p|h[1-6]|style|title|span|font|center|br|section|pre"
_HTML = re.compile(
    rf"{_PROLOGUE}<(?:!doctype html|{_TAGS})\b",
    re.IGNORECASE | re.DOTALL,
)
_XML = re.compile(r"\s*<(?:\?xml|!doctype|[\w:]+ [^<>]*xmlns)", re.IGNORECASE)
_MARKDOWN = re.compile(r"\n\n(?:#{1,6} |\| )")
_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*(?:[{"\]]|\[\s*["\d{\[]|-?[\d.]+\s*(?:,|\]\s*$)))')
_MAY_BE_JSON = re.compile(r"\s*[\[{`/]")
_AROUND_JSON = re.compile(r"^[ \t]*(?:```\w*|//.*)$", re.MULTILINE)
_CHARSET = re.compile(rb"""(?:<meta[^>]+charset|<\?xml[^>]+encoding)=["']?([\w-]+)""", re.IGNORECASE)
_HEAD = 65_536


def is_mail(text: str) -> bool:
    """A memo also starts with "To:", "From:" and "Date:", but without addresses."""
    head = re.split(r"\n\r?\n|\r\r", text[:_HEAD].lstrip(), maxsplit=1)[0]
    lines = [line for line in head.splitlines() if not line.startswith((" ", "\t", "From ", ">From "))]
    names = [found[1].lower() for line in lines if (found := _HEADER.match(line))]
    known = _MAIL_HEADERS.intersection(names)
    technical = known - {"from", "to", "subject", "date"}
    if not lines or not _HEADER.match(lines[0]) or 2 * len(names) <= len(lines):
        return False
    return (len(known) > 1 and bool(technical or "@" in head)) or bool(re.match(r"(?i)content-type: *\w+/", head))


def is_html(text: str) -> bool:
    """Markdown may start with a few tags too."""
    head = text[:_HEAD]
    return bool(_HTML.match(head)) and ("<html" in head.lower() or not _MARKDOWN.search(head))


def is_xml(text: str) -> bool:
    return bool(_XML.match(text))


def as_json(text: str) -> str | None:
    """The text if it is JSON, less lines of comment and the fence that language models put around it."""
    if text.lstrip().startswith("```") and not text.rstrip().endswith("```"):
        return None
    bare = _AROUND_JSON.sub("", re.sub(r"\r\n?", "\n", text)) if _MAY_BE_JSON.match(text) else ""
    return bare if _JSON.match(bare) else None


def stated_charset(data: bytes) -> str | None:
    found = _CHARSET.search(data[:4096])
    return found[1].decode() if found else None
