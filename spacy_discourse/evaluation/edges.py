"""Gold and predicted links in a form that can be compared."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from spacy.tokens import Doc

from ..graph import get_record
from ..record import Link
from ..units import trim

Pair = tuple[int, int]  # head, child


@dataclass(frozen=True)
class Edges:
    """One dialogue's links. Gold may give a pair several labels, or none."""

    labels: dict[Pair, set[str]]
    units: frozenset[int]
    events: frozenset[int] = frozenset()
    scores: dict[Pair, float] = field(default_factory=dict)  # of the links that have one

    @classmethod
    def of(cls, links: Sequence[Link], units: Sequence[int], events: Iterable[int] = ()) -> Edges:
        """`units` gives each of the dialogue's units its number."""
        labels: dict[Pair, set[str]] = defaultdict(set)
        scores = {}
        for link in links:
            pair = units[link["x"]], units[link["y"]]
            labels[pair].update(filter(None, [link["type"]]))
            if "score" in link:
                scores[pair] = link["score"]
        return cls(dict(labels), frozenset(units), frozenset(events), scores)

    @property
    def roots(self) -> frozenset[int]:
        return self.units - {child for _, child in self.labels}


def align(gold: Doc, predicted: Doc) -> tuple[Edges, Edges]:
    """Both Docs' links, over the gold unit numbers.

    Units are matched by their characters. A predicted unit that matches none gets a negative
    number, so its links count as wrong.
    """
    (gold_ranges, gold_links), (ranges, links) = _contents(gold), _contents(predicted)
    number = {extent: i for i, extent in enumerate(gold_ranges)}
    numbers = [number.get(extent, -1 - i) for i, extent in enumerate(ranges)]
    return Edges.of(gold_links, range(len(gold_ranges)), _events(gold)), Edges.of(links, numbers)


def _events(doc: Doc) -> list[int]:
    record = get_record(doc)
    return [i for i, unit in enumerate(record["edus"]) if unit["is_event"]] if record else []


def _contents(doc: Doc) -> tuple[list[tuple[int, int]], Sequence[Link]]:
    record, text = get_record(doc), doc.text
    if record is None:
        return [], []
    return [trim(text, unit["start"], unit["end"]) for unit in record["edus"]], record["relations"]
