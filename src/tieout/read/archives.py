"""ZIP files, which is what XLSX, DOCX and ODS are, and the XML inside them."""

import io
import re
import zipfile
from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from tieout.core.errors import UnreadableError
from tieout.read.limits import DEPTH, MEGABYTE, UNPACKED_SIZE

_ENCRYPTED = 0x1
_NAMESPACE = re.compile(r"\{[^}]*\}")


class Archive:
    """No member unpacks to more than its stated size, so the limit can be tested before anything is unpacked."""

    def __init__(self, data: bytes, source: str, password: str | None) -> None:
        self.source, self._password = source, password
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        self.names = [member.filename for member in self._zip.infolist() if not member.is_dir()]
        UNPACKED_SIZE.check(sum(member.file_size for member in self._zip.infolist()) / MEGABYTE, source)

    def read(self, name: str) -> bytes:
        member = self._zip.getinfo(name)
        try:
            with self._zip.open(member, pwd=(self._password or "").encode()) as file:
                return file.read(member.file_size)
        except (RuntimeError, NotImplementedError) as error:
            cause = "is password-protected" if member.flag_bits & _ENCRYPTED else "is packed in an unusual way"
            raise UnreadableError(f"{self.source}: {name} {cause}; unpack it first") from error

    def xml(self, name: str) -> Element:
        """A member's elements, named without their namespaces. A member that is missing is empty."""
        if name not in self.names:
            return Element("missing")
        depth = 0
        try:
            for event, element in iterparse(io.BytesIO(self.read(name)), ("start", "end")):
                depth += 1 if event == "start" else -1
                DEPTH.check(depth, self.source)
                if event == "end":
                    element.tag = element.tag.rpartition("}")[2]
                    element.attrib = {_NAMESPACE.sub("", key): value for key, value in reversed(element.items())}
        except DefusedXmlException as error:
            raise self.entities() from error
        root: Element = element
        return root

    def entities(self) -> UnreadableError:
        return UnreadableError(f"{self.source}: its XML declares entities, which no office program does; save it again")
