"""A learning rate whose course follows the corpus, so that no step count has to be guessed."""

from collections.abc import Callable, Iterator
from itertools import count, islice, repeat
from typing import Any

import spacy
from spacy.training import Example
from spacy.util import registry

_WARMUP = 0.08
_LOWEST_SHARE = 0.01


@registry.schedules("spacy_discourse.WarmupLinear.v1")
def warmup_linear_v1(
    rate: float,
    corpus: Any,
    batcher: Any,
    max_epochs: Any,
    max_steps: Any = 0,
    warmup: float = _WARMUP,
    lang: str = "en",
) -> Iterator[float]:
    """Rises to `rate` over the first `warmup` share of the run, and falls to 0 at its end."""

    def plan(examples: list[Example]) -> Iterator[float]:
        limits = (max_epochs * sum(1 for _ in batcher(examples)), max_steps)
        return rise_and_fall(rate, min((n for n in limits if n > 0), default=0), warmup)

    return planned(plan, corpus, lang, rate)


def planned(
    plan: Callable[[list[Example]], Iterator[float]], corpus: Any, lang: str, rate: float
) -> Iterator[float]:
    """The rates that `plan` gives for the corpus, or a constant `rate` where there is none."""
    if isinstance(corpus, str):
        # `nlp.resume_training` leaves the config's variables unfilled, and its run has no set end.
        yield from repeat(rate)
    # Creating the optimizer takes the first value, also where no corpus exists or is needed.
    yield rate * _LOWEST_SHARE
    yield from islice(plan(list(corpus(spacy.blank(lang)))), 1, None)


def rise_and_fall(rate: float, steps: int, warmup: float = _WARMUP) -> Iterator[float]:
    """With no number of `steps`, the rate stays at its peak."""
    for step in count():
        done = step / steps if steps else warmup
        yield rate * max(min(done / max(warmup, 1e-9), (1 - done) / (1 - warmup)), _LOWEST_SHARE)
