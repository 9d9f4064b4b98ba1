"""What the shim needs from a network."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

# JSON data from which a network's layers are rebuilt offline: sizes, vocabularies and the like.
Assets = dict[str, Any]

# The word pieces, padding included, that a transformer reads at once on each kind of device.
BATCH_PIECES = {"cpu": 2048, "cuda": 32768}

# Runs an exported `forward_one` on each input.
Run = Callable[[Sequence[Sequence[np.ndarray]]], Iterator[Sequence[np.ndarray]]]


class Network(nn.Module):
    """The constructor takes settings only. Layers come from `initialize`, or `build` on loading."""

    assets: Assets
    # The learning rate of what is not pretrained, as a multiple of the optimizer's.
    head_rate_factor = 1.0
    # If set, `predict` may call it with the number of units just done, to move a progress bar.
    on_progress: Callable[[int], object] | None = None

    def initialize(self, inputs: Sequence[Any], n_labels: int) -> None:
        """Set `assets` and create the layers, ready to be trained on these inputs."""
        raise NotImplementedError

    def build(self, assets: Assets) -> None:
        """Set `assets` and create the layers, ready to receive saved weights."""
        raise NotImplementedError

    def resize(self, n_labels: int) -> None:
        """Make room for more labels."""
        raise NotImplementedError

    def losses(self, inputs: Sequence[Any]) -> Iterator[Tensor]:
        """The batch's loss in parts, each backpropagated before the next is computed."""
        raise NotImplementedError

    def predict(self, inputs: Sequence[Any]) -> list[Any]:
        raise NotImplementedError

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device


class Int8Network(Network):
    """A network that can also predict through ONNX Runtime, with no torch layers built."""

    def open(self, assets: Assets) -> None:
        """Set `assets`, and prepare all that `predict` needs when it is given `run`."""
        raise NotImplementedError

    @property
    def suits_int8(self) -> bool:
        raise NotImplementedError

    def forward_one(self, *tensors: Any) -> Any:
        """What is exported: tensors of one unpadded input, whose first axes may be any length."""
        raise NotImplementedError

    def example(self) -> tuple[Tensor, ...]:
        """Arguments for `forward_one`."""
        raise NotImplementedError

    def predict(self, inputs: Sequence[Any], run: Run | None = None) -> list[Any]:
        raise NotImplementedError


@torch.no_grad()
def with_more_labels(old: nn.Linear, n_labels: int) -> nn.Linear:
    """A copy of a label layer with room for more labels, which start out unlikely."""
    new = nn.Linear(old.in_features, n_labels, device=old.weight.device)
    new.weight.zero_()[: old.out_features] = old.weight
    new.bias.fill_(old.bias.min())[: old.out_features] = old.bias
    return new
