"""Evaluating a pipeline against gold graphs."""

from collections.abc import Iterable, Sequence
from typing import Any

from spacy.language import Language
from spacy.training import Example
from spacy.util import minibatch

from ..graph import DiscourseGraph, get_graph
from ..pipeline.parser import find_parser, from_parser_on
from .bootstrap import MIN_DIALOGUES, count_edges, intervals
from .calibration import calibration_error
from .edges import Edges, align
from .rules import RULES
from .scorer import Counts, score_graphs


def evaluate_parser(nlp: Language, examples: Iterable[Example]) -> dict[str, Any]:
    """Parse each example's `predicted` Doc and score it.

    To the usual scores it adds these, with the same prefix:

    out_of_reach  The share of gold links that the model never considered, given the gold units.
    link_ece      The expected calibration error of the predicted links' scores.
    intervals     `low` and `high` of the four F1 scores; None if there is only one dialogue.
    rule_link_f   The strict link F1 of each trivial rule.
    """
    parser = find_parser(nlp)
    done, graphs, edges, n_gold, n_reached = [], [], [], 0, 0
    for batch in minibatch(examples, nlp.batch_size):
        docs = [example.predicted for example in batch]
        docs = list(nlp.pipe(docs, disable=from_parser_on(nlp)))
        scores = parser.predict(docs)
        parser.set_annotations(docs, scores)
        for example, doc, pairs in zip(batch, docs, scores, strict=True):
            example.predicted = doc
            if graph := get_graph(example.reference):
                gold, predicted = align(example.reference, doc)
                graphs.append(graph)
                edges.append((gold, predicted))
                reached = zip(pairs.head.tolist(), pairs.child.tolist(), strict=True)
                n_gold += len(gold.labels)
                n_reached += len(gold.labels.keys() & reached)
        done += batch
    return {
        **score_graphs(done),
        "discourse_out_of_reach": (n_gold - n_reached) / max(n_gold, 1),
        "discourse_link_ece": _calibration(edges),
        "discourse_intervals": _intervals(edges),
        "discourse_rule_link_f": {name: _rule_f(name, graphs) for name in RULES},
    }


def _calibration(edges: Sequence[tuple[Edges, Edges]]) -> float | None:
    return calibration_error(
        [score for _, predicted in edges for score in predicted.scores.values()],
        [pair in gold.labels for gold, predicted in edges for pair in predicted.scores],
    )


def _intervals(edges: Sequence[tuple[Edges, Edges]]) -> dict[str, dict[str, float]] | None:
    if len(edges) < MIN_DIALOGUES:
        return None
    estimates = intervals(count_edges(edges))
    return {metric: {"low": e.low, "high": e.high} for metric, e in estimates.items()}


def _rule_f(name: str, graphs: Iterable[DiscourseGraph]) -> float:
    counts = Counts()
    for graph in graphs:
        counts.compare({(r["x"], r["y"]) for r in graph["relations"]}, RULES[name](graph.edus))
    return counts.prf["f"]
