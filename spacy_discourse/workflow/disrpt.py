"""STAC as the DISRPT shared task gives it: tokenised sentences, with the starts of units.

The files mark no messages, and they shuffle the units within each message. That betrays most
messages of several units, so they can be marked on the corpus JSON, which has the true order.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby
from pathlib import Path

from ..dialogue import Dialogue, Message
from ..errors import InputError

_Key = tuple[str, str]  # speaker, text


def read_disrpt(path: Path) -> Iterator[Dialogue]:
    """Each game's units in the file's order, with their sentence as `message`."""
    for document in path.read_text("utf-8").split("# newdoc_id = ")[1:]:
        game, body = document.split("\n", 1)
        yield Dialogue(game, _units(body), segmented=True)


def _units(body: str) -> list[Message]:
    units: list[Message] = []
    speaker, sentence, glued = None, -1, range(0)
    for line in body.splitlines():
        if line.startswith("# speaker = "):
            speaker, glued = line.removeprefix("# speaker = "), range(0)
        elif line and not line.startswith("#"):
            number, word, *_, misc = line.split("\t")
            if "-" in number:  # "3-4 shouldn't" comes before its two parts
                first, last = map(int, number.split("-"))
                glued = range(first + 1, last + 1)
            elif "B-seg" in misc:
                sentence += number == "1"  # two sentences count as one if a unit spans them
                units.append({"speaker": speaker, "text": word, "message": sentence})
            elif "." not in number:
                units[-1]["text"] += word if int(number) in glued else f" {word}"
    return units


def mark_messages(stac: Iterable[Dialogue], disrpt: Iterable[Dialogue]) -> list[Dialogue]:
    """STAC's dialogues, with each unit's `message` as far as DISRPT's files show it.

    Two units are of one message if DISRPT has them in one sentence, or in the opposite order.
    A message whose sentences the shuffle left in order is thus taken for several.
    """
    games: dict[str | int, list[Message]] = defaultdict(list)
    for part in disrpt:
        games[part.id] += part
    keys = {game: list(map(_key, units)) for game, units in games.items()}
    marked = []
    for dialogue in stac:
        sentences = [games[dialogue.id][i]["message"] for i in _places(dialogue, keys)]
        numbered = zip(dialogue, _messages(sentences), strict=True)
        marked.append(replace(dialogue, messages=[{**u, "message": m} for u, m in numbered]))
    return marked


def _key(unit: Message) -> _Key:
    """What both releases agree on: the speaker's first name, and plain letters and digits."""
    return unit["speaker"].split()[0], re.sub("[^A-Za-z0-9]", "", unit["text"])


def _places(dialogue: Dialogue, games: dict[str | int, list[_Key]]) -> list[int]:
    """Where each unit stands in its game: in the first stretch that has the same turns."""
    keys, game = list(map(_key, dialogue)), games.get(dialogue.id, [])
    wanted = _turns(keys)
    for start, first in enumerate(game):
        if first in wanted[0] and _turns(stretch := game[start : start + len(keys)]) == wanted:
            places = defaultdict(list)
            for place, key in enumerate(stretch, start):
                places[key].append(place)
            return [places[key].pop(0) for key in keys]
    raise InputError(
        f"DISRPT's files lack the dialogue of {dialogue.id} that starts {dialogue[0]['text']!r}"
    )


def _turns(keys: Iterable[_Key]) -> list[list[_Key]]:
    return [sorted(turn) for _, turn in groupby(keys, lambda key: key[0])]


def _messages(sentences: Sequence[int]) -> list[int]:
    """A message starts where all earlier units are in earlier sentences than all the rest."""
    starts = (max(sentences[:i]) < min(sentences[i:]) for i in range(1, len(sentences)))
    return list(accumulate(starts, initial=0))
