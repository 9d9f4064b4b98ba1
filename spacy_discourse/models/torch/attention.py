"""Attention written out, for where torch's fused kernel is slow: short rows, and CPU training."""

from typing import Any

from torch import Tensor

HIDDEN = -1e4  # added to the logit of a key that may not be seen; finite in every precision


def attend(query: Tensor, key: Tensor, value: Tensor, bias: Tensor | None, scale: float) -> Tensor:
    """All are (rows, heads, positions, width). The logits stay in 16 bits under autocast."""
    logits = (query * scale) @ key.mT
    if bias is not None:
        logits += bias.clamp(min=HIDDEN).to(logits.dtype)
    return logits.softmax(-1) @ value


def register_plain_attention() -> None:
    """Offer `attend` to Hugging Face encoders, as "plain"."""
    from transformers import AttentionInterface
    from transformers.masking_utils import AttentionMaskInterface, eager_mask

    AttentionInterface.register("plain", _attend_for_transformers)
    AttentionMaskInterface.register("plain", eager_mask)


def _attend_for_transformers(
    module: Any,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: Tensor | None,
    scaling: float | None = None,
    **_: Any,
) -> tuple[Tensor, None]:
    attended = attend(query, key, value, attention_mask, scaling or query.size(-1) ** -0.5)
    return attended.transpose(1, 2).contiguous(), None
