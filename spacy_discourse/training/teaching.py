"""Distillation: dialogues labelled with all that an ensemble of parsers believes about them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from spacy.language import Language

from ..dialogue import Dialogue
from ..docs import gold_doc
from ..errors import InputError
from ..models.conversation import Conversation
from ..pairs import Floats
from ..pipeline.parser import find_parser
from ..record import Link
from ..units import find_units

# For each pair of head and child, the probability of its link, then that of each label.
Beliefs = dict[tuple[int, int], Floats]

_FAINTEST_LINK = 0.02
_FAINTEST_LABEL = 0.03


def taught(teachers: Sequence[Language], dialogues: Sequence[Dialogue]) -> list[Dialogue]:
    """The dialogues with weighted links. One that has links keeps them, and gets only labels."""
    labels = list(dict.fromkeys(label for nlp in teachers for label in find_parser(nlp).labels))
    sums: list[Beliefs] = [defaultdict(lambda: np.zeros(1 + len(labels), "f")) for _ in dialogues]
    for teacher in teachers:
        _add_beliefs(teacher, dialogues, labels, sums)
    return [
        replace(dialogue, relations=_links(dialogue, beliefs, labels, len(teachers)))
        for dialogue, beliefs in zip(dialogues, sums, strict=True)
    ]


def _add_beliefs(
    teacher: Language, dialogues: Sequence[Dialogue], labels: list[str], sums: list[Beliefs]
) -> None:
    from ..models.torch.pair_grid import PairGrid
    from ..models.torch.wrapper import shim_of

    docs = [gold_doc(teacher, dialogue) for dialogue in dialogues]
    conversations = [Conversation.of(doc, find_units(doc)[0]) for doc in docs]
    parser = find_parser(teacher)
    parser.ensure_weights()
    shim = shim_of(parser.model)
    columns = np.array([0, *(1 + labels.index(label) for label in parser.labels)])
    if not isinstance(shim.network, PairGrid):
        raise InputError("A teacher must be a pair grid.")
    with shim.predicting() as run:
        for window in shim.network.beliefs(conversations, run):
            pairs = zip(window.head.tolist(), window.child.tolist(), strict=True)
            for pair, row in zip(pairs, np.column_stack([window.link, window.labels]), strict=True):
                sums[window.source][pair][columns] += row


def _links(dialogue: Dialogue, sums: Beliefs, labels: Sequence[str], n_teachers: int) -> list[Link]:
    weights = {(link["x"], link["y"]): 1.0 for link in dialogue.relations} or {
        pair: row[0] / n_teachers
        for pair, row in sums.items()
        if row[0] > _FAINTEST_LINK * n_teachers
    }
    links = []
    for (head, child), weight in weights.items():
        if (head, child) not in sums:  # out of the teachers' reach
            links.append(Link(x=head, y=child, type=None))
            continue
        shares = sums[head, child][1:]
        shares = shares * (shares >= min(_FAINTEST_LABEL * n_teachers, float(shares.max())))
        links += [
            Link(x=head, y=child, type=labels[i], weight=round(float(weight * share), 4))
            for i, share in enumerate(shares / shares.sum())
            if share
        ]
    return links
