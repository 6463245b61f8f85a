"""The decisions in a pull request: where each stands, and what it needs before it may merge."""

from collections.abc import Sequence

from msgspec.structs import replace

from core.decisions.dossier import (
    BINDING,
    DECIDED,
    STANDS_FOR,
    Entry,
    Life,
    Need,
    Standing,
    described,
    load,
    merged_standing,
    new_entry,
    registry,
    version_of,
)
from core.decisions.grounds import believed, borne_out
from core.decisions.progress import advanced, conclude
from core.decisions.reading import changed_records, paired, read_record, read_records, resolve
from core.decisions.record import Record, State
from core.decisions.states import UNDECIDED, By, is_draft, is_written, move, passed_through
from core.facts import Access
from core.plan import Plan
from core.snapshot import Snapshot
from core.text import say

_IN_FORCE = (*BINDING, *STANDS_FOR)


def proposed(snapshot: Snapshot) -> list[Standing]:
    """The records that the change touches, as they stand now, whether or not that is stored."""
    change = snapshot.change
    if not change or _abandoned(snapshot):
        return []
    if not (pairs := changed_records(change, snapshot.config)):
        return []
    records = [record for before, after in pairs if (record := after or before)]
    row_of = {record.path: row for row, record in paired(own_rows(snapshot), records) if record}
    by, found = By("system", snapshot.now, f"commit-{change.commit[:12]}"), []
    for (before, after), record in zip(pairs, records, strict=True):
        row = row_of[record.path]
        if not row and (_has_landed(snapshot, after) or _is_a_backport(snapshot, before, after)):
            continue
        known, merged = registry(snapshot), snapshot.pull and snapshot.pull.merged_at
        if not row and merged and before and after and before.digest == after.digest:
            continue  # If its place or status is news, the index records that.
        rows = known.by_path_with_deleted if merged and not after else known.by_path
        main = merged_standing(snapshot, rows, before) if before else None
        if not row and main and after and _only_restates(snapshot, main, after):
            continue
        standing = _in_pull(snapshot, row, main, before, after, by)
        follows = snapshot.pull and tracked(standing)
        found.append(advanced(snapshot, standing, by) if follows else standing)
    meant = _meant_by_a_bare_command(found) if snapshot.thread else None
    return [replace(each, alone=each is meant) for each in found]


def tracked(standing: Standing) -> bool:
    """A mere edit of an undecided record is left alone until someone gives a command for it."""
    before = standing.before
    claims = not before or before.id != standing.record.id
    return bool(standing.need or claims or standing.entry.key)


def welcome(snapshot: Snapshot, standings: Sequence[Standing]) -> bool:
    """A stranger's pull request leaves no trace until a writer acts on it."""
    thread, pull = snapshot.thread, snapshot.pull
    if not thread or not pull:
        return False
    if pull.merged_at or any(each.entry.key or each.life.approval for each in standings):
        return True
    installed = thread.author.endswith("[bot]") and not pull.fork
    return installed or snapshot.facts.access(thread.author) >= Access.WRITE


def observe(snapshot: Snapshot) -> Plan:
    if not snapshot.pull:
        return Plan()
    standings = [standing for standing in proposed(snapshot) if tracked(standing)]
    present = {standing.entry.key for standing in standings}
    gone = [row for row in own_rows(snapshot) if row.key not in present and not row.gone]
    kept = standings if standings and welcome(snapshot, standings) else []
    return conclude(snapshot, *kept, gone=gone)


def own_rows(snapshot: Snapshot) -> list[Entry]:
    number = snapshot.thread.number if snapshot.thread else None
    return [row for row in registry(snapshot).in_pulls if row.pull == number]


def on_main(snapshot: Snapshot, record: Record) -> bool:
    there = read_record(snapshot.main, record.path, snapshot.config)
    return bool(there and (there.digest, there.state) == (record.digest, record.state))


def newly_superseded(snapshot: Snapshot, standing: Standing) -> list[Record]:
    """The records of the default branch that this change says it supersedes."""
    record, before = standing.record, standing.before if standing.corrects else None
    known = {(it.kind, it.target) for it in before.relations} if before else set()
    named = [
        it
        for it in record.relations
        if it.kind == "supersedes" and (it.kind, it.target) not in known
    ]
    olds = (resolve(read_records(snapshot.main, snapshot.config), record, it) for it in named)
    return list(filter(None, olds))


def _abandoned(snapshot: Snapshot) -> bool:
    thread, pull = snapshot.thread, snapshot.pull
    return bool(
        thread and pull and not thread.open and not (pull.merged_at and pull.targets_default)
    )


def _has_landed(snapshot: Snapshot, record: Record | None) -> bool:
    """Whether this part of the change is the default branch's business by now."""
    thread, merged_at = snapshot.thread, snapshot.pull and snapshot.pull.merged_at
    if not (thread and merged_at):
        return bool(record and on_main(snapshot, record))
    return merged_at < snapshot.header.began or thread.number in registry(snapshot).by_merge


def _is_a_backport(snapshot: Snapshot, before: Record | None, after: Record | None) -> bool:
    """It brings another branch the very text that the default branch has decided."""
    if before or not after or not snapshot.pull or snapshot.pull.targets_default:
        return False
    there = read_record(snapshot.main, after.path, snapshot.config)
    return bool(there and there.digest == after.digest and there.state in _IN_FORCE)


def _only_restates(snapshot: Snapshot, main: Standing, after: Record) -> bool:
    """Whether the change is to the status alone, and to one that the ledger has already."""
    pull, status = snapshot.pull, after.state
    if main.record.digest != after.digest:
        return False
    # The bot's own pull request may lag behind the ledger.
    current = (
        (pull and pull.ours) or is_written(status, main.state) or is_written(status, main.phase)
    )
    return bool(current and passed_through(main, status)) and borne_out(snapshot, main, status)


def _meant_by_a_bare_command(standings: list[Standing]) -> Standing | None:
    to_rate = [each for each in standings if each.need == "ratings"]
    foremost = to_rate or [each for each in standings if tracked(each)] or standings
    return foremost[0] if len(foremost) == 1 else None


def _need(before: Record | None, after: Record | None, decided: bool) -> Need | None:
    old, new = before.state if before else None, after.state if after else None
    if before and decided:
        restated = old != new and not (old in _IN_FORCE and new in _IN_FORCE)
        return "consent" if not after or before.digest != after.digest or restated else None
    if not after or is_draft(after):
        return None
    if new is State.REJECTED:
        return None if before else "consent"
    return "ratings" if not before or is_draft(before) or new in BINDING else None


def _in_pull(
    snapshot: Snapshot,
    row: Entry | None,
    main: Standing | None,
    before: Record | None,
    after: Record | None,
    by: By,
) -> Standing:
    """A record as the change has it. `row` is its own, and `main` the default branch's."""
    record = after or before
    assert record
    if main and main.decided and main.record.state not in DECIDED:
        main = believed(snapshot, main)
    elif before and not main:
        main = Standing(record=before, entry=new_entry(before, by.at))
    corrects = bool(main and (main.decided or main.record.state in DECIDED))
    need = _need(before, after, corrects)
    if row:
        standing = load(snapshot, described(row, record, by.at), record)
    else:
        first = State.REJECTED if need == "consent" else State.DRAFT
        standing = _first_seen(snapshot, record, first, main, corrects)
    if main and corrects:
        standing = standing.with_entry(status=main.state)
    elif row and row.seen != record.state and is_draft(record) and standing.state != State.DRAFT:
        standing = move(standing, State.DRAFT, by, say("decisions.why_draft"))
    if not before and not need and standing.state not in (State.DRAFT, State.REJECTED):
        need = "ratings"  # Its file says draft, and it was submitted.
    standing = replace(standing, before=before, need=need, corrects=corrects, removed=not after)
    return _at_the_head(snapshot, standing)


def _first_seen(
    snapshot: Snapshot, record: Record, first: State, main: Standing | None, corrects: bool
) -> Standing:
    """An undecided record carries on from the default branch. A correction starts afresh."""
    number = snapshot.thread.number if snapshot.thread else None
    entry = new_entry(record, snapshot.now)
    entry = replace(entry, pull=number, status=(main and main.state) or first)
    if not main or corrects:
        return Standing(record=record, entry=entry)
    life = Life(transitions=main.history, actions=main.life.actions)
    return Standing(record=record, entry=entry, life=life, ratings=main.ratings)


def _at_the_head(snapshot: Snapshot, standing: Standing) -> Standing:
    """With the version, the status and the authors that the change has now."""
    record, pull, ending = standing.record, snapshot.pull, ""
    assert snapshot.change
    # A file that still says Proposed only lags behind its approval, which this text carries on.
    lags = record.state in UNDECIDED and standing.before and standing.before.state is record.state
    if standing.need == "consent" and (standing.removed or not (record.state in _IN_FORCE or lags)):
        ending = "removed" if standing.removed else str(record.state)
    version = version_of(record, ending)
    if standing.life.versions[-1:] != (version,):
        versions = (*standing.life.versions, version)
        standing = standing.with_life(versions=versions, commit=snapshot.change.commit)
        standing = standing.with_entry(since=snapshot.now)
    standing = standing.with_entry(seen=record.state, refers=bool(record.relations))
    return standing.with_life(authors=tuple(sorted(pull.authors)) if pull else ())
