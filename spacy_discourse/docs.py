"""Docs built from messages or units. Their text is a transcript, with one item a line."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, time
from numbers import Integral
from typing import Any, cast

from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

from .dialogue import Dialogue
from .errors import InputError
from .graph import annotate
from .record import SOURCE_KEYS, Link, Unit
from .transcript import UNKNOWN_SPEAKER

# Half an emoji, which chat programs leave where they cut a message, cannot be stored in a Doc.
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_FREQUENT = 3  # uses of a word in one Doc, from which caching its tokens pays


def doc_from_messages(nlp: Language, messages: Iterable[Mapping[str, Any]]) -> Doc:
    """A Doc for `nlp(...)` or `nlp.pipe(...)` from `{"speaker", "text"}` items.

    An item may also have `id`, `time`, `is_event`, and `reply_to` or `thread`, which hold the
    `id` of an earlier item (its index, if no item has an `id`).
    """
    return _build(nlp, messages, segmented=isinstance(messages, Dialogue) and messages.segmented)


def doc_from_edus(nlp: Language, edus: Iterable[Mapping[str, Any]]) -> Doc:
    """Like `doc_from_messages`, where each item is one unit that nothing may re-segment."""
    return _build(nlp, edus, segmented=True)


def gold_doc(nlp: Language, dialogue: Dialogue) -> Doc:
    """A Doc that holds a dialogue's units and its relations."""
    return _build(nlp, dialogue, dialogue.relations, segmented=True)


def _build(
    nlp: Language,
    items: Iterable[Mapping[str, Any]],
    links: Sequence[Link] = (),
    *,
    segmented: bool,
) -> Doc:
    lines, units, offset = [], [], 0
    for i, item in enumerate(items):
        if not isinstance(item, Mapping) or not isinstance(item.get("text"), str):
            raise InputError(f'Item {i} must be a dict whose "text" is a string, not {item!r:.80}')
        message = _plain(item.get("message", i)) if segmented else i
        if not isinstance(message, int):
            raise InputError(f'Item {i}: "message" must be the index of a message, not {message!r}')
        speaker = _storable(str(item["speaker"])) if _is_given(item.get("speaker")) else None
        line = f"{speaker or UNKNOWN_SPEAKER}: {_storable(item['text'])}"
        end = offset + len(line)
        unit = {
            "speaker": speaker,
            "message": message,
            "start": end - len(item["text"]),
            "end": end,
            "is_event": _is_given(item.get("is_event")) and bool(item["is_event"]),
            **({"is_notice": True} if item.get("is_notice") else {}),
            **{key: _plain(item[key]) for key in SOURCE_KEYS if _is_given(item.get(key))},
        }
        lines.append(line)
        units.append(cast(Unit, unit))
        offset = end + 1
    doc = _tokenize(nlp, "\n".join(lines))
    annotate(doc, units, links, segmented=segmented)
    return doc


def _tokenize(nlp: Language, text: str) -> Doc:
    tokenizer = nlp.tokenizer
    if isinstance(tokenizer, Tokenizer):
        # It caches no word after a text's first line break, so it gets the frequent ones alone.
        for word, uses in Counter(text.split()).most_common():
            if uses < _FREQUENT:
                break
            tokenizer(word)
    # Not `make_doc`: `nlp.max_length` guards components whose memory grows faster than ours.
    return tokenizer(text)


def _is_given(value: Any) -> bool:
    # Tables mark a gap with NaN or NaT, which differ from themselves, or with pandas's NA.
    return value is not None and str(value) not in ("", "<NA>") and value == value


def _storable(text: str) -> str:
    return text if text.isascii() else _LONE_SURROGATE.sub("\ufffd", text)


def _plain(value: Any) -> str | int | float:
    """An id or a time as a value that both msgpack and JSON can hold."""
    if isinstance(value, str):
        return _storable(str(value))
    if isinstance(value, date | time):
        return value.isoformat()
    is_whole = isinstance(value, (int, Integral)) or (
        isinstance(value, float) and value.is_integer()
    )
    if is_whole and abs(int(value)) < 2**63:  # a column of ids with gaps turns them into floats
        return int(value)
    return float(value) if isinstance(value, float) else _storable(str(value))
