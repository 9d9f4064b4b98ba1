"""Files on disk and in zip archives, behind one interface."""

import os
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from ..errors import InputError
from .source import MIB, Source, check_size, read_source

MAX_UNPACKED_BYTES = 2048 * MIB
MAX_ZIP_MEMBERS = 500_000
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError)

# A loader for each file, by its path inside the folder or archive.
Files = dict[PurePosixPath, Callable[[], Source]]


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", "Thumbs.db", "desktop.ini")


def size_on_disk(path: Path) -> int:
    """The bytes of a file, or of a folder's visible files. What cannot be read counts as 0."""
    try:
        if not path.is_dir():
            return path.stat().st_size
        with os.scandir(path) as entries:
            children = (e for e in entries if not is_hidden(e.name))
            # A link to a folder may lead back up.
            inside = (e for e in children if not (e.is_symlink() and e.is_dir()))
            return sum(size_on_disk(Path(entry)) for entry in inside)
    except OSError:
        return 0


def load_file(path: Path) -> Source:
    with naming(str(path)), path.open("rb") as stream:
        check_size(path.stat().st_size, str(path))
        return read_source(stream, str(path), path.stem)


def folder_files(folder: Path, *patterns: str) -> Files:
    return {
        PurePosixPath(path.relative_to(folder).as_posix()): partial(load_file, path)
        for pattern in patterns
        for path in folder.glob(pattern)
        if not any(map(is_hidden, path.relative_to(folder).parts))
    }


def _load_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, archive_name: str) -> Source:
    name = f"{archive_name}: {member.filename!r}"
    if member.flag_bits & 1:
        raise InputError(f"{name}: protected by a password; unpack the archive first")
    with naming(name), archive.open(member) as stream:
        return read_source(stream, name, PurePosixPath(member.filename).stem)


@contextmanager
def zip_files(stream: IO[bytes], name: str) -> Iterator[Files]:
    """The JSON and text files of an archive. Nothing is unpacked to disk."""
    with naming(name):
        # Slack writes names in UTF-8 without setting the flag that says so.
        archive = zipfile.ZipFile(stream, metadata_encoding="utf-8")
    with archive:
        if len(archive.filelist) > MAX_ZIP_MEMBERS:
            raise InputError(f"{name}: more than the limit of {MAX_ZIP_MEMBERS:,} files a zip")
        members = {
            path: member
            for member in archive.infolist()
            if (path := PurePosixPath(member.filename.replace("\\", "/"))).suffix
            in (".json", ".txt")
            and not any(map(is_hidden, path.parts))
        }
        # zipfile yields no more than the size that a member declares.
        for member in members.values():
            check_size(member.file_size, f"{name}: {member.filename!r}")
        if sum(member.file_size for member in members.values()) > MAX_UNPACKED_BYTES:
            limit = MAX_UNPACKED_BYTES // MIB
            raise InputError(f"{name}: unpacks to more than the limit of {limit:,} MiB a zip")
        yield {
            path: partial(_load_member, archive, member, name) for path, member in members.items()
        }


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Turn a failure to open or unpack into one line that names the file."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{name}: {error.strerror or error}") from None
    except _DAMAGE as error:
        raise InputError(f"{name}: cannot be unpacked: {error}") from None
