"""From a path to dialogues, a file at a time."""

import io
import shutil
import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO

from ..dialogue import Dialogue
from ..errors import InputError
from . import slack
from .detect import is_streamed, read_streamed, read_text
from .folders import Files, is_hidden, naming, zip_files
from .records import Columns
from .source import MAX_FILE_BYTES, MIB, check_size, read_source

_ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")


@dataclass
class Reader:
    """The arguments are those of `iter_dialogues`."""

    format: str | None
    columns: Columns
    on_error: Callable[[InputError], object] | None
    on_file: Callable[[int, int], object] | None

    def read(self, path: str) -> Iterator[Dialogue]:
        name = "standard input" if path == "-" else path
        with self._reporting(), naming(name):
            if path == "-":
                yield from self._read_pipe(sys.stdin.buffer, name, "stdin")
            elif not (yield from self._walk(Path(path), frozenset())):
                raise InputError(f"{path}: the folder holds no files")

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """A bad file ends this block, and no more."""
        try:
            yield
        except InputError as error:
            if self.on_error is None:
                raise
            self.on_error(error)

    def _walk(self, path: Path, parents: frozenset[Path]) -> Generator[Dialogue, None, bool]:
        """Returns whether there was any file, good or bad."""
        with self._reporting(), naming(str(path)):
            if not path.is_dir():
                with path.open("rb") as stream:
                    if stream.seekable():
                        yield from self._read_file(stream, str(path), path.stem, path)
                    else:
                        yield from self._read_pipe(stream, str(path), path.stem)
            elif self.format in (None, "slack") and (export := slack.files_of(path)):
                yield from self._read_slack(export)
            elif (real := path.resolve()) in parents:  # a link may lead back up
                return False
            else:
                has_files = False
                for name in sorted(child.name for child in path.iterdir()):
                    if not is_hidden(name):
                        has_files |= yield from self._walk(path / name, parents | {real})
                return has_files
        return True

    def _read_pipe(self, pipe: IO[bytes], name: str, stem: str) -> Iterator[Dialogue]:
        """Reading goes back to the start, so it needs a copy."""
        with SpooledTemporaryFile(MIB) as copy:
            while copy.tell() <= MAX_FILE_BYTES and (block := pipe.read(MIB)):
                copy.write(block)
            if is_streamed(copy, self.format):
                copy.seek(0, io.SEEK_END)
                shutil.copyfileobj(pipe, copy)
            elif block:
                check_size(copy.seek(0, io.SEEK_END), name)
            yield from self._read_file(copy, name, stem, None)

    def _read_file(
        self, stream: IO[bytes], name: str, stem: str, path: Path | None
    ) -> Iterator[Dialogue]:
        size = stream.seek(0, io.SEEK_END)
        stream.seek(0)
        dialogues: Iterable[Dialogue]
        if stream.read(4) in _ZIP_STARTS:
            yield from self._read_zip(stream, name, stem)
            return
        if is_streamed(stream, self.format):
            dialogues = read_streamed(stream, name, stem, self.format, self.columns)
        else:
            check_size(size, name)
            stream.seek(0)
            dialogues = read_text(read_source(stream, name, stem), self.format, self.columns, path)
        # Counting also finds a bad line before any of the file is used.
        n_messages = sum(map(len, dialogues))
        if self.on_file:
            self.on_file(size, n_messages)
        yield from dialogues

    def _read_zip(self, stream: IO[bytes], name: str, stem: str) -> Iterator[Dialogue]:
        with zip_files(stream, name) as files:
            # WhatsApp zips its text together with the chat's attachments.
            chats = [p for p in files if p.name == "_chat.txt" or "WhatsApp" in p.name] or [*files]
            if self.format in (None, "slack") and slack.has_days(files):
                yield from self._read_slack(files)
            elif len(chats) == 1:
                source = replace(files[chats[0]](), stem=stem)
                yield from read_text(source, self.format, self.columns)
            else:
                raise InputError(f"{name}: a zip, but not a Slack or WhatsApp export")

    def _read_slack(self, export: Files) -> Iterator[Dialogue]:
        for read_channel in slack.channels_of(export):
            with self._reporting():
                yield read_channel()
