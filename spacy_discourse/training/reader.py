"""Corpus readers. They give the parser the gold units, so training never guesses them."""

import random
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import cycle, groupby
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ..corpus.gold import read_gold
from ..docs import doc_from_messages
from ..errors import InputError
from ..graph import annotate, get_graph, get_record
from ..record import Unit
from ..units import find_units
from .copies import group_copies
from .excerpts import Cut, excerpts

Reader = Callable[[Language], Iterable[Example]]


@registry.readers("spacy_discourse.Corpus.v1")
def make_corpus_v1(
    path: Path | None,
    max_units: int = 0,
    overlap: int = 12,
    history: int = 0,
    distract: float = 0.0,
    sample: int = 0,
    skip: int = 0,
    repeat: int = 1,
    messages: bool = False,
    distinct: bool = False,
) -> Reader:
    """Read a `.spacy` or corpus JSON file.

    max_units: cut longer dialogues into excerpts that share `overlap` units, so that training
        steps are of similar size. Excerpts lose other annotation, such as entities. 0 cuts nothing.
    history: give an excerpt this many more earlier units, for a model that recalls some of them.
    distract: the share of dialogues that start after the end of another, to which they have no
        link. It teaches that a new topic has no parent.
    sample: take only this many dialogues, chosen at random but always the same. 0 takes all.
    skip: leave out the dialogues that a `sample` of this size takes, to train on from that run.
    repeat: give each dialogue this many times, cut and distracted anew, to weigh it in a mixture.
    messages: join each message's units again, and give the pipeline only the messages. The
        segmenter needs this.
    distinct: count the near-copies of a dialogue as one. Each `repeat` gives the next of them.
    """

    if max_units and not 0 < overlap < max_units:
        raise ValueError(f"overlap ({overlap}) must be above 0 and below max_units ({max_units})")
    make = make_message_example if messages else make_example
    make_from_excerpt = make_message_example if messages else _make_from_own_tokens

    def read(nlp: Language) -> Iterator[Example]:
        if path is None:
            raise InputError("No corpus was given. Set --paths.train and --paths.dev.")
        docs = list(read_gold(nlp, Path(path)))
        if not docs:
            raise InputError(f"{path}: holds no dialogues")
        groups = group_copies(docs) if distinct else [[doc] for doc in docs]
        if skip or 0 < sample < len(groups):
            groups = random.Random(0).sample(groups, len(groups))[skip:][: sample or None]
        rng = random.Random(0)
        for copies in groups:
            whole = cache(partial(make, nlp))
            for lap, doc in zip(range(repeat), cycle(copies)):
                others = rng.choice(groups) if rng.random() < distract else copies
                distractor = None if others is copies else others[0]
                cut = Cut(max_units, overlap, history, phase=lap / repeat)
                if (parts := excerpts(nlp, doc, cut, distractor, rng)) is None:
                    yield whole(doc)
                else:
                    yield from (make_from_excerpt(nlp, part) for part in parts)

    return read


@registry.readers("spacy_discourse.Mixture.v1")
def make_mixture_v1(parts: dict[str, dict]) -> Reader:
    """Several corpora, which training shuffles together. Each has `Corpus.v1`'s settings."""
    readers = [make_corpus_v1(**settings) for settings in parts.values()]
    return lambda nlp: (example for read in readers for example in read(nlp))


def make_example(nlp: Language, reference: Doc) -> Example:
    return _with_gold_units(nlp.tokenizer(reference.text), reference)


def _make_from_own_tokens(nlp: Language, reference: Doc) -> Example:
    """For a Doc that this tokenizer has just made: copying its tokens is several times faster."""
    return _with_gold_units(reference.copy(), reference)


def _with_gold_units(predicted: Doc, reference: Doc) -> Example:
    if record := get_record(reference):
        annotate(predicted, record["edus"], [], segmented=True)
    return Example(predicted, reference)


def make_message_example(nlp: Language, doc: Doc) -> Example:
    """The dialogue as it was typed, one message a line, with its gold units inside them."""
    graph = get_graph(doc)
    if graph is None:
        return make_example(nlp, doc)
    groups = [list(g) for _, g in groupby(graph.to_dict()["edus"], lambda u: u["message"])]
    texts = [[unit["text"].strip() for unit in group] for group in groups]
    joined = [{**g[0], "text": " ".join(parts)} for g, parts in zip(groups, texts, strict=True)]
    predicted = doc_from_messages(nlp, joined)
    units: list[Unit] = []
    for message, parts in zip(find_units(predicted)[0], texts, strict=True):
        start = message["start"]
        for part in parts:
            units.append({**message, "start": start, "end": start + len(part)})
            start += len(part) + 1
    reference = predicted.copy()
    annotate(reference, units, graph["relations"], segmented=True)
    return Example(predicted, reference)
