"""Looking back: reminders, the monthly review, improvement drafts and the dashboard."""

from core.snapshot import Part

PARTS: tuple[Part, ...] = ()
