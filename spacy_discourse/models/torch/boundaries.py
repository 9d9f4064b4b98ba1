"""The segmenter's network: for each word of a message, whether a new unit starts there."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ..conversation import MessageText
from ..pieces import PieceTokenizer
from ..windows import batch_by_length
from .network import BATCH_PIECES, Assets, Int8Network, Run
from .pretrained import Pretrained, suits_int8

# A long message is read in stretches of this many pieces, with a margin on each side.
_STRETCH, _MARGIN = 96, 16


class _Row(NamedTuple):
    message: int
    pieces: list[int]
    positions: list[int]  # the pieces that open a word
    offsets: list[int]  # those words' characters in the message


class Boundaries(Int8Network):
    head_rate_factor = 10.0

    def __init__(self, *, name: str, depth: int | None, dropout: float) -> None:
        super().__init__()
        self.name = name
        self.depth = depth
        self.dropout = dropout

    def initialize(self, inputs: Sequence[MessageText], n_labels: int) -> None:
        self._adopt(Pretrained.download(self.name, dropout=self.dropout, depth=self.depth))

    def build(self, assets: Assets) -> None:
        self._adopt(Pretrained.build(assets))

    def open(self, assets: Assets) -> None:
        self.assets = assets
        self.tokenizer = PieceTokenizer(assets)

    @property
    def suits_int8(self) -> bool:
        return suits_int8(self.assets)

    def _adopt(self, pretrained: Pretrained) -> None:
        pretrained.freeze()
        self.pretrained = pretrained
        self.assets = pretrained.assets
        self.tokenizer = pretrained.tokenizer
        width = pretrained.width
        self.output = nn.Sequential(nn.Linear(2 * width, width), nn.GELU(), nn.Linear(width, 1))

    def losses(self, inputs: Sequence[MessageText]) -> Iterator[Tensor]:
        for rows in self._batches(self._rows(inputs)):
            gold = [offset in inputs[row.message].gold for row in rows for offset in row.offsets]
            target = torch.tensor(gold, dtype=torch.float32, device=self.device)
            loss = F.binary_cross_entropy_with_logits(self(rows), target, reduction="sum")
            yield loss / len(inputs)

    def predict(
        self, inputs: Sequence[MessageText], run: Run | None = None
    ) -> list[dict[int, float]]:
        """For each message, the probability of a boundary at each character that can have one."""
        found: list[dict[int, float]] = [{} for _ in inputs]
        rows = self._rows(inputs)
        batches: Iterator[tuple[list[_Row], Tensor | np.ndarray]]
        if run:
            arrays = [(np.array(row.pieces), np.array(row.positions)) for row in rows]
            batches = zip(([row] for row in rows), (out for (out,) in run(arrays)), strict=True)
        else:
            batches = ((batch, self(batch).sigmoid()) for batch in self._batches(rows))
        for batch, values in batches:
            probabilities = iter(values.tolist())
            for row in batch:
                found[row.message].update(zip(row.offsets, probabilities, strict=False))
        return found

    def _rows(self, messages: Sequence[MessageText]) -> list[_Row]:
        encodings = self.tokenizer.encode([message.text for message in messages], offsets=True)
        rows = []
        for i, (message, encoding) in enumerate(zip(messages, encodings, strict=True)):
            pieces, words = encoding.ids, _word_starts(message.text, encoding.offsets)
            for first in range(0, len(pieces), _STRETCH):
                start = max(first - _MARGIN, 0)
                if decided := [p for p in range(first, first + _STRETCH) if p in words]:
                    seen = pieces[start : first + _STRETCH + _MARGIN]
                    offsets = [words[position] for position in decided]
                    rows.append(_Row(i, seen, [position - start for position in decided], offsets))
        return rows

    def _batches(self, rows: Sequence[_Row]) -> Iterator[list[_Row]]:
        lengths = [self.tokenizer.padded_length(len(row.pieces)) for row in rows]
        for indices in batch_by_length(lengths, BATCH_PIECES[self.device.type]):
            yield [rows[i] for i in indices]

    def forward(self, rows: Sequence[_Row]) -> Tensor:
        vectors = self.pretrained([row.pieces for row in rows])
        places = [(i, position) for i, row in enumerate(rows) for position in row.positions]
        row, position = torch.tensor(places, device=self.device).T
        return self._score(vectors[row, position - 1], vectors[row, position])

    def forward_one(self, ids: Tensor, positions: Tensor) -> Tensor:
        vectors = self.pretrained.forward_one(ids)[0]
        return self._score(vectors[positions - 1], vectors[positions]).sigmoid()

    def example(self) -> tuple[Tensor, ...]:
        return torch.arange(7), torch.arange(1, 4)

    def _score(self, before: Tensor, after: Tensor) -> Tensor:
        return self.output(torch.cat([before, after], dim=-1))[:, 0].float()


def _word_starts(text: str, extents: Sequence[tuple[int, int]]) -> dict[int, int]:
    """Piece to character, for pieces after white space: there every tokenizer has a boundary."""
    starts: dict[int, int] = {}
    latest = len(text) - len(text.lstrip())
    for position, (start, end) in enumerate(extents):
        start = end - len(text[start:end].lstrip())  # some pieces include the space before them
        if position and latest < start < end and text[start - 1].isspace():
            starts[position] = latest = start
    return starts
