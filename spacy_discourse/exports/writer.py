"""What every format provides."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, BinaryIO

from .result import Result


@dataclass(frozen=True)
class Writer:
    """Writes in two steps, so that a Doc need not leave the process that parsed it."""

    pack: Callable[[Result], Any]  # one dialogue as a piece that holds no Doc, and can be pickled
    join: Callable[[Iterable[Any], BinaryIO], None]  # pieces as one file; leaves the stream open

    def __call__(self, results: Iterable[Result], out: BinaryIO) -> None:
        numbered = (result._replace(position=i) for i, result in enumerate(results))
        self.join(map(self.pack, numbered), out)
