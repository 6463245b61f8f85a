"""Looking back: reminders, the monthly review, improvement drafts and the dashboard."""

from core.insights import dashboard, drafts, export, review, site, waiting
from core.plan import Plan
from core.snapshot import Part, Snapshot, Step

__all__ = ["PARTS", "export", "site"]


def _for_goals_alone(step: Step) -> Step:
    def run(snapshot: Snapshot) -> Plan:
        return Plan() if snapshot.mode("decisions") == "on" else step(snapshot)

    return run


# Each is a part of its own, so that a fault in one leaves the others running.
PARTS = (
    Part(half="decisions", due=waiting.remind),
    Part(half="decisions", due=review.due),
    Part(half="decisions", due=drafts.due),
    Part(half="decisions", due=dashboard.refresh, index=dashboard.after_push),
    Part(half="goals", due=_for_goals_alone(review.due)),
    Part(
        half="goals",
        due=_for_goals_alone(dashboard.refresh),
        index=_for_goals_alone(dashboard.after_push),
    ),
)
