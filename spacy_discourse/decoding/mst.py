"""The maximum spanning tree decoder."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray
from spacy.util import registry

from ..pairs import Decoder, Floats, Ints, PairScores

# Chu-Liu-Edmonds is slower than linear, so a longer turn is solved in stretches of this many units.
MAX_STRETCH = 32
_TINY = 1e-30
_FORBIDDEN = -1e4  # below the log-probability of any whole stretch


@registry.misc("spacy_discourse.MSTDecoder.v1")
def make_mst_decoder_v1() -> Decoder:
    """The likeliest tree under a dummy root, whose children are the units with no parent."""
    return decode


def decode(scores: PairScores) -> Ints:
    """Links between stretches all point forward, so each stretch is a problem of its own."""
    head, child, stretch = scores.head, scores.child, _stretches(scores.turn)
    inside = stretch[head] == stretch[child]
    useful = ((head < child) | inside) & (scores.link >= scores.root[child])

    # Where no unit prefers a later one, the units' favourites already form a tree.
    favourites = scores.best_per_child(useful)
    looking_back = child[favourites[head[favourites] > child[favourites]]]
    contested = useful & inside & np.isin(stretch[child], stretch[looking_back])

    # What a unit falls back on without risk of a cycle: a link from outside, or the root.
    safe = scores.best_per_child(useful & ~contested)
    fallback = _log(scores.root)
    fallback[child[scores.stated()]] = _FORBIDDEN
    fallback[child[safe]] = _log(scores.link[safe])
    gain = _log(scores.link) - fallback[child]

    rivals = defaultdict(list)
    for pair in np.flatnonzero(contested & (gain > 0)).tolist():
        rivals[stretch[child[pair]]].append(pair)
    won = [pair for pairs in rivals.values() for pair in _best_branching(scores, pairs, gain)]
    return np.array([*won, *safe[~np.isin(child[safe], child[won])]], np.int64)


def _stretches(turn: Ints) -> Ints:
    place_in_turn = np.arange(len(turn)) - turn.searchsorted(turn)
    return np.cumsum(place_in_turn % MAX_STRETCH == 0)


def _log(probabilities: Floats) -> NDArray[np.float64]:
    return np.log(probabilities.astype(np.float64).clip(min=_TINY))


def _best_branching(scores: PairScores, pairs: list[int], gain: NDArray[np.float64]) -> list[int]:
    import networkx

    ends = {(int(scores.head[pair]), int(scores.child[pair])): pair for pair in pairs}
    graph = networkx.DiGraph()
    graph.add_weighted_edges_from((*edge, float(gain[pair])) for edge, pair in ends.items())
    return [ends[edge] for edge in networkx.maximum_branching(graph).edges]
