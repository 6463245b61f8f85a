"""From a goal to a verified fix."""

from core.snapshot import Part

PART = Part(half="goals")
