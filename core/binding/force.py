"""Which records' rules are in force.

Any writer can edit the ledger, so where it differs from a record's file, GitHub must bear it out.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from core.config import Config
from core.decisions.dossier import BINDING, registry
from core.decisions.grounds import filed_phase, has_successor, is_founded, who_asked
from core.decisions.reading import content_of, read_record, records_at, shelf_of
from core.decisions.reading.document import Document
from core.decisions.reading.syntax import EXTENSIONS
from core.decisions.reading.words import field_named
from core.decisions.record import Record
from core.decisions.rules import KEYS, rules_in, written_in
from core.decisions.standing import standing_for
from core.decisions.states import UNDECIDED
from core.errors import Invalid
from core.ledger import Ledger
from core.memory import per_commit
from core.rules.rule import Rule, rule_source
from core.snapshot import Snapshot
from core.text import Text, say
from core.tree import Tree

MAX_CACHED = 50_000
WORTH_A_SEARCH = 50  # files, which would otherwise be read one by one
_KEY = rb"""(?:rules|Rules|RULES)["' \t]*+[:=\]]"""
_WITHOUT_RULES: set[str] = set()  # content IDs


class Ruled(Struct, frozen=True):
    """A record that has rules, whatever its state."""

    record: Record
    rules: list[Rule]
    broken: list[Text]  # what is wrong with each rule that cannot be read


@rule_source
def decision_rules(snapshot: Snapshot) -> Iterator[Rule]:
    mode = snapshot.config.decisions.mode
    for ruled in ruled_records(snapshot.main, snapshot.config) if mode != "off" else ():
        binds, lifted_by = in_force(snapshot, ruled.record)
        for rule in ruled.rules if binds or lifted_by else ():
            yield replace(rule, blocks=mode == "on", lifted_by=lifted_by)


@per_commit(64)
def ruled_records(tree: Tree, config: Config) -> list[Ruled]:
    """Every job asks, so only files that say `rules` are parsed."""
    records = filter(written_in, records_at(tree, config, _candidates(tree, config)))
    found = [with_rules(tree, record) for record in records]
    users = defaultdict[str, list[Record]](list)
    for ruled in found:
        for rule in ruled.rules:
            users[rule.id].append(ruled.record)
    return [
        replace(it, rules=[_named_apart(rule, it.record, users[rule.id]) for rule in it.rules])
        for it in found
    ]


def _named_apart(rule: Rule, record: Record, users: list[Record]) -> Rule:
    """Folders number separately, and neither rule may take the other's goal and exemptions.

    In one folder it is a duplicate ID, which validation reports, and the first keeps the name.
    """
    if record is users[0] and all(it.folder == record.folder for it in users):
        return rule
    first = record is next(it for it in users if it.folder == record.folder)
    place = record.folder if first else record.path.rpartition(".")[0]
    return replace(rule, id="-".join([*re.findall(r"\w+", place), rule.id])[-100:].lstrip("-"))


def with_rules(tree: Tree, record: Record) -> Ruled:
    value = _value(record.path, content_of(tree, record.path))
    rules, problems = rules_in(record, say("binding.said", record=record, value=value).plain)
    return Ruled(record, rules, problems)


def in_force(snapshot: Snapshot, record: Record) -> tuple[bool, str]:
    """Whether its rules bind. If a command that is yet to be published lifted them, whose."""
    if snapshot.change and snapshot.ledger.tree is snapshot.change.head:
        snapshot = replace(snapshot, ledger=Ledger(snapshot.main))  # It is part of the change.
    proposed = snapshot.change and snapshot.main is snapshot.change.head
    if proposed and record.state in UNDECIDED and _only_lags(snapshot, record):
        return True, ""
    try:
        standing = standing_for(snapshot, record)
    except Invalid:
        return filed_phase(snapshot, record) in BINDING, ""
    if snapshot.facts.local or filed_phase(snapshot, record) not in BINDING:
        return standing.binds and is_founded(snapshot, standing), ""
    if standing.binds or has_successor(snapshot, standing):
        return standing.binds, ""
    lifted_by = who_asked(snapshot, standing, standing.phase)
    return not lifted_by, lifted_by


def _only_lags(snapshot: Snapshot, record: Record) -> bool:
    """A change to an approved record lifts nothing by leaving its status as it found it."""
    assert snapshot.change
    before = read_record(snapshot.change.base, record.path, snapshot.config)
    with suppress(Invalid):
        row = registry(snapshot).by_path.get(record.path)
        return bool(before and before.state is record.state and row and row.status in BINDING)
    return False


def _candidates(tree: Tree, config: Config) -> list[str]:
    shelf = shelf_of(tree, config)
    possible = [path for path in shelf.places if shelf.contents[path] not in _WITHOUT_RULES]
    holding = tree.containing(KEYS, EXTENSIONS) if len(possible) > WORTH_A_SEARCH else possible
    found = {
        path for path in possible if path in holding and re.search(_KEY, content_of(tree, path))
    }
    if len(_WITHOUT_RULES) > MAX_CACHED:
        _WITHOUT_RULES.clear()
    _WITHOUT_RULES.update(shelf.contents[path] for path in possible if path not in found)
    return sorted(found)


@lru_cache(256)
def _value(path: str, content: bytes) -> str:
    """What was decided: the first paragraph under its Decision heading."""
    document = Document(path, content)
    for section in document.sections:
        if field_named(section.title) == "decision":
            return document.text[section.body : section.end].strip().partition("\n\n")[0][:2000]
    return ""
