"""Timestamps as ISO 8601, where the file leaves no doubt about what they mean."""

import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time

from ..dialogue import Message

_DATE = re.compile(r"(?<![\d:])(\d{1,4})([./-]|年) ?(\d{1,2})(?:\2|月) ?(\d{1,4})[.日]?(?![\d:])")
_CLOCK = re.compile(r"(\d{1,2})(?:[:.]| h )(\d\d)(?:(?:[:.]| min )(\d\d))?")
_ISO = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH_ENDINGS = "(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)}){_MONTH_ENDINGS}\.?"
_NAMED_DATES = [
    re.compile(pattern, re.IGNORECASE | re.ASCII)
    for pattern in (
        rf"\b(?P<day>\d\d?)\.?[ /-]{_MONTH}[ /-](?P<year>\d{{4}})",
        rf"\b{_MONTH} (?P<day>\d\d?), (?P<year>\d{{4}})",
    )
]
_HOURS_TO_ADD = {
    **dict.fromkeys(["am", "vorm", "上午", "午前", "오전", "ص", "öö"], 0),
    **dict.fromkeys(["pm", "nachm", "下午", "午後", "오후", "م", "ös"], 12),
}
_FILLERS = {"", "at", "à", "um", "kl", "klo", "uhr", "г", "ч", "гч", "min", "s"}
_EAST_ASIAN = re.compile("[\u3040-\ud7af]")


class DateOrder:
    """What a file's dates that end in their year prove about the order of day and month."""

    def __init__(self, stamps: Iterable[str] = ()) -> None:
        self._parts: tuple[set[int], ...] = (set(), set(), set())
        self._has_short_year = self._is_east_asian = False
        for stamp in stamps:
            self.add(stamp)

    def add(self, stamp: str) -> None:
        self._is_east_asian |= bool(_EAST_ASIAN.search(stamp))
        if (match := _DATE.search(stamp)) and len(match[1]) <= 2:
            self._has_short_year |= len(match[4]) <= 2
            for seen, part in zip(self._parts, match.group(1, 3, 4), strict=True):
                seen.add(int(part))

    @property
    def is_day_first(self) -> bool | None:
        """None if the dates prove nothing."""
        firsts, seconds, lasts = self._parts
        # In 24/03/15 the year may also stand first.
        if self._has_short_year and (
            len(lasts) > len(firsts) + len(seconds) - 1 or self._is_east_asian
        ):
            return None
        day_first, month_first = (max(values, default=0) > 12 for values in (firsts, seconds))
        return None if day_first == month_first else day_first


def standardize_times(messages: Sequence[Message], order: DateOrder | None = None) -> None:
    """Rewrite each `time` that can be read only one way; leave the others as written.

    `order` is that of the whole file, where the messages are only a part of it.
    """
    stamps = {m["time"] for m in messages if isinstance(m.get("time"), str)}
    day_first = (order or DateOrder(stamps)).is_day_first
    standard = {stamp: _to_iso(stamp, day_first) or stamp for stamp in stamps}
    for message in messages:
        if "time" in message:
            message["time"] = standard.get(message["time"], message["time"])


def _to_iso(stamp: str, day_first: bool | None) -> str | None:
    if _ISO.fullmatch(stamp):
        return stamp.replace(" ", "T")
    for pattern in _NAMED_DATES:
        stamp = pattern.sub(_in_digits, stamp)
    found = _DATE.search(stamp)
    rest = stamp.replace(found[0], " ", 1) if found else ""
    clock = _CLOCK.search(rest)
    if not found or not clock:
        return None
    hour, minute, second = (int(part or 0) for part in clock.groups())
    words = re.sub(r"[\s,.،-]", "", rest.replace(clock[0], "", 1)).casefold()
    if words in _HOURS_TO_ADD and hour <= 12:
        hour = hour % 12 + _HOURS_TO_ADD[words]
    elif words not in _FILLERS:
        return None
    try:
        day = _date(found[1], found[3], found[4], day_first)
        return datetime.combine(day, time(hour, minute, second)).isoformat() if day else None
    except ValueError:
        return None


def _in_digits(named: re.Match[str]) -> str:
    return f"{named['year']}-{_MONTHS.index(named['month'].lower()) + 1}-{named['day']}"


def _date(first: str, second: str, last: str, day_first: bool | None) -> date | None:
    if len(first) == 4:
        year, month, day = int(first), int(second), int(last)
    elif day_first is None:
        return None
    else:
        day, month = (int(first), int(second)) if day_first else (int(second), int(first))
        year = int(last) + (2000 if len(last) == 2 else 0)
    # Other years belong to another century or calendar (Thai 2567 or 67, Persian 1403).
    return date(year, month, day) if 1970 <= year < 2050 else None
