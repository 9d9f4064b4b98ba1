"""Weights as int8, with a scale for each row."""

import torch
from torch import Tensor

Weights = dict[str, Tensor]

SCALE = "_scale"  # ends the name of a matrix's scales
_SMALLEST = 20_000  # smaller matrices cost little, and rounding them costs more


def is_worth_quantising(weight: Tensor) -> bool:
    return weight.dim() == 2 and weight.numel() >= _SMALLEST


def quantise(weights: Weights) -> Weights:
    """What is int8 already stays as it is."""
    stored = dict(weights)
    for name, weight in weights.items():
        if weight.is_floating_point() and is_worth_quantising(weight):
            scale = weight.abs().amax(dim=1).clamp(min=1e-12) / 127
            stored[name] = (weight / scale[:, None]).round_().to(torch.int8)
            stored[name + SCALE] = scale
    return stored


def expand(stored: Weights) -> Weights:
    return {
        name: weight * stored[name + SCALE][:, None] if name + SCALE in stored else weight
        for name, weight in stored.items()
        if name.removesuffix(SCALE) == name or name.removesuffix(SCALE) not in stored
    }
