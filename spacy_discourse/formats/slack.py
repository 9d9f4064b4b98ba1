"""Slack exports: `users.json`, `channels.json`, and a folder a channel with a file a day."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import Any

from ..dialogue import Dialogue, Message
from ..errors import InputError
from . import json_values
from .folders import Files, folder_files
from .names import distinct_names
from .source import Source

_USER_FILES = ("org_users.json", "users.json")
_CHANNEL_FILES = ("channels.json", "groups.json", "mpims.json", "dms.json")
_DAY_FILE = re.compile(r"\d{4}-\d\d-\d\d\.json")
_TS = re.compile(r"\d{10}\.\d{6}")
_SPOKEN_SUBTYPES = {
    *(None, "", "bot_message", "me_message", "thread_broadcast", "reply_broadcast"),
    *("file_share", "file_comment", "slackbot_response"),
}
_MARKUP = re.compile(r"<((?:[@#!]|\w++:)[^<>|\s]++)(?:\|([^<>]*+))?>")
_ESCAPES = {"&amp;": "&", "&lt;": "<", "&gt;": ">"}
_ESCAPE = re.compile("|".join(_ESCAPES))

_Account = tuple[str, str]  # shown name and handle


@dataclass
class Workspace:
    """What the ids in an export stand for."""

    users: dict[str, _Account] = field(default_factory=dict)
    channels: dict[str, str] = field(default_factory=dict)

    def names(self, guests: Mapping[str, _Account]) -> dict[str, str]:
        """Guests from other workspaces are named only on their own messages."""
        if guests.keys() <= self.users.keys():
            return self._names
        return self.channels | distinct_names({**guests, **self.users})

    @cached_property
    def _names(self) -> dict[str, str]:
        return self.channels | distinct_names(self.users)

    @classmethod
    def load(cls, files: Files) -> Workspace:
        workspace = cls()
        for path, load in sorted(files.items()):
            if path.name in _USER_FILES + _CHANNEL_FILES:
                source = load()
                if path.name in _USER_FILES:
                    workspace.users.update(source.convert_each(_list(source), _user))
                else:
                    workspace.channels.update(source.convert_each(_list(source), _channel))
        return workspace


def recognise(objects: Sequence[Any]) -> bool:
    """Whether these are the objects of a day's file."""
    first = objects[0] if objects else None
    if not isinstance(first, dict) or "ts" not in first:
        return False
    return first.get("type") == "message" or (
        "user" in first and bool(_TS.fullmatch(str(first["ts"])))
    )


def has_days(files: Files) -> bool:
    return any(_DAY_FILE.fullmatch(path.name) for path in files)


def files_of(folder: Path) -> Files | None:
    """The files of an export, or of one of its channels; None for any other folder."""
    if (index := _index_files(folder)) and has_days(days := folder_files(folder, "*/**/*.json")):
        return index | days
    if not any(folder.glob("????-??-??.json")):  # spares listing a large folder of other files
        return None
    name = PurePosixPath(folder.resolve().name)
    entries = folder_files(folder, "*")
    days = {name / path: load for path, load in entries.items() if _DAY_FILE.fullmatch(path.name)}
    if days and (index := _index_files(folder.resolve().parent)):
        return index | days
    return days if 0 < len(days) == len(entries) and _holds_messages(days[min(days)]()) else None


def channels_of(files: Files) -> Iterator[Callable[[], Dialogue]]:
    """A reader for each channel, in order of their names."""
    workspace = Workspace.load(files)
    channels = defaultdict(list)
    for path in sorted(files):
        if _DAY_FILE.fullmatch(path.name):
            channels[path.parent].append(files[path])
    for folder, days in channels.items():
        yield partial(_dialogue, folder.name or "slack", (load() for load in days), workspace)


def read_day(source: Source, path: Path | None) -> list[Dialogue]:
    """A day's file on its own, with the names of the export around it if there is one."""
    index = _index_files(path.resolve().parent.parent) if path else {}
    name = f"{path.resolve().parent.name}/{source.stem}" if path and index else source.stem
    return [_dialogue(name, [source], Workspace.load(index))]


def _index_files(folder: Path) -> Files:
    return folder_files(folder, *_USER_FILES, *_CHANNEL_FILES)


def _holds_messages(source: Source) -> bool:
    try:
        return recognise(_list(source))
    except InputError:
        return False


def _list(source: Source) -> list[Any]:
    values = [value for _, value in json_values.decode(source)]
    if len(values) != 1 or not isinstance(values[0], list):
        raise source.error("not a JSON list, as each file of a Slack export is")
    return values[0]


def _user(raw: Mapping[str, Any]) -> tuple[str, _Account]:
    return str(raw["id"]), _account({**raw, **_filled(raw.get("profile") or {})}, raw["id"])


def _filled(profile: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in profile.items() if value}


def _account(profile: Mapping[str, Any], key: str) -> _Account:
    handle = profile.get("name") or key
    return str(profile.get("display_name") or profile.get("real_name") or handle), str(handle)


def _channel(raw: Mapping[str, Any]) -> tuple[str, str]:
    return str(raw["id"]), str(raw.get("name") or raw["id"])


def _dialogue(name: str, sources: Iterable[Source], workspace: Workspace) -> Dialogue:
    days = [(source, _list(source)) for source in sources]
    guests = (guest for source, raw in days for guest in source.convert_each(raw, _guest) if guest)
    names = workspace.names(dict(guests))
    messages = (m for day, raw in days for m in day.convert_each(raw, lambda r: _message(r, names)))
    # A reply that was also sent to the channel can stand in the export twice.
    unique = {(message["id"], message["text"]): message for message in messages}
    return Dialogue(name, sorted(unique.values(), key=lambda message: float(message["id"])))


def _guest(raw: Mapping[str, Any]) -> tuple[str, _Account] | None:
    user, profile = raw.get("user"), raw.get("user_profile")
    return (str(user), _account(profile, user)) if user and profile else None


def _message(raw: Mapping[str, Any], names: Mapping[str, str]) -> Message:
    stamp = str(raw["ts"])
    body = raw.get("message") or raw  # the record of an edit wraps the message
    bot = body.get("username") or (body.get("bot_profile") or {}).get("name")
    user = body.get("user", "")
    speaker = names.get(user) or bot or user or body.get("bot_id")
    message: Message = {
        "speaker": str(speaker) if speaker else None,
        "text": _plain(body.get("text") or _stand_in(body), names),
        "id": stamp,
        "time": datetime.fromtimestamp(int(float(stamp)), UTC).isoformat(),
    }
    if str(raw.get("thread_ts") or stamp) != stamp:
        message["thread"] = str(raw["thread_ts"])
    if raw.get("subtype") not in _SPOKEN_SUBTYPES:
        message |= {"text": message["text"] or f"[{raw['subtype']}]", "is_event": True}
    return message


def _stand_in(raw: Mapping[str, Any]) -> str:
    """Text for a message that has none of its own."""
    parts: list[Any] = [
        f"[file: {item.get('name') or item.get('id')}]" for item in raw.get("files") or []
    ]
    parts += [item.get("text") or item.get("fallback") for item in raw.get("attachments") or []]
    parts += [(block.get("text") or {}).get("text") for block in raw.get("blocks") or []]
    return "\n".join(filter(None, parts))


def _plain(text: str, names: Mapping[str, str]) -> str:
    text = _MARKUP.sub(lambda match: _shown(match[1], match[2], names), text)
    return _ESCAPE.sub(lambda match: _ESCAPES[match[0]], text).strip()


def _shown(target: str, label: str | None, names: Mapping[str, str]) -> str:
    """What Slack shows for `<target|label>`; a link also keeps its address."""
    sign, key = target[0], target[1:]
    if sign in "@#":
        return sign + (names.get(key) or label or key)
    if sign == "!":
        return f"@{key}" if key in ("here", "channel", "everyone") else label or f"@{key}"
    if not label:
        return target
    return label if target.endswith(label) else f"{label} ({target})"
