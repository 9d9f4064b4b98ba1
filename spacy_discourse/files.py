"""Writing a file whole or not at all."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from .errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only if the block succeeds."""
    if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        with path.open("wb") as stream:
            yield stream
        return
    target = path.resolve()
    if not target.parent.is_dir():
        raise InputError(f"{path}: its folder does not exist")
    partial = target.with_name(f".{target.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            if target.exists():
                shutil.copymode(target, partial)
            yield file
            file.flush()
            os.fsync(file.fileno())  # or a power cut could leave the new name on an empty file
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def target_of_partial(name: str) -> str | None:
    """If a process was killed in `replacing` and left this file behind, the name it was to get."""
    match = re.fullmatch(r"\.(.+)\.\d+\.partial", name)
    return match[1] if match else None
