"""Cutting a conversation into overlapping windows, so that cost is linear in its length."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

LATER_CANDIDATES = 3  # a parent may follow its child by this many units, inside one turn

# However long the units are, a window decides this many, which bounds the cost of overlap.
_MIN_STEP = 8


class Window(NamedTuple):
    """Units `start:end` are read together, and the parents of `first:last` are decided there."""

    start: int
    first: int
    last: int
    end: int


def plan_windows(
    lengths: Sequence[int], *, size: int, reach: int, budget: float = np.inf, context: int = 0
) -> Iterator[Window]:
    """Windows that decide each unit after `context` once, with `reach` earlier units in sight.

    A window holds at most `size` units. It keeps within `budget` pieces, unless that would cost
    reach or progress; then `shorten` has to cut its units.
    """
    if not 0 < reach <= size - 2:
        raise ValueError(f"reach ({reach}) must be from 1 to the window's size ({size}) less 2")
    offsets = np.concatenate([[0], np.cumsum(lengths)])
    total, first = len(lengths), context
    while first < total:
        start = max(first - reach, 0)
        affordable = int(offsets.searchsorted(int(min(offsets[start] + budget, offsets[-1])) + 1))
        end = min(max(affordable - 1, first + _MIN_STEP), start + size, total)
        if total - end < _MIN_STEP and total - start <= size:
            end = total  # a tighter window costs less than another for so few units
        if end == total:
            # The last window has room to spare, which buys more reach.
            earliest = int(offsets.searchsorted(int(max(offsets[end] - budget, 0))))
            start = min(start, max(earliest, end - size))
        # The final unit waits for the next window, where it can see a parent that follows it.
        last = end if end == total else end - 1
        yield Window(start, first, last, end)
        first = last


def shorten(units: Sequence[list[int]], budget: float) -> Sequence[list[int]]:
    """Cut the longest units, all to one length, until the pieces fit the budget."""
    lengths = np.array([len(pieces) for pieces in units])
    if lengths.sum() <= budget:
        return units
    totals = np.minimum(lengths, np.arange(lengths.max())[:, None]).sum(axis=1)
    limit = int(totals.searchsorted(budget, side="right")) - 1
    return [clip(pieces, max(limit, 1)) for pieces in units]


def clip(pieces: list[int], limit: int) -> list[int]:
    """Drop the middle: the end of a unit shows whether it is a question."""
    if len(pieces) <= limit:
        return pieces
    tail = limit // 4
    return pieces[: limit - tail] + pieces[len(pieces) - tail :]


def round_up(length: int) -> int:
    """To one of a few sizes, at most a quarter larger.

    On a CPU, torch compiles kernels for each new shape, which takes longer than running them.
    """
    step = 1 << max(length.bit_length() - 3, 1)
    return -(-length // step) * step


def batch_by_length(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Indices in groups of similar length, each within `budget` once padded."""
    batch: list[int] = []
    for i in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[i] > budget:
            yield batch
            batch = []
        batch.append(i)
    if batch:
        yield batch
