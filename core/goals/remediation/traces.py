"""Structured traces: a log for each session, and for each goal what an audit learns from."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal

import msgspec

from core.goals.remediation.run import Run
from core.plan import Plan, Store
from core.snapshot import Snapshot

SESSIONS = "docs/acis/traces"
PROCESS = ".acis/traces"
Kind = Literal["lifecycle", "decision", "knowledge", "skill", "effectiveness", "blocker"]
_FOLDERS = {
    "decision": "decisions",
    "knowledge": "knowledge",
    "skill": "skills",
    "effectiveness": "effectiveness",
}


def trace(
    run: Run, now: datetime, phase: str, message: str, kind: Kind, details: dict[str, Any]
) -> dict[str, Any]:
    loop = "middle" if phase == "discover" else "inner"
    hints = {
        "pattern_candidate": kind == "decision",
        "skill_candidate": details.get("event") == "candidate",
        "tags": details.pop("tags", []),
    }
    return {
        "trace_id": f"T-{run.goal}-{run.traces:04}",
        "timestamp": now,
        "session_id": run.session,
        "goal_id": run.goal,
        "location": {"loop": loop, "phase": phase, "iteration": len(run.iterations)},
        "trace_type": kind,
        "message": message,
        kind: details,
        "process_auditor_hints": hints,
    }


def logged(snapshot: Snapshot, run: Run, traces: Sequence[dict[str, Any]], summary: str) -> Plan:
    added: dict[str, bytes] = {}
    for one in traces:
        paths = [f"{SESSIONS}/{run.session}/trace-log.jsonl"]
        if folder := _FOLDERS.get(one["trace_type"]):
            paths.append(f"{PROCESS}/{folder}/{run.goal}.jsonl")
        for path in paths:
            added[path] = added.get(path, b"") + msgspec.json.encode(one) + b"\n"
    if summary:
        added[f"{SESSIONS}/{run.session}/summary.md"] = f"{summary}\n\n".encode()
    read = snapshot.ledger.tree.read
    return Plan(*(Store(path, (read(path) or b"") + more) for path, more in added.items()))
