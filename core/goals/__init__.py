"""Goals: what a reviewer said once, counted everywhere and kept from coming back."""

from core.goals import extraction, remediation
from core.snapshot import Part

PARTS = (extraction.PART, remediation.PART, Part(half="goals"))
