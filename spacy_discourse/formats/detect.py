"""Choosing the reader for one text."""

from collections.abc import Iterable
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any

from ..dialogue import Dialogue
from . import (
    captions,
    corpus_json,
    discord,
    irc,
    json_lines,
    json_messages,
    json_values,
    plain,
    slack,
    table,
    whatsapp,
)
from .grouping import Grouping, GroupsOnDisk, group_in_memory
from .records import Columns
from .repeatable import Repeatable
from .source import Source

_JSON_FORMATS = ("corpus", "json", "jsonl", "slack", "discord")
_TABLE_FORMATS = ("csv", "tsv")
# The most distinctive first: a line of each of the others can pass for `speaker: text`.
_TEXT_FORMATS = {
    "vtt": captions,
    "srt": captions,
    "irc": irc,
    "whatsapp": whatsapp,
    "transcript": plain,
}
FORMATS = (*_JSON_FORMATS, *_TABLE_FORMATS, *_TEXT_FORMATS)
_SAMPLE_OBJECTS = 100


def read_text(
    source: Source, format: str | None, columns: Columns, path: Path | None = None
) -> list[Dialogue]:
    if not source.text.strip():
        raise source.error("the file is empty")
    format = format or _recognise(source, columns)
    if format in _TEXT_FORMATS:
        return _TEXT_FORMATS[format].read(source)
    if format in _TABLE_FORMATS:
        return table.read(source, columns)
    values = json_values.decode(source)
    dialogues = list(_read_json(source, values, format, columns, path, group_in_memory))
    if not dialogues:
        raise source.error("the file holds no dialogue")
    return dialogues


def is_streamed(stream: IO[bytes], format: str | None) -> bool:
    return format in (None, *_JSON_FORMATS) and json_lines.recognise(stream)


def read_streamed(
    stream: IO[bytes], name: str, stem: str, format: str | None, columns: Columns
) -> Iterable[Dialogue]:
    """Like `read_text`, for a file that `is_streamed`. Each loop reads the dialogues anew."""
    source = Source(name, stem, "")
    values = Repeatable(partial(json_lines.decode, stream, source))
    return _read_json(source, values, format, columns, None, partial(GroupsOnDisk, name=name))


def _recognise(source: Source, columns: Columns) -> str | None:
    """None for JSON, whose kinds are told apart once it is decoded."""
    if json_values.recognise(source):
        return None
    if table.recognise(source, columns):
        return "csv"
    for name, module in _TEXT_FORMATS.items():
        if module.recognise(source):
            return name
    if table.has_columns(source):
        return "csv"  # whose reader says which columns are missing
    raise source.error(
        f"not a conversation in a known format; if it is one, name it with --from "
        f"({', '.join(FORMATS)})"
    )


def _read_json(
    source: Source,
    values: Iterable[tuple[int, Any]],
    format: str | None,
    columns: Columns,
    path: Path | None,
    group: Grouping,
) -> Iterable[Dialogue]:
    first, *others = [value for _, value in islice(values, 2)] or [None]
    is_list = isinstance(first, list) and not others
    objects: Any = first if is_list else Repeatable(lambda: (value for _, value in values))
    if format == "corpus" or (
        format in (None, "json", "jsonl")
        and corpus_json.recognise(islice(objects, _SAMPLE_OBJECTS))
    ):
        return Repeatable(lambda: corpus_json.read_objects(objects, source.name))
    if format == "discord" or (not format and discord.recognise(first)):
        return Repeatable(lambda: (d for _, raw in values for d in discord.read(source, raw)))
    if format == "slack" or (not format and is_list and slack.recognise(objects)):
        return slack.read_day(source, path)
    return json_messages.read(source, values, columns, group)
