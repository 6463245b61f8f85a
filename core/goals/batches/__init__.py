"""Many goals fixed side by side, and merged into one proposal."""

from core.goals.batches import commands
from core.snapshot import Part

PART = Part(half="goals", observe=commands.observe, due=commands.due)
