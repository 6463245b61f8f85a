"""From a goal to a verified fix."""

from core.goals.remediation import commands
from core.snapshot import Part

PART = Part(half="goals", due=commands.due)
