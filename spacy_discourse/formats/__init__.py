"""Reading dialogues from chat exports, transcripts and corpus JSON."""

import os
from collections.abc import Callable, Iterable, Iterator

from ..dialogue import Dialogue
from ..errors import InputError
from .detect import FORMATS
from .reader import Reader
from .records import ROLES, Columns

__all__ = ["FORMATS", "ROLES", "iter_dialogues", "read"]

StrPath = str | os.PathLike[str]


def read(
    path: StrPath, format: str | None = None, *, columns: Columns | None = None
) -> list[Dialogue]:
    """The dialogues in a file, a folder, a zipped export, or standard input (`"-"`).

    `format` is one of `FORMATS`; by default the content decides. `columns` maps roles such as
    `"speaker"` and `"text"` to the names of CSV columns or JSON keys.
    """
    return list(iter_dialogues([path], format, columns=columns))


def iter_dialogues(
    paths: Iterable[StrPath] | StrPath,
    format: str | None = None,
    *,
    columns: Columns | None = None,
    on_error: Callable[[InputError], object] | None = None,
    on_file: Callable[[int, int], object] | None = None,
) -> Iterator[Dialogue]:
    """Like `read` for several paths, opening each file only when its dialogues are needed.

    A bad file gives no dialogues. Its error is raised, or else passed to `on_error`, and reading
    goes on. `on_file` gets a good file's bytes and messages, counted, before its first dialogue.
    """
    columns = columns or {}
    if format is not None and format not in FORMATS:
        raise InputError(f"Unknown format {format!r}; choose from {', '.join(FORMATS)}")
    if unknown := [role for role in columns if role not in ROLES]:
        raise InputError(f"Unknown column role {unknown[0]!r}; choose from {', '.join(ROLES)}")
    reader = Reader(format, columns, on_error, on_file)
    for path in [paths] if isinstance(paths, str | os.PathLike) else paths:
        yield from reader.read(os.fspath(path))
