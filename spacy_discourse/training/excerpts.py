"""Cutting and varying gold dialogues for training."""

import random
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from ..dialogue import Dialogue
from ..docs import gold_doc
from ..graph import get_graph

# In an excerpt's `user_data`: how many of its first units are there only as possible parents.
CONTEXT_KEY = "spacy_discourse_context"

_DISTRACTING_UNITS = (2, 10)


class Cut(NamedTuple):
    size: int  # 0 cuts nothing
    overlap: int
    history: int
    phase: float  # from 0 to 1: moves the cuts back by that share of a step

    def ranges(self, n_units: int, first: int) -> Iterator[tuple[int, int, int]]:
        """Each excerpt's start, the first unit that it teaches, and its end."""
        step = self.size - self.overlap
        fits = not self.size or n_units <= self.size
        end = n_units if fits else max(self.size - int(self.phase * step), first + 1)
        while first < n_units:
            yield max(first - self.overlap - self.history, 0), first, min(end, n_units)
            first, end = end, end + step


def excerpts(
    nlp: Language, doc: Doc, cut: Cut, distractor: Doc | None, rng: random.Random
) -> list[Doc] | None:
    """The parts to teach in place of the Doc, or None if it serves as it is."""
    graph = get_graph(doc)
    before = _ending(distractor, rng) if distractor is not None else []
    if graph is None or not (before or 0 < cut.size < len(graph["edus"])):
        return None
    units, shift = [*before, *graph.to_dict()["edus"]], len(before)
    links_into = defaultdict(list)
    for link in graph["relations"]:
        links_into[link["y"] + shift].append(link)
    parts = []
    for start, first, end in cut.ranges(len(units), shift):
        inside: list[Any] = [
            {**link, "x": link["x"] + shift - start, "y": child - start}
            for child in range(start, end)
            for link in links_into[child]
            if start <= link["x"] + shift < end
        ]
        parts.append(gold_doc(nlp, Dialogue(start, units[start:end], inside)))
        parts[-1].user_data[CONTEXT_KEY] = first - start
    return parts


def _ending(doc: Doc, rng: random.Random) -> list[dict[str, Any]]:
    graph = get_graph(doc)
    units = graph.to_dict()["edus"][-rng.randint(*_DISTRACTING_UNITS) :] if graph else []
    # Negative, so that they cannot pass for messages of the dialogue that follows.
    return [{**unit, "message": -1 - unit["message"]} for unit in units]
