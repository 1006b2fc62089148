"""Regular expressions that are compiled on first use, so that a command starts quickly."""

import re
from typing import Any, cast


class _Lazy:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        found = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, found)
        return found


def lazy(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Like `re.compile`, for a long pattern that a short command may never use. Only its own methods take it."""
    return cast("re.Pattern[str]", _Lazy(pattern, flags))
