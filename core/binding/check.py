"""What a proposed rule would cost, before it binds. The gate judges those that do."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from core.binding.force import in_force, ruled_records, with_rules
from core.binding.names import taken_by_manifests, taken_by_records
from core.config import CONFIG_PATH, read_config
from core.decisions.dossier import BINDING, STANDS_FOR
from core.decisions.reading import changed_records, read_records
from core.decisions.rules import ENDED, written_in
from core.decisions.standing import entries, standing_for
from core.decisions.states import UNDECIDED
from core.errors import Refusal
from core.goals.manifest import MANIFESTS, read_shelf
from core.plan import Check, Finding, Level, Plan, Verdict, failed
from core.rules.measure import measure
from core.rules.rule import Rule
from core.snapshot import Snapshot
from core.text import Text, joined, say

Note = tuple[Level, str, Text]


def manifests(snapshot: Snapshot) -> Plan:
    change = snapshot.change
    if not change or not any(path.startswith(MANIFESTS) for path in change.paths):
        return Plan()
    known, rules = read_shelf(snapshot.main).rules(), read_shelf(change.head).rules()
    new = [rule for rule in rules if rule.origin.path in change.paths and rule not in known]
    taken: list[Note] = [("failure", *it) for it in taken_by_manifests(snapshot, change)]
    return _check("acis/goals", [*taken, *_previews(snapshot, new, approval=False)])


def unread_rules(snapshot: Snapshot) -> Plan:
    """A rule that should bind and cannot be read is a warning, so that its repair can merge."""
    change = snapshot.change
    notes: list[Note] = [
        ("warning", ruled.record.path, say("goals.broken_already", problem=problem))
        for ruled in (ruled_records(snapshot.main, snapshot.config) if change else ())
        if ruled.broken and change and ruled.record.path not in change.paths
        if snapshot.config.decisions.mode == "on" and in_force(snapshot, ruled.record)[0]
        for problem in ruled.broken
    ]
    title = say("goals.title", added=0, problems=0, broken=True)
    checks = _check("acis/goals", notes).all(Check)
    return Plan(*(replace(check, verdict="neutral", title=title) for check in checks))


def settings(snapshot: Snapshot) -> Plan:
    """They can lift a decision, or lose its ratings, as surely as an edit of its record."""
    change = snapshot.change
    if not change or CONFIG_PATH not in change.paths:
        return Plan()
    try:
        was, new = read_config(change.base), read_config(change.head)
    except Refusal:  # which the check reports elsewhere
        return Plan()
    reading = {(it.exclude, it.decisions.folders, repr(it.decisions.statuses)) for it in (was, new)}
    changed = len(reading) > 1
    read = {it.path: it.state for it in read_records(snapshot.main, new)} if changed else {}
    lost = [
        it.id
        for it, row in (entries(snapshot) if changed else ())
        if row.status in (*BINDING, *STANDS_FOR) and it.path not in change.paths
        if it.path not in read or read[it.path] not in (it.state, *BINDING)
    ]
    said = [say("binding.records_lost", ids=lost)] * bool(lost)
    said += [say("binding.ledger_moved", old=was, new=new)] * (was.ledger_ref != new.ledger_ref)
    return _check("acis/decisions", (("warning", CONFIG_PATH, it) for it in said))


def records(snapshot: Snapshot) -> Plan:
    change, rules = snapshot.change, list[Rule]()
    for ruled in () if change else ruled_records(snapshot.main, snapshot.config):
        rules += ruled.rules if standing_for(snapshot, ruled.record).phase in UNDECIDED else []
    for old, new in changed_records(change, snapshot.config) if change else ():
        if change and new and written_in(new) and new.state not in ENDED:
            same = old and old.state in BINDING and written_in(old) == written_in(new)
            catches_up = old and old.digest == new.digest and in_force(snapshot, old)[0]
            rules += [] if same or catches_up else with_rules(change.head, new).rules
    taken: list[Note] = (
        [("failure", *it) for it in taken_by_records(snapshot, change)] if change else []
    )
    return _check("acis/decisions", [*taken, *_previews(snapshot, rules, approval=True)])


def _previews(snapshot: Snapshot, rules: Sequence[Rule], approval: bool) -> Iterator[Note]:
    tree = snapshot.change.head if snapshot.change else snapshot.main
    for rule, found in zip(rules, measure(rules, tree, snapshot.config), strict=True):
        places = [f"{one.path}:{one.line}" for one in dict.fromkeys(found.instances)]
        if not found.error:
            values = {"found": found, "places": places, "approval": approval}
            yield "notice", rule.origin.path, say("binding.will_bind", **values)
        elif not approval:  # A record's fails its validation.
            yield "failure", rule.origin.path, found.error


def _check(name: str, notes: Iterable[Note]) -> Plan:
    if not (notes := list(notes)):
        return Plan()
    findings = [Finding("rules", level, path, 1, text.plain) for level, path, text in notes]
    verdict: Verdict = "failure" if failed(findings) else "skipped"
    summary = joined(text for _, _, text in notes[:30])
    return Plan(Check(name, verdict, say("binding.title"), summary, findings))
