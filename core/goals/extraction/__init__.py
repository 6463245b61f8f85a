"""From a review comment to a goal, when it states a rule that can be counted."""

from core.goals.extraction.recording import observe
from core.snapshot import Part

PART = Part(half="goals", observe=observe)
