"""Registered decoders, which choose an acyclic set of links from a model's pair scores."""

from . import greedy, ilp, label_aware, mst, threshold

__all__ = ["greedy", "ilp", "label_aware", "mst", "threshold"]
