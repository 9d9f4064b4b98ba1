"""Decoding JSON and JSON Lines, with errors that say where."""

import json
import re
from typing import Any

from .source import Source

# Not just a bracket, which also starts `[10:30] ann: hi` and `{K}Lubby: hi`.
_START = re.compile(r"""(?://.*\n)?\s*+(?:\[\s*+){0,3}(?:\{\s*+(?:["'}]|\Z)|(?<!\A)\]?\s*+\Z)""")
_SPACE = re.compile(r"[\s\ufeff]*+")
_ID = re.compile(r'\{\s*+"id"\s*+:\s*+("[^"\n]{0,80}"|\d{1,30})')
_DECODER = json.JSONDecoder()


def recognise(source: Source) -> bool:
    return bool(_START.match(source.sample))


def decode(source: Source, first_line: int = 1, n_earlier: int = 0) -> list[tuple[int, Any]]:
    """Each top-level value, with the number of its first line.

    The text may be part of a file: it starts on `first_line`, after `n_earlier` values.
    """
    text = source.text
    values: list[tuple[int, Any]] = []
    line, counted, start = first_line, 0, _skip_space(text, 0)
    while start < len(text):
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, end = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            where = _broken_dialogue(text, start, n_earlier + len(values))
            noticed = first_line + error.lineno - 1
            # A cut line of JSON Lines is only noticed on the next one.
            is_cut = text[start : error.pos].rstrip().count("\n") == 0 and noticed > line
            place = "the end of the line" if is_cut else f"column {error.colno}"
            cause = f"{where}not valid JSON at {place}: {error.msg.removesuffix(' at')}"
            raise source.error(cause, line if is_cut else noticed) from None
        except RecursionError:
            raise source.error("JSON that is nested too deeply", line) from None
        except ValueError:
            raise source.error("JSON with a number that has too many digits", line) from None
        values.append((line, value))
        start = _skip_space(text, end)
    return values


def _skip_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _broken_dialogue(text: str, start: int, index: int) -> str:
    """In a corpus, the dialogue that holds the error in the value at `start`."""
    if '"edus"' not in text:
        return ""
    if text[start] == "[":
        index, start = 0, _skip_space(text, start + 1)
        try:
            while text.startswith(
                ",", end := _skip_space(text, _DECODER.raw_decode(text, start)[1])
            ):
                index, start = index + 1, _skip_space(text, end + 1)
        except json.JSONDecodeError:
            pass
    name = _ID.match(text, start)
    return f"dialogue {index} (id {name[1]}): " if name else f"dialogue {index}: "
