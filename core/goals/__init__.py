"""Goals: what a reviewer said once, counted everywhere and kept from coming back."""

from core.goals import batches, check, commands, extraction, progress, remediation, report
from core.snapshot import Part

__all__ = ["PARTS", "commands"]

PART = Part(
    half="goals", check=check.check, report=report.report, index=progress.index, due=progress.due
)
PARTS = (extraction.PART, remediation.PART, batches.PART, PART)
