"""A folder of output files, one a batch, that a later run can complete.

A shard's name holds a digest of all that it was made from. So a shard that exists is both whole
and known to fit, and no list of finished work can fall out of step with the folder.
"""

import hashlib
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from filelock import FileLock, Timeout

from ..errors import InputError
from ..files import replacing, target_of_partial
from .batches import Batch

# Hidden, so that the folder can be read as an input.
RECORD, _LOCK = ".spacy-discourse.json", ".spacy-discourse.lock"
_SHARD = re.compile(r"part-(\d{6,})-[0-9a-f]{16}\.[a-z]+")


@contextmanager
def open_shards(
    folder: Path, settings: Mapping[str, Any], ending: str, *, overwrite: bool
) -> Iterator[Shards]:
    """`settings` is JSON data: all, beside the dialogues, that the output depends on."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: is a file, and shards need a folder")
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / _LOCK, blocking=False)  # which the system releases if we are killed
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"{folder}: another job is writing to this folder") from None
    try:
        yield Shards(folder, settings, ending, overwrite=overwrite)
    finally:
        lock.release()


class Shards:
    def __init__(
        self, folder: Path, settings: Mapping[str, Any], ending: str, *, overwrite: bool
    ) -> None:
        self._folder, self._ending, self._overwrite = folder, ending, overwrite
        self._settings = dict(settings)
        self._found: dict[int, list[Path]] = {}  # by number; those not yet known to fit
        self._wanted: dict[int, Path] = {}  # those being parsed
        self._has_begun = False
        self.n_kept = self.n_written = 0
        for path in sorted(folder.iterdir()):
            if match := _SHARD.fullmatch(path.name):
                self._found.setdefault(int(match[1]), []).append(path)
            elif (target := target_of_partial(path.name)) and (
                target == RECORD or _SHARD.fullmatch(target)
            ):
                path.unlink()
        self._changed = self._changed_settings()
        if self._changed:
            self._need_permission(f"its shards were made with another {self._changed[0]}")

    def missing(
        self, batches: Iterable[Batch], on_kept: Callable[[int], object]
    ) -> Iterator[Batch]:
        """The batches that have no shard yet. `on_kept` gets the messages of each that has."""
        for batch in batches:
            path, found = self._path(batch), self._found.get(batch.number, [])
            if others := [other for other in found if other != path]:
                self._need_permission(f"{others[0].name} was made from other input")
            if path in found:
                found.remove(path)
                self.n_kept += 1
                on_kept(batch.n_messages)
            else:
                self._wanted[batch.number] = path
                yield batch

    @contextmanager
    def writing(self, batch: Batch) -> Iterator[BinaryIO]:
        if not self._has_begun:  # only now is it certain that input and model can be used
            if self._changed:
                self._remove(list(self._found))
            self._record(complete=False)
            self._has_begun = True
        self._remove([batch.number])
        with replacing(self._wanted.pop(batch.number)) as file:
            yield file
        self.n_written += 1

    def finish(self, errors: Sequence[str]) -> None:
        """After the last batch. `errors` names the input that the shards lack."""
        if not self.n_kept and not self.n_written:
            return
        if surplus := [path for paths in self._found.values() for path in paths]:
            self._need_permission(f"{surplus[0].name} was made from input that is gone")
            self._remove(list(self._found))
        self._record(complete=True, shards=self.n_kept + self.n_written, errors=errors)

    def _path(self, batch: Batch) -> Path:
        digest = hashlib.sha256(json.dumps([self._settings, batch.first]).encode())
        for dialogue in batch.dialogues:
            digest.update(json.dumps(vars(dialogue)).encode())
        return self._folder / f"part-{batch.number:06}-{digest.hexdigest()[:16]}{self._ending}"

    def _changed_settings(self) -> list[str]:
        record = self._folder / RECORD
        if not record.exists():
            if self._found:
                raise InputError(f"{self._folder}: holds shards, but no {RECORD} that owns them")
            return []
        try:
            earlier = dict(json.loads(record.read_bytes())["settings"])
        except ValueError, KeyError, TypeError:
            raise InputError(f"{record}: not the record of a job; use another folder") from None
        return [
            key for key, now in self._settings.items() if self._found and earlier.get(key) != now
        ]

    def _need_permission(self, cause: str) -> None:
        if not self._overwrite:
            advice = "use another folder, or add --overwrite to replace the shards that do not fit"
            raise InputError(f"{self._folder}: {cause}; {advice}")

    def _remove(self, numbers: Iterable[int]) -> None:
        for number in numbers:
            for path in self._found.pop(number, []):
                path.unlink(missing_ok=True)

    def _record(self, **state: Any) -> None:
        with replacing(self._folder / RECORD) as file:
            file.write(json.dumps({"settings": self._settings, **state}, indent=2).encode() + b"\n")
