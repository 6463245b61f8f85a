"""Asking models what has to be decided, and holding the code to what then is."""

from core.discovery import binding, check, commands, consult, errands
from core.snapshot import Part

__all__ = ["PARTS", "binding", "commands", "consult"]

PARTS = (Part(half="goals", check=check.check, due=errands.resume),)
