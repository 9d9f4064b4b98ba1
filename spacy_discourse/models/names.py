"""Speakers' names: finding them in the text, and replacing them by letters.

A model that sees only letters cannot memorise who is who, so renaming speakers changes nothing.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from difflib import get_close_matches
from string import ascii_uppercase
from typing import NamedTuple

from spacy.lang.en.stop_words import STOP_WORDS

from .conversation import Conversation

LETTERS = ascii_uppercase

# A word is a name only this many units from where that person speaks. In a long log, somebody
# is called "help" or "ubuntu" sooner or later.
_NEARBY = 100

# Includes the punctuation that chat nicknames use, and dots and hyphens inside a word.
_WORD = re.compile(r"@?([\w\[\]{}|^`\\]+(?:[.-][\w\[\]{}|^`\\]+)*-*)")
_FIRST_NAME = re.compile(r"[\W_]{0,3}([^\W\d_]{3,}+)(?=[ .,]|[\W\d_]*$)")

# Somebody addressed at the start of a unit is found despite a slip, among the latest speakers.
_ADDRESS = re.compile(r"@?([^\s:,@]{4,24})(?=:\s|,\s)")
_LATEST = 30

# Where a speaker has such a name, or nearly, the word alone is still seldom meant as the name.
_COMMON_WORDS = STOP_WORDS | {
    *("user", "assistant", "customer", "agent", "client", "support", "system", "speaker", "host"),
    *("sure", "thanks", "thank", "okay", "right", "cool", "hello", "sorry", "yeah", "nope"),
    *("nice", "good", "great", "fine", "wait", "haha", "true", "done", "look", "note", "alright"),
}


class Mention(NamedTuple):
    speaker: int
    start: int  # characters in the unit's text
    end: int


def find_mentions(conversation: Conversation) -> list[list[Mention]]:
    """For each unit, where it names another speaker, by full name or by first name."""
    names = [(name or "").lower() for name in conversation.speaker_names]
    speakers = conversation.speaker.tolist()
    aliases = [_aliases(name) for name in names]
    spoken_at = defaultdict(list)
    for i, speaker in enumerate(speakers):
        for alias in aliases[speaker]:
            spoken_at[alias].append(i)

    speaker_called = {name: speaker for speaker, name in enumerate(names)}
    long_name_lengths = defaultdict(set)
    for name in names:
        if (first := _WORD.match(name)) and first.end() < len(name):
            long_name_lengths[first[1]].add(len(name))

    def whom(i: int, word: re.Match[str]) -> Mention | None:
        """Whose whole name starts here; else the latest bearer of this word, or the next."""
        text, start, alias = word.string, word.start(1), word[1].lower()
        for end in sorted((start + n for n in long_name_lengths.get(alias, ())), reverse=True):
            speaker = speaker_called.get(text[start:end].lower())
            if speaker is not None and not text[end : end + 1].isalnum():
                return Mention(speaker, word.start(), min(end, len(text)))
        positions = spoken_at[alias]
        at = bisect_left(positions, i)
        near = [p for p in positions[max(at - 1, 0) : at + 1] if abs(p - i) <= _NEARBY]
        return Mention(speakers[near[0]], *word.span()) if near else None

    found: list[list[Mention]] = []
    for i, text in enumerate(conversation.texts):
        found.append([])
        covered = 0
        for word in _WORD.finditer(text):
            if word[1].lower() not in spoken_at or word.start() < covered:
                continue
            if (mention := whom(i, word)) and _is_meant_as_name(text, mention.start, mention.end):
                covered = mention.end
                if mention.speaker != speakers[i]:
                    found[-1].append(mention)
        if not found[-1] and (address := _ADDRESS.match(text)):
            latest = {names[s]: s for s in speakers[max(i - _LATEST, 0) : i] if s != speakers[i]}
            if meant := _misspelt(address[1].lower(), list(latest)):
                found[-1].append(Mention(latest[meant], 0, address.end()))
    return found


def _misspelt(word: str, names: list[str]) -> str | None:
    """The name that a word abbreviates, or nearly spells."""
    if word in _COMMON_WORDS:
        return None
    close = [name for name in names if name.startswith(word)]
    return next(iter(close or get_close_matches(word, names, n=1, cutoff=0.8)), None)


def _aliases(name: str) -> set[str]:
    words = [_WORD.match(name), _FIRST_NAME.match(name)]
    return {word[1] for word in words if word}


def _is_meant_as_name(text: str, start: int, end: int) -> bool:
    """Names such as "will", "A" or "2" count only in the form `@will` or `will:`."""
    name = text[start:end].lower()
    if name.startswith("@") or (start == 0 and text[end : end + 1] == ":"):
        return True
    return len(name) > 1 and not name.isdigit() and name not in _COMMON_WORDS


def anonymise(
    conversation: Conversation, mentions: Sequence[Sequence[Mention]], letters: Sequence[str]
) -> list[str]:
    """Each unit as `A: text for @B`. When letters run out, the longest unused one is reused."""
    held: dict[int, str] = {}  # least recently used first

    def letter(speaker: int) -> str:
        if speaker not in held:
            is_free = len(held) < len(letters)
            held[speaker] = letters[len(held)] if is_free else held.pop(next(iter(held)))
        held[speaker] = held.pop(speaker)
        return held[speaker]

    lines = []
    for speaker, text, named in zip(
        conversation.speaker.tolist(), conversation.texts, mentions, strict=True
    ):
        parts, done = [f"{letter(speaker)}: "], 0
        for mention in named:
            parts += [text[done : mention.start], "@", letter(mention.speaker)]
            done = mention.end
        lines.append(" ".join("".join([*parts, text[done:]]).split()))
    return lines
