"""The weights that ship inside the package, stored as int8."""

import json
from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import Any

import safetensors.torch
import srsly
from thinc.api import Model

from ..int8.weights import quantise
from .wrapper import shim_of

FOLDER = Path(__file__).parents[2] / "ready"
# Training leaves these as they were, so the parser and the segmenter share one copy.
_EMBEDDINGS, _EMBEDDINGS_FILE = "word_embeddings.", "word-embeddings.safetensors"


def fits(model: Model, name: str) -> bool:
    return model.attrs.get("signature") == _about(name)["signature"]


def labels(name: str) -> list[str]:
    return _about(name)["labels"]


@cache
def _about(name: str) -> dict[str, Any]:
    return srsly.read_json(FOLDER / name / "model.json")


def load(model: Model, name: str) -> list[str]:
    """Put the ready weights into the model, and return their labels."""
    if not fits(model, name):
        raise ValueError(
            f"The ready {name} weights fit only the default architecture. Train this model with "
            "`spacy train` or `nlp.initialize`, or load a trained pipeline."
        )
    about, shim = deepcopy(_about(name)), shim_of(model)
    stored = safetensors.torch.load_file(FOLDER / name / "weights.safetensors")
    for key, weight in safetensors.torch.load_file(FOLDER / _EMBEDDINGS_FILE).items():
        stored[about["embeddings"] + key] = weight
    shim.load(about["assets"], stored, (FOLDER / name / "graph.onnx").read_bytes())
    model.set_dim("nO", len(about["labels"]) or 1, force=True)
    return about["labels"]


def save(model: Model, labels: list[str], folder: Path) -> None:
    shim = shim_of(model)
    stored = quantise(shim.weights())
    keys = [key for key in stored if _EMBEDDINGS in key]
    prefix = keys[0].partition(_EMBEDDINGS)[0]
    embeddings = {key.removeprefix(prefix): stored.pop(key) for key in keys}
    about = {"signature": model.attrs["signature"], "labels": labels, "embeddings": prefix}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "model.json").write_text(json.dumps({**about, "assets": shim.network.assets}))
    (folder / "weights.safetensors").write_bytes(safetensors.torch.save(stored))
    (folder / "graph.onnx").write_bytes(shim.graph())
    (folder.parent / _EMBEDDINGS_FILE).write_bytes(safetensors.torch.save(embeddings))
