"""The work that is done on each batch, wherever that happens."""

import os
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

from spacy.language import Language

from ..docs import doc_from_messages, gold_doc
from ..exports import Result
from .batches import Batch

# spaCy keeps each word that it has seen. Past this many strings, new ones last for one batch.
# Not from the start, because the tokenizer caches only words that stay.
_KEPT_STRINGS = 50_000


@dataclass(frozen=True)
class Job:
    """It is pickled for workers. Those of Dask keep their pipeline while `load` compares equal."""

    load: Callable[[], Language]
    pack: Callable[[Result], Any]  # as in `Writer`
    gold: bool = False

    def parse(self, nlp: Language, batch: Batch) -> list[Any]:
        """One piece a dialogue."""
        pieces = []
        with nlp.memory_zone() if len(nlp.vocab.strings) > _KEPT_STRINGS else nullcontext():
            docs = nlp.pipe(doc_from_messages(nlp, dialogue) for dialogue in batch.dialogues)
            for i, (doc, dialogue) in enumerate(zip(docs, batch.dialogues, strict=True)):
                gold = gold_doc(nlp, dialogue) if self.gold else None
                pieces.append(self.pack(Result(dialogue.id, doc, gold, batch.first + i)))
                # A Doc and its graph refer to each other, and the collector comes too seldom.
                for used in (doc,) if gold is None else (doc, gold):
                    used.user_data.clear()
        return pieces


def use_threads(count: int) -> None:
    """Keep this process to its share of the cores."""
    import torch

    torch.set_num_threads(count)
    os.environ["RAYON_NUM_THREADS"] = str(count)  # the word-piece tokenizer has its own pool
