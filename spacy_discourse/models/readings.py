"""What the pair grid reads at once: a window, and the earlier units that it may well refer to."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from ..pairs import Ints
from .conversation import Conversation
from .names import Mention
from .windows import Window, clip, plan_windows, shorten

NOBODY = -1
HORIZON = 100  # no unit further back than this is recalled

# A window is planned as if no unit had more pieces than this. Longer ones share what is left.
_FAIR_SHARE = 32
_RECALLED_PIECES = 16

# The columns of `Reading.facts`. The last two are the speakers that the unit names.
POSITION, SPEAKER, TURN, MESSAGE, NAMED = 0, 1, 2, 3, slice(4, 6)
N_FACTS = 6


class Reading(NamedTuple):
    source: int  # index of the conversation
    facts: Ints  # (units, N_FACTS)
    decided: range  # the rows of `facts` whose parents are decided here
    ids: list[int]  # the units' pieces
    lengths: list[int]  # how many each unit has: at least one


def plan_readings(
    source: int,
    conversation: Conversation,
    pieces: Sequence[list[int]],
    mentions: Sequence[Sequence[Mention]],
    *,
    size: int,
    reach: int,
    recall: int,
    budget: float,
) -> Iterator[Reading]:
    facts = _facts(conversation, mentions)
    lengths = [min(len(unit), _FAIR_SHARE) for unit in pieces]
    for window in plan_windows(
        lengths, size=size, reach=reach, budget=budget, context=conversation.context
    ):
        start, first, last, end = window
        recalled = recalled_units(facts, window, recall)
        read: Sequence[list[int]]
        read = [*(clip(pieces[i], _RECALLED_PIECES) for i in recalled), *pieces[start:end]]
        read = shorten(read, budget)
        shift = len(recalled) - start
        yield Reading(
            source,
            facts[[*recalled, *range(start, end)]],
            range(first + shift, last + shift),
            list(chain.from_iterable(read)),
            [len(unit) for unit in read],
        )


def recalled_units(facts: Ints, window: Window, limit: int) -> list[int]:
    """For each person in the window, the last earlier unit that they said, and that named them.

    In a busy channel, nearly all replies to something far back go to one of these.
    """
    start, first, last, _ = window
    if not start:
        return []
    said: dict[int, int] = {}
    named: dict[int, int] = {}
    wanted: dict[int, int] = {}  # unit to priority
    for i, speaker, _, _, *names in facts[max(first - HORIZON, 0) : last].tolist():
        names = [name for name in names if name != NOBODY]
        if i >= first:
            wishes = [(said.get(name), 0) for name in names]
            if not names:
                wishes = [(named.get(speaker), 1), (said.get(speaker), 1)]
            for unit, priority in wishes:
                if unit is not None and unit < start:
                    wanted[unit] = min(priority, wanted.get(unit, priority))
        said[speaker] = i
        named |= dict.fromkeys(names, i)
    return sorted(sorted(wanted, key=lambda unit: (wanted[unit], -unit))[:limit])


def _facts(conversation: Conversation, mentions: Sequence[Sequence[Mention]]) -> Ints:
    named = np.full((len(conversation), 2), NOBODY, np.int64)
    for i, in_unit in enumerate(mentions):
        for k, mention in enumerate(in_unit[:2]):
            named[i, k] = mention.speaker
    message = [unit["message"] for unit in conversation.units]
    position = np.arange(len(conversation))
    return np.column_stack([position, conversation.speaker, conversation.turn, message, named])
