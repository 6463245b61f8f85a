"""From a review comment to a goal, when it states a rule that can be counted."""

from core.goals.extraction import commands  # noqa: F401  (declares them)
from core.goals.extraction.asking import ask_later
from core.goals.extraction.recording import read_thread
from core.snapshot import Part, in_turn

PART = Part(half="goals", observe=lambda snapshot: in_turn(snapshot, read_thread, ask_later))
