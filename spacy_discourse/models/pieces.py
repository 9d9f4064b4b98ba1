"""A pretrained encoder's tokenizer. Unlike the encoder, it loads in a moment."""

from collections.abc import Sequence
from typing import Any

from tokenizers import Tokenizer

from .windows import round_up


class PieceTokenizer:
    def __init__(self, assets: dict[str, Any]) -> None:
        self.max_length: int = assets["max_length"]
        self._tokenizer = Tokenizer.from_str(assets["tokenizer"])
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        probe = self._tokenizer.encode("a")
        plain = [i for i, special in enumerate(probe.special_tokens_mask) if not special]
        self.opening: list[int] = probe.ids[: plain[0]]
        self.closing: list[int] = probe.ids[plain[-1] + 1 :]
        self.n_specials = len(self.opening + self.closing)

    def encode(self, texts: Sequence[str], *, offsets: bool = False) -> list[Any]:
        """An `Encoding` for each text, with no special tokens."""
        # A literal "[SEP]" in a chat stays text. Set on each call, since pickling forgets it.
        self._tokenizer.encode_special_tokens = True
        encode = self._tokenizer.encode_batch if offsets else self._tokenizer.encode_batch_fast
        return encode(list(texts), add_special_tokens=False)

    def padded_length(self, n_pieces: int) -> int:
        return min(round_up(n_pieces + self.n_specials), self.max_length)
