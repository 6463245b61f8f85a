"""What is wrong with the files that define rules, and what a change does to them."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import TypeVar

from msgspec.structs import replace

from core.config import CONFIG_PATH, Config, read_config
from core.errors import Invalid, Refusal, nearest
from core.goals.goal import Goal
from core.goals.manifest import MANIFESTS, read_shelf
from core.goals.store import GOALS, read_folder, read_goals
from core.panel import PANEL_PATH, read_panel
from core.plan import Finding, Level
from core.rules.gate import Difference, differences
from core.rules.measure import measure, rule_problem
from core.rules.resolutions import RESOLUTIONS, Resolution, names_of, read_resolutions
from core.rules.rule import Detection, Rule, known_rules, resolved, rules_in_force
from core.rules.scope import Scope, excluded, is_within
from core.snapshot import Snapshot
from core.text import Text, say
from core.tree import Change, Overlay, Tree, content_id

FILE_RULE = "goal-file"
T = TypeVar("T")


def as_proposed(snapshot: Snapshot, change: Change, rules: list[Rule]) -> dict[str, Rule]:
    """The blocking rules as they would be once the change has merged."""
    kept = {r.id: r for r in rules if r.blocks and r.origin.path not in change.paths}
    touched = any(rule.blocks and rule.id not in kept for rule in rules)
    if not touched and not _touches(change, GOALS):
        return kept
    in_head = rules_in_force(replace(snapshot, main=change.head))
    return kept | {r.id: r for r in in_head if r.blocks and r.origin.path in change.paths}


def rule_problems(
    snapshot: Snapshot, change: Change, rules: list[Rule], proposed: dict[str, Rule]
) -> Iterator[Finding]:
    """What the change itself does to the rules. It is judged by the old ones regardless."""
    edited = _touches(change, GOALS, RESOLUTIONS, MANIFESTS, PANEL_PATH)
    unreadable = unreadable_files(change.head) if edited else {}
    before = unreadable_files(change.base) if unreadable else {}
    for path, problem in unreadable.items():
        if path in change.paths or path not in before:
            yield on_file(FILE_RULE, "failure", path, problem)
    if _touches(change, GOALS):
        yield from _ids_taken(snapshot.main, change)
    deleted = _deleted(change) if proposed else []
    config = _config_after(snapshot, change)
    merged = Overlay(dict.fromkeys(change.paths, b"") | dict.fromkeys(deleted), snapshot.main)
    stacked = snapshot.pull and not snapshot.pull.targets_default
    for rule in proposed.values():
        changed = rule.origin.path in change.paths
        was = read_folder(change.base).goals.get(rule.id) if changed else None
        # The scope that it leaves alone may since have followed its files on the default branch.
        same_scope = was and was.detection == rule.detection
        names = change.head if changed and (stacked or same_scope) else merged
        thinned = config.exclude != snapshot.config.exclude or _covers(rule, deleted)
        at_risk = changed or (thinned and not rule_problem(rule, snapshot.main, snapshot.config))
        if at_risk and (error := rule_problem(rule, names, config)):
            yield on_file(rule.id, "failure", rule.origin.path, error)
        elif changed:
            yield from idle_paths(rule, names)
        elif thinned:
            yield from _emptied_paths(rule, change, deleted, merged)
    yield from _loosened_by(config, snapshot, rules)
    if RESOLUTIONS in change.paths and RESOLUTIONS not in unreadable:
        yield from idle_resolutions(replace(snapshot, main=change.head), [r.id for r in rules])
        yield from _new_resolutions(snapshot, change, [*rules, *proposed.values()])
    changes = _changed_targets(change) if _touches(change, GOALS) else {}
    for rule in (rule for rule in rules if rule.blocks):
        if (new := proposed.get(rule.id)) is None or _terms(new) != _terms(rule):
            changes[rule.id] = rule.origin.path, new is None
    for id, (path, lifted) in changes.items():
        if path not in unreadable:
            there = read_folder(change.head).paths.items() if lifted else ()
            renamed = next((other for other, at in there if at == path and other != id), None)
            notice = say("goals.rule_changed", id=id, lifted=lifted, renamed=renamed)
            yield on_file(id, "warning", path, notice)


def _changed_targets(change: Change) -> dict[str, tuple[str, bool]]:
    """Each goal that is to be judged another way, with its path and whether it is removed."""
    before, after = read_folder(change.base), read_folder(change.head)
    return {
        id: (before.paths[id], id not in after.goals)
        for id, old in before.goals.items()
        if old.status != "dismissed"
        and (id not in after.goals or _judged_by(old) != _judged_by(after.goals[id]))
    }


def _judged_by(goal: Goal) -> object:
    return goal.target, goal.metrics, goal.detection.command, goal.verification.command


def _ids_taken(main: Tree, change: Change) -> Iterator[Finding]:
    """By files that the default branch has gained since the change began."""
    taken, had = read_folder(main).paths, read_folder(change.base).paths
    for id, path in read_folder(change.head).paths.items():
        other = taken.get(id, path)
        if other != path and id not in had:
            said = say("goals.duplicate", id=id, path=path, other=other)
            yield on_file(FILE_RULE, "failure", path, said)


def idle_paths(rule: Rule, tree: Tree) -> Iterator[Finding]:
    """One misspelt path among several leaves the scope with files, and its own unguarded."""
    for path, part in _parts(rule):
        if not _covers(part, tree.files()):
            idle = say("goals.idle_path", id=rule.id, path=path, moved=None)
            yield on_file(rule.id, "warning", rule.origin.path, idle)


def _emptied_paths(
    rule: Rule, change: Change, deleted: list[str], after: Tree
) -> Iterator[Finding]:
    """Deleting one of its folders is harmless. Renaming one would take the code from the rule."""
    for path, part in _parts(rule):
        if _covers(part, deleted) and not _covers(part, after.files()):
            scope, folder = Scope(rule), Scope(part)
            gone = {change.base.id(it) for it in deleted if it in scope and it in folder}
            copies = (it for it in change.paths if change.head.id(it) in gone and it not in scope)
            code = (it for it in copies if change.head.id(it) != content_id(b""))
            moved = next((it for it in code if not it.endswith("__init__.py")), None)
            said = say("goals.idle_path", id=rule.id, path=path, moved=moved)
            yield on_file(rule.id, "failure" if moved else "warning", rule.origin.path, said)


def _parts(rule: Rule) -> Iterator[tuple[str, Rule]]:
    """Each of several search paths. One such as `**/spec` names a kind, which need not exist."""
    paths = rule.detection.search_paths
    for path in paths if paths[1:] else ():
        if not path.startswith("**/"):
            yield path, Rule("", Detection(search_paths=(path,)), rule.origin)


def _loosened_by(config: Config, snapshot: Snapshot, rules: list[Rule]) -> Iterator[Finding]:
    """The configuration lifts a rule as surely as an edit of its goal does."""
    old, blocking = snapshot.config, [rule for rule in rules if rule.blocks]
    if blocking and old.goals.mode == "on" != config.goals.mode:
        yield on_file(FILE_RULE, "warning", CONFIG_PATH, say("goals.turned_off"))
    elif blocking and config.exclude != old.exclude:
        with suppress(Invalid):
            hidden = [it for it in snapshot.main.files() if excluded(it, config.exclude)]
            hidden = [it for it in hidden if not excluded(it, old.exclude)]
            if ids := [rule.id for rule in blocking if _covers(rule, hidden)]:
                yield on_file(FILE_RULE, "warning", CONFIG_PATH, say("goals.hidden", ids=ids))


def idle_resolutions(snapshot: Snapshot, also: Sequence[str] = ()) -> Iterator[Finding]:
    if names := dict.fromkeys(one.goal for one in read_resolutions(snapshot.main)):
        ruled = (id for rule in known_rules(snapshot) for id in (rule.id, rule.from_goal) if id)
        ids = [*also, *read_goals(snapshot).by_id, *ruled]
        for name in (name for name in names if not any(name.lower() in names_of(id) for id in ids)):
            idle = say("goals.idle_resolution", name=name, meant=nearest(name, ids))
            yield on_file(FILE_RULE, "warning", RESOLUTIONS, idle)


def _new_resolutions(snapshot: Snapshot, change: Change, rules: list[Rule]) -> Iterator[Finding]:
    """One lifts a rule as surely as an edit of its goal does."""
    old: Collection[Resolution] = ()
    with suppress(Invalid):
        old = set(read_resolutions(change.base))
    names = {name for rule in rules for name in rule.names}
    new = (one for one in read_resolutions(change.head) if one not in old)
    for one in (one for one in new if one.goal.lower() in names):
        idle = True
        with suppress(Invalid):
            idle = not any(is_within(path, one.path) for path in change.head.files())
        expired = one.expires < snapshot.now.date()
        said = say("goals.new_resolution", one=one, expired=expired, idle=idle)
        yield on_file(FILE_RULE, "warning", RESOLUTIONS, said)


def _config_after(snapshot: Snapshot, change: Change) -> Config:
    """One that cannot be read fails the check elsewhere."""
    if CONFIG_PATH in change.paths:
        with suppress(Refusal):
            return read_config(change.head)
    return snapshot.config


def broken_already(snapshot: Snapshot, change: Change, rules: list[Rule]) -> Iterator[Finding]:
    """A warning only, so that its repair can merge."""
    problems = [(FILE_RULE, *broken) for broken in unreadable_files(snapshot.main).items()]
    for rule in rules:
        if rule.blocks and (
            error := rule_problem(rule, snapshot.main, snapshot.config, change.paths)
        ):
            problems.append((rule.id, rule.origin.path, error))
    for id, path, problem in problems:
        if path not in change.paths:
            yield on_file(id, "warning", path, say("goals.broken_already", problem=problem))


def following_rename(rule: Rule, proposed: Rule | None, change: Change) -> Rule:
    """Code that moves with the rule's `search_paths` stays under the rule."""
    old, new = rule.detection.search_paths, proposed and proposed.detection.search_paths
    if new is None or new == old:
        return rule
    followed = replace(rule, detection=replace(rule.detection, search_paths=new and old + new))
    deleted = _deleted(change)
    return followed if old and _covers(rule, deleted) and _covers(followed, deleted) else rule


def sparing_moved_exemptions(
    snapshot: Snapshot, change: Change, found: Difference, proposed: dict[str, Rule]
) -> Difference:
    """Code is not new if the change takes an exemption off its old place and gives it one here."""
    rule, new = found.rule, proposed.get(found.rule.id)
    if not (found.added and new and _touches(change, rule.origin.path, RESOLUTIONS, CONFIG_PATH)):
        return found
    new = resolved(replace(snapshot, main=change.head), new)
    config = _config_after(snapshot, change)
    exclusions = _both(rule.detection.exclusions, new.detection.exclusions)
    bared = _exempting(rule, exclusions, _both(rule.resolutions, new.resolutions))
    bared_config = Config(exclude=_both(snapshot.config.exclude, config.exclude))
    [written] = differences([bared], change, bared_config)
    moved = _exempting(rule, new.detection.exclusions, new.resolutions)
    [counted] = measure([moved], change.head, config, change.paths)
    kept = {*written.added, *counted.instances}
    added = [one for one in found.added if one in kept]
    return found if counted.error else replace(found, added=added)


def _exempting(rule: Rule, exclusions: tuple[str, ...], known: tuple[Resolution, ...]) -> Rule:
    detection = replace(rule.detection, exclusions=exclusions)
    return replace(rule, detection=detection, resolutions=known)


def _both(old: Sequence[T], new: Sequence[T]) -> tuple[T, ...]:
    """A `!` line takes an exemption back, so it stays."""
    kept = {*new}
    return tuple(it for it in old if it in kept or str(it).lstrip().startswith("!"))


def _covers(rule: Rule, paths: Collection[str]) -> bool:
    with suppress(Invalid):
        return bool(paths) and Scope(rule).has_any(paths)
    return False


def _deleted(change: Change) -> list[str]:
    return [path for path in change.paths if change.head.id(path) is None]


def _terms(rule: Rule) -> object:
    detection = replace(rule.detection, example=None, pattern_description="")
    return detection, rule.exceptions, rule.ignorable


def _touches(change: Change, *starts: str) -> bool:
    return any(path.startswith(starts) for path in change.paths)


def unreadable_files(tree: Tree) -> dict[str, Text]:
    """What is wrong with each of the files that people write for this half."""
    broken = read_folder(tree).broken | read_shelf(tree).broken
    for path, read in ((RESOLUTIONS, read_resolutions), (PANEL_PATH, read_panel)):
        try:
            read(tree)
        except Invalid as problem:
            broken[path] = problem.text
    return broken


def on_file(rule: str, level: Level, path: str, message: Text) -> Finding:
    return Finding(rule, level, path, 1, message.plain)
