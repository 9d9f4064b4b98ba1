"""Training a model of pairs in stages, all within one epoch of spaCy's loop.

Each stage has its own batches, epochs and learning rate. A batch is made of the corpus's
examples, each marked with the `Lesson` that it teaches in that step.
"""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, repeat
from typing import Any, NamedTuple

import numpy as np
from spacy.training import Example
from spacy.util import minibatch, registry

from ..errors import InputError
from ..graph import get_record
from ..models.bertline import LESSON_KEY, Lesson, candidates, in_order, unit_lines
from ..models.conversation import Conversation
from ..pairs import Ints
from .excerpts import CONTEXT_KEY
from .schedule import planned, rise_and_fall


class Source(NamedTuple):
    """A dialogue that has something to teach."""

    example: Example
    conversation: Conversation
    pairs: Ints  # (pairs, 2) the candidates
    linked: list[bool]  # (pairs,)


Step = list[tuple[int, list[list[int]] | None]]  # sources by index, each with its chosen pairs
Plan = Callable[[Sequence[Source]], Iterator[Step]]


@registry.misc("spacy_discourse.PairSample.v1")
def make_pair_sample_v1(tokenizer: str, negatives: float, epochs: int, size: int = 32) -> Plan:
    """Batches of `size` pairs of similar length, from all over the corpus.

    An epoch has every link, and `negatives` other pairs for each link. These are drawn afresh,
    and the near ones more often, because they are the ones that can be mistaken for links.
    """

    def plan(sources: Sequence[Source]) -> Iterator[Step]:
        owner = np.repeat(np.arange(len(sources)), [len(source.pairs) for source in sources])
        pairs = np.concatenate([source.pairs for source in sources])
        linked = np.concatenate([source.linked for source in sources])
        lengths = _pair_lengths(sources, tokenizer)
        links, others = np.flatnonzero(linked), np.flatnonzero(~linked)
        distance = pairs[others, 1] - pairs[others, 0]
        rng = np.random.default_rng(random.getrandbits(32))
        for _ in range(epochs):
            # Sampling without replacement, with weight 1 / distance.
            drawn = others[np.argsort(rng.exponential(distance))[: round(negatives * len(links))]]
            chosen = rng.permutation(np.concatenate([links, drawn]))
            batches = list(minibatch(chosen[np.argsort(lengths[chosen], kind="stable")], size))
            for batch in random.sample(batches, len(batches)):
                yield [(owner[i], [pairs[i].tolist()]) for i in batch]

    return plan


def _pair_lengths(sources: Sequence[Source], name: str) -> Ints:
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(name)
    lengths = []
    for source in sources:
        pieces = tokenizer(unit_lines(source.conversation), verbose=False)["input_ids"]
        lengths.append(np.array([len(unit) for unit in pieces])[source.pairs].sum(-1))
    return np.concatenate(lengths)


@registry.misc("spacy_discourse.AllPairs.v1")
def make_all_pairs_v1(epochs: int, size: int = 16) -> Plan:
    """Batches of all the pairs of `size` dialogues."""

    def plan(sources: Sequence[Source]) -> Iterator[Step]:
        for _ in range(epochs):
            for batch in minibatch(random.sample(range(len(sources)), len(sources)), size):
                yield [(i, None) for i in batch]

    return plan


@dataclass
class Stages:
    """A batcher that goes through its stages in order."""

    plans: dict[str, Plan]
    reach: int

    def __call__(self, examples: Iterable[Example]) -> Iterator[list[Example]]:
        sources = self.sources(examples)
        for stage, plan in self.plans.items():
            for step in plan(sources):
                yield [_marked(sources[i].example, Lesson(stage, pairs)) for i, pairs in step]

    def sources(self, examples: Iterable[Example]) -> list[Source]:
        sources = []
        for example in examples:
            record = get_record(example.reference)
            if not record or not record["relations"]:
                continue
            context = example.reference.user_data.get(CONTEXT_KEY, 0)
            conversation = Conversation.of(example.predicted, record["edus"], context=context)
            pairs = candidates(conversation, self.reach)
            gold = {(link["x"], link["y"]) for link in record["relations"]}
            if linked := [(head, child) in gold for head, child in pairs.tolist()]:
                # Without its units, the Doc is much quicker to copy.
                bare = Example(example.predicted[:].as_doc(), example.reference)
                sources.append(Source(bare, conversation, pairs, linked))
        if not any(any(source.linked) for source in sources):
            raise InputError(f"The corpus has no link to a unit at most {self.reach} units later.")
        return sources


def _marked(example: Example, lesson: Lesson) -> Example:
    doc = example.predicted.copy()
    doc.user_data[LESSON_KEY] = lesson
    return Example(doc, example.reference)


@registry.batchers("spacy_discourse.Stages.v1")
def make_stages_v1(stages: Sequence[str], plans: dict[str, Any], reach: int) -> Callable:
    """The batches of `stages`, as their `plans` make them. Use it with `max_epochs = 1`."""
    return Stages({stage: plans[stage] for stage in in_order(stages)}, reach)


@registry.schedules("spacy_discourse.StageRates.v1")
def stage_rates_v1(
    rates: dict[str, float], corpus: Any, batcher: Any, lang: str = "en"
) -> Iterator[float]:
    """Each stage warms up to its own rate, and falls from there until its last step."""

    def plan(examples: list[Example]) -> Iterator[float]:
        sources = batcher.sources(examples)
        for stage, batches in batcher.plans.items():
            steps = sum(1 for _ in batches(sources))
            yield from islice(rise_and_fall(rates[stage], steps), steps)
        yield from repeat(0.0)

    return planned(plan, corpus, lang, min(rates.values()))
