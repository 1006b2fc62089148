"""What requests may hold. A document is a stored one's number or the file itself, and never a path or an address."""

import base64
import binascii
import re
from typing import TYPE_CHECKING, Annotated, Any, Literal, overload

from pydantic import AfterValidator, BaseModel, ConfigDict, Discriminator, Field, StringConstraints, Tag

from tieout.api.inline import InlineText, Scale
from tieout.core.cldr import habits_of
from tieout.core.errors import UsageError
from tieout.jobs.extract.loading import built_in
from tieout.panel.roster import shipped
from tieout.web.jobs import File, Given
from tieout.web.service import file_name

_DEEPEST = 20  # levels; a whole result has about half as many

if TYPE_CHECKING:
    SchemaName = str
    PanelName = str
else:  # only names, since the library would take anything else for a file's path
    SchemaName, PanelName = Literal[*built_in()], Literal[*shipped()]


def _known(locale: str) -> str:
    habits_of(locale)
    return locale


def _shallow(values: dict[str, Any]) -> dict[str, Any]:
    level: list[Any] = [values]
    for _ in range(_DEEPEST):
        inside = (one.values() if isinstance(one, dict) else one for one in level if isinstance(one, dict | list))
        level = [part for parts in inside for part in parts]
    if level:
        raise ValueError("they are nested too deeply; give each field's name and its value")
    return values


Values = Annotated[dict[str, Any], AfterValidator(_shallow)]
Number = Annotated[int, Field(ge=1, le=2**53 - 1)]
Locale = Annotated[str, Field(pattern=r"^[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8}){0,2}$"), AfterValidator(_known)]
Input = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=4000),
    Field(examples=["What was revenue in 2024?"]),
]


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class InlineFile(_Body):
    name: Annotated[str, Field(max_length=1000)]
    base64: Annotated[str, Field(description="The file's bytes.")]


def _kind(given: object) -> str:
    if isinstance(given, dict):
        return "text" if "text" in given or "records" in given else "file"
    return "text" if isinstance(given, InlineText) else "file" if isinstance(given, InlineFile) else "number"


Document = Annotated[
    Annotated[Number, Tag("number")] | Annotated[InlineFile, Tag("file")] | Annotated[InlineText, Tag("text")],
    Discriminator(_kind),
    Field(description="A stored document's number, a file, or a text or records."),
]
Documents = Annotated[list[Document], Field(min_length=1, max_length=100)]


@overload
def given(document: InlineFile) -> File: ...
@overload
def given(document: int | InlineFile | InlineText) -> Given: ...
def given(document: int | InlineFile | InlineText) -> Given:
    if isinstance(document, InlineText):
        try:
            return File(file_name(document.name or "text"), document.packed())
        except ValueError as error:
            raise UsageError("a text is not valid Unicode, or its records are nested too deeply; mend it") from error
    if isinstance(document, int):
        return document
    name = file_name(document.name)
    try:
        return File(name, base64.b64decode(re.sub(r"[\r\n ]", "", document.base64), validate=True))
    except (binascii.Error, ValueError) as error:
        raise UsageError(f"{name}: its content is not Base64; encode the file's bytes") from error


class ExtractRequest(_Body):
    document: Document
    schema_name: Annotated[SchemaName | None, Field(alias="schema", description="Detected if left out.")] = None
    locale: Locale | None = None


class AuditRequest(ExtractRequest):
    values: Annotated[Values, Field(examples=[{"revenue": "1234000000"}])]


class CheckRequest(_Body):
    text: Annotated[str, Field(max_length=200_000, examples=["Revenue was $1,234 million in 2024."])]
    documents: Documents
    question: Annotated[Input | None, Field(description="What the text must answer with its final value.")] = None
    tolerance: Annotated[float, Field(ge=0, lt=1, description="A share, beyond the printed precision.")] = 0
    require_citations: bool = False
    locale: Locale | None = None
    scale: Annotated[Scale | None, Field(description="That of the tables that state none.")] = None

    def arguments(self) -> dict[str, Any]:
        return dict(self) | {"documents": list(map(given, self.documents))}


class TieRequest(_Body):
    document: Document
    prior: Annotated[Document | None, Field(description="An earlier report, to agree the comparatives to.")] = None
    locale: Locale | None = None
    scale: Annotated[Scale | None, Field(description="That of the tables that state none.")] = None

    def arguments(self) -> dict[str, Any]:
        documents = [given(one) for one in (self.document, self.prior) if one is not None]
        return {"documents": documents, "locale": self.locale, "scale": self.scale}


class ReplayRequest(_Body):
    schema_name: Annotated[SchemaName | None, Field(alias="schema", description="To use from now on.")] = None


class TakeRequest(_Body):
    document: Annotated[Number | None, Field(description="The most urgent free one if left out.")] = None
    skip: Annotated[list[Number], Field(max_length=1000)] = []


class Decision(_Body):
    revision: Annotated[int | None, Field(description="As you saw it. If it has changed since, you get 409.")] = None
    note: Annotated[str | None, Field(max_length=4000)] = None


class Correction(Decision):
    values: Annotated[Values, Field(min_length=1, examples=[{"total_claim": "1234.50"}])]
    confirm: Annotated[bool, Field(description="Save it even if it fails a check or looks like a slip.")] = False


class SessionRequest(_Body):
    user_id: Annotated[str, Field(min_length=1, max_length=200, description="Your own label, to list sessions by.")]
    documents: Annotated[
        list[Document], Field(max_length=100, description="Files are stored. With none, the store's newest are used.")
    ] = []
    panel: Annotated[PanelName | None, Field(description="Send every question to this panel.")] = None


class TurnRequest(_Body):
    input: Input


class StartRequest(SessionRequest, TurnRequest):
    pass
