"""What the grid knows about a pair of units besides the meaning of their words."""

import torch
from torch import Tensor, nn

from ..readings import MESSAGE, NAMED, NOBODY, POSITION, SPEAKER, TURN

# Values of each feature, in the order that `pair_features` stacks them.
_SIZES = (26, 3, 14, 3, 3, 2, 5, 5, 3, 4, 4)
_EXACT_DISTANCES = 12  # beyond, distances go in steps of `_DISTANCE_STEP`
_DISTANCE_STEP = 4
_OVERLAP_KINDS = 4
N_PAIR_FEATURES = sum(_SIZES)
N_FEATURES = N_PAIR_FEATURES + _OVERLAP_KINDS


def pair_features(facts: Tensor) -> Tensor:
    """`Reading.facts` (windows, units, 6) to one-hot features (windows, child, head, features)."""
    speaker, named = facts[:, :, SPEAKER], facts[:, :, NAMED]
    distance = difference(facts[:, :, POSITION])
    beyond = (distance - _EXACT_DISTANCES).clamp(min=0)
    same_speaker = difference(speaker) == 0
    same_message = same_speaker & (difference(facts[:, :, MESSAGE]) == 0)

    # 0: names nobody; 1: names somebody else; 2: names the other unit's speaker.
    names_other = (named[:, :, None, :] == speaker[:, None, :, None]).long().amax(-1)
    names = names_other + (named[:, :, :1] != NOBODY).long()
    same_addressee = (difference(named[:, :, 0]) == 0) & (names > 0)

    # How often the row's speaker has spoken between the two units, and been named.
    spoken_between = _between(same_speaker.long(), distance)
    named_between = _between(names_other.mT, distance)
    # Whether the two speakers name each other anywhere in the window.
    calls = same_speaker.float() @ names_other.float() > 0

    columns = [
        distance - beyond + (beyond + _DISTANCE_STEP - 1) // _DISTANCE_STEP + 4,
        same_speaker.long() + same_message.long(),
        difference(facts[:, :, TURN]) + 1,
        names,
        names.mT,
        same_addressee.long(),
        spoken_between,
        spoken_between.mT,
        calls.long() + calls.mT.long(),
        named_between,
        named_between.mT,
    ]
    one_hot = [
        column.clamp(0, size - 1)[..., None] == torch.arange(size, device=facts.device)
        for column, size in zip(columns, _SIZES, strict=True)
    ]
    return torch.cat(one_hot, dim=-1).float()


def difference(values: Tensor) -> Tensor:
    """(windows, units) to the child's value less the head's: (windows, child, head)."""
    return values[:, :, None] - values[:, None, :]


def _between(counted: Tensor, distance: Tensor) -> Tensor:
    """For each cell, the sum of its row's `counted` strictly between the row's unit and itself."""
    earlier, later = counted * (distance > 0).long(), counted * (distance < 0).long()
    towards_head = earlier.sum(-1, keepdim=True) - earlier.cumsum(-1)
    return torch.where(distance > 0, towards_head, later.cumsum(-1) - later)


class SharedPieces(nn.Module):
    """How many of the child's pieces the head repeats. Those rare in the window count more."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.weigh = nn.Linear(width, _OVERLAP_KINDS)

    def forward(self, ids: Tensor, vectors: Tensor, member: Tensor) -> Tensor:
        """member (windows, units, pieces) says which pieces each unit has."""
        equal = (ids[:, :, None] == ids[:, None, :]).to(member.dtype)
        occurs = (equal @ member.mT).clamp(max=1)  # (windows, pieces, head)
        rarity = occurs / (occurs.sum(-1, keepdim=True) - 1).clamp(min=1)
        weighted = rarity[..., None] * self.weigh(vectors).sigmoid()[:, :, None] * 2
        shared = (member @ weighted.flatten(2)).unflatten(2, (-1, _OVERLAP_KINDS))
        return (1 + shared.float()).log()
