"""What several commands share: the pipeline, the output file and progress bars."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated, BinaryIO

import spacy
import typer
from spacy.language import Language
from tqdm import tqdm

from ..errors import InputError
from ..files import replacing
from ..jobs.fingerprint import fingerprint
from ..pipeline.base import ReadyPipe
from ..pipeline.parser import DiscourseParser, find_parser
from ..pipeline.segmenter import DiscourseSegmenter


class Device(StrEnum):
    auto = "auto"
    cpu = "cpu"
    cuda = "cuda"


ModelOption = Annotated[
    str | None,
    typer.Option(
        "--model",
        metavar="PATH",
        help="A trained pipeline's folder or package name. Default: the ready model.",
    ),
]
DeviceOption = Annotated[Device, typer.Option(help="auto takes CUDA if torch has it.")]


def load_pipeline(model: str | None, device: Device, *, segment: bool = False) -> Language:
    """With `segment` the pipeline splits messages, by the ready segmenter if it has no other."""
    if model is None:
        nlp = spacy.blank("en")
        nlp.add_pipe("discourse_parser")
    else:
        try:
            nlp = spacy.load(model)
        except (OSError, ValueError, AttributeError) as error:
            reason = str(error).strip().splitlines()[0]
            raise InputError(f"{model}: cannot load this pipeline: {reason}") from None
        if not any(isinstance(pipe, DiscourseParser) for _, pipe in nlp.pipeline):
            raise InputError(f"{model}: this pipeline has no discourse_parser")
    segmenters = [name for name, pipe in nlp.pipeline if isinstance(pipe, DiscourseSegmenter)]
    if not segment:
        nlp.select_pipes(disable=segmenters)
    elif not segmenters:
        nlp.add_pipe("discourse_segmenter", before=find_parser(nlp).name)
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, ReadyPipe):
            pipe.use_device(device.value)
    return nlp


@dataclass(frozen=True)
class Loader:
    """A call of `load_pipeline` that can be sent to a worker."""

    model: str | None
    device: Device
    segment: bool
    fingerprint: str | None = None

    def pinned(self) -> Loader:
        """One that loads the model as it is here and now, or fails: on any machine, at any time."""
        model = self.model
        if model is not None and not spacy.util.is_package(model) and Path(model).exists():
            model = str(Path(model).absolute())
        return Loader(model, self.device, self.segment, fingerprint(model))

    def __call__(self) -> Language:
        nlp = load_pipeline(self.model, self.device, segment=self.segment)
        if self.fingerprint and fingerprint(self.model) != self.fingerprint:
            raise InputError(
                f"{self.model or 'The ready model'}: a worker has other weights, or another "
                "release of spacy-discourse, than the job began with"
            )
        return nlp


def refuse_overwriting(output: Path | None, inputs: Iterable[Path]) -> None:
    if output is None or not output.is_file():
        return
    for path in filter(Path.exists, inputs):
        if path.samefile(output) or output.resolve().is_relative_to(path.resolve()):
            raise InputError(f"{output}: is also an input, and would be overwritten")


def output_format(output: Path | None, by_ending: Mapping[str, str]) -> str:
    """The format that a file's name asks for."""
    ending = output.suffix.lower() if output else ""
    if ending and ending not in by_ending:
        raise InputError(f"{output}: end the name in {', '.join(by_ending)}, or give --format")
    return by_ending.get(ending, "text")


def destination(output: Path | None) -> AbstractContextManager[BinaryIO]:
    return (
        nullcontext(sys.stdout.buffer)
        if output is None or str(output) == "-"
        else replacing(output)
    )


def progress[T](items: Iterable[T], doing: str) -> Iterator[T]:
    """A bar on standard error, if that is a terminal and the work takes a while."""
    yield from tqdm(items, doing, unit=" dialogues", delay=1, leave=False, disable=None)
