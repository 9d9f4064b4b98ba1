"""How long a whole training would take, from a few of its real steps."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from statistics import mean
from typing import Any

import numpy as np
from spacy.training import Example
from spacy.training.initialize import init_nlp
from spacy.util import load_config, registry, resolve_dot_names

from spacy_discourse import Dialogue

from .inputs import STAC, Inputs, representative
from .measure import seconds

# The released code's negatives for each link of STAC. See docs/bertline.md.
PAPER_RECIPE = {
    "training.batcher.plans.encoder.negatives": 4.9,
    "training.batcher.plans.labeller.negatives": 3.2,
}


class Trainer:
    """A config's pipeline, corpus and optimizer, as `spacy train` sets them up."""

    def __init__(self, name: str, precision: str) -> None:
        self.path, self.precision = f"configs/{name}.cfg", precision
        self.overrides = {
            "paths.train": str(STAC / "train.spacy"),
            "paths.dev": str(STAC / "dev.spacy"),
            "components.discourse_parser.device": "cpu",
            "components.discourse_parser.precision": precision,
        }
        self.nlp = init_nlp(load_config(self.path, self.overrides))
        config = self.nlp.config.interpolate()
        self.settings = config["training"]
        (corpus,) = resolve_dot_names(config, [self.settings["train_corpus"]])
        self.examples = list(corpus(self.nlp))
        random.shuffle(self.examples)
        self.optimizer = _resolve(self.settings["optimizer"])

    def batcher(self, overrides: Mapping[str, Any]) -> Any:
        config = load_config(self.path, {**self.overrides, **overrides}, interpolate=True)
        return _resolve(config["training"]["batcher"])

    def step_seconds(self, batch: list[Example]) -> float:
        dropout = self.settings["dropout"]
        return seconds(partial(self.nlp.update, batch, drop=dropout, sgd=self.optimizer))

    def mean_seconds(self, batches: Sequence[list[Example]]) -> float:
        # The first step sets up the optimizer, and bfloat16 compiles kernels for each new shape.
        for batch in batches[:1] if self.precision == "float32" else batches:
            self.step_seconds(batch)
        return mean(map(self.step_seconds, batches))


def _resolve(block: dict[str, Any]) -> Any:
    return registry.resolve({"block": block})["block"]


def typical(sizes: Sequence[float], n: int) -> list[int]:
    """The indices of `n` steps that stand for all: one of mean size from each size class."""
    array = np.array(sizes)
    classes = np.array_split(array.argsort(), n)
    return [int(some[abs(array[some] - array[some].mean()).argmin()]) for some in classes]


def accurate(inputs: Inputs) -> tuple[int, float]:
    """The steps and seconds of the whole training."""
    trainer = Trainer("accurate", "auto")
    epoch = list(trainer.batcher({})(trainer.examples))
    chosen = typical([sum(map(len, batch)) for batch in epoch], inputs.sized(12))
    limits = (len(epoch) * trainer.settings["max_epochs"], trainer.settings["max_steps"])
    steps = min(limit for limit in limits if limit > 0)
    return steps, steps * trainer.mean_seconds([epoch[i] for i in chosen])


def bertline(inputs: Inputs, precision: str) -> dict[str, dict[str, tuple[int, float]]]:
    """The steps and seconds of each stage, by recipe. The recipes differ in their steps."""
    trainer = Trainer("bertline", precision)
    batchers = {"shipped": trainer.batcher({}), "paper": trainer.batcher(PAPER_RECIPE)}
    sources = batchers["shipped"].sources(trainer.examples)

    def batches(stage: str, steps: Sequence[Any]) -> list[list[Example]]:
        return list(replace(batchers["shipped"], plans={stage: lambda _: steps})(trainer.examples))

    def size(step: Any) -> int:
        """The characters in the step's pairs."""
        return sum(
            len(sources[i].conversation.texts[unit])
            for i, pairs in step
            for pair in pairs or sources[i].pairs.tolist()
            for unit in pair
        )

    def linker(plan: Sequence[Any]) -> tuple[float, float]:
        """The frozen encoder reads each pair once, and the steps then use its vectors."""
        texts = (source.conversation.texts for source in sources)
        dialogues = [Dialogue(0, [{"text": text} for text in some]) for some in texts]
        few = [(i, None) for i in representative(dialogues, inputs.sized(60, 5))]
        every = [(i, None) for i in range(len(sources))]
        smallest = min(every, key=lambda lesson: size([lesson]))
        full = list(islice(cycle(few), round(len(few) * mean(map(size, plan)) / size(few))))
        warm_up, reading, step = batches("linker", [[smallest], few, full])
        trainer.step_seconds(warm_up)
        return trainer.step_seconds(reading) * size(every) / size(few), trainer.mean_seconds([step])

    found: dict[str, dict[str, tuple[int, float]]] = {recipe: {} for recipe in batchers}
    for stage in batchers["shipped"].plans:
        plans = {name: list(b.plans[stage](sources)) for name, b in batchers.items()}
        plan = plans["shipped"]
        if stage == "linker":
            once, each = linker(plan)
        else:
            chosen = typical(list(map(size, plan)), inputs.sized(3))
            once, each = 0.0, trainer.mean_seconds(batches(stage, [plan[i] for i in chosen]))
        for recipe, steps in plans.items():
            found[recipe][stage] = len(steps), once + len(steps) * each
    return found
