"""Mixed precision without converting every weight on every call."""

from functools import cache

import torch
from torch import Tensor, nn


@cache
def half_type(device: torch.device, *, training: bool) -> torch.dtype | None:
    """The 16-bit type that this device computes in faster than float32, if there is one."""
    if device.type == "cuda":
        if torch.cuda.is_bf16_supported(including_emulation=False):
            return torch.bfloat16
        return None if training else torch.float16  # its gradients would underflow
    cpu = torch.cpu.get_capabilities()
    return torch.bfloat16 if cpu.get("avx512_bf16") or cpu.get("amx_bf16") else None


class HalfWeights:
    """Puts a network's linear layers in 16 bits, and keeps the float32 weights for the optimizer.

    Autocast alone would convert them on each call, which is most of the time for a short chat.
    """

    def __init__(self) -> None:
        self._full: dict[Tensor, Tensor] = {}
        self.dtype: torch.dtype | None = None

    def convert(self, network: nn.Module, dtype: torch.dtype | None) -> None:
        """With None, go back to float32."""
        if dtype == self.dtype:
            return
        self.dtype = dtype
        for layer in network.modules():
            for weight in layer.parameters() if isinstance(layer, nn.Linear) else ():
                if weight not in self._full:
                    self._full[weight] = weight.data
                weight.data = self._full[weight].to(dtype or torch.float32)

    def full(self, weight: Tensor) -> Tensor:
        return self._full.get(weight, weight)

    def collect_gradients(self) -> None:
        """Move gradients to the float32 weights, reusing their buffers."""
        for weight, full in self._full.items():
            if weight.grad is None:
                full.grad = None
            elif full.grad is None:
                full.grad = weight.grad.float()
            else:
                full.grad.copy_(weight.grad)

    def refresh(self) -> None:
        """After the optimizer has changed the float32 weights."""
        for weight, full in self._full.items():
            if weight.grad is not None:
                weight.data.copy_(full)
