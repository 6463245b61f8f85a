"""The decisions in a pull request: what each needs, and how it lands on the default branch."""

from collections.abc import Sequence
from hashlib import sha256

from msgspec.structs import replace

from core.decisions.consultations import consultation_files, without_consultation_files
from core.decisions.dossier import (
    BINDING,
    DECIDED,
    Entry,
    Life,
    Need,
    Standing,
    claim_of,
    described,
    load,
    new_entry,
    registry,
    store,
)
from core.decisions.progress import advanced, conclude
from core.decisions.reading import changed_records, paired, read_record
from core.decisions.record import Record, State
from core.decisions.states import UNDECIDED, By, meant_by, move, passed_through
from core.facts import Access
from core.plan import Plan
from core.snapshot import Snapshot
from core.text import say

_IN_FORCE = (*BINDING, State.STUCK, State.ARCHIVED)


def proposed(snapshot: Snapshot) -> list[Standing]:
    """The records that the change touches, as they stand now, whether or not that is stored."""
    thread, pull, change = snapshot.thread, snapshot.pull, snapshot.change
    pairs = changed_records(change, snapshot.config) if change and not _abandoned(snapshot) else []
    if not pairs or not change:
        return []
    number, rows = thread.number if thread else None, registry(snapshot).decisions
    own = [row for row in rows if row.pull and row.pull == number]
    records = [record for pair in pairs if (record := pair[1] or pair[0])]
    row_of = {record.path: row for row, record in paired(own, records) if record}
    merged = pull and pull.merged_at
    history = merged and (merged < snapshot.header.began or any(number in it.merged for it in rows))
    on_main = {row.path: row for row in rows if not row.pull and not row.gone}
    by, found = By("system", snapshot.now, f"commit-{change.commit[:12]}"), []
    for (before, after), record in zip(pairs, records, strict=True):
        row = row_of[record.path]
        if not row and (history or (not merged and after and _on_main(snapshot, after))):
            continue
        main = _merged_standing(snapshot, on_main, before) if before else None
        # Once merged, a change of status that was not followed here is for the index to record.
        restates = not row and main and before and after and before.digest == after.digest
        if restates and main and (merged or _catches_up(snapshot, main, record.state)):
            continue
        standing = _in_pull(snapshot, row, main, before, after, by)
        found.append(advanced(snapshot, standing, by) if pull and tracked(standing) else standing)
    main_ones = [each for each in found if each.need == "ratings"]
    main_ones = main_ones or [each for each in found if tracked(each)] or found
    return [replace(each, alone=bool(thread) and main_ones == [each]) for each in found]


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
    if not snapshot.thread or not snapshot.pull:
        return Plan()
    standings = [standing for standing in proposed(snapshot) if tracked(standing)]
    present = {standing.entry.key for standing in standings}
    own = (row for row in registry(snapshot).decisions if row.pull == snapshot.thread.number)
    gone = store(snapshot, gone=tuple(it for it in own if it.key not in present and not it.gone))
    if not standings or not welcome(snapshot, standings):
        return gone
    return Plan(gone, conclude(snapshot.after(gone), *standings))


def land(snapshot: Snapshot) -> Plan:
    """Moves ratings and histories to the merged records. GitHub can still show them as open."""
    thread, pull = snapshot.thread, snapshot.pull
    if not thread or not pull:
        return Plan()
    arrived = [
        each
        for each in proposed(snapshot)
        if each.entry.key
        and (pull.merged_at or (not each.removed and _on_main(snapshot, each.record)))
    ]
    if not arrived:
        return Plan()
    rows = {row.path: row for row in registry(snapshot).decisions if not row.pull}
    by = By(
        pull.merged_by or "system", pull.merged_at or snapshot.now, f"pull-{thread.number}", "file"
    )
    landed = [_landed(snapshot, standing, rows, by, thread.number) for standing in arrived]
    return Plan(
        store(snapshot, *landed, landed=tuple(standing.entry for standing in arrived)),
        *(without_consultation_files(snapshot, standing.entry) for standing in arrived),
        *(consultation_files(snapshot, standing) for standing in landed),
    )


def _abandoned(snapshot: Snapshot) -> bool:
    thread, pull = snapshot.thread, snapshot.pull
    return bool(
        thread and pull and not thread.open and not (pull.merged_at and pull.targets_default)
    )


def _on_main(snapshot: Snapshot, record: Record) -> bool:
    there = read_record(snapshot.main, record.path, snapshot.config)
    return bool(there and (there.digest, there.state) == (record.digest, record.state))


def _catches_up(snapshot: Snapshot, main: Standing, status: State | None) -> bool:
    """Whether a status only publishes the ledger. The bot's own pull request may lag behind it."""
    ours = snapshot.pull and snapshot.pull.ours
    current = ours or meant_by(status) & {main.state, main.phase}
    return bool(current and passed_through(main, status))


def _merged_standing(snapshot: Snapshot, rows: dict[str, Entry], record: Record) -> Standing | None:
    """Publishing may have moved its file since the pull request began."""
    row = rows.get(record.path)
    if not row or (row.gone and row.digest != record.digest):
        same = (it for it in rows.values() if it.title == record.title and not it.gone)
        row = next((it for it in same if claim_of(it) == claim_of(record)), None)
    return load(snapshot, row, record) if row else None


def _need(before: Record | None, after: Record | None, decided: bool) -> Need | None:
    old, new = before.state if before else None, after.state if after else None
    if before and decided:
        restated = old != new and not (old in _IN_FORCE and new in _IN_FORCE)
        return "consent" if not after or before.digest != after.digest or restated else None
    if not after or new is State.DRAFT:
        return None
    if new is State.REJECTED:
        return None if before else "consent"
    return "ratings" if not before or old is State.DRAFT or new in BINDING else None


def _in_pull(
    snapshot: Snapshot,
    row: Entry | None,
    main: Standing | None,
    before: Record | None,
    after: Record | None,
    by: By,
) -> Standing:
    record, pull = after or before, snapshot.pull
    assert record
    assert snapshot.change
    if before and not main:
        main = Standing(record=before, entry=new_entry(before, by.at))
    corrects = bool(before and main and (main.decided or before.state in DECIDED))
    need = _need(before, after, corrects)
    if row:
        standing = load(snapshot, described(row, record, by.at), record)
    else:
        number = snapshot.thread.number if snapshot.thread else None
        standing = Standing(record=record, entry=replace(new_entry(record, by.at), pull=number))
        first = State.REJECTED if need == "consent" else State.DRAFT
        standing = standing.with_entry(status=(main and main.state) or first)
        if main and not corrects:
            life = Life(transitions=main.history, actions=main.life.actions)
            standing = replace(standing, life=life, ratings=main.ratings)
    if main and corrects:
        standing = standing.with_entry(status=main.state)
    elif row and row.seen != record.state and record.state is State.DRAFT != standing.state:
        standing = move(standing, State.DRAFT, by, say("decisions.why_draft"))
    if not before and not need and standing.state not in (State.DRAFT, State.REJECTED):
        need = "ratings"  # Its file says draft, and it was submitted.
    # A status line is no part of the digest, so one that ends a decision is approved with it.
    ends = need == "consent" and not (after and after.state in _IN_FORCE)
    ending = (str(after.state) if after else "removed") if ends else ""
    version = sha256(f"{record.digest}{ending}".encode()).hexdigest()[:32]
    if standing.life.versions[-1:] != (version,):
        versions = (*standing.life.versions, version)
        standing = standing.with_life(versions=versions, commit=snapshot.change.commit)
        standing = standing.with_entry(since=by.at)
    standing = standing.with_entry(seen=record.state, refers=bool(record.relations))
    standing = standing.with_life(authors=tuple(sorted(pull.authors)) if pull else ())
    return replace(standing, before=before, need=need, corrects=corrects, removed=not after)


def _landed(
    snapshot: Snapshot, ours: Standing, rows: dict[str, Entry], by: By, number: int
) -> Standing:
    record, before, approval = ours.record, ours.before, ours.life.approval
    main = (before and _merged_standing(snapshot, rows, before)) or _merged_standing(
        snapshot, rows, record
    )
    believed = main and (main.entry.digest, main.entry.seen) == (record.digest, record.state)
    main = main or Standing(
        record=record, entry=replace(ours.entry, key="", pull=None, refers=False)
    )
    known, rated = set(main.history), {(it.cause, it.timestamp) for it in main.ratings}
    steps = [step for step in ours.history if step not in known]
    moved = not ours.corrects and any(step.from_state != step.to_state for step in steps)
    moved = moved and bool(approval or not main.decided)
    actions = {action.id: action for action in (*ours.life.actions, *main.life.actions)}
    life = replace(
        main.life,
        transitions=(*main.history, *steps),
        approval=(None if ours.corrects else approval) or main.life.approval,
        authors=main.life.authors if ours.corrects else ours.life.authors,
        actions=tuple(actions.values()),
        held="",
    )
    entry = replace(
        described(main.entry, record, ours.entry.since),
        status=ours.state if moved else main.state,
        seen=record.state,
        thread=main.entry.thread if ours.corrects else number,
        merged=(*main.entry.merged, number),
        gone=ours.removed,
    )
    ratings = (*main.ratings, *(it for it in ours.ratings if (it.cause, it.timestamp) not in rated))
    standing = Standing(record=record, entry=entry, life=life, ratings=ratings)
    restated = not before or before.state != record.state
    behind = (moved and record.state in UNDECIDED) or (
        record.state is State.APPROVED and standing.binds
    )
    state = record.state if restated and not behind else standing.state
    unapproved = ours.need and not (approval and approval.timestamp <= by.at)
    if state != standing.state or ours.removed or not believed:
        why = say("decisions.why_merged", number=number, unapproved=unapproved)
        standing = move(standing, state, by, why)
    # What came after the file's own status is still to be published.
    counts = [n for n, step in enumerate(standing.history, 1) if step.to_state is record.state]
    return standing.with_life(seen_after=counts[-1]) if restated and counts else standing
