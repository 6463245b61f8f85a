"""What is wrong with records: each on its own, and among the others."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from msgspec.structs import replace

from core.config import Config
from core.decisions.actions import filed_actions
from core.decisions.reading import Records, changed_records, next_free_id, read_records
from core.decisions.reading.ids import key_of
from core.decisions.record import Record, Relation
from core.decisions.rules import broken_rules
from core.plan import Finding, Level
from core.snapshot import Snapshot
from core.text import say
from core.tree import Change, Tree


def validate(snapshot: Snapshot) -> list[Finding]:
    """Every record's findings, or with a change, those that merging it would bring."""
    if not snapshot.change:
        records = read_records(snapshot.main, snapshot.config)
        return list(_findings(records, records, snapshot.main))
    pairs = changed_records(snapshot.change, snapshot.config)
    if not pairs:
        return []
    main = read_records(snapshot.main, snapshot.config)
    changed = [new for _, new in pairs if new]
    touched = {record.path for pair in pairs for record in pair if record}
    # Publishing may have moved one to another state folder, and git will merge the edit there.
    touched |= {it.path for old, _ in pairs if old for it in main.at(old.path)[:1]}
    untouched = [record for record in main if record.path not in touched]
    merged = Records([*untouched, *changed])
    moved = {old.path: new.path for old, new in pairs if old and new}
    earlier = [record for record in main if record.path in touched]
    known = Counter(
        (moved.get(finding.path, finding.path), finding.rule, _subject(finding))
        for finding in _findings(main, earlier, snapshot.main)
    )
    findings = []
    for finding in _findings(merged, changed, snapshot.change.head):
        same = (finding.path, finding.rule, _subject(finding))
        known[same] -= 1
        if known[same] < 0:
            findings.append(finding)
        elif finding.level == "failure":  # It was broken before, so a repair in steps can merge.
            findings.append(replace(finding, level="warning"))
    if any(old and (not new or (old.id, old.folder) != (new.id, new.folder)) for old, new in pairs):
        findings += _orphaned_actions(snapshot.change, snapshot.config)
    return findings + [
        _finding("reference-removed", "failure", record, relation.line, target=relation.target)
        for record in untouched
        for relation in record.relations
        if main.candidates(record, relation) and not merged.candidates(record, relation)
    ]


def _orphaned_actions(change: Change, config: Config) -> Iterator[Finding]:
    before, after = (
        {
            it.path
            for files in filed_actions(tree, read_records(tree, config)).values()
            for it in files
        }
        for tree in (change.base, change.head)
    )
    for path in sorted(path for path in before - after if change.head.id(path)):
        yield Finding("orphaned-action", "warning", path, 1, say("records.orphaned_action").plain)


def _subject(finding: Finding) -> str:
    """What tells two findings of one rule apart, without the advice that follows it."""
    return finding.message.partition(". ")[0]


def _findings(records: Records, judged: Sequence[Record], tree: Tree) -> Iterator[Finding]:
    cycles = _in_cycles(records.supersessions)
    examples = {(each.folder, key_of(each.id).prefix): each.id for each in records}
    prefixes = {prefix for _, prefix in examples}

    @cache
    def free_id(folder: str, prefix: str) -> str:
        return next_free_id(records, folder, examples[folder, prefix])

    for record in judged:
        if record.problem:
            line = record.problem_line
            yield Finding("unreadable-record", "failure", record.path, line, record.problem)
        for doubt in record.doubts:
            yield _finding(doubt.rule, "warning", record, doubt.line, **doubt.about)
        yield from broken_rules(record, tree)
        if twin := records.twin(record):
            free = free_id(record.folder, key_of(record.id).prefix)
            yield _finding("duplicate-id", "failure", record, 1, other=twin.path, free=free)
        for relation in record.relations:
            if not records.candidates(record, relation):
                if _is_something_else(record, relation, prefixes, tree):
                    continue
                yield _finding(
                    "broken-reference", "failure", record, relation.line, target=relation.target
                )
            elif (edge := records.supersession(record, relation)) in cycles:
                other = edge[edge[0] == record.path] if edge else ""
                yield _finding("supersession-cycle", "failure", record, relation.line, other=other)


def _is_something_else(record: Record, relation: Relation, prefixes: set[str], tree: Tree) -> bool:
    """A file that is no record, or a name such as `JIRA-12` or `SHA-256`."""
    if "/" in relation.target:
        return relation.target in tree.files()
    prefix = key_of(relation.target).prefix
    has_categories = key_of(record.id).prefix and relation.kind != "related"
    return bool(prefix) and prefix not in prefixes and not has_categories


def _in_cycles(edges: set[tuple[str, str]]) -> set[tuple[str, str]]:
    """The supersessions that lead back to where they began (Kosaraju's components)."""
    older, newer = defaultdict(list), defaultdict(list)
    for new, old in edges:
        older[new].append(old)
        newer[old].append(new)
    finished, seen, stack = [], set(), [(path, False) for path in older]
    while stack:
        path, done = stack.pop()
        if done:
            finished.append(path)
        elif path not in seen:
            seen.add(path)
            stack += [(path, True), *((old, False) for old in older[path])]
    component: dict[str, str] = {}
    for root in reversed(finished):
        reached = [root]
        for path in reached:
            if path not in component:
                component[path] = root
                reached += newer[path]
    return {(new, old) for new, old in edges if component[new] == component[old]}


def _finding(rule: str, level: Level, record: Record, line: int, **values: object) -> Finding:
    message = say(f"records.{rule.replace('-', '_')}", id=record.id, **values)
    return Finding(rule, level, record.path, line, message.plain)
