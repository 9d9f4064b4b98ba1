"""Telling whether two runs, or two machines, have the same model."""

import hashlib
from importlib.metadata import version
from pathlib import Path

from spacy.util import get_package_path, is_package

_READY = Path(__file__).parents[1] / "ready"


def fingerprint(model: str | None) -> str:
    """A digest of this release and the weights, wherever they are stored.

    The ready weights always count, since another model may use the ready segmenter.
    """
    digest = hashlib.sha256(version("spacy-discourse").encode())
    folders = [_READY]
    if model is not None:
        folders.append(get_package_path(model) if is_package(model) else Path(model))
    for folder in folders:
        for file in sorted(folder.rglob("*")):
            parts = file.relative_to(folder).parts
            is_noise = any(part.startswith((".", "__pycache__")) for part in parts)
            if file.is_file() and not is_noise:
                with file.open("rb") as stream:
                    digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()
