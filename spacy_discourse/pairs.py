"""What a model says about a dialogue, and all that a decoder sees of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]

_PER_PAIR = ("head", "child", "link", "label", "label_score")


@dataclass(frozen=True)
class PairScores:
    """The candidate pairs, in any order, each at most once. Other pairs cannot be linked."""

    head: Ints  # (pairs,)
    child: Ints  # (pairs,)
    link: Floats  # (pairs,) probability that the pair is linked
    label: Ints  # (pairs,) index of the best label
    label_score: Floats  # (pairs,) that label's probability
    root: Floats  # (units,) probability that the unit has no parent
    turn: Ints  # (units,) index of the unbroken run of one speaker's units

    def __len__(self) -> int:
        return len(self.head)

    def select(self, pairs: NDArray[np.bool_] | Ints) -> PairScores:
        return replace(self, **{name: getattr(self, name)[pairs] for name in _PER_PAIR})

    def best_per_child(self, allowed: NDArray[np.bool_]) -> Ints:
        """The likeliest allowed pair of each child that has one; the nearer head wins a tie."""
        pairs = np.flatnonzero(allowed)
        pairs = pairs[np.lexsort((-self.head[pairs], -self.link[pairs], self.child[pairs]))]
        return pairs[np.diff(self.child[pairs], prepend=-1) != 0]

    def stated(self) -> NDArray[np.bool_]:
        """Replies that the chat itself states: certain, forward, and their unit's only pair."""
        is_alone = np.bincount(self.child)[self.child] == 1
        return is_alone & (self.link >= 1) & (self.head < self.child)

    @classmethod
    def join(cls, parts: Sequence[PairScores], *, root: Floats, turn: Ints) -> PairScores:
        """The pairs of all the parts, which number their units alike."""
        ints, floats = np.empty(0, np.int64), np.empty(0, np.float32)
        parts = [cls(ints, ints, floats, ints, floats, root, turn), *parts]
        columns = {name: np.concatenate([getattr(p, name) for p in parts]) for name in _PER_PAIR}
        return cls(**columns, root=root, turn=turn)


# Gives the indices of the chosen pairs, which form no cycle.
Decoder = Callable[[PairScores], Ints]
