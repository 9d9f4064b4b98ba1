"""Encoders for the pair grid. Each splits units into pieces, and gives the pieces vectors."""

import math
import random
from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np
from spacy.attrs import IDX
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from ..conversation import Conversation
from ..names import LETTERS, Mention, anonymise
from ..pieces import PieceTokenizer
from ..windows import clip
from .adversary import plain_then_nudged
from .network import Assets
from .pretrained import Pretrained

Pieces = list[list[int]]  # for each unit, at least one
Mentions = Sequence[Sequence[Mention]]


class WindowedEncoder(nn.Module):
    """Reads a window as `A: text B: text ...` with a Hugging Face encoder."""

    def __init__(
        self,
        *,
        name: str,
        max_pieces: int,
        max_unit_pieces: int,
        frozen_layers: int,
        dropout: float,
        adversary: float,
    ) -> None:
        super().__init__()
        self.name = name
        self.max_pieces = max_pieces
        self.max_unit_pieces = max_unit_pieces
        self.frozen_layers = frozen_layers
        self.dropout = dropout
        self.adversary = adversary

    def initialize(self) -> Assets:
        self._adopt(Pretrained.download(self.name, dropout=self.dropout))
        return self.pretrained.assets

    def build(self, assets: Assets) -> None:
        self._adopt(Pretrained.build(assets))

    def _adopt(self, pretrained: Pretrained) -> None:
        pretrained.freeze(self.frozen_layers)
        self.pretrained = pretrained
        self.width = pretrained.width
        self.tokenizer = pretrained.tokenizer

    def open(self, assets: Assets) -> None:
        self.tokenizer = PieceTokenizer(assets)

    @property
    def budget(self) -> float:
        return min(self.max_pieces, self.tokenizer.max_length) - self.tokenizer.n_specials

    def split(
        self, conversations: Sequence[Conversation], mentions: Sequence[Mentions]
    ) -> list[Pieces]:
        lines = []
        for conversation, named in zip(conversations, mentions, strict=True):
            letters = random.sample(LETTERS, len(LETTERS)) if self.training else LETTERS
            # The space makes byte-level tokenizers treat the letter as the start of a word.
            lines += [f" {line}" for line in anonymise(conversation, named, letters)]
        pieces = (clip(line.ids, self.max_unit_pieces) for line in self.tokenizer.encode(lines))
        return [list(islice(pieces, len(conversation))) for conversation in conversations]

    def padded_length(self, n_pieces: int) -> int:
        return self.tokenizer.padded_length(n_pieces)

    def passes(self) -> Iterable[float]:
        """For each time that training is to read a batch, that reading's share of the loss."""
        embeddings = self.pretrained.transformer.get_input_embeddings()
        return plain_then_nudged(embeddings, self.adversary) if self.adversary else [1.0]

    def forward(self, rows: Sequence[list[int]], sources: Sequence[Conversation]) -> Tensor:
        return self.pretrained(rows)


class TokenEncoder(nn.Module):
    """Takes the token vectors that a Thinc layer, such as a transformer listener, has made."""

    name = None
    budget = math.inf
    width: int  # set by the Thinc model, which knows the layer

    def initialize(self) -> Assets:
        return {"width": self.width}

    def build(self, assets: Assets) -> None:
        self.width = assets["width"]

    open = build

    def split(
        self, conversations: Sequence[Conversation], mentions: Sequence[Mentions]
    ) -> list[Pieces]:
        docs = {id(c.doc): c.doc for c in conversations}
        token_starts = {key: doc.to_array(IDX).astype(np.int64) for key, doc in docs.items()}
        return [self._tokens(c, token_starts[id(c.doc)]) for c in conversations]

    @staticmethod
    def _tokens(conversation: Conversation, token_starts: np.ndarray) -> Pieces:
        firsts = token_starts.searchsorted([u["start"] for u in conversation.units], "right") - 1
        ends = token_starts.searchsorted([u["end"] for u in conversation.units])
        return [list(range(i, max(end, i + 1))) for i, end in zip(firsts, ends, strict=True)]

    def padded_length(self, n_pieces: int) -> int:
        return n_pieces

    def passes(self) -> Iterable[float]:
        return [1.0]

    def forward(self, rows: Sequence[list[int]], sources: Sequence[Conversation]) -> Tensor:
        vectors = [source.token_vectors[row] for row, source in zip(rows, sources, strict=True)]
        return pad_sequence(vectors, batch_first=True)
