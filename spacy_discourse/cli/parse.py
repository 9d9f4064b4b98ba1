"""`spacy-discourse parse`"""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from ..dialogue import Dialogue
from ..errors import InputError
from ..exports import FORMAT_OF_SUFFIX, WRITERS
from ..jobs import Job, make_batches
from .chats import (
    Chats,
    ColumnsOption,
    FromOption,
    InputsArgument,
    OutputOption,
    SchedulerOption,
    SegmentOption,
    WorkersOption,
)
from .options import (
    Device,
    DeviceOption,
    Loader,
    ModelOption,
    destination,
    output_format,
    refuse_overwriting,
)

_SHARD_MESSAGES = 10_000


def parse(
    inputs: InputsArgument,
    model: ModelOption = None,
    source: FromOption = None,
    columns: ColumnsOption = None,
    format: Annotated[
        str | None,
        typer.Option(
            "--format",
            metavar="FORMAT",
            help=f"{', '.join(WRITERS)}. Default: by the output file's ending, jsonl for shards, "
            "else text.",
        ),
    ] = None,
    output: OutputOption = None,
    gold: Annotated[
        bool, typer.Option("--gold", help="Show a corpus's own links too, in text, html or svg.")
    ] = False,
    segment: SegmentOption = True,
    device: DeviceOption = Device.auto,
    workers: WorkersOption = 1,
    scheduler: SchedulerOption = None,
    shards: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER", help="Write many files here. Run again to finish a stopped job."
        ),
    ] = None,
    shard_size: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help=f"Messages a shard. Default: {_SHARD_MESSAGES:,}."),
    ] = None,
    overwrite: Annotated[
        bool,
        typer.Option("--overwrite", help="Replace shards made from other input, model or options."),
    ] = False,
) -> None:
    """Parse conversations into discourse graphs."""
    if shards and output:
        raise InputError("Give --shards or -o, not both")
    if not shards and (shard_size or overwrite):
        raise InputError("--shard-size and --overwrite need --shards FOLDER")
    format = (format or ("jsonl" if shards else output_format(output, FORMAT_OF_SUFFIX))).lower()
    if format not in WRITERS:
        raise InputError(f"Unknown output format {format!r}; choose from {', '.join(WRITERS)}")
    if gold and format not in ("text", "html", "svg"):
        raise InputError(f"--gold is for text, html and svg output, not {format}")
    refuse_overwriting(output, inputs)
    if shards:
        _refuse_nesting(shards, inputs)
    with Chats(inputs, source, columns, workers, scheduler) as chats:
        if gold:
            chats.dialogues = _needing_relations(chats.dialogues, inputs[0])
        if shards:
            loader = Loader(model, device, segment).pinned()
            size = shard_size or _SHARD_MESSAGES
            _write_shards(chats, loader, format, shards, size, gold=gold, overwrite=overwrite)
            return
        with destination(output) as out:
            if format == "spacy" and out.isatty():
                raise InputError("The spacy format is binary: name a file with -o")
            job = Job(chats.loader(model, device, segment), WRITERS[format].pack, gold)
            WRITERS[format].join(chats.pieces(job), out)


def _write_shards(
    chats: Chats,
    loader: Loader,
    format: str,
    folder: Path,
    size: int,
    *,
    gold: bool,
    overwrite: bool,
) -> None:
    from ..jobs.shards import open_shards

    # What --from and --columns do shows in the dialogues, which each shard answers for.
    settings = {
        "model": loader.fingerprint,
        "--device": loader.device.value,
        "--segment": loader.segment,
        "--format": format,
        "--gold": gold,
        "--shard-size": size,
    }
    writer, ending = WRITERS[format], ".txt" if format == "text" else f".{format}"
    with open_shards(folder, settings, ending, overwrite=overwrite) as shards:
        batches = shards.missing(make_batches(chats.dialogues, size), on_kept=chats.advance)
        for batch, pieces in chats.parse(Job(loader, writer.pack, gold), batches):
            with shards.writing(batch) as file:
                writer.join(pieces, file)
        shards.finish(chats.errors)
    chats.close()
    if shards.n_kept:
        print(f"Shards: {shards.n_kept:,} kept, {shards.n_written:,} written", file=sys.stderr)


def _refuse_nesting(folder: Path, inputs: Iterable[Path]) -> None:
    """A second run would read the shards of the first, or could replace an input."""
    for path in inputs:
        ours, theirs = folder.resolve(), path.resolve()
        if str(path) != "-" and (ours.is_relative_to(theirs) or theirs.parent == ours):
            raise InputError(f"{folder}: shards need a folder apart from the input {path}")


def _needing_relations(dialogues: Iterable[Dialogue], name: Path) -> Iterator[Dialogue]:
    has_relations = set()
    for dialogue in dialogues:
        has_relations.add(bool(dialogue.relations))
        yield dialogue
    if has_relations == {False}:
        raise InputError(f"{name}: --gold needs a corpus with relations")
