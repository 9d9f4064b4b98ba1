"""Whether a link's `score` can be read as the probability that it is right."""

from collections.abc import Sequence

import numpy as np


def calibration_error(
    scores: Sequence[float], is_right: Sequence[bool], bins: int = 10
) -> float | None:
    """The expected calibration error, or None if there are no scores.

    It is the gap between the mean score and the share that is right, averaged over bins of equal
    width, each weighted by its number of scores. A bin holds its lower edge, and the last also 1.
    """
    if not len(scores):
        return None
    places = np.digitize(scores, np.arange(1, bins) / bins)
    gaps = np.bincount(places, weights=np.subtract(scores, is_right, dtype=np.float64))
    return float(np.abs(gaps).sum() / len(scores))
