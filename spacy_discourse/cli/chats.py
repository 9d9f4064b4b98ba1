"""From the files that a command was given to parsed dialogues."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Any

import typer
from tqdm import tqdm

from ..errors import InputError
from ..formats import FORMATS, ROLES, iter_dialogues
from ..formats.folders import size_on_disk
from ..jobs import Batch, Job, make_batches, run
from .errors import error_line
from .options import Device, Loader

InputsArgument = Annotated[
    list[Path],
    typer.Argument(metavar="INPUT...", help="Files, folders, or - for standard input."),
]
FromOption = Annotated[
    str | None,
    typer.Option(
        "--from", metavar="FORMAT", help=f"{', '.join(FORMATS)}. Default: told from the content."
    ),
]
ColumnsOption = Annotated[
    list[str] | None,
    typer.Option(
        "--columns",
        metavar="ROLE=NAME,...",
        help=f"The CSV columns or JSON keys to use. Roles: {', '.join(ROLES)}.",
    ),
]
SegmentOption = Annotated[bool, typer.Option(help="Split chat messages into clauses.")]
OutputOption = Annotated[
    Path | None, typer.Option("--output", "-o", help="Default: standard output.")
]
WorkersOption = Annotated[
    int, typer.Option(min=1, metavar="N", help="Parse in this many processes, at most one a core.")
]
SchedulerOption = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Parse on the Dask cluster that has this scheduler."),
]


class Chats(ExitStack):
    """One command's pass over its inputs, with a progress bar.

    A bad file is reported when it is reached, and makes the command fail when the block ends.
    """

    def __init__(
        self,
        inputs: list[Path],
        source: str | None,
        columns: list[str] | None,
        workers: int,
        scheduler: str | None,
    ) -> None:
        super().__init__()
        if scheduler and workers > 1:
            raise InputError("Give --workers or --scheduler: a cluster has its own workers")
        self._workers, self._scheduler = workers, scheduler
        self.errors: list[str] = []
        self.dialogues = iter_dialogues(
            inputs,
            source and source.lower(),
            columns=_column_names(columns),
            on_error=self._report,
            on_file=self._estimate_total,
        )
        self._bar = self.enter_context(
            tqdm(desc="Parsing", unit=" messages", delay=1, leave=False, disable=None)
        )
        self._all_bytes = 0 if self._bar.disable else sum(map(size_on_disk, inputs))
        self._bytes_read = self._messages_read = 0

    def __exit__(self, *failure: Any) -> None:
        super().__exit__(*failure)
        if self.errors and failure[0] is None:
            raise typer.Exit(1)

    def loader(self, model: str | None, device: Device, segment: bool) -> Loader:
        loader = Loader(model, device, segment)
        return loader.pinned() if self._scheduler else loader

    def parse(self, job: Job, batches: Iterable[Batch]) -> Iterator[tuple[Batch, list[Any]]]:
        done = run(
            job, batches, workers=self._workers, scheduler=self._scheduler, on_progress=self.advance
        )
        for item in self.enter_context(closing(done)):
            self._bar.clear()  # results may go to the same terminal
            yield item

    def pieces(self, job: Job) -> Iterator[Any]:
        """One for each dialogue. A bad model, or nothing but bad input, stops the command here."""
        done = self.parse(job, make_batches(self.dialogues))
        pieces = nonempty(piece for _, pieces in done for piece in pieces)
        if pieces is None:
            raise typer.Exit(1)
        return pieces

    def advance(self, n_messages: int) -> None:
        self._bar.update(n_messages)

    def _estimate_total(self, n_bytes: int, n_messages: int) -> None:
        """The files still to come are taken to be as dense as those so far."""
        self._bytes_read += n_bytes
        self._messages_read += n_messages
        scale = max(self._all_bytes / max(self._bytes_read, 1), 1)
        self._bar.total = round(scale * self._messages_read)

    def _report(self, error: InputError) -> None:
        self.errors.append(str(error))
        self._bar.clear()
        print(error_line(str(error)), file=sys.stderr)


def nonempty[T](items: Iterator[T]) -> Iterator[T] | None:
    """The same items, once the first is there; None if there are none."""
    first = list(islice(items, 1))
    return chain(first, items) if first else None


def _column_names(columns: list[str] | None) -> dict[str, str | None]:
    names: dict[str, str | None] = {}
    for entry in ",".join(columns).split(",") if columns else []:
        role, equals, name = entry.partition("=")
        if not equals:
            raise InputError(f"--columns: {entry!r} is not ROLE=NAME, as in speaker=author")
        names[role.strip()] = name.strip() or None
    return names
