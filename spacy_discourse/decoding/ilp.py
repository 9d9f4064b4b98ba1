"""The integer linear program of Perret et al. (2016), which may give a unit several parents."""

import warnings
from functools import partial
from typing import Any

import numpy as np
from spacy.util import registry

from ..pairs import Decoder, Ints, PairScores
from . import greedy


@registry.misc("spacy_discourse.ILPDecoder.v1")
def make_ilp_decoder_v1(
    density: float = 1.1, max_children: int = 7, label_weight: float = 1.0, seconds: float = 10.0
) -> Decoder:
    """Maximise the sum of link probability plus `label_weight` times label probability.

    density: n units get at most `density * (n - 1)` links.
    seconds: the solver's limit for one dialogue.
    """
    if density < 1 or max_children < 1 or label_weight < 0 or seconds <= 0:
        raise ValueError(
            "The ILP decoder needs density >= 1, max_children >= 1, label_weight >= 0 and "
            "seconds > 0."
        )
    return partial(
        decode,
        density=density,
        max_children=max_children,
        label_weight=label_weight,
        seconds=seconds,
    )


def decode(
    scores: PairScores, *, density: float, max_children: int, label_weight: float, seconds: float
) -> Ints:
    """The variables are, in order: whether each pair is linked, whether each unit is a root, and
    each unit's rank in a topological order of its turn.
    """
    from scipy.optimize import Bounds, milp

    same_turn = scores.turn[scores.head] == scores.turn[scores.child]
    legal = np.flatnonzero((scores.head < scores.child) | same_turn)
    if not len(legal):
        return legal
    pairs, stated, n_units = scores.select(legal), scores.stated()[legal], len(scores.root)
    max_links = int(density * (n_units - 1) + 1e-9)
    worth = pairs.link + label_weight * pairs.label_score
    # A further root costs more than all links are worth. Forbidding it instead would leave no
    # solution where a unit has no candidates.
    root_cost = max_links * (1 + label_weight) + 1
    ones, zeros = np.ones(n_units), np.zeros(n_units)
    result = milp(
        np.r_[-worth, root_cost * ones, zeros],
        integrality=np.r_[np.ones(len(pairs)), ones, zeros],
        bounds=Bounds(
            np.r_[stated, zeros, zeros],
            np.r_[np.ones(len(pairs)), ones, np.bincount(pairs.turn)[pairs.turn] - 1],
        ),
        constraints=_constraints(pairs, stated, max_links=max_links, max_children=max_children),
        options={"time_limit": seconds, "mip_rel_gap": 0},
    )
    if not result.success:
        instead = "the greedy decoder's" if result.x is None else "the best found so far"
        warnings.warn(
            f"The ILP decoder stopped early on a dialogue of {n_units} units (its limit is "
            f"{seconds:g} seconds). The links are {instead}.",
            stacklevel=2,
        )
    return greedy.decode(scores) if result.x is None else legal[result.x[: len(pairs)] > 0.5]


def _constraints(pairs: PairScores, stated: Any, *, max_links: int, max_children: int) -> Any:
    from scipy import sparse
    from scipy.optimize import LinearConstraint

    head, child, turn = pairs.head, pairs.child, pairs.turn
    unit, pair = (sparse.eye_array(n, format="csr") for n in (len(turn), len(pairs)))
    leaves, enters = unit[head], unit[child]  # (pairs, units)
    inside = turn[head] == turn[child]

    neighbours = inside & (abs(head - child) == 1)
    joins_next = unit[np.minimum(head, child)].T * neighbours  # (units, pairs)
    has_next = head[neighbours & (head < child)]

    # Only a turn with a backward candidate can hold a cycle.
    ranked = np.flatnonzero(inside & np.isin(turn[child], turn[child[head > child]]))
    turn_length = np.bincount(turn)[turn[child]]

    rules = [
        # (links, roots, ranks), lowest, highest
        ((np.ones((1, len(pairs))), None, None), 0, max_links),
        ((leaves.T * ~stated, None, None), 0, max_children),
        ((enters.T, unit, None), 1, np.inf),  # a parent, or else a root
        ((None, np.ones((1, len(turn))), None), 1, np.inf),
        ((joins_next.tocsr()[has_next], None, None), 1, 1),
        # A linked child ranks above its head: rank[head] - rank[child] <= -1.
        (
            ((pair * turn_length).tocsr()[ranked], None, (leaves - enters)[ranked]),
            -np.inf,
            turn_length[ranked] - 1,
        ),
    ]
    blocks, lowest, highest = zip(*rules, strict=True)
    heights = [next(block.shape[0] for block in row if block is not None) for row in blocks]
    limits = (
        np.concatenate(list(map(np.full, heights, side, strict=True))) for side in (lowest, highest)
    )
    return LinearConstraint(sparse.block_array(blocks), *limits)
