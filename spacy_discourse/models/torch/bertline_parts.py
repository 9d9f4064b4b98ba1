"""The parts of BERTLine, one for each stage. Each is rebuilt from its own assets."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ...pairs import Ints
from ..bertline import unit_lines
from ..conversation import Conversation
from ..windows import batch_by_length, clip
from .network import BATCH_PIECES, Assets, with_more_labels
from .pretrained import Pretrained, pad


class Row(NamedTuple):
    """A pair of units as the transformer reads it."""

    first: list[int]  # [CLS] head [SEP]
    second: list[int]  # child [SEP]
    gap: int  # positions left out between the two


class CrossEncoder(nn.Module):
    """A transformer over pairs of units, with a link head and perhaps a label head."""

    def __init__(self, assets: Assets, pretrained: Pretrained | None = None) -> None:
        super().__init__()
        self.assets = assets
        self.pretrained = pretrained or Pretrained.build(assets["pretrained"])
        self.pretrained.freeze()
        self.width = self.pretrained.width
        self.link = nn.Linear(self.width, 1)
        if assets["n_labels"]:
            self.label = nn.Linear(self.width, assets["n_labels"])
        last_layer = self.pretrained.transformer.encoder.layer[-1]
        last_layer.attention.output.register_forward_pre_hook(_keep_first_piece)

    @classmethod
    def download(cls, name: str, *, max_unit_pieces: int, n_labels: int = 0) -> CrossEncoder:
        pretrained = Pretrained.download(name, dropout=0.0)
        specials = pretrained.tokenizer.n_specials + len(pretrained.tokenizer.closing)
        limit = min(max_unit_pieces, (pretrained.assets["max_length"] - specials) // 2)
        assets = {"pretrained": pretrained.assets, "max_unit_pieces": limit, "n_labels": n_labels}
        return cls(assets, pretrained)

    def resize(self, n_labels: int) -> None:
        self.label = with_more_labels(self.label, n_labels)
        self.assets["n_labels"] = n_labels

    def rows(self, conversation: Conversation, pairs: Ints) -> list[Row]:
        """The two units stay as far apart as in the dialogue, or as the positions allow."""
        bert, limit = self.pretrained.tokenizer, self.assets["max_unit_pieces"]
        lines = bert.encode(unit_lines(conversation))
        units = [clip(line.ids, limit) + bert.closing for line in lines]
        starts = np.cumsum([0, *map(len, units)]).tolist()
        rows = []
        for head, child in pairs.tolist():
            first, second = bert.opening + units[head], units[child]
            room = bert.max_length - len(first) - len(second)
            rows.append(Row(first, second, min(starts[child] - starts[head + 1], room)))
        return rows

    def batches(self, rows: Sequence[Row]) -> Iterator[tuple[list[int], Tensor]]:
        """The indices and [CLS] vectors of rows of similar length."""
        lengths = [len(row.first) + len(row.second) for row in rows]
        for indices in batch_by_length(lengths, BATCH_PIECES[self.link.bias.device.type]):
            yield indices, self([rows[i] for i in indices])

    @torch.no_grad()
    def vectors(self, rows: Sequence[Sequence[Row]]) -> Sequence[Tensor]:
        """For each dialogue's rows, (rows, width), in the precision of the linear layers."""
        flat = [row for some in rows for row in some]
        vectors = self.link.weight.new_empty(len(flat), self.width)
        for indices, batch in self.batches(flat):
            vectors[indices] = batch.to(vectors.dtype)
        return vectors.split([len(some) for some in rows])

    def forward(self, rows: Sequence[Row]) -> Tensor:
        bert = self.pretrained.transformer
        ids, mask = pad([row.first + row.second for row in rows], bert.config.pad_token_id)
        boundary, gap = torch.tensor([(len(row.first), row.gap) for row in rows]).T[:, :, None]
        index = torch.arange(ids.size(1))
        is_second = (index >= boundary).long()
        # RoBERTa counts positions from after its padding id, and has only one segment.
        origin = getattr(bert.embeddings, "padding_idx", -1) + 1
        inputs = {
            "input_ids": ids,
            "attention_mask": mask,
            "position_ids": origin + (index + gap * is_second) * mask,
            "token_type_ids": is_second.clamp(max=bert.config.type_vocab_size - 1),
        }
        output = bert(**{key: value.to(bert.device) for key, value in inputs.items()})
        return output.last_hidden_state[:, 0]


def _keep_first_piece(_: nn.Module, inputs: tuple[Tensor, ...]) -> tuple[Tensor, ...]:
    """After the last attention, only [CLS] is needed, which saves most of a layer."""
    return tuple(tensor[:, :1] for tensor in inputs)


class Linker(nn.Module):
    """Link logits from frozen [CLS] vectors and, with `structure`, speakers and distance."""

    def __init__(self, assets: Assets) -> None:
        super().__init__()
        self.assets = assets
        self.layers = nn.Sequential(
            nn.Linear(assets["encoder_width"] + 2 * assets["structure"], assets["width"]),
            nn.Tanh(),
            nn.Dropout(assets["dropout"]),
            nn.Linear(assets["width"], 1),
        )

    def inputs(self, vectors: Tensor, conversation: Conversation, pairs: Ints) -> Tensor:
        if not self.assets["structure"]:
            return vectors
        head, child = pairs.T
        same_speaker = conversation.speaker[head] == conversation.speaker[child]
        structure = torch.from_numpy(np.stack([same_speaker, child - head], -1))
        return torch.cat([vectors, structure.to(vectors)], -1)

    def forward(self, inputs: Tensor) -> Tensor:
        return self.layers(inputs)[:, 0].float()
