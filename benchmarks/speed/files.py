"""Messages as the text of a file, in each format that `read` takes."""

import csv
import io
import json
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from functools import partial

from spacy_discourse.dialogue import Message

Messages = Sequence[Message]

_START = datetime(2024, 3, 15, tzinfo=UTC)
_PAUSE = timedelta(seconds=5)


def _timed(messages: Messages) -> Iterator[tuple[datetime, str, str]]:
    return ((_START + i * _PAUSE, m["speaker"], m["text"]) for i, m in enumerate(messages))


def _records(messages: Messages) -> list[dict[str, str]]:
    return [{"time": t.isoformat(), "speaker": who, "text": x} for t, who, x in _timed(messages)]


def _lines(template: str, messages: Messages, heading: str = "") -> str:
    return heading + "".join(
        template.format(n=n, time=time, end=time + _PAUSE, speaker=speaker, text=text)
        for n, (time, speaker, text) in enumerate(_timed(messages), 1)
    )


def _table(dialect: str, messages: Messages) -> str:
    writer = csv.DictWriter(out := io.StringIO(), ["time", "speaker", "text"], dialect=dialect)
    writer.writeheader()
    writer.writerows(_records(messages))
    return out.getvalue()


def _slack(messages: Messages) -> str:
    return json.dumps(
        [
            {"type": "message", "user": speaker, "text": text, "ts": f"{time.timestamp():.6f}"}
            for time, speaker, text in _timed(messages)
        ]
    )


def _discord(messages: Messages) -> str:
    posts = [
        {
            "id": str(i),
            "type": "Default",
            "timestamp": time.isoformat(),
            "content": text,
            "author": {"id": speaker, "name": speaker},
        }
        for i, (time, speaker, text) in enumerate(_timed(messages))
    ]
    return json.dumps({"guild": {"name": "a"}, "channel": {"name": "b"}, "messages": posts})


irc = partial(_lines, "[{time:%H:%M}] <{speaker}> {text}\n")

FILE_TEXT: dict[str, Callable[[Messages], str]] = {
    "corpus": lambda messages: json.dumps([{"edus": messages}]),
    "json": lambda messages: json.dumps(_records(messages)),
    "jsonl": lambda messages: "\n".join(map(json.dumps, _records(messages))),
    "slack": _slack,
    "discord": _discord,
    "csv": partial(_table, "excel"),
    "tsv": partial(_table, "excel-tab"),
    "vtt": partial(
        _lines,
        "{time:%H:%M:%S}.000 --> {end:%H:%M:%S}.000\n<v {speaker}>{text}</v>\n\n",
        heading="WEBVTT\n\n",
    ),
    "srt": partial(
        _lines, "{n}\n{time:%H:%M:%S},000 --> {end:%H:%M:%S},000\n{speaker}: {text}\n\n"
    ),
    "irc": irc,
    "whatsapp": partial(_lines, "{time:%d/%m/%Y, %H:%M} - {speaker}: {text}\n"),
    "transcript": partial(_lines, "{speaker}: {text}\n"),
}
