"""A source in memory as JSON, which is how the HTTP API and the MCP tools take one."""

from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from tieout.api.texts import Text
from tieout.core.errors import UnreadableError
from tieout.read.options import SCALES

if TYPE_CHECKING:
    Scale = str | int
else:
    Scale = Literal[*SCALES, *SCALES.values()]
PACKED = b'{"tieout_text": '  # how one starts as a file; conversations store it so
_Short = Annotated[str, Field(max_length=200)]
_Period = _Short | int


class InlineText(BaseModel):
    """A text, such as a retrieved chunk, or records. Give one of the two."""

    model_config = ConfigDict(extra="forbid")

    text: Annotated[str | None, Field(description="Plain text, Markdown, CSV, HTML or JSON.")] = None
    records: Annotated[list[dict[str, Any]] | None, Field(description="The rows of a table.")] = None
    name: Annotated[_Short | None, Field(description="What evidence and citation markers call it.")] = None
    entity: Annotated[_Short | None, Field(description="Whose figures they are.")] = None
    period: Annotated[
        _Period | Annotated[list[_Period], Field(max_length=100)] | None,
        Field(description="For figures that state none: the first column's period, or a list with each column's."),
    ] = None
    scale: Annotated[Scale | None, Field(description="That of its tables that state none.")] = None

    @model_validator(mode="after")
    def _has_one_content(self) -> Self:
        if (self.text is None) == (self.records is None):
            raise ValueError("give either text or records")
        return self

    def packed(self) -> bytes:
        """Return it as a file, which can be stored or handed to another process like any other."""
        return PACKED + self.model_dump_json(exclude_none=True).encode() + b"}"

    @classmethod
    def unpacked(cls, data: bytes, name: str) -> Self:
        try:
            return cls.model_validate_json(data[len(PACKED) : -1])
        except ValidationError as error:
            raise UnreadableError(f"{name}: the text is damaged or nested too deeply; send it again") from error

    def as_text(self) -> Text:
        content = self.records if self.text is None else self.text
        return Text(content, self.name, entity=self.entity, period=self.period, scale=self.scale)
