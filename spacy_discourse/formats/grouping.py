"""Sorting messages into their conversations, which a file may interleave."""

import pickle
import weakref
from collections.abc import Callable, Iterable, Iterator

from ..dialogue import Message
from ..errors import InputError
from .source import check_size

Keyed = Iterable[tuple[str, Message]]
# Takes in every message at once. The groups, in order of their first messages, can be read again.
Grouping = Callable[[Keyed], Iterable[list[Message]]]


def group_in_memory(messages: Keyed) -> Iterable[list[Message]]:
    groups: dict[str, list[Message]] = {}
    for key, message in messages:
        groups.setdefault(key, []).append(message)
    return groups.values()


class GroupsOnDisk:
    """Holds one conversation in memory at a time."""

    def __init__(self, messages: Keyed, *, name: str) -> None:
        import sqlite3

        # With no name, SQLite uses a temporary file that vanishes even if we are killed.
        self._database = database = sqlite3.connect("")
        weakref.finalize(self, database.close)
        rows = ((ascii(key), pickle.dumps(message)) for key, message in messages)
        try:
            database.execute("CREATE TABLE message (key, data)")
            database.executemany("INSERT INTO message VALUES (?, ?)", rows)
            database.execute("CREATE INDEX by_key ON message (key)")
            database.execute(
                "CREATE TABLE conversation AS SELECT key, sum(length(data)) AS size "
                "FROM message GROUP BY key ORDER BY min(rowid)"
            )
        except sqlite3.OperationalError as error:
            raise InputError(f"{name}: cannot sort its messages in TMPDIR: {error}") from None
        key, size = database.execute("SELECT key, max(size) FROM conversation").fetchone()
        check_size(size or 0, f"{name}: conversation {key}", "dialogue")

    def __iter__(self) -> Iterator[list[Message]]:
        for key in self._database.execute("SELECT key FROM conversation ORDER BY rowid"):
            rows = self._database.execute(
                "SELECT data FROM message WHERE key = ? ORDER BY rowid", key
            )
            yield [pickle.loads(data) for (data,) in rows]
