"""From a goal to a verified fix."""

from core.goals.remediation import commands, upkeep
from core.snapshot import Part

PART = Part(half="goals", observe=upkeep.observe, index=upkeep.index, due=commands.due)
