"""JSON and JSON Lines that hold messages, or conversations that hold messages."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from ..dialogue import Dialogue, Message
from ..errors import InputError
from .grouping import Grouping, group_in_memory
from .records import Columns, find_fields, fold, to_dialogues
from .repeatable import Repeatable
from .source import Source

_LIST_KEYS = (
    *("messages", "conversation", "conversations", "turns", "utterances", "dialogue", "dialog"),
    *("dialogues", "chat", "transcript", "segments", "history", "data"),
)
_ID_KEYS = ("id", "conversationid", "dialogueid", "chatid", "title", "name")

# A value with its place in the file and, in JSON Lines, its line.
_Item = tuple[str, int | None, Any]


def read(
    source: Source, values: Iterable[tuple[int, Any]], columns: Columns, group: Grouping
) -> Iterable[Dialogue]:
    """Both `values` and the result can be looped over several times."""
    first = [value for _, value in islice(values, 2)]
    if len(first) == 1 and _items(first[0]) is not None:
        return _read_value(source, first[0], "", source.stem, columns)
    items = Repeatable(lambda: ((f"line {line}: ", line, value) for line, value in values))
    return _read_items(source, items, "", source.stem, columns, group)


def _items(value: Any) -> list[Any] | None:
    """The list that a value is or wraps."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else None
    lists = {fold(key): item for key, item in value.items() if isinstance(item, list)}
    return next((lists[key] for key in _LIST_KEYS if key in lists), None)


def _read_value(
    source: Source, value: Any, place: str, name: str | int, columns: Columns
) -> Iterable[Dialogue]:
    if isinstance(value, dict):
        ids = {fold(key): item for key, item in value.items() if isinstance(item, str | int)}
        keys = (fold(columns.get("conversation") or "id"), *_ID_KEYS)
        name = next((ids[key] for key in keys if key in ids), name)
        if keys[0] in ids:
            columns = {role: key for role, key in columns.items() if role != "conversation"}
    items = [(f"{place}item {i}: ", None, item) for i, item in enumerate(_items(value) or [])]
    return _read_items(source, items, place, name, columns, group_in_memory)


def _read_items(
    source: Source,
    items: Iterable[_Item],
    place: str,
    name: str | int,
    columns: Columns,
    group: Grouping,
) -> Iterable[Dialogue]:
    if (item := next(iter(items), None)) is None:
        return [Dialogue(name, [])] if place else []
    first = item[2]
    is_message = isinstance(first, dict) and not find_fields(first, columns).missing
    if is_message or _items(first) is None or place.count("item") > 2:
        return to_dialogues(_messages(source, items, place, columns), name, group)
    return Repeatable(lambda: _conversations(source, items, name, columns))


def _conversations(
    source: Source, items: Iterable[_Item], name: str | int, columns: Columns
) -> Iterator[Dialogue]:
    for i, (where, _, item) in enumerate(items):
        if _items(item) is None:
            raise source.error(f"{where}no list of messages, as the first conversation has")
        yield from _read_value(source, item, where, f"{name}-{i}", columns)


def _messages(
    source: Source, items: Iterable[_Item], place: str, columns: Columns
) -> Iterator[Message]:
    keys: dict[str, None] = {}
    for where, _, item in items:
        if not isinstance(item, dict):
            raise source.error(f"{where}{item!r:.40} is not an object with a speaker and a text")
        keys |= dict.fromkeys(item)
    fields = find_fields(keys, columns)
    if fields.missing:
        raise source.error(place + fields.complaint("key"))
    # Where nothing has an id, `reply_to` counts items, as it does in `doc_from_messages`.
    use_lines = not fields.keys["id"] and not fields.keys["reply_to"]
    for where, line, item in items:
        if item.keys().isdisjoint([*fields.keys["text"], "tool_calls"]):
            raise source.error(f"{where}{fields.keys['text'][0]!r} is missing")
        try:
            message = fields.message(item)
        except InputError as error:
            raise source.error(f"{where}{error}") from None
        yield {**message, "id": line} if use_lines and line else message
