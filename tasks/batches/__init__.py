"""The jobs that run a batch of goals."""

from tasks.batches import lead

__all__ = ["lead"]
