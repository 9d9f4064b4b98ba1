"""A Hugging Face encoder and its tokenizer, which need the hub only before they are saved."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AttentionInterface, AutoConfig, AutoModel, AutoTokenizer
from transformers.initialization import no_init_weights
from transformers.masking_utils import AttentionMaskInterface, eager_mask

from ..windows import round_up
from .attention import attend_for_transformers
from .network import Assets

_OPTIONS: dict[str, Any] = {"dtype": torch.float32, "attn_implementation": "eager"}

AttentionInterface.register("plain", attend_for_transformers)
AttentionMaskInterface.register("plain", eager_mask)


class Pretrained(nn.Module):
    def __init__(self, transformer: Any, assets: Assets) -> None:
        super().__init__()
        if hasattr(transformer, "pooler"):
            transformer.pooler = None
        self.transformer = transformer
        self.assets = assets
        self.width: int = transformer.config.hidden_size
        self.tokenizer = Tokenizer.from_str(assets["tokenizer"])
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        probe = self.tokenizer.encode("a")
        plain = [i for i, special in enumerate(probe.special_tokens_mask) if not special]
        self.opening: list[int] = probe.ids[: plain[0]]
        self.closing: list[int] = probe.ids[plain[-1] + 1 :]

    @classmethod
    def download(cls, name: str, *, dropout: float, depth: int | None = None) -> "Pretrained":
        """With `depth`, only that many of the first layers are kept."""
        config = AutoConfig.from_pretrained(name)
        config.num_hidden_layers = min(depth or config.num_hidden_layers, config.num_hidden_layers)
        for key, value in config.to_dict().items():
            if "dropout" in key and isinstance(value, float):
                # Drawing a random number for every attention weight is slow on a CPU.
                setattr(config, key, 0.0 if "attention" in key else dropout)
        transformer = AutoModel.from_pretrained(name, config=config, **_OPTIONS)
        tokenizer = AutoTokenizer.from_pretrained(name)
        assets = {
            "config": json.loads(config.to_json_string(use_diff=False)),
            "tokenizer": tokenizer.backend_tokenizer.to_str(),
            "max_length": min(tokenizer.model_max_length, config.max_position_embeddings),
        }
        return cls(transformer, assets)

    @classmethod
    def build(cls, assets: Assets) -> "Pretrained":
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

    def encode(self, texts: Sequence[str], *, offsets: bool = False) -> list[Any]:
        """An `Encoding` for each text, with no special tokens."""
        # A literal "[SEP]" in a chat stays text. Set on each call, since pickling forgets it.
        self.tokenizer.encode_special_tokens = True
        encode = self.tokenizer.encode_batch if offsets else self.tokenizer.encode_batch_fast
        return encode(list(texts), add_special_tokens=False)

    def padded_length(self, n_pieces: int) -> int:
        length = n_pieces + len(self.opening) + len(self.closing)
        return min(round_up(length), self.assets["max_length"])

    def forward(self, rows: Sequence[list[int]]) -> Tensor:
        """Piece ids to vectors (rows, pieces, width). Special tokens are added and removed here."""
        length = self.padded_length(max(map(len, rows)))
        ids, mask = pad([self.opening + row + self.closing for row in rows], length=length)
        device = self.transformer.device
        self._choose_attention(fused=not self.training or device.type != "cpu")
        pad_id = self.transformer.config.pad_token_id or 0
        output = self.transformer(
            input_ids=ids.masked_fill(~mask, pad_id).to(device), attention_mask=mask.to(device)
        )
        return output.last_hidden_state[:, len(self.opening) :]

    def _choose_attention(self, *, fused: bool) -> None:
        """On long rows the fused kernel predicts twice as fast, but on a CPU it trains slowly."""
        wanted = "sdpa" if fused else "plain"
        if not self.transformer._supports_attention_backend:
            return
        if self.transformer.config._attn_implementation != wanted:
            self.transformer.set_attn_implementation(wanted)


def pad(rows: Sequence[Any], fill: int = 0, length: int | None = None) -> tuple[Tensor, Tensor]:
    """Rows of integers as one tensor (rows, length, ...), and the mask of the real entries."""
    lengths = np.array([len(row) for row in rows])
    mask = np.arange(length or lengths.max()) < lengths[:, None]
    flat = np.concatenate(rows)
    padded = np.full(mask.shape + flat.shape[1:], fill, np.int64)
    padded[mask] = flat
    return torch.from_numpy(padded), torch.from_numpy(mask)
