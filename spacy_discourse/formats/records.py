"""Messages from rows or objects with named fields, for CSV and JSON alike."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from ..dialogue import Dialogue, Message
from ..errors import InputError
from ..transcript import clean_name
from .grouping import Grouping, group_in_memory
from .repeatable import Repeatable
from .times import DateOrder, standardize_times

# The user's name for each role. An empty name says that no field has the role.
Columns = Mapping[str, str | None]

# The usual names, best first, without case, spaces or punctuation.
_USUAL_NAMES = {
    "speaker": "speaker speakername author authorname sender sendername from username user nick "
    "nickname participant person who character name role speakerid authorid senderid userid",
    "text": "text message utterance content body msg messagetext messagebody messagecontent "
    "comment sentence transcript speech dialogue line",
    "time": "time timestamp datetime createdat sentat created ts starttime start date",
    "id": "id messageid msgid utteranceid turnid commentid",
    "reply_to": "replyto replytoid inreplyto inreplytoid replytomessageid parentid parent",
    "conversation": "conversation conversationid convid dialogueid dialogid chatid sessionid "
    "meetingid channel channelid channelname room threadid",
    "thread": "thread",
    "is_event": "isevent",
}
ROLES = tuple(_USUAL_NAMES)
_LOG_FIELDS = {"level", "levelname", "loglevel", "severity"}
_NO_ID = {"-1", "-", "none", "null", "nan", "na", "n/a", "#n/a"}


@lru_cache(maxsize=1024)
def fold(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold() or name.strip()


class Fields:
    """Which of a file's field names fill which role."""

    def __init__(self, names: Iterable[str], columns: Columns) -> None:
        self.names = list(dict.fromkeys(names))
        self.columns = columns
        folded = {fold(name): name for name in reversed(self.names)}
        taken = {fold(name) for name in columns.values() if name}
        self.keys = {
            role: [folded[name] for name in usual.split() if name in folded and name not in taken]
            for role, usual in _USUAL_NAMES.items()
        }
        if folded.keys() >= {"from", "value"}:  # ShareGPT
            self.keys["text"].append(folded["value"])
        if not _LOG_FIELDS.isdisjoint(folded):  # a log's `name` or `user` did not say its `message`
            self.keys["speaker"] = [key for key in self.keys["speaker"] if fold(key) == "speaker"]
        if list(map(fold, self.keys["speaker"] + self.keys["text"])) == ["name", "comment"]:
            self.keys["text"] = []  # a list of things, each with a remark
        for role, name in columns.items():
            key = name if name in self.names else folded.get(fold(name or ""))
            self.keys[role] = [key] if name and key else []
        self.date = folded.get("date") if "time" in folded and "time" not in columns else None
        # The best name comes last, so that its value is the one that stays.
        self._roles = [(role, key) for role, keys in self.keys.items() for key in reversed(keys)]

    @property
    def missing(self) -> list[str]:
        """The roles that must be filled and are not. Naming the text makes speakers optional."""
        needed = ["text"] if self.columns.get("text") else ["speaker", "text"]
        needed = [role for role in needed if role not in self.columns or role == "text"]
        needed += [role for role, name in self.columns.items() if name and role not in needed]
        return [role for role in needed if not self.keys[role]]

    def complaint(self, kind: str) -> str:
        wanted = " or ".join(
            repr(self.columns[role]) if self.columns.get(role) else f"for the {role}"
            for role in self.missing
        )
        found = ", ".join(map(repr, self.names))
        return f"no {kind} {wanted} among {found:.200}; say which to use with `columns`"

    def message(self, record: Mapping[str, Any]) -> Message:
        """A message, with its `conversation` if it has one."""
        values = {role: record[key] for role, key in self._roles if key in record}
        time = values.get("time")
        if self.date and _scalar(record.get(self.date)) and time != record[self.date]:
            values["time"] = f"{record[self.date]} {time or ''}"
        speaker = _scalar(values.pop("speaker", None))
        message: Message = {
            "speaker": None if speaker is None else clean_name(str(speaker)),
            "text": _text(values.pop("text", None)).strip(),
        }
        if str(values.pop("is_event", None)).strip().casefold() in ("true", "1", "yes"):
            message["is_event"] = True
        scalars = {role: _scalar(value) for role, value in values.items()}
        return message | {role: value for role, value in scalars.items() if value is not None}


def find_fields(names: Iterable[str], columns: Columns) -> Fields:
    """A file of many short conversations asks for the same fields again and again."""
    return _cached_fields(tuple(dict.fromkeys(names)), tuple(columns.items()))


@lru_cache(maxsize=64)
def _cached_fields(names: tuple[str, ...], columns: tuple[tuple[str, str | None], ...]) -> Fields:
    return Fields(names, dict(columns))


def _scalar(value: Any) -> str | int | float | None:
    if isinstance(value, dict):  # "author": {"id": 7, "name": "ann"}
        keys = ("name", "display_name", "username", "login", "role", "id")
        value = next((value[key] for key in keys if value.get(key) not in (None, "")), None)
    if isinstance(value, str):
        return value.strip() or None
    if isinstance(value, float):  # pandas writes whole numbers so in a column with gaps
        return int(value) if value.is_integer() else value if math.isfinite(value) else None
    return value if type(value) is int else None


def _text(value: Any) -> str:
    if isinstance(value, list):  # the parts of a chat model's message
        return "\n".join(filter(None, map(_part, value)))
    if isinstance(value, dict):
        return _part(value)
    if isinstance(value, bool):
        raise InputError(f"the text is {str(value).lower()}, not a string")
    return value if isinstance(value, str) else "" if _scalar(value) is None else str(value)


def _part(part: Any) -> str:
    if isinstance(part, str):
        return part
    if isinstance(part, dict) and isinstance(part.get("text"), str):
        return part["text"]
    if isinstance(part, dict) and isinstance(part.get("type"), str):
        return f"[{part['type']}]"
    raise InputError(f"the text is {part!r:.40}, not a string")


def to_dialogues(
    messages: Iterable[Message], default_id: str | int, group: Grouping = group_in_memory
) -> Iterable[Dialogue]:
    """One dialogue for each conversation, in order of their first messages."""
    order = DateOrder()

    def keyed() -> Iterator[tuple[str, Message]]:
        for message in messages:
            if isinstance(message.get("time"), str):
                order.add(message["time"])
            yield clean_name(str(message.get("conversation", default_id))), message

    def dialogue(members: list[Message]) -> Dialogue:
        own = [{key: m[key] for key in m if key != "conversation"} for m in members]
        standardize_times(own, order)
        _unify_speakers(own)
        _match_references(own)
        return Dialogue(members[0].get("conversation", default_id), own)

    groups = group(keyed())
    return Repeatable(lambda: map(dialogue, groups))


def _unify_speakers(messages: Sequence[Message]) -> None:
    """Names typed into cells vary in case; the commonest spelling stands for them all."""
    spellings: dict[str, str] = {}
    for name, _ in Counter(m["speaker"] for m in messages if m["speaker"]).most_common():
        spellings.setdefault(name.casefold(), name)
    for message in messages:
        message["speaker"] = message["speaker"] and spellings[message["speaker"].casefold()]


def _match_references(messages: Sequence[Message]) -> None:
    """Spell each reference as the id that it means: `"3"` and `3.0` may both stand for `3`."""
    ids = {str(m["id"]).removesuffix(".0"): m["id"] for m in messages if "id" in m}
    ids |= {str(m["id"]): m["id"] for m in messages if "id" in m}
    for message in messages:
        for key in message.keys() & {"reply_to", "thread"}:
            written = str(message[key])
            if written not in ids and written.casefold() in _NO_ID:
                del message[key]
            else:
                message[key] = ids.get(written, ids.get(written.removesuffix(".0"), message[key]))
