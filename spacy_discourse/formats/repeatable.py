"""Reading something several times without holding it in memory."""

from collections.abc import Callable, Iterable, Iterator


class Repeatable[T]:
    """Like a list, it can be looped over again. Each loop calls `start` anew."""

    def __init__(self, start: Callable[[], Iterable[T]]) -> None:
        self._start = start

    def __iter__(self) -> Iterator[T]:
        return iter(self._start())
