"""Whose figures they are."""

from dataclasses import dataclass

from tieout.core.text import words


@dataclass(frozen=True, slots=True)
class Entity:
    """A company, an association or a country."""

    name: str
    short_names: tuple[str, ...] = ()  # the name without its legal form first, then shorter ones
    symbols: tuple[str, ...] = ()  # its tickers and initials, which count only in capitals

    @property
    def short_name(self) -> str:
        return (*self.short_names, self.name)[0]

    @property
    def key(self) -> str:
        """The same for two reports that write the name in other case, or with another legal form."""
        return "".join(words(self.short_name))

    def __str__(self) -> str:
        return self.name
