"""Two trivial ways to link units, which a parser has to beat."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from ..graph import EDU
from .edges import Pair

_WORD = re.compile(r"[\w\[\]{}|^`\\-]+")  # with the punctuation that nicknames hold


def previous_unit(units: Sequence[EDU]) -> set[Pair]:
    return set(pairwise(range(len(units))))


def naming(units: Sequence[EDU]) -> set[Pair]:
    """The last unit of the first person named, else the last by or to the speaker, else none.

    A unit names someone who has spoken before if it holds the first word of their name.
    """
    known_as: dict[str, str | None] = {}
    last_by: dict[str | None, int] = {}
    last_by_or_to: dict[str | None, int] = {}
    links = set()
    for i, unit in enumerate(units):
        speakers = (known_as[word] for word in _words(unit.text) if word in known_as)
        named = [speaker for speaker in speakers if speaker != unit.speaker]
        head = last_by[named[0]] if named else last_by_or_to.get(unit.speaker)
        if head is not None:
            links.add((head, i))
        last_by[unit.speaker] = i
        last_by_or_to |= dict.fromkeys([unit.speaker, *named], i)
        known_as |= dict.fromkeys(_words(unit.speaker or "")[:1], unit.speaker)
    return links


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


RULES: dict[str, Callable[[Sequence[EDU]], set[Pair]]] = {
    "previous": previous_unit,
    "naming": naming,
}
