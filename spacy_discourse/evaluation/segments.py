"""F1 of the places where units start."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ..graph import get_record
from .scorer import Counts


def score_segments(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    """`discourse_edu_f` counts every unit, as DISRPT does. `discourse_split_f` leaves out those
    that open a gold message, which any segmenter gets right.
    """
    counted = list(map(count_starts, examples))
    every, inner = (sum((counts[kind] for counts in counted), Counts()) for kind in (0, 1))
    return {
        f"discourse_{name}_{part}": value if every.gold else None
        for name, counts in (("edu", every), ("split", inner))
        for part, value in counts.prf.items()
    }


def count_starts(example: Example) -> tuple[Counts, Counts]:
    """Of all units, and of those inside a message. With no gold units, nothing counts."""
    every, inner = Counts(), Counts()
    if gold := _starts(example.reference):
        found = set(_starts(example.predicted))
        openings = {message: start for start, message in reversed(gold.items())}.values()
        every.compare(set(gold), found)
        inner.compare(set(gold).difference(openings), found.difference(openings))
    return every, inner


def _starts(doc: Doc) -> dict[int, int]:
    """Each unit's first character, with its message."""
    record = get_record(doc)
    return {unit["start"]: unit["message"] for unit in record["edus"]} if record else {}


@registry.scorers("spacy_discourse.SegmentScorer.v1")
def make_segment_scorer_v1() -> Callable[..., dict[str, Any]]:
    return score_segments
