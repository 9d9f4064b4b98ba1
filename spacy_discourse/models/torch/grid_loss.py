"""What the pair grid learns from: its outputs for a batch of windows, against their gold links."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from ..conversation import NO_LABEL, Conversation
from ..readings import POSITION, Reading


class Grids(NamedTuple):
    """Each is (windows, child, head)."""

    rivals: Tensor  # a log-softmax over each child's candidates, whose diagonal is "none"
    alone: Tensor  # the logit of each link on its own
    labels: Tensor  # logits, on a further axis
    candidate: Tensor


def grid_loss(grids: Grids, batch: Sequence[Reading], inputs: Sequence[Conversation]) -> Tensor:
    rivals, alone, labels, candidate = grids
    gold, weight = (tensor.to(alone.device) for tensor in _gold(batch, inputs))
    window, child, head, label = gold.T
    decided = torch.zeros_like(candidate[:, 0])
    for row, reading in zip(decided, batch, strict=True):
        row[reading.decided.start : reading.decided.stop] = True
    candidate = candidate & decided[:, :, None]
    linked = torch.zeros_like(alone).index_put_((window, child, head), weight, accumulate=True)
    linked = linked.clamp(max=1) * candidate
    # Parents share a unit's probability; a unit with none in reach is a root.
    target = linked + torch.diag_embed(decided * (1 - linked.sum(-1)).clamp(min=0))
    rivals_loss = -(F.normalize(target, p=1, dim=-1) * rivals).sum()
    alone_loss = F.binary_cross_entropy_with_logits(
        alone, linked, candidate.float(), reduction="sum"
    )
    label_losses = F.cross_entropy(
        labels[window, child, head],
        label,
        ignore_index=NO_LABEL,
        label_smoothing=0.05,
        reduction="none",
    )
    return rivals_loss + 0.5 * alone_loss + (label_losses * weight).sum()


def _gold(batch: Sequence[Reading], inputs: Sequence[Conversation]) -> tuple[Tensor, Tensor]:
    """The links that each window can teach, as rows of window, child, head and label; and their
    weights.
    """
    rows, weights = [], []
    for i, reading in enumerate(batch):
        conversation = inputs[reading.source]
        place = np.full(len(conversation), -1)
        place[reading.facts[:, POSITION]] = np.arange(len(reading.facts))
        head, child, label = conversation.gold.T
        head, child = place[head], place[child]
        inside = (head >= 0) & (reading.decided.start <= child) & (child < reading.decided.stop)
        rows.append(np.column_stack([np.full_like(head, i), child, head, label])[inside])
        weights.append(conversation.gold_weight[inside])
    return torch.from_numpy(np.concatenate(rows)), torch.from_numpy(np.concatenate(weights))
