"""The text of an input, with the name that error messages give it."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import IO, Any

from ..errors import InputError

MIB = 2**20
MAX_FILE_BYTES = 256 * MIB
_BLOCK_BYTES = 2**16
_SAMPLE_CHARACTERS = 200_000
# What copying leaves behind: a terminal's colour at the start of a line, Markdown's code fence.
_LEADING_COLOUR = re.compile(r"^(?:\x1b\[[\d;]*+m)++", re.MULTILINE)
_FENCE = re.compile(r"```\w*+(\n.*\n)```\s*+", re.DOTALL)


@dataclass
class Source:
    name: str  # for error messages
    stem: str  # the id of a dialogue that has none of its own
    text: str  # every line ends in "\n", whatever the file had

    @cached_property
    def sample(self) -> str:
        """Enough of the start to tell the format by, so that a huge wrong file fails quickly."""
        return self.text[:_SAMPLE_CHARACTERS]

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(f"{self.name}: line {line}: {cause}" if line else f"{self.name}: {cause}")

    def convert_each[T](self, items: Iterable[Any], convert: Callable[[Any], T]) -> list[T]:
        """Convert the objects of an export, naming the first that is not what it should be."""
        done: list[T] = []
        try:
            for item in items:
                done.append(convert(item))
        except KeyError as error:
            raise self.error(f"item {len(done)}: {error} is missing") from None
        except (TypeError, AttributeError, ValueError, OverflowError, OSError) as error:
            raise self.error(f"item {len(done)}: a value of the wrong kind ({error})") from None
        return done


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    # Not `splitlines`, which also breaks at characters that an editor does not count.
    return enumerate(text.split("\n"), start=1)


def read_source(stream: IO[bytes], name: str, stem: str) -> Source:
    import chardet

    data = read_bytes(stream, name)
    guess = chardet.detect(
        data,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(data) + 1,
        prefer_superset=True,
    )
    try:
        # A few control characters, such as IRC's colours, leave chardet without an answer.
        text = data.decode(guess["encoding"] or "utf-8")
    except UnicodeDecodeError:
        raise InputError(f"{name}: this is not a text file") from None
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    fenced = _FENCE.fullmatch(text)
    return Source(name, stem, _LEADING_COLOUR.sub("", fenced[1] if fenced else text))


def read_bytes(stream: IO[bytes], name: str) -> bytes:
    # In blocks, because one `read` would reserve the whole limit for each small file.
    data = io.BytesIO()
    while block := stream.read(_BLOCK_BYTES):
        check_size(data.tell() + len(block), name)
        data.write(block)
    return data.getvalue()


def check_size(n_bytes: int, name: str, thing: str = "file") -> None:
    if n_bytes > MAX_FILE_BYTES:
        raise InputError(f"{name}: larger than the limit of {MAX_FILE_BYTES // MIB} MiB a {thing}")
