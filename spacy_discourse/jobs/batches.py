"""Cutting a stream of dialogues into pieces of work."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..dialogue import Dialogue

BATCH_MESSAGES = 2000
_CHARACTERS_A_MESSAGE = 1000  # longer messages fill a batch sooner


class Batch(NamedTuple):
    number: int
    first: int  # the position of its first dialogue in the stream
    dialogues: list[Dialogue]

    @property
    def n_messages(self) -> int:
        return sum(map(len, self.dialogues))


def make_batches(dialogues: Iterable[Dialogue], size: int = BATCH_MESSAGES) -> Iterator[Batch]:
    """Each batch ends with the dialogue that brings it to `size` messages. None is ever cut."""
    batch, filled = Batch(0, 0, []), 0
    for dialogue in dialogues:
        batch.dialogues.append(dialogue)
        characters = sum(len(message["text"]) for message in dialogue)
        filled += max(len(dialogue), characters // _CHARACTERS_A_MESSAGE, 1)
        if filled >= size:
            yield batch
            batch, filled = Batch(batch.number + 1, batch.first + len(batch.dialogues), []), 0
    if batch.dialogues:
        yield batch
