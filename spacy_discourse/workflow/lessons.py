"""What the teachers give their students: every corpus with STAC's labels."""

import random
from collections.abc import Sequence
from pathlib import Path

from spacy.language import Language

from ..dialogue import Dialogue
from ..formats import read
from ..pipeline.parser import find_parser
from ..training.teaching import taught

# How many training dialogues of each corpus get labels. Teachers are slow.
_RELABELLED = {"irc": 12, "molweni": 500}


def written_chats(project: Path) -> list[Dialogue]:
    return read(project / "assets/unlabelled")


def lessons(teachers: Sequence[Language], project: Path) -> dict[str, list[Dialogue]]:
    wanted = {"written": written_chats(project)}
    for name, count in _RELABELLED.items():
        dialogues = read(project / "corpus" / name / "train.json")
        wanted[name] = random.Random(0).sample(dialogues, count)
    # MSDC follows STAC's scheme, and keeps its own labels but for the two that it adds.
    msdc, labels = read(project / "corpus/msdc/train.json"), find_parser(teachers[0]).labels
    for dialogue in msdc:
        for link in dialogue.relations:
            link["type"] = link["type"] if link["type"] in labels else None
    return {name: taught(teachers, some) for name, some in wanted.items()} | {"msdc": msdc}
