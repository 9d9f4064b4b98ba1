"""The default parser: read each window once, and score all its pairs of units together."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

import numpy as np
import torch
from torch import Tensor, nn

from ...pairs import Floats, Ints, PairScores
from ..conversation import Conversation
from ..names import find_mentions
from ..readings import N_FACTS, NOBODY, POSITION, TURN, Reading, plan_readings
from ..windows import LATER_CANDIDATES, batch_by_length, round_up
from .attention import HIDDEN
from .encoders import TokenEncoder, WindowedEncoder
from .features import SharedPieces, difference, pair_features
from .grid import Grid
from .grid_loss import Grids, grid_loss
from .labeller import Labeller
from .network import BATCH_PIECES, Assets, Int8Network, Run
from .pretrained import pad, suits_int8

# Windows differ much in length, and a CPU loses more by their padding than by small batches.
_PREDICTING_PIECES = BATCH_PIECES | {"cpu": 512}


class Beliefs(NamedTuple):
    """All that one window says about its candidate pairs. Units count from the conversation's."""

    source: int
    head: Ints  # (pairs,)
    child: Ints  # (pairs,)
    link: Floats  # (pairs,)
    labels: Floats  # (pairs, labels)
    decided: Ints  # (units,)
    root: Floats  # (units,)


class PairGrid(Int8Network):
    def __init__(
        self,
        encoder: WindowedEncoder | TokenEncoder,
        *,
        window: int,
        reach: int,
        recall: int,
        width: int,
        depth: int,
        dropout: float,
        head_rate_factor: float,
    ) -> None:
        super().__init__()
        self.encoder = encoder
        self.window = window
        self.reach = reach
        self.recall = recall
        self.width = width
        self.depth = depth
        self.dropout = dropout
        self.head_rate_factor = head_rate_factor

    def initialize(self, inputs: Sequence[Conversation], n_labels: int) -> None:
        self._build_head({"encoder": self.encoder.initialize(), "n_labels": n_labels})

    def build(self, assets: Assets) -> None:
        self.encoder.build(assets["encoder"])
        self._build_head(assets)

    def open(self, assets: Assets) -> None:
        self.assets = assets
        self.encoder.open(assets["encoder"])

    @property
    def suits_int8(self) -> bool:
        return isinstance(self.encoder, WindowedEncoder) and suits_int8(self.assets["encoder"])

    def _build_head(self, assets: Assets) -> None:
        self.assets = assets
        self.shared_pieces = SharedPieces(self.encoder.width)
        unit_width, width, dropout = 2 * self.encoder.width, self.width, self.dropout
        self.grid = Grid(unit_width=unit_width, width=width, depth=self.depth, dropout=dropout)
        self.linker = nn.Linear(width, 2)
        self.labeller = Labeller(
            unit_width=unit_width, width=width, n_labels=assets["n_labels"], dropout=dropout
        )

    def resize(self, n_labels: int) -> None:
        self.labeller.resize(n_labels)
        self.assets["n_labels"] = n_labels

    def losses(self, inputs: Sequence[Conversation]) -> Iterator[Tensor]:
        n_units = sum(len(conversation) - conversation.context for conversation in inputs)
        for batch in self._batches(self._readings(inputs)):
            for share in self.encoder.passes():
                yield grid_loss(self._run(batch, inputs), batch, inputs) * (share / n_units)

    def predict(self, inputs: Sequence[Conversation], run: Run | None = None) -> list[PairScores]:
        parts: list[list[PairScores]] = [[] for _ in inputs]
        roots = [np.ones(len(conversation), np.float32) for conversation in inputs]
        for source, head, child, link, labels, decided, root in self.beliefs(inputs, run):
            roots[source][decided] = root
            best = (labels.argmax(-1), labels.max(-1, initial=0))
            parts[source].append(
                PairScores(head, child, link, *best, roots[source], inputs[source].turn)
            )
            if self.on_progress:
                self.on_progress(len(decided))
        return [
            PairScores.join(scores, root=root, turn=conversation.turn)
            for scores, root, conversation in zip(parts, roots, inputs, strict=True)
        ]

    def beliefs(self, inputs: Sequence[Conversation], run: Run | None = None) -> Iterator[Beliefs]:
        readings = self._readings(inputs)
        if run:
            arrays = [(np.array(r.ids), np.array(r.lengths), r.facts) for r in readings]
            for reading, grids in zip(readings, run(arrays), strict=True):
                yield _beliefs(reading, *(grid[0] for grid in grids))
            return
        for batch in self._batches(readings):
            grids = [grid.cpu().numpy() for grid in _probabilities(self._run(batch, inputs))]
            for reading, *rows in zip(batch, *grids, strict=True):
                yield _beliefs(reading, *rows)

    def _readings(self, conversations: Sequence[Conversation]) -> list[Reading]:
        mentions = [find_mentions(conversation) for conversation in conversations]
        return [
            reading
            for i, pieces in enumerate(self.encoder.split(conversations, mentions))
            for reading in plan_readings(
                i,
                conversations[i],
                pieces,
                mentions[i],
                size=self.window,
                reach=self.reach,
                recall=self.recall,
                budget=self.encoder.budget,
            )
        ]

    def _batches(self, readings: Sequence[Reading]) -> Iterator[list[Reading]]:
        lengths = [self.encoder.padded_length(len(reading.ids)) for reading in readings]
        budgets = BATCH_PIECES if self.training else _PREDICTING_PIECES
        for indices in batch_by_length(lengths, budgets[self.device.type]):
            yield [readings[i] for i in indices]

    def _run(self, batch: Sequence[Reading], inputs: Sequence[Conversation]) -> Grids:
        rows = [reading.ids for reading in batch]
        vectors = self.encoder(rows, [inputs[reading.source] for reading in batch])
        size = round_up(max(len(reading.lengths) for reading in batch))
        ids = pad(rows, 0, vectors.size(1))[0]
        lengths = pad([reading.lengths for reading in batch], 0, size)[0]
        facts = pad([reading.facts for reading in batch], NOBODY - 1, size)[0]
        return self._score(vectors, *(tensor.to(self.device) for tensor in (ids, lengths, facts)))

    def forward_one(self, ids: Tensor, lengths: Tensor, facts: Tensor) -> tuple[Tensor, ...]:
        vectors = cast(WindowedEncoder, self.encoder).pretrained.forward_one(ids)
        return _probabilities(self._score(vectors, ids[None], lengths[None], facts[None]))

    def example(self) -> tuple[Tensor, ...]:
        return torch.arange(15), torch.full((5,), 3), torch.zeros(5, N_FACTS, dtype=torch.long)

    def _score(self, vectors: Tensor, ids: Tensor, lengths: Tensor, facts: Tensor) -> Grids:
        is_real, lengths = lengths > 0, lengths[:, :, None]
        offset = torch.arange(ids.size(1), device=ids.device) - (lengths.cumsum(1) - lengths)
        member = ((offset >= 0) & (offset < lengths)).float()
        # A unit is the mean of its pieces, joined with its first.
        means, firsts = member / lengths.clamp(min=1), (offset == 0).float()
        units = torch.cat([means @ vectors, firsts @ vectors], dim=-1)
        features = torch.cat([pair_features(facts), self.shared_pieces(ids, vectors, member)], -1)
        cells = self.grid(units, features, is_real)

        distance, same_turn = difference(facts[:, :, POSITION]), difference(facts[:, :, TURN]) == 0
        later = (distance < 0) & (distance >= -LATER_CANDIDATES) & same_turn
        candidate = ((distance > 0) | later) & is_real[:, None]
        rivals, alone = self.linker(cells).float().unbind(-1)
        rivals = rivals.masked_fill(~candidate & (distance != 0), HIDDEN).log_softmax(-1)
        return Grids(rivals, alone, self.labeller(units, cells), candidate)


def _probabilities(grids: Grids) -> tuple[Tensor, ...]:
    return grids.rivals.exp(), grids.alone.sigmoid(), grids.labels.softmax(-1), grids.candidate


def _beliefs(
    reading: Reading, rivals: Floats, alone: Floats, labels: Floats, candidate: np.ndarray
) -> Beliefs:
    position, decided = reading.facts[:, POSITION], np.array(reading.decided)
    row, head = candidate[decided].nonzero()
    pairs = (decided[row], head)
    link = (rivals[pairs] + alone[pairs]) / 2
    return Beliefs(
        reading.source,
        position[head],
        position[decided[row]],
        link,
        labels[pairs],
        position[decided],
        rivals[decided, decided],
    )
