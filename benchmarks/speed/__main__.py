import os
import sys
import traceback
from enum import StrEnum
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Annotated

import torch
import typer

from . import commands, interfaces, parts, systems, training
from .inputs import Inputs
from .report import Report, targets_table

SECTIONS = {
    "systems": systems.run,
    "training": training.run,
    "interfaces": interfaces.run,
    "start": commands.cold_start,
    "scale": commands.scale,
    "readers": parts.readers,
    "decoders": parts.decoders,
    "outputs": parts.outputs,
    "conversion": parts.conversion,
}
Section = StrEnum("Section", list(SECTIONS))  # type: ignore[misc]


def main(
    only: Annotated[list[Section] | None, typer.Option(help="May be repeated.")] = None,
    scale: Annotated[
        float, typer.Option(min=0, max=1, help="Shrinks the inputs, to check that all runs.")
    ] = 1.0,
    irc: Annotated[
        Path | None,
        typer.Option(exists=True, help="Holds raw logs, *.raw.txt. Default: corpus/irc."),
    ] = None,
    glozz: Annotated[
        Path | None, typer.Option(exists=True, help="A Glozz corpus, to time its conversion.")
    ] = None,
    cuda: Annotated[bool, typer.Option(help="Time the interfaces on the GPU.")] = False,
) -> None:
    """Measure speed and memory, and print Markdown tables."""
    reports: list[Report] = []
    failed = []
    with TemporaryDirectory() as scratch:
        inputs = Inputs(scale, irc, glozz, Path(scratch), "cuda" if cuda else "cpu")
        for name in only or SECTIONS:
            started = perf_counter()
            try:
                reports.append(SECTIONS[name](inputs))
            except Exception:  # the other sections took minutes, and are still worth having
                traceback.print_exc()
                failed.append(name)
            print(f"{name}: {perf_counter() - started:.0f} s", file=sys.stderr)
    targets = [target for report in reports for target in report.targets]
    tables = [targets_table(targets)] if targets else []
    print(_conditions(scale, cuda), *tables, *(report.table for report in reports), sep="\n\n")
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


def _conditions(scale: float, cuda: bool) -> str:
    processor = torch.cpu.get_capabilities().get("cpu_name", "Unknown processor")
    versions = ", ".join(f"{name} {version(name)}" for name in ("spacy", "torch", "onnxruntime"))
    shrunk = f" **Inputs shrunk by `--scale {scale:g}`: not for quoting.**" if scale < 1 else ""
    cores = f"{os.cpu_count()} cores, {torch.get_num_threads()} threads"
    gpu = f", {torch.cuda.get_device_name()}" if cuda else ""
    return f"{processor}, {cores}{gpu}; {versions}.{shrunk}"


if __name__ == "__main__":
    typer.run(main)
