"""A Hugging Face encoder, which needs the hub only before it is saved.

Importing an encoder's code takes seconds, so it waits until layers are really built.
"""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..pieces import PieceTokenizer
from .attention import register_plain_attention
from .network import Assets

_OPTIONS: dict[str, Any] = {"dtype": torch.float32, "attn_implementation": "eager"}

# The families whose accuracy in int8 has been measured.
_INT8_FAMILIES = ("bert", "roberta")


class Pretrained(nn.Module):
    def __init__(self, transformer: Any, assets: Assets) -> None:
        super().__init__()
        register_plain_attention()
        if hasattr(transformer, "pooler"):
            transformer.pooler = None
        self.transformer = transformer
        self.assets = assets
        self.width: int = transformer.config.hidden_size
        self.tokenizer = PieceTokenizer(assets)

    @classmethod
    def download(cls, name: str, *, dropout: float, depth: int | None = None) -> Pretrained:
        """With `depth`, only that many of the first layers are kept."""
        from transformers import AutoConfig, AutoModel, AutoTokenizer

        config = AutoConfig.from_pretrained(name)
        config.num_hidden_layers = min(depth or config.num_hidden_layers, config.num_hidden_layers)
        for key, value in config.to_dict().items():
            if "dropout" in key and isinstance(value, float):
                # Drawing a random number for every attention weight is slow on a CPU.
                setattr(config, key, 0.0 if "attention" in key else dropout)
        # By default, a model on a GPU would fetch compiled kernels from the hub and run them.
        transformer = AutoModel.from_pretrained(name, config=config, use_kernels=False, **_OPTIONS)
        tokenizer = AutoTokenizer.from_pretrained(name)
        assets = {
            "config": json.loads(config.to_json_string(use_diff=False)),
            "tokenizer": tokenizer.backend_tokenizer.to_str(),
            "max_length": min(tokenizer.model_max_length, config.max_position_embeddings),
        }
        return cls(transformer, assets)

    @classmethod
    def build(cls, assets: Assets) -> Pretrained:
        from transformers import AutoConfig, AutoModel
        from transformers.initialization import no_init_weights

        with no_init_weights():
            config = AutoConfig.for_model(**assets["config"])
            return cls(AutoModel.from_config(config, **_OPTIONS), assets)

    def freeze(self, n_layers: int = 0) -> None:
        """Keep the word embeddings as they are, and the lowest `n_layers` with all below them."""
        self.transformer.get_input_embeddings().requires_grad_(False)
        if n_layers:
            layers = next(m for m in self.transformer.modules() if isinstance(m, nn.ModuleList))
            self.transformer.requires_grad_(False)
            layers[n_layers:].requires_grad_(True)

    def forward(self, rows: Sequence[list[int]]) -> Tensor:
        """Piece ids to vectors (rows, pieces, width). Special tokens are added and removed here."""
        tokenizer, device = self.tokenizer, self.transformer.device
        length = tokenizer.padded_length(max(map(len, rows)))
        pad_id = self.transformer.config.pad_token_id or 0
        ids, mask = pad(
            [tokenizer.opening + row + tokenizer.closing for row in rows], pad_id, length
        )
        self.choose_attention(fused=not self.training or device.type != "cpu")
        output = self.transformer(input_ids=ids.to(device), attention_mask=mask.to(device))
        return output.last_hidden_state[:, len(tokenizer.opening) :]

    def forward_one(self, ids: Tensor) -> Tensor:
        """One row, which needs no padding and no mask: (pieces,) to (1, pieces, width)."""
        opening, closing = map(ids.new_tensor, (self.tokenizer.opening, self.tokenizer.closing))
        vectors = self.transformer(torch.cat([opening, ids, closing])[None]).last_hidden_state
        return vectors.narrow(1, len(opening), ids.size(0))

    def choose_attention(self, *, fused: bool) -> None:
        """On long rows the fused kernel predicts twice as fast, but on a CPU it trains slowly."""
        wanted, transformer = "sdpa" if fused else "plain", self.transformer
        present = transformer.config._attn_implementation
        if transformer._supports_attention_backend and present != wanted:
            transformer.set_attn_implementation(wanted)


def suits_int8(assets: Assets) -> bool:
    return assets["config"]["model_type"] in _INT8_FAMILIES


def pad(rows: Sequence[Any], fill: int = 0, length: int | None = None) -> tuple[Tensor, Tensor]:
    """Rows of integers as one tensor (rows, length, ...), and the mask of the real entries."""
    lengths = np.array([len(row) for row in rows])
    mask = np.arange(length or lengths.max()) < lengths[:, None]
    flat = np.concatenate(rows)
    padded = np.full(mask.shape + flat.shape[1:], fill, np.int64)
    padded[mask] = flat
    return torch.from_numpy(padded), torch.from_numpy(mask)
