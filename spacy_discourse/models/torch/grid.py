"""The grid of unit pairs: a row for each child, a column for each head."""

import torch
from torch import Tensor, nn

from .attention import HIDDEN, attend
from .features import N_FEATURES

_HEADS = 4


class Grid(nn.Module):
    def __init__(self, *, unit_width: int, width: int, depth: int, dropout: float) -> None:
        super().__init__()
        self.project = nn.Sequential(nn.Dropout(dropout), nn.Linear(unit_width, 4 * width))
        self.product = nn.Linear(width, width)
        self.features = nn.Linear(N_FEATURES, width, bias=False)
        nn.init.normal_(self.features.weight, std=0.3)
        self.layers = nn.ModuleList(AxialLayer(width) for _ in range(depth))
        self.output = nn.Sequential(nn.LayerNorm(width), nn.GELU())

    def forward(self, units: Tensor, features: Tensor, mask: Tensor) -> Tensor:
        """units (windows, units, unit_width) to cells (windows, child, head, width)."""
        child, head, child_factor, head_factor = self.project(units).chunk(4, dim=-1)
        product = self.product(child_factor[:, :, None] * head_factor[:, None])
        cells = child[:, :, None] + head[:, None] + product + self.features(features)
        for layer in self.layers:
            cells = layer(cells, mask)
        return self.output(cells)


class AxialLayer(nn.Module):
    """Attention along rows and columns: rival parents see each other, and so do siblings."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.along_row = nn.Linear(width, 3 * width)
        self.along_column = nn.Linear(width, 3 * width)
        self.merge = nn.Linear(2 * width, width)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, width)
        )

    def forward(self, cells: Tensor, mask: Tensor) -> Tensor:
        normed = self.norm(cells)
        rows = _attend(self.along_row(normed), mask)
        columns = _attend(self.along_column(normed.transpose(1, 2)), mask).transpose(1, 2)
        cells = cells + self.merge(torch.cat([rows, columns], dim=-1))
        return cells + self.feed_forward(cells)


def _attend(packed: Tensor, mask: Tensor) -> Tensor:
    """Self-attention over the third axis of packed (windows, lines, units, 3 * width)."""
    windows, lines, units, _ = packed.shape
    query, key, value = packed.reshape(windows * lines, units, 3, _HEADS, -1).permute(2, 0, 3, 1, 4)
    bias = (~mask * HIDDEN)[:, None].expand(-1, lines, -1).reshape(windows * lines, 1, 1, units)
    attended = attend(query, key, value, bias, query.size(-1) ** -0.5)
    return attended.transpose(1, 2).reshape(windows, lines, units, -1)
