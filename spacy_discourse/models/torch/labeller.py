"""The label of each pair in the grid."""

from torch import Tensor, nn

from .network import with_more_labels


class Labeller(nn.Module):
    """Each unit also votes on its own. Through the narrow cells alone, labels are learnt slowly."""

    def __init__(self, *, unit_width: int, width: int, n_labels: int, dropout: float) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.from_cell = nn.Linear(width, n_labels)
        self.from_child = nn.Linear(unit_width, n_labels)
        self.from_head = nn.Linear(unit_width, n_labels)
        for parameter in (*self.from_child.parameters(), *self.from_head.parameters()):
            nn.init.zeros_(parameter)

    def resize(self, n_labels: int) -> None:
        self.from_cell = with_more_labels(self.from_cell, n_labels)
        self.from_child = with_more_labels(self.from_child, n_labels)
        self.from_head = with_more_labels(self.from_head, n_labels)

    def forward(self, units: Tensor, cells: Tensor) -> Tensor:
        """Logits (windows, child, head, labels)."""
        units = self.dropout(units)
        votes = self.from_child(units).float()[:, :, None] + self.from_head(units).float()[:, None]
        return self.from_cell(cells).float() + votes
