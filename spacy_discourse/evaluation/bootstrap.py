"""Intervals for F1, and the paired bootstrap test, by resampling whole dialogues."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..dialogue import Dialogue
from ..errors import InputError
from .edges import Edges
from .scorer import Counts, Tally

METRICS = ("link_f", "rel_f", "link_rooted_f", "rel_rooted_f")
SAMPLES = 10_000
MIN_DIALOGUES = 2
_DRAWS_AT_ONCE = 1_000_000  # bounds memory, whatever the corpus and the number of samples

# (dialogues, metrics, 2): the numerator and the denominator that each dialogue adds to F1.
Fractions = NDArray[np.float64]


@dataclass(frozen=True)
class Estimate:
    """A score on the whole corpus, with its 95% percentile interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Comparison:
    a: Estimate
    b: Estimate
    difference: Estimate  # a - b
    p: float  # two-sided


def count_edges(dialogues: Iterable[tuple[Edges, Edges]]) -> Fractions:
    """From each dialogue's gold and predicted links, such as `align` gives for two Docs."""
    rows = []
    for gold, predicted in dialogues:
        tally = Tally()
        tally.add(gold, predicted)
        counts = (tally.link, tally.rel, tally.link + tally.root, tally.rel + tally.root)
        rows.append(list(map(_fraction, counts)))
    return np.array(rows, dtype=np.float64).reshape(-1, len(METRICS), 2)


def _fraction(counts: Counts) -> tuple[int, int]:
    return 2 * counts.right, counts.predicted + counts.gold


def count_dialogues(gold: Sequence[Dialogue], predicted: Sequence[Dialogue]) -> Fractions:
    """Like `count_edges`. The predictions must be of the gold dialogues, in the same order."""
    if len(predicted) != len(gold):
        raise InputError(f"has {len(predicted)} dialogues where the gold corpus has {len(gold)}")
    edges = []
    for i, (wanted, given) in enumerate(zip(gold, predicted, strict=True)):
        edges.append((_edges(wanted), _edges(given)))
        if fault := _mismatch(wanted, given) or _hedge(*edges[-1]):
            raise InputError(f"dialogue {i} (id {given.id!r}): {fault}")
    return count_edges(edges)


def _edges(dialogue: Dialogue) -> Edges:
    return Edges.of(dialogue.relations, range(len(dialogue)))


def _mismatch(gold: Dialogue, predicted: Dialogue) -> str | None:
    advice = "parse the gold file itself, so that its units and their order are kept"
    if len(predicted) != len(gold):
        return f"has {len(predicted)} units where the gold one has {len(gold)}; {advice}"
    for i, (wanted, given) in enumerate(zip(gold, predicted, strict=True)):
        # A .spacy corpus has spaces for line breaks.
        if given["text"].split() != wanted["text"].split():
            return f"unit {i} is {given['text'][:40]!r}, not {wanted['text'][:40]!r}; {advice}"
    return None


def _hedge(gold: Edges, predicted: Edges) -> str | None:
    """One right label makes a link right, so guessing several would pay."""
    for pair, labels in predicted.labels.items():
        if len(labels) > 1 and not labels <= gold.labels.get(pair, set()):
            return f"the link from {pair[0]} to {pair[1]} has several labels; predict one"
    return None


def intervals(system: Fractions, *, samples: int = SAMPLES, seed: int = 0) -> dict[str, Estimate]:
    """One system's score in each of `METRICS`, from 0 to 1."""
    scores = _resample(system, samples, seed)
    return {metric: _estimate(scores[:, m]) for m, metric in enumerate(METRICS)}


def interval(dialogues: Iterable[Counts], *, samples: int = SAMPLES, seed: int = 0) -> Estimate:
    """Any other F1, from each dialogue's counts."""
    return _estimate(_resample(np.array(list(map(_fraction, dialogues)), float), samples, seed))


def paired_bootstrap(
    a: Fractions, b: Fractions, *, samples: int = SAMPLES, seed: int = 0
) -> dict[str, Comparison]:
    """Compare two systems in each of `METRICS`, on the same samples of the same dialogues."""
    scores = _resample(np.stack([a, b], axis=-2), samples, seed)  # (1 + samples, metrics, 2)
    return {metric: _compare(*scores[:, m].T) for m, metric in enumerate(METRICS)}


def _resample(fractions: Fractions, samples: int, seed: int) -> NDArray[np.float64]:
    """F1 of the corpus itself, then of each sample."""
    n = len(fractions)
    if n < MIN_DIALOGUES:
        raise InputError(f"resampling needs at least {MIN_DIALOGUES} dialogues, not {n}")
    random, step = np.random.default_rng(seed), max(_DRAWS_AT_ONCE // n, 1)
    totals = [fractions.sum(axis=0, keepdims=True)]
    for done in range(0, samples, step):
        times_drawn = random.multinomial(n, np.full(n, 1 / n), min(step, samples - done))
        totals.append(np.tensordot(times_drawn, fractions, axes=1))
    summed = np.concatenate(totals)
    return summed[..., 0] / np.maximum(summed[..., 1], 1)


def _estimate(scores: NDArray[np.float64]) -> Estimate:
    return Estimate(float(scores[0]), *np.quantile(scores[1:], [0.025, 0.975]).tolist())


def _compare(a: NDArray[np.float64], b: NDArray[np.float64]) -> Comparison:
    differences = a - b
    sampled = differences[1:]
    rarer_side = int(min((sampled <= 0).sum(), (sampled >= 0).sum()))
    # Adding one keeps p above 0, which no number of samples could show.
    p = min(2 * (rarer_side + 1) / (len(sampled) + 1), 1.0)
    return Comparison(_estimate(a), _estimate(b), _estimate(differences), p)
