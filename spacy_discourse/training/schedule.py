"""A learning rate whose course follows the corpus, so that no step count has to be guessed."""

from collections.abc import Iterator
from itertools import count, repeat
from typing import Any

import spacy
from spacy.util import registry


@registry.schedules("spacy_discourse.WarmupLinear.v1")
def warmup_linear_v1(
    rate: float,
    corpus: Any,
    batcher: Any,
    max_epochs: Any,
    max_steps: Any = 0,
    warmup: float = 0.08,
    lang: str = "en",
) -> Iterator[float]:
    """Rises to `rate` over the first `warmup` share of the run, and falls to 0 at its end."""
    if isinstance(corpus, str):
        # `nlp.resume_training` leaves the config's variables unfilled, and its run has no set end.
        yield from repeat(rate)
    # Creating the optimizer takes the first value, also where no corpus exists or is needed.
    yield rate / 100
    steps = max_epochs * sum(1 for _ in batcher(list(corpus(spacy.blank(lang)))))
    steps = min((limit for limit in (steps, max_steps) if limit > 0), default=0)
    for step in count(1):
        done = step / steps if steps else warmup
        yield rate * max(min(done / max(warmup, 1e-9), (1 - done) / (1 - warmup)), 0.01)
