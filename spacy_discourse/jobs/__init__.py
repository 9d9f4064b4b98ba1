"""Parsing more than fits in memory or on one core: batches, what runs them, and shards."""

from .batches import Batch, make_batches
from .job import Job
from .running import run

__all__ = ["Batch", "Job", "make_batches", "run"]
