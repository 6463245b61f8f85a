"""What the records can teach: patterns, likenesses, and the context for a piece of work."""

from core.knowledge import patterns
from core.snapshot import Part

PARTS: tuple[Part, ...] = (Part(half="decisions", index=patterns.index),)
