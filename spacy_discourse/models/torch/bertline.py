"""BERTLine: a transformer reads each candidate pair of units on its own.

encoder   is fine-tuned to tell links from other pairs, and then frozen.
linker    scores links from the encoder's [CLS] vectors and the pair's structure.
labeller  is a second transformer, which learns labels and links, and predicts only labels.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import spacy
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ...errors import InputError
from ...pairs import Ints, PairScores
from ..bertline import LESSON_KEY, Lesson, candidates
from ..conversation import NO_LABEL, Conversation
from .bertline_cache import VectorCache
from .bertline_parts import CrossEncoder, Linker
from .network import Assets, Network
from .wrapper import shim_of

_PARTS = {"encoder": CrossEncoder, "linker": Linker, "labeller": CrossEncoder}
_LINKER_BATCH = 4096  # pairs


class BERTLine(Network):
    def __init__(
        self,
        *,
        name: str,
        reach: int,
        max_unit_pieces: int,
        width: int,
        dropout: float,
        structure: bool,
        multitask: bool,
        min_link: float,
        stages: Sequence[str],
        earlier: Path | None,
        cache: Path | None,
    ) -> None:
        super().__init__()
        self.name = name
        self.reach = reach
        self.max_unit_pieces = max_unit_pieces
        self.linker_settings = {"width": width, "dropout": dropout, "structure": structure}
        self.multitask = multitask
        self.min_link = min_link
        self.stages = stages
        self.earlier = earlier
        self.cache_setting = cache

    def initialize(self, inputs: Sequence[Conversation], n_labels: int) -> None:
        parts = _parts_of(self.earlier) if self.earlier else {}
        limit = self.max_unit_pieces
        if "encoder" in self.stages:
            parts["encoder"] = CrossEncoder.download(self.name, max_unit_pieces=limit)
            parts.pop("linker", None)  # it knows only the earlier encoder's vectors
        if "encoder" not in parts:
            raise InputError('Train the stage "encoder" too, or take it with --paths.earlier.')
        if "linker" in self.stages:
            width = parts["encoder"].width
            parts["linker"] = Linker({**self.linker_settings, "encoder_width": width})
        if "labeller" in self.stages:
            parts["labeller"] = CrossEncoder.download(
                self.name, max_unit_pieces=limit, n_labels=n_labels
            )
        elif "labeller" in parts and parts["labeller"].assets["n_labels"] != n_labels:
            raise InputError(f"{self.earlier}: its labeller has other labels than this corpus")
        self._adopt(parts)
        self.use_cache(self.cache_setting)

    def build(self, assets: Assets) -> None:
        self._adopt({stage: _PARTS[stage](part) for stage, part in assets.items()})
        self.use_cache(None)  # a saved pipeline needs none of the folders of its training

    def _adopt(self, parts: dict[str, Any]) -> None:
        self.parts: Any = nn.ModuleDict(parts)
        self.assets = {stage: part.assets for stage, part in parts.items()}

    def use_cache(self, folder: Path | None) -> None:
        self._cache_folder = folder
        self._cache: VectorCache | None = None

    def resize(self, n_labels: int) -> None:
        if "labeller" in self.parts:
            self.parts["labeller"].resize(n_labels)

    def losses(self, inputs: Sequence[Conversation]) -> Iterator[Tensor]:
        lessons = [c.doc.user_data.get(LESSON_KEY, Lesson("none")) for c in inputs]
        stages = {lesson.stage for lesson in lessons}
        if len(stages) != 1 or (stage := stages.pop()) not in self.stages:
            raise ValueError(
                "BERTLine learns from the batches of spacy_discourse.Stages.v1, given the same "
                "stages as the model. See configs/bertline.cfg."
            )
        pairs = [
            candidates(conversation, self.reach) if lesson.pairs is None else np.array(lesson.pairs)
            for conversation, lesson in zip(inputs, lessons, strict=True)
        ]
        linked, labels = _targets(inputs, pairs).to(self.device).T
        if stage == "linker":
            vectors = self._frozen_vectors(inputs, pairs, remember=True)
            features = torch.cat(
                list(map(self.parts[stage].inputs, vectors, inputs, pairs, strict=True))
            )
            yield _link_loss(self.parts[stage](features), linked) / len(linked)
            return
        if stage == "encoder":
            self._cache = None
        part = self.parts[stage]
        rows = [row for some in map(part.rows, inputs, pairs, strict=True) for row in some]
        n_labelled = (labels != NO_LABEL).sum().clamp(min=1)
        for batch, vectors in part.batches(rows):
            tasks = []
            if stage == "encoder" or self.multitask:
                tasks.append(_link_loss(part.link(vectors)[:, 0], linked[batch]) / len(rows))
            if stage == "labeller":
                tasks.append(_label_loss(part.label(vectors), labels[batch]) / n_labelled)
            yield torch.stack(tasks).mean()

    def predict(self, inputs: Sequence[Conversation]) -> list[PairScores]:
        pairs = [candidates(conversation, self.reach) for conversation in inputs]
        vectors = self._frozen_vectors(inputs, pairs, remember=self._cache_folder is not None)
        scores = list(map(self._links, vectors, inputs, pairs, strict=True))
        return self._labelled(scores, inputs) if "labeller" in self.parts else scores

    def _frozen_vectors(
        self, inputs: Sequence[Conversation], pairs: Sequence[Ints], *, remember: bool
    ) -> Sequence[Tensor]:
        encoder = self.parts["encoder"]
        rows = list(map(encoder.rows, inputs, pairs, strict=True))
        if not remember:
            return encoder.vectors(rows)
        self._cache = self._cache or VectorCache(encoder, self._cache_folder)
        return self._cache.vectors(rows)

    def _links(self, vectors: Tensor, conversation: Conversation, pairs: Ints) -> PairScores:
        """The pairs that are worth labelling. Until there is a linker, the encoder scores them."""
        if "linker" in self.parts:
            features = self.parts["linker"].inputs(vectors, conversation, pairs)
            logits = torch.cat(list(map(self.parts["linker"], features.split(_LINKER_BATCH))))
        else:
            logits = self.parts["encoder"].link(vectors)[:, 0].float()
        link, (head, child) = logits.sigmoid().cpu().numpy(), pairs.T
        root = np.ones(len(conversation), np.float32)
        np.multiply.at(root, child, 1 - link)
        label, label_score = np.zeros_like(head), np.zeros_like(link)
        scores = PairScores(head, child, link, label, label_score, root, conversation.turn)
        likely = link >= self.min_link
        likely[scores.best_per_child(np.ones_like(likely))] = True
        return scores.select(likely)

    def _labelled(
        self, scores: Sequence[PairScores], inputs: Sequence[Conversation]
    ) -> list[PairScores]:
        labeller = self.parts["labeller"]
        pairs = [np.stack([some.head, some.child], -1) for some in scores]
        vectors = labeller.vectors(list(map(labeller.rows, inputs, pairs, strict=True)))
        best = (labeller.label(some).float().softmax(-1).cpu().max(-1) for some in vectors)
        return [
            replace(some, label=label.numpy(), label_score=score.numpy())
            for some, (score, label) in zip(scores, best, strict=True)
        ]


def network_of(nlp: spacy.Language) -> BERTLine | None:
    models = (getattr(pipe, "model", None) for _, pipe in nlp.pipeline)
    networks = (shim_of(model).network for model in models if model and model.name == "bertline")
    return next((network for network in networks if isinstance(network, BERTLine)), None)


def _parts_of(pipeline: Path) -> dict[str, Any]:
    network = network_of(spacy.load(pipeline))
    if network is None:
        raise InputError(f"{pipeline}: not a BERTLine pipeline, so it has no stages to take")
    return dict(network.parts)


def _targets(inputs: Sequence[Conversation], pairs: Sequence[Ints]) -> Tensor:
    """(pairs, 2): whether each pair is linked, and its label or NO_LABEL."""
    targets = []
    for conversation, some in zip(inputs, pairs, strict=True):
        gold = {(head, child): (1, label) for head, child, label in conversation.gold.tolist()}
        targets += [gold.get((head, child), (0, NO_LABEL)) for head, child in some.tolist()]
    return torch.tensor(targets)


def _link_loss(logits: Tensor, linked: Tensor) -> Tensor:
    return F.binary_cross_entropy_with_logits(logits.float(), linked.float(), reduction="sum")


def _label_loss(logits: Tensor, labels: Tensor) -> Tensor:
    return F.cross_entropy(logits.float(), labels, ignore_index=NO_LABEL, reduction="sum")
