"""Where the two halves meet: decisions bind the code, and what recurs becomes a decision."""

from core.binding import audit, backlog, check, drafts, following, schema, status
from core.snapshot import Part

__all__ = ["PARTS", "audit", "schema", "status"]

PARTS = (
    Part(half="goals", check=check.manifests, index=backlog.index),
    Part(half="goals", check=check.unread_rules),
    Part(half="decisions", check=check.records, index=following.index),
    Part(half="decisions", check=check.settings),
    Part(half="decisions", report=drafts.offer, index=drafts.index),
)
