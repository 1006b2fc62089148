"""ZIP files, which is what XLSX, DOCX and ODS are, and the XML inside them."""

import io
import zipfile
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from tieout.core.errors import UnreadableError
from tieout.read.limits import DEPTH, ELEMENTS, MEGABYTE, UNPACKED_SIZE

_ENCRYPTED = 0x1
_CHUNK = 1 << 18  # bytes


class Archive:
    """No member unpacks to more than its stated size, so the limit can be tested before anything is unpacked."""

    def __init__(self, data: bytes, source: str, password: str | None) -> None:
        self.source, self._password = source, password
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        self.names = [member.filename for member in self._zip.infolist() if not member.is_dir()]
        self._elements = 0  # of all the XML that was read
        UNPACKED_SIZE.check(sum(member.file_size for member in self._zip.infolist()) / MEGABYTE, source)

    def read(self, name: str) -> bytes:
        return b"".join(self._chunks(name))

    def count(self, name: str, *marks: bytes) -> int:
        """Return about how often some marks occur in a member. It is many times quicker than parsing."""
        return sum(chunk.count(mark) for chunk in self._chunks(name) for mark in marks)

    def xml(self, name: str) -> Element:
        """Return a member's elements, named without their namespaces. A member that is missing is empty."""
        return next(iter([*self._parsed(name, lambda tag: True, ())]), Element("missing"))

    def elements(self, name: str, tags: Collection[str], openings: Collection[str] = ()) -> Iterator[Element]:
        """Yield the outermost elements with some tags, and keep none, so that a long member needs little memory.

        Of those named in `openings` only the attributes are given, before what is inside them.
        """
        return self._parsed(name, tags.__contains__, openings)

    def _chunks(self, name: str) -> Iterator[bytes]:
        if name not in self.names:
            return
        member = self._zip.getinfo(name)
        try:
            with self._zip.open(member, pwd=(self._password or "").encode()) as file:
                yield from iter(lambda: file.read(_CHUNK), b"")
        except (RuntimeError, NotImplementedError) as error:
            cause = "is password-protected" if member.flag_bits & _ENCRYPTED else "is packed in an unusual way"
            raise UnreadableError(f"{self.source}: {name} {cause}; unpack it first") from error

    def _parsed(self, name: str, is_wanted: Callable[[str], bool], openings: Collection[str]) -> Iterator[Element]:
        if name not in self.names:
            return
        for chunk in self._chunks(name):
            self._elements += chunk.count(b"<") - chunk.count(b"</")
            ELEMENTS.check(self._elements, self.source)
        parser = _Parser(self.source, is_wanted, openings)
        for chunk in self._chunks(name):
            yield from parser.feed(chunk)
        yield from parser.feed(b"")


class _Parser:
    """Builds the elements that are wanted, and passes over the rest."""

    def __init__(self, source: str, is_wanted: Callable[[str], bool], openings: Collection[str]) -> None:
        self._source, self._is_wanted, self._openings = source, is_wanted, openings
        self._builder: TreeBuilder | None = None
        self._depth = self._started_at = 0
        self._done: list[Element] = []
        self._expat = expat.ParserCreate(namespace_separator="}")
        self._expat.buffer_text = True
        self._expat.StartElementHandler, self._expat.EndElementHandler = self._start, self._end
        self._expat.EntityDeclHandler = self._refuse

    def feed(self, chunk: bytes) -> list[Element]:
        """Return the elements that a chunk completes. An empty chunk is the last."""
        self._expat.Parse(chunk, not chunk)
        done, self._done = self._done, []
        return done

    def _start(self, name: str, said: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > DEPTH.most:
            raise DEPTH.passed(self._source)
        tag, said = _local(name), said and {_local(key): said[key] for key in reversed(said)}
        if not self._builder and self._is_wanted(tag):
            self._builder, self._started_at = TreeBuilder(), self._depth
            self._expat.CharacterDataHandler = self._builder.data
        if self._builder:
            self._builder.start(tag, said)
        elif tag in self._openings:
            self._done.append(Element(tag, said))

    def _end(self, name: str) -> None:
        if self._builder:
            element = self._builder.end(_local(name))
            if self._depth == self._started_at:
                self._done.append(element)
                self._builder = self._expat.CharacterDataHandler = None
        self._depth -= 1

    def _refuse(self, *_: object) -> None:
        raise UnreadableError(f"{self._source}: its XML declares entities, which no office program does; save it again")


@lru_cache(maxsize=1024)
def _local(name: str) -> str:
    return name.rpartition("}")[2]
