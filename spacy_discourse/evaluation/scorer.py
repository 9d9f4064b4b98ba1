"""Micro-averaged F1 of links and labels.

strict  Every distinct gold pair counts, whether or not the parser could reach it. A label is
        right if it is one of the pair's gold labels.
rooted  The same, plus an edge from ROOT for every unit with no parent, on both sides.
spoken  Strict, over the links between two units that are not events: the A-L score of Bennis,
        Hunter and Asher (2023). Given only where the gold has events.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from spacy.training import Example
from spacy.util import registry

from ..graph import get_record
from .edges import Edges, Pair, align

# The greatest distance in each group.
DISTANCES = {"backward": 0, "1": 1, "2": 2, "3": 3, "4-5": 5, "6-10": 10, "11+": float("inf")}


@dataclass
class Counts:
    right: int = 0
    predicted: int = 0
    gold: int = 0

    def add(self, right: int = 0, predicted: int = 0, gold: int = 0) -> None:
        self.right += right
        self.predicted += predicted
        self.gold += gold

    def compare(self, gold: set[Any] | frozenset[Any], found: set[Any] | frozenset[Any]) -> None:
        self.add(len(gold & found), len(found), len(gold))

    def __add__(self, other: Counts) -> Counts:
        return Counts(
            self.right + other.right, self.predicted + other.predicted, self.gold + other.gold
        )

    @property
    def prf(self) -> dict[str, float]:
        return {
            "p": self.right / max(self.predicted, 1),
            "r": self.right / max(self.gold, 1),
            "f": 2 * self.right / max(self.predicted + self.gold, 1),
        }


class Tally:
    """Counts over any number of dialogues."""

    def __init__(self) -> None:
        self.link, self.rel, self.root, self.multi_parent = Counts(), Counts(), Counts(), Counts()
        self.all_parents = Counts()  # multi-parent units, right if every parent is found
        self.spoken_link, self.has_events = Counts(), False
        self.per_type: dict[str, Counts] = defaultdict(Counts)
        self.per_distance: dict[str, Counts] = defaultdict(Counts)
        self.confusion: dict[str, Counter[str]] = defaultdict(Counter)

    def add(self, gold: Edges, predicted: Edges) -> None:
        self.has_events |= bool(gold.events)
        self.root.compare(gold.roots, predicted.roots)
        several = _with_siblings(gold)
        self.multi_parent.compare(several, _with_siblings(predicted))
        children = {child for _, child in several}
        incomplete = {child for _, child in several - predicted.labels.keys()}
        self.all_parents.add(right=len(children - incomplete), gold=len(children))
        for pair in gold.labels.keys() | predicted.labels.keys():
            is_gold, is_found = pair in gold.labels, pair in predicted.labels
            wanted, given = gold.labels.get(pair, set()), predicted.labels.get(pair, set())
            self.link.add(is_gold and is_found, is_found, is_gold)
            self.rel.add(bool(wanted & given), is_found, is_gold)
            if gold.events.isdisjoint(pair):
                self.spoken_link.add(is_gold and is_found, is_found, is_gold)
            if min(pair) >= 0:
                self.per_distance[_distance(pair)].add(is_gold and is_found, is_found, is_gold)
            for label in wanted | given:
                self.per_type[label].add(label in wanted & given, label in given, label in wanted)
            if wanted and given:
                self.confusion[min(wanted & given or wanted)][min(given)] += 1

    def scores(self) -> dict[str, Any]:
        triples = {"link": self.link, "rel": self.rel, "multi_parent": self.multi_parent}
        if self.has_events:
            triples["spoken_link"] = self.spoken_link
        scores: dict[str, Any] = {
            f"{name}_{part}": value
            for name, counts in triples.items()
            for part, value in counts.prf.items()
        }
        scores["multi_parent_whole"] = self.all_parents.prf["r"]
        scores["link_rooted_f"] = (self.link + self.root).prf["f"]
        scores["rel_rooted_f"] = (self.rel + self.root).prf["f"]
        scores["rel_per_type"] = _table(self.per_type, sorted(self.per_type))
        scores["link_per_distance"] = _table(self.per_distance, DISTANCES)
        scores["confusion"] = {
            label: dict(sorted(row.items())) for label, row in sorted(self.confusion.items())
        }
        return {f"discourse_{name}": value for name, value in scores.items()}


def _with_siblings(edges: Edges) -> set[Pair]:
    """The links into units that have several parents."""
    parents = Counter(child for _, child in edges.labels)
    return {pair for pair in edges.labels if parents[pair[1]] > 1}


def _distance(pair: Pair) -> str:
    return next(name for name, limit in DISTANCES.items() if pair[1] - pair[0] <= limit)


def _table(counts: dict[str, Counts], order: Iterable[str]) -> dict[str, dict[str, float]]:
    return {key: {**counts[key].prf, "gold": counts[key].gold} for key in order if key in counts}


def score_graphs(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    """Examples whose reference has no graph are left out. With none left, the scores are None."""
    tally = Tally()
    labelled = [example for example in examples if get_record(example.reference)]
    for example in labelled:
        tally.add(*align(example.reference, example.predicted))
    return tally.scores() if labelled else dict.fromkeys(tally.scores())


@registry.scorers("spacy_discourse.GraphScorer.v1")
def make_graph_scorer_v1() -> Callable[..., dict[str, Any]]:
    return score_graphs
