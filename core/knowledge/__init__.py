"""What the records can teach: patterns, likenesses, and the context for a piece of work."""

from core.knowledge import advice, agents, handing, patterns, queries
from core.snapshot import Part

__all__ = ["PARTS", "handing", "queries"]

PARTS = (
    Part(half="decisions", check=advice.check, report=advice.report, index=patterns.index),
    Part(half="decisions", check=agents.check),
)
