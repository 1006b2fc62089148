"""A sequence that is made only when more of it is looked at than its start."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import TypeVar, overload

T = TypeVar("T")


class Deferred(Sequence[T]):
    def __init__(self, start: Sequence[T], rest: Callable[[], Sequence[T]]) -> None:
        self._start, self._rest = start, rest

    @cached_property
    def _whole(self) -> Sequence[T]:
        whole: Sequence[T] = vars(self).setdefault("_whole", (*self._start, *self._rest()))  # the same for all threads
        return whole

    def __len__(self) -> int:
        return len(self._whole)

    def __bool__(self) -> bool:
        return bool(self._start or self._whole)

    def __iter__(self) -> Iterator[T]:
        yield from self._start
        yield from self._whole[len(self._start) :]

    @overload
    def __getitem__(self, index: int) -> T: ...

    @overload
    def __getitem__(self, index: slice) -> Sequence[T]: ...

    def __getitem__(self, index: int | slice) -> T | Sequence[T]:
        return self._start[0] if index == 0 and self._start else self._whole[index]
