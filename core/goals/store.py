"""Where goals are kept: definitions on the default branch, progress in the ledger."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import partial
from posixpath import basename
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from core.errors import Invalid, nearest
from core.goals.goal import Goal, Metadata
from core.ledger import encode
from core.memory import Memory
from core.plan import Propose, Store
from core.rules.files import MAX_JSON_BYTES, as_file, read_json, tidied
from core.rules.measure import Measurement, measure
from core.rules.rule import Origin, Rule, named, resolved, rule_source, rules_in_force
from core.snapshot import Snapshot
from core.text import Text, joined, say
from core.tree import Tree

GOALS = "docs/reviews/goals"
Implied = Callable[[Snapshot], list[Goal]]
_IMPLIED: list[Implied] = []
_PARSED = Memory(4096)  # files, by path and content, whichever tree they are in


class Folder(Struct, frozen=True):
    """The goal files of one tree."""

    goals: dict[str, Goal]
    paths: dict[str, str]  # by ID
    broken: dict[str, Text]  # by path


class Goals(Struct, frozen=True):
    by_id: dict[str, Goal]  # dismissed ones too
    main: Folder
    ledger: Folder

    def __iter__(self) -> Iterator[Goal]:
        """Those that are not dismissed."""
        return (goal for goal in self.by_id.values() if goal.status != "dismissed")

    def writable(self) -> list[Goal]:
        """A damaged ledger file is left for a person to repair, and `status` names it."""
        return [goal for goal in self if self.path(goal) not in self.ledger.broken]

    def merged(self, goal: Goal) -> bool:
        """It is defined on the default branch, so it blocks, and its commands may be run."""
        return goal.id in self.main.goals and self.main.goals[goal.id].status != "dismissed"

    def in_force(self, goal: Goal) -> bool:
        """It blocks or advises on every pull request."""
        backed = goal.metadata.taken_up_by or any(
            again.pr_number != goal.source.pr_number for again in goal.source.raised_again
        )
        dropped = goal.metadata.enforced or goal.status in ("dismissed", "deferred")
        return self.merged(goal) or (bool(backed) and not dropped)

    def path(self, goal: Goal) -> str:
        known = self.main.paths.get(goal.id) or self.ledger.paths.get(goal.id)
        return known or f"{GOALS}/{goal.id}.json"

    @property
    def broken(self) -> dict[str, Text]:
        return self.ledger.broken | self.main.broken


def read_goals(snapshot: Snapshot) -> Goals:
    main, ledger = read_folder(snapshot.main), read_folder(snapshot.ledger.tree)
    ledger = _following_new_ids(main, ledger)
    defined = {id: _with_progress(goal, ledger.goals.get(id)) for id, goal in main.goals.items()}
    # A definition that is broken on the default branch is not replaced by the ledger's copy.
    damaged = set(map(basename, main.broken))
    kept = {id: it for id, it in ledger.goals.items() if basename(ledger.paths[id]) not in damaged}
    return Goals(dict(sorted((kept | defined).items())), main, ledger)


def _following_new_ids(main: Folder, ledger: Folder) -> Folder:
    """A goal that keeps its file and detector, or its comment and pattern, keeps its progress."""

    def marks(folder: Folder, id: str) -> Iterator[str]:
        goal = folder.goals[id]
        yield repr((folder.paths[id], goal.detection, goal.metrics))
        if goal.source.comment_id and goal.detection.finds_instances:
            yield repr((goal.source.comment_id, goal.detection.pattern, goal.detection.rule))

    fresh = {mark: id for id in main.goals if id not in ledger.goals for mark in marks(main, id)}
    ids = {id: id for id in ledger.goals}
    for id in sorted(ledger.goals.keys() - main.goals.keys()) if fresh else ():
        new = next(filter(None, map(fresh.get, marks(ledger, id))), None)
        fixing = ledger.goals[id].status == "in_progress"  # its branch has the old name
        if new and not fixing and new not in ids.values():
            ids[id] = new
    goals = {ids[id]: goal for id, goal in ledger.goals.items()}
    return Folder(goals, {ids[id]: path for id, path in ledger.paths.items()}, ledger.broken)


def read_folder(tree: Tree) -> Folder:
    folder = Folder({}, {}, {})
    for path, content_id in sorted(tree.files(GOALS).items()):
        if not path.lower().endswith(".json"):
            continue
        goal = _PARSED.once((path, content_id), partial(_parsed, tree, path))
        if isinstance(goal, Text):
            folder.broken[path] = goal
        elif other := folder.paths.get(goal.id):
            folder.broken[path] = say("goals.duplicate", id=goal.id, path=path, other=other)
        else:
            folder.goals[goal.id], folder.paths[goal.id] = goal, path
    return folder


def implies_goals(source: Implied) -> Implied:
    """Declares goals that the next index will store, so that a command can name them already."""
    _IMPLIED.append(source)
    return source


def select_goals(
    snapshot: Snapshot, words: Sequence[str], dismissed: bool = False
) -> tuple[list[Goal], dict[str, Text]]:
    """The goals and the broken files that the words name; with no words, all of them."""
    goals = read_goals(snapshot)
    implied = {goal.id: goal for source in _IMPLIED for goal in source(snapshot)}
    goals = replace(goals, by_id=dict(sorted((goals.by_id | implied).items())))
    if not words:
        return list(goals.by_id.values() if dismissed else goals), goals.broken
    found, broken = dict[str, Goal](), dict[str, Text]()
    for word in words:
        ids = [word] if word in goals.by_id else _matching(goals, word)
        ids = ids or [id for id in _drafted_as(snapshot, word) if id in goals.by_id]
        unreadable = {path: why for path, why in goals.broken.items() if _names(word, path)}
        if not ids and not unreadable:
            meant, local = nearest(word, goals.by_id), snapshot.facts.local
            raise Invalid(say("goals.unknown", word=word, meant=meant, local=local))
        found |= {id: goals.by_id[id] for id in ids}
        broken |= unreadable
    return list(found.values()), broken


def find_goal(snapshot: Snapshot, word: str) -> Goal:
    found, broken = select_goals(snapshot, [word])
    if not found:
        raise Invalid(joined(broken.values()))
    if len(found) > 1:
        raise Invalid(say("goals.ambiguous", word=word, ids=[goal.id for goal in found]))
    return found[0]


def rules_of(snapshot: Snapshot, goals: Sequence[Goal]) -> list[Rule | None]:
    """In order. None for a goal that refers to a rule which is not in force."""
    known, refers = read_goals(snapshot), any(goal.rule for goal in goals)
    borrowed = {rule.id: rule for rule in rules_in_force(snapshot)} if refers else {}
    return [
        borrowed.get(goal.rule)
        if goal.rule and not goal.detection.finds_instances
        else resolved(snapshot, _own_rule(known, goal))
        for goal in goals
    ]


def measure_goals(snapshot: Snapshot, goals: Sequence[Goal]) -> list[Measurement]:
    """Their instances on the default branch, in order."""
    rules = rules_of(snapshot, goals)
    counted = iter(measure([rule for rule in rules if rule], snapshot.main, snapshot.config))
    return [
        replace(next(counted), id=goal.id)
        if rule
        else Measurement(goal.id, error=say("goals.rule_lifted", goal=goal))
        for goal, rule in zip(goals, rules, strict=True)
    ]


def counts_of(snapshot: Snapshot, goals: Iterable[Goal]) -> dict[str, Measurement]:
    """By ID, for those that have instances."""
    counting = [goal for goal in goals if goal.has_instances]
    return {found.id: found for found in measure_goals(snapshot, counting)}


def save_goal(snapshot: Snapshot, goal: Goal) -> Store | None:
    """The ledger write, or None if the ledger already says that."""
    return next(save_goals(snapshot, [goal]), None)


def save_goals(snapshot: Snapshot, changed: Iterable[Goal]) -> Iterator[Store]:
    goals = read_goals(snapshot)
    for goal in changed:
        if goals.ledger.goals.get(goal.id) != goal:
            path = goals.ledger.paths.get(goal.id) or _free_path(goals, goal)
            before = snapshot.ledger.tree.read(path)
            yield Store(path, encode(path, goal, before and tidied(path, before, Goal)))


def fix_branch(goal: str) -> str:
    return f"acis/{goal}"


def enforcing_branch(goal: Goal) -> str:
    return f"acis/enforce-{goal.id}"


def dismissing_branch(goal: Goal) -> str:
    return f"acis/dismiss-{goal.id}"


def enforcing(snapshot: Snapshot, goal: Goal, count: int | None, by: str) -> Propose:
    body = say("goals.enforce_body", goal=goal, count=count, by=by)
    files = {read_goals(snapshot).path(goal): definition_of(goal)}
    return Propose(enforcing_branch(goal), f"Enforce {goal.id}", body, files, asked_by=by)


def withdrawal(branch: str) -> Propose:
    return Propose(branch, "", joined([]), {})


def enforcing_files(snapshot: Snapshot, goal: Goal) -> dict[str, bytes | None]:
    """What to add to the default branch so that the goal blocks. Nothing, if it does already."""
    goals = read_goals(snapshot)
    decided = [(it.from_goal, it.detection) for it in rules_in_force(snapshot) if it.blocks]
    if goals.merged(goal) or goal.rule or (goal.id, goal.detection) in decided:
        return {}
    return {goals.path(goal): definition_of(goal)}


def definition_of(goal: Goal) -> bytes:
    """Its file for the default branch, which holds no progress."""
    metadata = Metadata(goal.metadata.created_at, related_goals=goal.metadata.related_goals)
    tags = tuple(tag for tag in goal.metadata.tags if not tag.startswith("acis-"))
    source, metadata = replace(goal.source, raised_again=()), replace(metadata, tags=tags)
    fields = msgspec.to_builtins(replace(goal, source=source, metadata=metadata))
    del fields["progress"]
    return as_file(_filled(fields))


def _free_path(goals: Goals, goal: Goal) -> str:
    """In the ledger, its file's name may still hold the history of another goal."""
    path = goals.path(goal)
    taken = path in goals.ledger.paths.values()
    return f"{path.rpartition('.')[0]}.{goal.id}.json" if taken else path


def _own_rule(goals: Goals, goal: Goal) -> Rule:
    source, allowed = goal.source, goal.target.allow_ignore
    said = source.original_comment or goal.detection.pattern_description
    return Rule(
        goal.id,
        goal.detection,
        Origin(goals.path(goal), said, source.reviewer, source.url),
        goal.target.allowed_exceptions,
        blocks=goals.merged(goal),
        ignorable=source.severity != "critical" if allowed is None else allowed,
        fix=goal.remediation.replacement or goal.remediation.rewrite or "",
        rewrite=goal.remediation.rewrite,
    )


@rule_source
def goal_rules(snapshot: Snapshot) -> list[Rule]:
    if snapshot.config.goals.mode == "off":
        return []
    goals = read_goals(snapshot)
    gating = (goal for goal in goals if goal.detection.finds_instances and goals.in_force(goal))
    return [_own_rule(goals, goal) for goal in gating]


def _with_progress(defined: Goal, stored: Goal | None) -> Goal:
    if stored is None or stored is defined or defined.status == "dismissed":
        return defined
    if defined.rule and stored.status == "dismissed":  # its rule was lifted
        return stored
    progress = stored.progress
    superseded = defined.baseline.count in (None, stored.baseline.rescaled_from)
    tags = [tag for tag in defined.metadata.tags if not tag.startswith("acis-")]
    tags += [tag for tag in stored.metadata.tags if re.match("acis-(?!dismissed$)", tag)]
    return replace(
        defined,
        source=replace(defined.source, raised_again=stored.source.raised_again),
        baseline=stored.baseline if superseded else defined.baseline,
        progress=replace(progress, status="pending") if stored.status == "dismissed" else progress,
        metadata=replace(
            stored.metadata, related_goals=defined.metadata.related_goals, tags=tuple(tags)
        ),
    )


def _matching(goals: Goals, word: str) -> list[str]:
    is_glob = bool({*"*?["} & {*word})
    candidates = goals if is_glob else goals.by_id.values()
    ids = [g.id for g in candidates if _names(word, goals.path(g)) or _names(word, g.id)]
    return ids or named(word, goals.by_id)


def _drafted_as(snapshot: Snapshot, word: str) -> list[str]:
    return [rule.from_goal for rule in rules_in_force(snapshot) if rule.id.lower() == word.lower()]


def _names(word: str, path: str) -> bool:
    wanted, whole = word.lower().replace("\\", "/").removeprefix("./"), path.lower()
    name = whole.rpartition("/")[2]
    ways = (whole, name, name.removesuffix(".json"))
    from_elsewhere = wanted.endswith(f"/{whole}") or whole.endswith(f"/{wanted.lstrip('./')}")
    return from_elsewhere or any(fnmatchcase(way, wanted) for way in ways)


def _filled(fields: dict[str, Any]) -> dict[str, Any]:
    """Without the keys that say nothing, since people review and edit this file."""
    kept = {
        key: _filled(value) if isinstance(value, dict) and key != "detection" else value
        for key, value in fields.items()
    }
    empty: tuple[object, ...] = (None, "", (), {})
    return {key: value for key, value in kept.items() if value not in empty or key == "rewrite"}


def _parsed(tree: Tree, path: str) -> Goal | Text:
    try:
        if (content := tree.read(path, MAX_JSON_BYTES)) is None:
            return say("goals.not_checked_out", path=path)
        goal = read_json(path, content, Goal)
    except Invalid as problem:
        return problem.text
    if not (goal.has_instances or goal.has_metrics):
        return say("goals.nothing_to_measure", id=goal.id, path=path)
    return goal
