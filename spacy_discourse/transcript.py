"""Finding the messages in a `speaker: text` transcript.

No single line can tell `Budget: 5k` from `Bea: 5k`, so lines are judged together: a doubtful
name counts only if the rest of the text shows that it speaks.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from .record import Unit

UNKNOWN_SPEAKER = "?"

# Every repeat in these patterns is bounded, so a line costs the same however long it is.
_MONTH = r"[^\W\d_]{3,9}\.?"
DATE = (
    r"(?:\d{1,4}[./年-] ?\d{1,2}[./月-] ?\d{1,4}[.日]?"
    rf"|\d{{1,2}}\.?[ /-]{_MONTH}[ /-]\d{{2,4}}|{_MONTH} \d{{1,2}}, \d{{4}})"
)
_CLOCK = (
    r"\d{1,3}:\d\d(?::\d\d)?(?:[.,]\d{1,9})?(?:\s?(?i:[ap]\.?\s?m\b\.?))?"
    r"(?:Z| ?[+-]\d\d:?00| ?[+-]\d\d:?[34][05]| (?:UTC|GMT))?"
)
TIME = rf"(?:{DATE}(?:T|,? {{1,2}}))?{_CLOCK}"
_TIME_SPAN = rf"{TIME}(?: ?(?:-{{1,2}}>?|–) ?{_CLOCK})?"
_BRACKETED = rf"[\[(](?:[^\[\]()\r\n:]{{0,30}}\d:\d\d[^\[\]()\r\n]{{0,30}}|{DATE})[\])]"
_STAMP = rf"{_BRACKETED}|{_TIME_SPAN}"
_SPACE = r"[^\S\r\n]"
_GAP = rf"{_SPACE}{{0,20}}+(?:[-–—|]{_SPACE}{{1,20}}+)?"
_INDENT = rf"(?P<indent>{_SPACE}{{0,40}}+)[\ufeff\u200b\u200e\u200f]{{0,3}}"
_NAME = r"(?P<name>[^\s:：][^:：\r\n]{0,79}?)"

_PREFIX = re.compile(
    rf"{_INDENT}(?:(?P<before>{_STAMP})(?:(?<=[\])])|(?=:?\s)):?{_GAP})?+"
    rf"(?P<bold>\*\*)?{_NAME}(?:\*\*)?(?:,?{_GAP}(?<!\w)(?P<after>{_STAMP})|(?P<glued>{_BRACKETED}))?"
    rf"{_SPACE}{{0,20}}+(?::(?(bold)(?:\*\*)?)(?:{_SPACE}|$|(?P<tight>(?=[^\W\d_])))|： ?)"
)
# `Ann Lee  0:03` or `Ann Lee [10:30]` on a line of its own, as meeting tools write it.
_HEADING = re.compile(
    rf"{_INDENT}{_NAME}(?:(?:{_SPACE}{{2,20}}+|\t|(?<=\]) )(?=\d)| {{1,20}}+(?=[\[(]))"
    rf"(?P<after>{_STAMP}){_SPACE}{{0,20}}$"
)
_LONE_TIME = re.compile(rf"\s*+([\[(]{TIME}[\])]|\d{{1,2}}:\d\d:\d\d)\s*+")
_NOTICE = re.compile(rf"\[({TIME})\] ++(?=\S)")
_LINE = re.compile(r"[^\r\n]+")
_NOT_A_NAME = re.compile(
    r"""^(?:[-–—*•>#+/|]+\s|\d+[.)]\s|["“'‘<]|//)|[?!;=，。！？、]\s*\S|.[?!;=,]$|,\S|\w{5}\.\s"""
    r"|\b(?:TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|FATAL|CRITICAL|SEVERE)\b"
    r"|[\u3040-\u30ff\u4e00-\u9fff]{13}"
)


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# What people write before a colon to introduce something.
_LABELS = _words(
    """abstract actions address agenda also anyway attendees background btw caution caveat
    cc bcc chapter conclusion conclusions cons context correction date deadline decision
    description details disclaimer duration edit eg error example examples exception fig figure
    finally first fixme following follows fwd fyi goal hint however http https idea ie important
    ingredients instructions introduction issue item items link links location nb news note notes
    option options output overview part participants phone plan pps problem pros ps re reason
    recap remember reminder result results said says second section solution source status step
    steps subject summary table third time tip title tl;dr tldr todo topic traceback update url
    usage warning wrote
    achtung anmerkung hinweis nota remarque примечание внимание 注 注意 备注 追伸"""
)
# Words that a lower-case phrase has and a lower-case name does not.
_PHRASE_WORDS = _words(
    """a about after again all and another any are as at be because been before but by can could
    did does for from had has have he her here here's his how i i'm if in into is it it's its just
    let's like look me more my need not now of on one only or other our please quick see she should
    some that that's the their then there there's these they thing things think this those three to
    try two up us use was we were what when where which who why with would you your"""
)
# The lower-case words that a capitalised name may hold.
_PARTICLES = _words(
    """al and at ben bin bint da das de del della den der di dos du e el from ibn la le of ten
    ter the van von y zu"""
)
_MAX_NAME_WORDS = 6

# The same few names start line after line.
_once_a_name = lru_cache(maxsize=4096)


class Prefix(NamedTuple):
    """The start of a line, where it has the shape of a speaker's name."""

    name: str
    time: str | None
    start: int  # of the line
    end: int  # where the message starts
    layout: str  # "plain", "tight", "heading", "notice", or with a time "before" or "after"
    indent: int
    is_alone: bool  # the line holds no text


def find_messages(text: str) -> list[Unit]:
    """One unit a message, without its speaker prefix; none if the text is not a transcript."""
    speakers = find_speakers(text)
    return split_at(text, with_notices(text, speakers)) if is_transcript(text, speakers) else []


def with_notices(text: str, speakers: Sequence[Prefix]) -> list[Prefix]:
    """Where every message starts with a time, `[10:31] bob left` is no part of the one above."""
    if any(speaker.layout != "before" for speaker in speakers):
        return list(speakers)
    notices = {
        line.start(): Prefix(UNKNOWN_SPEAKER, match[1], *match.span(), "notice", 0, False)
        for line in _outside_code(text)
        if (match := _NOTICE.match(text, *line.span()))
    }
    return [prefix for _, prefix in sorted((notices | {p.start: p for p in speakers}).items())]


def split_at(text: str, speakers: Sequence[Prefix]) -> list[Unit]:
    """The message after each prefix, and before them any text that precedes the first."""
    ends = [speaker.start for speaker in speakers] + [len(text)]
    opening = _unit(text, None, 0, int(text.startswith("\ufeff")), ends[0])
    units = [opening] if opening["start"] < opening["end"] else []
    for prefix, end in zip(speakers, ends[1:], strict=True):
        name = None if prefix.name == UNKNOWN_SPEAKER else prefix.name
        units.append(_unit(text, name, len(units), prefix.end, end))
        units[-1]["is_event"] = prefix.layout == "notice"
        if prefix.time:
            units[-1]["time"] = prefix.time
    return units


def _unit(text: str, speaker: str | None, message: int, start: int, end: int) -> Unit:
    body = text[start:end].rstrip()
    end = start + len(body)
    start = end - len(body.lstrip())
    return Unit(speaker=speaker, message=message, start=start, end=end, is_event=False)


def is_transcript(text: str, speakers: Sequence[Prefix]) -> bool:
    """Prose has a few lines that start like a message, but they are scattered and all differ."""
    if not speakers:
        return False
    if not text[: speakers[0].start].strip():
        return len(speakers) > 1 or not speakers[0].is_alone or text.endswith(": ")
    if len(speakers) == 1:
        return speakers[0].layout == "before"
    return takes_turns(speakers) or 4 * len(speakers) >= count_lines(text)


def takes_turns(speakers: Sequence[Prefix]) -> bool:
    """Whether several names occur and most messages come from one that speaks again."""
    counts = Counter(speaker.name for speaker in speakers)
    return len(counts) > 1 and 2 * sum(n for n in counts.values() if n > 1) > len(speakers)


def count_lines(text: str) -> int:
    return sum(not line[0].isspace() for line in _LINE.finditer(text))


def find_speakers(text: str) -> list[Prefix]:
    """The prefixes that name a speaker, on the assumption that the text is a transcript."""
    prefixes = [p for p in find_prefixes(text) if not _cannot_be_name(p.name)]
    # Among speakers such as `JD`, `PS` is somebody's initials.
    has_initials = len({p.name for p in prefixes}) > 1 and all(
        p.name.isupper() and 2 <= len(p.name) <= 3 for p in prefixes
    )
    uses = Counter(p.name for p in prefixes)

    def may_speak(p: Prefix) -> bool:
        is_full_name = " " in p.name and p.name.istitle() and uses[p.name] > 1  # Ann Link
        return not is_label(p.name) or has_initials or is_full_name or p.layout == "before"

    usual = _usual_form(text, list(filter(may_speak, prefixes)))
    counts = Counter(p.name for p in usual if not p.is_alone or p.time)
    known = {
        p.name
        for p in usual
        if has_initials or is_name(p.name) or counts[p.name] > 1 or p.layout == "before"
    }
    return [p for p in prefixes if p.name in known]


def _usual_form(text: str, prefixes: Sequence[Prefix]) -> Sequence[Prefix]:
    """Without the prefixes that are laid out unlike the rest, as lines inside a message are."""
    starts = {p.start for p in prefixes}

    def heads_text(prefix: Prefix) -> bool:
        following = _LINE.search(text, prefix.end)
        return following is not None and following.start() not in starts

    prefixes = [p for p in prefixes if p.layout != "heading" or heads_text(p)]
    named = [p for p in prefixes if is_name(p.name)] or prefixes
    if not named:
        return []
    layouts = Counter(p.layout for p in named)
    main = named[0].layout if layouts[named[0].layout] > 1 else layouts.most_common(1)[0][0]
    if main == "tight" and (layouts["plain"] or 2 * len(named) <= max(count_lines(text), 2)):
        main = "plain"
    all_timed = layouts.keys() - {"plain", "tight"} == {main} and layouts[main] > 1
    repeated = {name for name, n in Counter(p.name for p in named).items() if n > 1}
    # In a Python string, all lines but the first may be indented.
    margin = max(named[0].indent, min((p.indent for p in named[1:]), default=0))
    names_stand_alone = 2 * sum(p.is_alone for p in named) > max(len(named), 2)

    def is_usual(prefix: Prefix) -> bool:
        if prefix.indent > margin:
            return False
        if prefix.layout == "plain" and all_timed:
            return prefix.name in repeated and layouts["plain"] > layouts[main]
        if prefix.layout in ("tight", "heading"):
            return prefix.layout == main
        if prefix.time:
            # `10:30 works: see you` is text, unless times stand there throughout.
            return prefix.layout == main or _has_clear_time(text, prefix)
        # `Groceries:` above a list, as opposed to a blank message.
        return names_stand_alone or not (prefix.is_alone and heads_text(prefix))

    return [p for p in prefixes if is_usual(p)]


def _has_clear_time(text: str, prefix: Prefix) -> bool:
    is_bracketed = not set("[(").isdisjoint(text[prefix.start : prefix.end])
    is_long = len(prefix.time or "") > len("10:30")
    return is_name(prefix.name) and (is_bracketed or is_long or prefix.name.istitle())


@_once_a_name
def clean_name(name: str) -> str:
    """One spelling for names that look the same, so that they are one speaker."""
    return " ".join(unicodedata.normalize("NFC", name).strip("\u200e\u200f").split())


@_once_a_name
def _cannot_be_name(name: str) -> bool:
    return bool(_NOT_A_NAME.search(name))


@_once_a_name
def is_name(name: str) -> bool:
    """Whether the words before a colon read as a name, and not as a label or a phrase."""
    if _cannot_be_name(name) or is_label(name):
        return False
    tokens = name.replace("’", "'").split(" (")[0].split(" | ")[0].split()
    words = [word for token in tokens if (word := token.rstrip(",")).replace("'", "").isalpha()]
    if len(tokens) > _MAX_NAME_WORDS:
        return False
    if len(words) < 2:
        return not (len(tokens) > 1 and _PHRASE_WORDS.intersection(map(str.lower, words)))
    if words[0][0].isupper():
        lower = {word for word in words if word.islower()}
        return words[0] != "Dear" and not words[-1].islower() and lower <= _PARTICLES
    n_words = sum(word not in _PARTICLES for word in words)
    return n_words <= 3 and _PHRASE_WORDS.isdisjoint(words) and "," not in name


@_once_a_name
def is_label(name: str) -> bool:
    """`Note`, `P.S.`, `Next steps`, `Step 2` or `ValueError`."""
    if re.search(r"[A-Za-z](?:Error|Exception)$", name):
        return True
    words = name.casefold().replace(".", "").split()
    if len(words) > 1 and words[-1].lstrip("#").isdigit():
        words.pop()
    return bool(words) and words[-1] in _LABELS


def find_prefixes(text: str) -> list[Prefix]:
    """Each line's prefix, whether or not it names a speaker."""
    prefixes = []
    lone_time = None
    for line in _outside_code(text):
        prefix = _prefix(line)
        if prefix and lone_time and not prefix.time:
            prefix = prefix._replace(time=lone_time[1].strip("[]()"), start=lone_time.start())
        if prefix:
            prefixes.append(prefix)
        lone_time = _LONE_TIME.fullmatch(text, *line.span())
    return prefixes


def _prefix(line: re.Match[str]) -> Prefix | None:
    match = _PREFIX.match(line[0]) or _HEADING.match(line[0])
    if not match:
        return None
    parts = match.groupdict()
    name = clean_name(parts["name"])
    time = parts.get("before") or parts["after"] or parts.get("glued")
    if match.re is _HEADING:
        layout, name = "heading", name[1:-1] if name[:1] + name[-1:] == "[]" else name
    elif parts["tight"] is not None and not parts["before"]:
        layout = "tight"
    else:
        layout = "before" if parts["before"] else "after" if time else "plain"
    return Prefix(
        name=name,
        time=time and time.strip("[]()"),
        start=line.start(),
        end=line.start() + match.end(),
        layout=layout,
        indent=len(parts["indent"]),
        is_alone=not line[0][match.end() :].strip(),
    )


def _outside_code(text: str) -> Iterator[re.Match[str]]:
    """The lines, less those between Markdown's code fences."""
    held: list[re.Match[str]] = []  # the lines since a fence that may never be closed
    is_open = False
    for line in _LINE.finditer(text):
        if is_open and line[0].strip() == "```":
            held, is_open = [], False
        elif line[0].count("```") % 2:
            yield from (*held, line)
            held, is_open = [], True
        elif is_open:
            held.append(line)
        else:
            yield line
    yield from held
