"""The plain data that a Doc stores, so that every way of serialising a Doc keeps the graph."""

from typing import NotRequired, TypedDict

FORMAT_VERSION = 1

# What a source may say about a message; each of its units carries a copy.
SOURCE_KEYS = ("id", "time", "reply_to", "thread")


class Unit(TypedDict):
    speaker: str | None
    message: int
    start: int  # characters in the Doc, which retokenising leaves valid
    end: int
    is_event: bool
    # An event among chat messages, such as a join. Unlike a game's move, it gets no links.
    is_notice: NotRequired[bool]
    id: NotRequired[str | int]
    time: NotRequired[str | float]
    reply_to: NotRequired[str | int]  # id of the message that this one replies to
    thread: NotRequired[str | int]  # id of the message that opened this one's thread


class Link(TypedDict):
    x: int  # head
    y: int  # child
    type: str | None
    score: NotRequired[float]
    weight: NotRequired[float]  # in training: how far a teacher believes this link and label
