"""`spacy-discourse answers`, `unanswered`, `threads` and `context`: excerpts of a parsed chat."""

import json
from collections.abc import Callable, Iterable
from enum import StrEnum
from functools import partial
from typing import Annotated, Any, BinaryIO

import typer

from ..errors import InputError
from ..exports import Result, harmless
from ..exports.json_objects import join_lines, join_list
from ..graph import EDU, DiscourseGraph
from ..jobs import Job
from .chats import (
    Chats,
    ColumnsOption,
    FromOption,
    InputsArgument,
    OutputOption,
    SchedulerOption,
    SegmentOption,
    WorkersOption,
    nonempty,
)
from .options import (
    Device,
    DeviceOption,
    ModelOption,
    destination,
    output_format,
    refuse_overwriting,
)

Excerpts = list[list[EDU]]
Query = Callable[[DiscourseGraph], Excerpts]
# A dialogue's id, and its excerpts with each unit as plain data.
Found = tuple[Any, list[list[dict[str, Any]]]]


class Format(StrEnum):
    text = "text"
    json = "json"
    jsonl = "jsonl"


_ENDINGS = {".txt": "text", ".json": "json", ".jsonl": "jsonl"}

FormatOption = Annotated[
    Format | None, typer.Option(help="Default: by the output file's ending, else text.")
]


def _command(name: str, query: Query) -> Callable[..., None]:
    def command(
        inputs: InputsArgument,
        model: ModelOption = None,
        source: FromOption = None,
        columns: ColumnsOption = None,
        format: FormatOption = None,
        output: OutputOption = None,
        segment: SegmentOption = True,
        device: DeviceOption = Device.auto,
        workers: WorkersOption = 1,
        scheduler: SchedulerOption = None,
    ) -> None:
        format = format or Format(output_format(output, _ENDINGS))
        refuse_overwriting(output, inputs)
        with (
            Chats(inputs, source, columns, workers, scheduler) as chats,
            destination(output) as out,
        ):
            job = Job(chats.loader(model, device, segment), partial(_find, query))
            _write(chats.pieces(job), format, out)

    command.__name__, command.__doc__ = name, query.__doc__
    return command


def _answers(graph: DiscourseGraph) -> Excerpts:
    """List each answered question, followed by its answers."""
    excerpts: dict[int, list[EDU]] = {}
    for relation in graph.answers():
        excerpts.setdefault(relation.head.i, [relation.head]).append(relation.child)
    return [excerpts[i] for i in sorted(excerpts)]


def _unanswered(graph: DiscourseGraph) -> Excerpts:
    """List the questions that nobody answered."""
    return [[question] for question in graph.unanswered()]


def _threads(graph: DiscourseGraph) -> Excerpts:
    """Split conversations into their threads."""
    return [thread for thread in graph.threads() if not all(edu.is_notice for edu in thread)]


answers = _command("answers", _answers)
unanswered = _command("unanswered", _unanswered)
threads = _command("threads", _threads)


def context(
    inputs: InputsArgument,
    unit: Annotated[int | None, typer.Option(help="A unit's number, as `parse` shows it.")] = None,
    id: Annotated[str | None, typer.Option("--id", help="A message's id in the source.")] = None,
    model: ModelOption = None,
    source: FromOption = None,
    columns: ColumnsOption = None,
    format: FormatOption = None,
    output: OutputOption = None,
    segment: SegmentOption = True,
    device: DeviceOption = Device.auto,
    workers: WorkersOption = 1,
    scheduler: SchedulerOption = None,
) -> None:
    """Show one message with all that it depends on, and nothing else."""
    if (unit is None) == (id is None):
        raise InputError("Name the message with either --unit NUMBER or --id ID")
    format = format or Format(output_format(output, _ENDINGS))
    refuse_overwriting(output, inputs)
    with Chats(inputs, source, columns, workers, scheduler) as chats, destination(output) as out:
        query = partial(_context, unit=unit, id=id)
        pieces = chats.pieces(Job(chats.loader(model, device, segment), partial(_find, query)))
        found = nonempty((name, excerpts) for name, excerpts in pieces if excerpts)
        if found is None:
            wanted = f"unit {unit}" if id is None else f"message with id {id!r}"
            raise InputError(f"{', '.join(map(str, inputs))}: there is no {wanted}")
        _write(found, format, out)


def _context(graph: DiscourseGraph, *, unit: int | None, id: str | None) -> Excerpts:
    chosen = [e for e in graph.edus if e.i == unit or (e.id is not None and str(e.id) == id)]
    needed = {needed.i for edu in chosen for needed in (edu, *graph.context(edu))}
    return [[graph.edus[i] for i in sorted(needed)]] if chosen else []


def _find(query: Query, result: Result) -> Found:
    return result.id, [list(map(_fields, excerpt)) for excerpt in query(result.doc._.discourse)]


def _write(found: Iterable[Found], format: Format, out: BinaryIO) -> None:
    if format is Format.text:
        out.writelines(_as_text(name, excerpts) for name, excerpts in found if excerpts)
        return
    objects = (
        json.dumps({"id": name, "edus": excerpt}).encode()
        for name, excerpts in found
        for excerpt in excerpts
    )
    (join_list if format is Format.json else join_lines)(objects, out)


def _as_text(name: Any, excerpts: list[list[dict[str, Any]]]) -> bytes:
    lines = [f"# {name}"]
    for excerpt in excerpts:
        lines += [f"{e['i']:>4}  {e['speaker'] or '?'}: {e['text']}" for e in excerpt] + [""]
    return "".join(harmless(" ".join(line.splitlines())) + "\n" for line in lines).encode()


def _fields(edu: EDU) -> dict[str, Any]:
    known = {key: value for key in ("id", "time") if (value := getattr(edu, key)) is not None}
    return {"i": edu.i, "speaker": edu.speaker, "text": edu.text, "message": edu.message, **known}
