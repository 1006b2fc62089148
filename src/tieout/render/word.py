"""The user's own Word file, with a comment on each finding and the corrections as tracked changes.

Only the parts that change are parsed, into a DOM, which keeps the prefixes of namespaces as Word needs them.
"""

import io
import re
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import count, pairwise
from typing import NamedTuple, cast
from xml.dom.minidom import Document as Dom
from xml.dom.minidom import Element, Node

from defusedxml.minidom import parse

from tieout.core.errors import UsageError
from tieout.jobs.check.corrections import Edit
from tieout.jobs.check.results import Check
from tieout.read.archives import Archive
from tieout.read.flow.docx import AUTHOR, SIGNS, Run, main_part, runs_of
from tieout.read.kinds import ZIP
from tieout.render.claims import marked_claims

_COMMENTS = "word/comments.xml"
_COMMENTS_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml"
_RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/comments"
_NO_RELATIONS = '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"/>'
_NO_TYPES = '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"/>'
_NOT_XML = re.compile("[^\t\n\r -\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_ELSEWHERE = re.compile(r"word/(header|footer|footnote|endnote)")


class _Piece(NamedTuple):
    """A run, or the part of one that no claim or correction starts or ends in."""

    start: int
    end: int
    part: str
    run: Element


def is_word(data: bytes) -> bool:
    try:
        return data.startswith(ZIP) and bool(main_part(Archive(data, "", None)))
    except zipfile.BadZipFile:
        return False


def checked_docx(data: bytes, result: Check) -> bytes:
    """Return a Word file with the result of its own check written into it. All else stays as it is."""
    if not is_word(data):
        raise UsageError("comments and tracked changes need a draft that is a Word file; give a .docx")
    file, faults = _WordFile(data), [one for one in marked_claims(result) if not one.holds]
    claims = [one.claim for one in faults]
    edits = list(_apart(edit for claim in claims for edit in claim._fixes))
    file.cut_at({*(edge for c in claims for edge in (c.start, c.end)), *(edge for edit in edits for edge in edit[:2])})
    general = [finding.message for finding in result.findings if finding.severity != "low"]
    general += [result.answer.reason] if result.answer and result.answer.verdict != "supported" else []
    for message in general:
        file.comment(0, 0, message)
    for one in faults:
        file.comment(one.claim.start, one.claim.end, f"“{one.words}” – {one.verdict}. {one.claim.reason}")
    for edit in edits:
        file.track(edit)
    return file.saved()


def _apart(edits: Iterable[Edit]) -> Iterator[Edit]:
    done = 0
    for edit in sorted(set(edits)):
        if edit.start >= done:
            yield edit
            done = edit.end


class _WordFile:
    def __init__(self, data: bytes) -> None:
        self._archive = Archive(data, "the draft", None)
        self._main = main_part(self._archive) or ""
        self._parts: dict[str, Dom] = {}
        self._body = self._root(self._main)
        self._space = self._body.namespaceURI
        self._pieces: list[_Piece] = []
        self._now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        parts = (self._archive.read(name) for name in self._archive.names if re.fullmatch(r"word/\w+\.xml", name))
        taken = (int(id) for part in parts for id in re.findall(rb""":id=["'](\d{1,9})["']""", part))
        self._ids = map(str, count(max(taken, default=0) + 1))

    def _root(self, name: str, if_missing: str = "") -> Element:
        if name not in self._parts:
            content = self._archive.read(name) if name in self._archive.names else if_missing.encode()
            self._parts[name] = parse(io.BytesIO(content))
        return cast("Element", self._parts[name].documentElement)

    def _new(self, tag: str, *children: Element, **attributes: str) -> Element:
        element = self._parts[self._main].createElementNS(self._space, f"w:{tag}")
        for name, value in attributes.items():
            element.setAttributeNS(self._space, f"w:{name}", value)
        for child in children:
            element.appendChild(child)
        return element

    def _text(self, words: str) -> Element:
        element = self._new("t")
        element.setAttribute("xml:space", "preserve")
        element.appendChild(self._parts[self._main].createTextNode(_NOT_XML.sub(" ", words)))
        return element

    def _run_like(self, model: Element, *content: Element) -> Element:
        style = [_copy(child, deep=True) for child in _children(model) if child.localName == "rPr"]
        for change in (change for one in style for change in one.getElementsByTagNameNS("*", "rPrChange")):
            change.setAttributeNS(self._space, "w:id", next(self._ids))
        return self._new("r", *style, *content)

    def cut_at(self, edges: set[int]) -> None:
        """Find the runs, and split those that have one of these offsets inside them."""
        runs, cuts = runs_of(self._archive, self._main), sorted(edges)
        numbered = {part: self._root(part).getElementsByTagNameNS("*", "r") for part in {run.part for run in runs}}
        for run in runs:
            if (element := numbered[run.part][run.number]).namespaceURI == self._space:  # an equation's is not
                inside = cuts[bisect_right(cuts, run.start) : bisect_left(cuts, run.end)]
                self._pieces += self._split(run, element, inside)

    def _split(self, run: Run, element: Element, cuts: list[int]) -> list[_Piece]:
        content = [child for child in _children(element) if child.localName != "rPr"]
        lengths = [len(_words(child)) if child.localName == "t" else int(child.localName in SIGNS) for child in content]
        if not cuts or sum(lengths) != run.end - run.start:
            return [_Piece(run.start, run.end, run.part, element)]
        pieces = [_Piece(*edges, run.part, self._run_like(element)) for edges in pairwise((run.start, *cuts, run.end))]
        at = run.start
        for child, length in zip(content, lengths, strict=True):
            if child.localName != "t":
                pieces[bisect_right(cuts, at)].run.appendChild(child)
            for piece in pieces[bisect_right(cuts, at) : bisect_left(cuts, at + length) + 1] * (child.localName == "t"):
                piece.run.appendChild(self._text(_words(child)[max(0, piece.start - at) : piece.end - at]))
            at += length
        _put_after(element, *(piece.run for piece in pieces))
        _parent(element).removeChild(element)
        return pieces

    def _within(self, start: int, end: int) -> list[_Piece]:
        first = bisect_right(self._pieces, start, key=lambda piece: piece.end)
        return self._pieces[first : bisect_left(self._pieces, end, key=lambda piece: piece.start)]

    def comment(self, start: int, end: int, words: str) -> None:
        """Word allows comments only in the body, so one on a header or a text box is put beside it there."""
        pieces = self._within(start, end)
        first, last = (self._in_body(piece) for piece in (pieces[:1] + pieces[-1:] or (None, None)))
        if pieces and (elsewhere := _ELSEWHERE.match(pieces[0].part)):
            words = f"In the {elsewhere[1]}: {words}"
        id, paragraph = next(self._ids), self._new("p", self._new("r", self._text(words)))
        self._comments().appendChild(self._new("comment", paragraph, id=id, author=AUTHOR, date=self._now))
        _parent(first).insertBefore(self._new("commentRangeStart", id=id), first)
        _put_after(last, self._new("commentRangeEnd", id=id), self._new("r", self._new("commentReference", id=id)))

    def _in_body(self, piece: _Piece | None) -> Element:
        """Return the run of the body that a piece is, lies in or is a note of, or else the body's first."""
        if piece and piece.part == self._main:
            return [one for one in _outward(piece.run) if one.localName == "r"][-1]
        notes = (one for one in _outward(piece.run) if one.localName in ("footnote", "endnote")) if piece else ()
        for note in notes:
            for mark in self._body.getElementsByTagNameNS(self._space, f"{note.localName}Reference"):
                if mark.getAttributeNS(self._space, "id") == note.getAttributeNS(self._space, "id"):
                    return [one for one in _outward(mark) if one.localName == "r"][-1]
        if first := next((one for one in self._pieces if one.part == self._main), None):
            return self._in_body(first)
        body = self._body.getElementsByTagNameNS(self._space, "body")[0]
        body.insertBefore(self._new("p", run := self._new("r")), body.firstChild)
        return run

    def _comments(self) -> Element:
        if _COMMENTS not in self._archive.names and _COMMENTS not in self._parts:
            types = self._root("[Content_Types].xml", _NO_TYPES)
            _add(types, "Override", PartName=f"/{_COMMENTS}", ContentType=_COMMENTS_TYPE)
            relations = self._root(self._main.replace("word/", "word/_rels/") + ".rels", _NO_RELATIONS)
            _add(relations, "Relationship", Id="rIdTieoutComments", Type=_RELATION, Target="comments.xml")
        return self._root(_COMMENTS, f'<w:comments xmlns:w="{self._space}"/>')

    def track(self, edit: Edit) -> None:
        """Make a correction, unless some of its text is in no run that can be changed."""
        old = self._within(edit.start, edit.end)
        beside = old[-1:] or self._within(edit.start, edit.start + 1) or self._within(edit.start - 1, edit.start)
        if not beside or sum(piece.end - piece.start for piece in old) != edit.end - edit.start:
            return
        new = self._change("ins", self._run_like((old or beside)[0].run, self._text(edit.text)))
        for piece in old:
            _put_after(piece.run, deleted := self._change("del"))
            deleted.appendChild(piece.run)
            for text in (child for child in _children(piece.run) if child.localName == "t"):
                text.tagName = text.nodeName = "w:delText"
        if edit.text:
            anchor = _parent(old[-1].run) if old else beside[0].run
            is_before = not old and beside[0].start == edit.start
            _put_after(anchor, *([new, anchor] if is_before else [new]))
            self._lift(new)

    def _change(self, kind: str, *runs: Element) -> Element:
        return self._new(kind, *runs, id=next(self._ids), author=AUTHOR, date=self._now)

    def _lift(self, insertion: Element) -> None:
        """Take an insertion out of somebody else's, which then goes on after it."""
        if (outer := _parent(insertion)).localName == "ins":
            rest = _copy(outer, deep=False)
            rest.setAttributeNS(self._space, "w:id", next(self._ids))
            while following := insertion.nextSibling:
                rest.appendChild(cast("Element", following))
            _put_after(outer, insertion, *([rest] if rest.hasChildNodes() else []))

    def saved(self) -> bytes:
        for dom in self._parts.values():
            if dom.documentElement and dom.documentElement.namespaceURI == self._space:
                dom.documentElement.setAttribute("xmlns:w", self._space or "")
        with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as written:
            for name in dict.fromkeys((*self._archive.names, *self._parts)):
                part = self._parts.get(name)
                written.writestr(name, part.toxml("UTF-8", standalone=True) if part else self._archive.read(name))
        return file.getvalue()


def _children(element: Element) -> list[Element]:
    return [child for child in element.childNodes if isinstance(child, Element)]


def _parent(element: Element) -> Element:
    return cast("Element", element.parentNode)


def _copy(element: Element, deep: bool) -> Element:
    return cast("Element", element.cloneNode(deep))


def _outward(node: Node | None) -> Iterator[Element]:
    while isinstance(node, Element):
        yield node
        node = node.parentNode


def _words(text: Element) -> str:
    return "".join(child.nodeValue or "" for child in text.childNodes)


def _put_after(element: Element, *others: Element) -> None:
    following = cast("Element | None", element.nextSibling)
    for other in others:
        _parent(element).insertBefore(other, following)


def _add(root: Element, tag: str, **attributes: str) -> None:
    element = root.appendChild(Dom().createElement(f"{root.prefix}:{tag}" if root.prefix else tag))
    element.ownerDocument = root.ownerDocument
    for name, value in attributes.items():
        element.setAttribute(name, value)
