"""Every likely link, so a unit may have several parents."""

from collections import defaultdict
from functools import partial

import numpy as np
from numpy.typing import NDArray
from spacy.util import registry

from ..pairs import Decoder, Ints, PairScores

Mask = NDArray[np.bool_]


@registry.misc("spacy_discourse.ThresholdDecoder.v1")
def make_threshold_decoder_v1(threshold: float = 0.4, root_threshold: float = 0.5) -> Decoder:
    """Keep links above `threshold`. A unit left with none takes its best earlier unit, unless
    its probability of having no parent is above `root_threshold`.
    """
    if not (0 <= threshold <= 1 and 0 <= root_threshold <= 1):
        raise ValueError("The decoder's thresholds are probabilities, from 0 to 1.")
    return partial(decode, threshold=threshold, root_threshold=root_threshold)


def decode(scores: PairScores, *, threshold: float, root_threshold: float) -> Ints:
    fallback = (scores.head < scores.child) & (scores.root[scores.child] <= root_threshold)
    chosen = scores.link > threshold
    chosen[_best_for_orphans(scores, chosen, fallback)] = True
    if (chosen & (scores.head > scores.child)).any():
        contested = _within_backward_links(scores, chosen)
        chosen[_cycle_closers(scores, np.flatnonzero(chosen & contested))] = False
        chosen[_best_for_orphans(scores, chosen, fallback & ~contested)] = True
    return np.flatnonzero(chosen)


def _best_for_orphans(scores: PairScores, chosen: Mask, allowed: Mask) -> Ints:
    has_parent = np.zeros(len(scores.root), bool)
    has_parent[scores.child[chosen]] = True
    return scores.best_per_child(allowed & ~has_parent[scores.child])


def _within_backward_links(scores: PairScores, chosen: Mask) -> Mask:
    """The pairs inside a stretch that backward links cover. Only these can be on a cycle."""
    backward = chosen & (scores.head > scores.child)
    n_units = len(scores.root)
    opened = np.bincount(scores.child[backward], minlength=n_units)
    closed = np.bincount(scores.head[backward], minlength=n_units)
    ends_stretch = np.cumsum(opened - closed) == 0
    stretch = np.cumsum(ends_stretch) - ends_stretch
    return stretch[scores.head] == stretch[scores.child]


def _cycle_closers(scores: PairScores, pairs: Ints) -> list[int]:
    """The pairs that would close a cycle when the likeliest are taken first.

    The units are kept in an order in which every taken link points forward. A cycle can then
    lie only between a new link's ends, so the search stays short however long the turn is.
    """
    order, place = list(range(len(scores.root))), list(range(len(scores.root)))
    children: dict[int, list[int]] = defaultdict(list)
    closers = []
    for pair in pairs[np.argsort(-scores.link[pairs], kind="stable")].tolist():
        head, child = int(scores.head[pair]), int(scores.child[pair])
        first, last = place[child], place[head]
        below, frontier = {child}, [child]
        while frontier:
            found = {unit for unit in children[frontier.pop()] if place[unit] <= last} - below
            below |= found
            frontier += found
        if head in below:
            closers.append(pair)
            continue
        children[head].append(child)
        for i, unit in enumerate(sorted(order[first : last + 1], key=below.__contains__), first):
            order[i], place[unit] = unit, i
    return closers
