"""The conversations and pipelines that are timed."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from spacy_discourse import Dialogue, doc_from_messages, read
from spacy_discourse.dialogue import Message

TRAINED = Path("training/stac")
STAC = Path("corpus/stac")
CHAT = "ann: anyone have wheat?\nbob: no, sorry\ncal: nope\nann: kk"
SHORT_WORDS = 5
BERTLINE_REACH = 10


@dataclass(frozen=True)
class Inputs:
    scale: float
    irc_folder: Path | None
    glozz_folder: Path | None
    scratch: Path
    device: str = "cpu"  # for the interfaces; all else is timed on the CPU

    def sized(self, count: int, least: int = 1) -> int:
        return max(round(count * self.scale), least)

    def stac(self) -> list[Dialogue]:
        dialogues = read(STAC / "dev.json")
        return dialogues[: self.sized(len(dialogues))]

    def irc_log(self, size: int) -> Dialogue:
        """The start of the latest log. A raw one has times and notices too."""
        folder = self.irc_folder
        log = read(max(folder.glob("*.raw.txt")) if folder else "corpus/irc/dev.json")[-1]
        return Dialogue(log.id, log.messages[: self.sized(size, 10)])

    def short_messages(self, size: int) -> list[Message]:
        """Short IRC messages in their order, starting again when they run out."""
        messages = (message for log in read("corpus/irc/train.json") for message in log)
        short = (m for m in messages if 0 < len(m["text"].split()) <= SHORT_WORDS)
        return list(islice(cycle(short), self.sized(size, 10)))

    def meeting_units(self, size: int) -> list[Message]:
        meetings = read("assets/everyday/train/meetings.jsonl")
        units = ({"speaker": u["speaker"], "text": u["text"]} for m in meetings for u in m)
        return list(islice(cycle(units), self.sized(size, 30)))

    def spoken_turns(self) -> list[Dialogue]:
        """Dialogues of 20 turns, each of which joins 15 units of a meeting."""
        turns = [
            {"speaker": units[0]["speaker"], "text": " ".join(unit["text"] for unit in units)}
            for units in minibatch(self.meeting_units(1200), 15)
        ]
        return [Dialogue(i, some) for i, some in enumerate(minibatch(turns, 20))]


def load(
    name: str = "ready", precision: str = "auto", *, segment: bool = False, device: str = "cpu"
) -> Language:
    settings = {"device": device, "precision": precision}
    if name != "ready":
        config = {"components": {"discourse_parser": settings}}
        return spacy.load(TRAINED / name / "model-best", config=config)
    nlp = spacy.blank("en")
    if segment:
        nlp.add_pipe("discourse_segmenter", config=settings)
    nlp.add_pipe("discourse_parser", config=settings)
    return nlp


def parse(nlp: Language, dialogues: Iterable[Dialogue]) -> list[Doc]:
    return list(nlp.pipe(doc_from_messages(nlp, dialogue) for dialogue in dialogues))


def count(dialogues: Iterable[Dialogue]) -> int:
    return sum(map(len, dialogues))


def paired(lengths: Sequence[int]) -> Iterator[int]:
    """The length of each pair of units that BERTLine reads."""
    for i, length in enumerate(lengths):
        yield from (length + other for other in lengths[max(i - BERTLINE_REACH, 0) : i])


def representative(dialogues: Sequence[Dialogue], units: int) -> list[int]:
    """The indices of a few dialogues that hold about this many units.

    Of 500 seeded draws, it is the nearest to the whole corpus in text, pairs and paired text a
    unit. These decide what a unit costs each system, so the sample favours none of them.
    """
    lengths = [[len(unit["text"]) for unit in dialogue] for dialogue in dialogues]
    sizes = np.array([len(some) for some in lengths])
    work = np.array([(sum(some), len(p := list(paired(some))), sum(p)) for some in lengths])
    usual = work.sum(0) / sizes.sum()

    def draw(seed: int) -> list[int]:
        order = random.Random(seed).sample(range(len(sizes)), len(sizes))
        return order[: sizes[order].cumsum().searchsorted(units) + 1]

    def strangeness(chosen: list[int]) -> float:
        size = sizes[chosen].sum()
        return abs(work[chosen].sum(0) / size / usual - 1).sum() + (size / units - 1) / 2

    return min(map(draw, range(500)), key=strangeness)
