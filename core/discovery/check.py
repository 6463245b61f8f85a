"""What a change does to the manifests and the panel. The gate itself judges their rules."""

from collections.abc import Iterator

from core.discovery.manifest import MANIFESTS, read_shelf
from core.errors import Invalid
from core.panel import PANEL_PATH, read_panel
from core.plan import Check, Finding, Level, Plan, Verdict, failed
from core.snapshot import Snapshot
from core.text import Text, joined, say
from core.tree import Tree


def check(snapshot: Snapshot) -> Plan:
    found = list(_problems(snapshot))
    if not found:
        return Plan()
    findings = [Finding("manifest", level, path, 1, text.plain) for level, path, text in found]
    summary = joined(text for _, _, text in found)
    verdict: Verdict = "failure" if failed(findings) else "skipped"
    return Plan(Check("acis/goals", verdict, say("discovery.unusable"), summary, findings))


def _problems(snapshot: Snapshot) -> Iterator[tuple[Level, str, Text]]:
    """What is broken already only warns, so that its repair can merge."""
    change = snapshot.change
    changed = {p for p in change.paths if p.startswith((MANIFESTS, PANEL_PATH))} if change else ()
    for path, problem in _unreadable(snapshot.main).items():
        if path not in changed:
            yield "warning" if change else "failure", path, problem
    if not change or not changed:
        return
    for path, problem in _unreadable(change.head).items():
        if path in changed:
            yield "failure", path, problem


def _unreadable(tree: Tree) -> dict[str, Text]:
    try:
        read_panel(tree)
    except Invalid as problem:
        return read_shelf(tree).broken | {PANEL_PATH: problem.text}
    return read_shelf(tree).broken
