"""The models' inputs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..pairs import Floats, Ints
from ..record import Unit

NO_LABEL = -1


class MessageText(NamedTuple):
    """What the segmenter reads."""

    text: str
    gold: frozenset[int] = frozenset()  # in training, the characters where later units start


@dataclass
class Conversation:
    """What the parser reads: a run of units from one Doc."""

    doc: Doc
    units: Sequence[Unit]
    texts: Sequence[str]
    # The first units may be there only as possible parents: they are neither scored nor taught.
    context: int = 0
    # (links, 3): head, child, and label index or NO_LABEL. Filled in training only.
    gold: Ints = field(default_factory=lambda: np.empty((0, 3), np.int64))
    # (links,) how far each is believed: 1, or a teacher's probability.
    gold_weight: Floats = field(default_factory=lambda: np.empty(0, np.float32))
    # A tensor with a row for each of the Doc's tokens, if a Thinc layer is the encoder.
    token_vectors: Any = None

    @classmethod
    def of(cls, doc: Doc, units: Sequence[Unit], **fields: Any) -> Conversation:
        text = doc.text
        return cls(doc, units, [text[unit["start"] : unit["end"]] for unit in units], **fields)

    def __len__(self) -> int:
        return len(self.units)

    def select(self, indices: Iterable[int], *, context: int) -> Conversation:
        chosen = list(indices)
        units, texts = [self.units[i] for i in chosen], [self.texts[i] for i in chosen]
        return Conversation(self.doc, units, texts, context)

    @cached_property
    def speaker_names(self) -> list[str | None]:
        """The distinct speakers, in order of appearance."""
        return list(dict.fromkeys(unit["speaker"] for unit in self.units))

    @cached_property
    def speaker(self) -> Ints:
        """Each unit's index into `speaker_names`."""
        index = {name: i for i, name in enumerate(self.speaker_names)}
        return np.array([index[unit["speaker"]] for unit in self.units], np.int64)

    @cached_property
    def turn(self) -> Ints:
        """Each unit's turn: an unbroken run of one speaker's units."""
        return np.cumsum(np.diff(self.speaker, prepend=self.speaker[:1]) != 0)
