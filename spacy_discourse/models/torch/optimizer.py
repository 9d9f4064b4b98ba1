"""Torch's fused optimizers, with the settings of Thinc's."""

from typing import Any

import torch
from thinc.api import Optimizer

from .network import Network
from .precision import HalfWeights
from .pretrained import Pretrained


def create_optimizer(
    network: Network, half: HalfWeights, settings: Optimizer
) -> torch.optim.Optimizer:
    modules = [module for module in network.modules() if isinstance(module, Pretrained)]
    pretrained = [p for module in modules for p in module.parameters()]
    taken = set(pretrained)
    fresh = [p for p in network.parameters() if p not in taken]
    groups: list[dict[str, Any]] = [
        {"params": list(map(half.full, pretrained)), "factor": 1.0},
        {"params": list(map(half.full, fresh)), "factor": network.head_rate_factor},
    ]
    if not settings.b1 and not settings.b2:  # how Thinc spells plain SGD
        return torch.optim.SGD(groups, weight_decay=settings.L2, fused=True)
    betas = (settings.b1, settings.b2)
    return torch.optim.AdamW(
        groups, betas=betas, eps=settings.eps, weight_decay=settings.L2, fused=True
    )
