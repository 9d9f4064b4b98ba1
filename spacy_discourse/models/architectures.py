"""The architectures of the ready parser and segmenter."""

from typing import Any

from spacy.util import registry
from thinc.api import Model

READY_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


@registry.architectures("spacy_discourse.PairGrid.v1")
def build_pair_grid_v1(
    encoder: Any,
    window: int = 32,
    reach: int = 10,
    recall: int = 6,
    width: int = 128,
    depth: int = 2,
    dropout: float = 0.1,
    head_rate_factor: float = 10.0,
) -> Model:
    """`encoder` is a `WindowedEncoder`, or any Thinc layer from Docs to token vectors."""
    from .torch.encoders import TokenEncoder
    from .torch.pair_grid import PairGrid
    from .torch.wrapper import resize_output, wrap

    tok2vec = encoder if isinstance(encoder, Model) else None
    network = PairGrid(
        encoder if tok2vec is None else TokenEncoder(),
        window=window,
        reach=reach,
        recall=recall,
        width=width,
        depth=depth,
        dropout=dropout,
        head_rate_factor=head_rate_factor,
    )
    signature = f"PairGrid.v1 {network.encoder.name} {width}x{depth}"
    return wrap(
        "pair_grid", network, tok2vec=tok2vec, signature=signature, resize_output=resize_output
    )


@registry.architectures("spacy_discourse.WindowedEncoder.v1")
def build_windowed_encoder_v1(
    name: str = READY_ENCODER,
    max_pieces: int = 512,
    max_unit_pieces: int = 64,
    frozen_layers: int = 0,
    dropout: float = 0.1,
    adversary: float = 0.0,
) -> Any:
    """`name` is any Hugging Face encoder with a fast tokenizer, or a folder that holds one.

    With an `adversary` above 0, training reads each batch twice: the second time, its embeddings
    are nudged against the model by that share of their length.
    """
    from .torch.encoders import WindowedEncoder

    return WindowedEncoder(
        name=name,
        max_pieces=max_pieces,
        max_unit_pieces=max_unit_pieces,
        frozen_layers=frozen_layers,
        dropout=dropout,
        adversary=adversary,
    )


@registry.architectures("spacy_discourse.Boundaries.v1")
def build_boundaries_v1(name: str = READY_ENCODER, depth: int = 4, dropout: float = 0.1) -> Model:
    """The segmenter, over the first `depth` layers of a Hugging Face encoder."""
    from .torch.boundaries import Boundaries
    from .torch.wrapper import wrap

    network = Boundaries(name=name, depth=depth, dropout=dropout)
    return wrap("boundaries", network, signature=f"Boundaries.v1 {name} {depth}")
