"""Where each record of the default branch stands. What that branch says is believed."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from msgspec import Struct
from msgspec.structs import replace

from core.config import Config
from core.decisions.actions import filed_actions, with_files
from core.decisions.dossier import (
    BINDING,
    DECIDED,
    RECENT,
    Entry,
    Standing,
    current_row,
    described,
    describes,
    is_adopted,
    load,
    new_entry,
    registry,
)
from core.decisions.grounds import is_founded, overtaken, restored
from core.decisions.progress import conclude
from core.decisions.reading import Records, find_record, paired, read_records, resolve
from core.decisions.record import Record, State
from core.decisions.states import NAMED, UNDECIDED, By, is_active, move, next_states, passed_through
from core.memory import per_commit
from core.plan import Job, Plan
from core.snapshot import Snapshot
from core.text import say
from core.tree import Tree

ARCHIVE_AFTER = timedelta(days=30)
REINSTATED = "successor-withdrawn"


class Survey(Struct, frozen=True):
    """The default branch against the registry. Only records that differ have been loaded."""

    records: Records
    rows: dict[str, Entry]  # by path
    changed: dict[str, Standing]
    gone: list[Entry]
    landing: set[int]  # pull requests whose own sync is to account for a record

    def standing(self, snapshot: Snapshot, record: Record) -> Standing:
        return self.changed.get(record.path) or load(snapshot, self.rows[record.path], record)


def standings(snapshot: Snapshot) -> list[Standing]:
    """Every record of the default branch, as it stands once the index has caught up."""
    found = survey(snapshot)
    return [found.standing(snapshot, record) for record in found.records]


def entries(snapshot: Snapshot) -> list[tuple[Record, Entry]]:
    """The same without histories and ratings, and so without a file read for each."""
    found = survey(snapshot)
    return [(record, found.rows[record.path]) for record in found.records]


def standing_of(snapshot: Snapshot, name: str) -> Standing:
    """By ID or path, as it stands once the index has caught up."""
    record = find_record(read_records(snapshot.main, snapshot.config), name)
    row = registry(snapshot).by_path.get(record.path)
    current = row and describes(row, record) and not row.actions
    if row and current and record.path not in _moved_by_other_files(snapshot.main, snapshot.config):
        return load(snapshot, row, record)
    return survey(snapshot).standing(snapshot, record)


def standing_for(snapshot: Snapshot, record: Record) -> Standing:
    """As last indexed. The other records are read only if this one has changed since."""
    if row := current_row(snapshot, record):
        return load(snapshot, row, record)
    if any(_may_have_been(row, record) for row in registry(snapshot).decisions):
        found = survey(snapshot)
        for there in found.records.at(record.path)[:1]:  # publishing may have moved it
            return found.standing(snapshot, there)
    return Standing(record=record, entry=new_entry(record, snapshot.now))


def _may_have_been(row: Entry, record: Record) -> bool:
    named = row.path == record.path or row.title == record.title or row.id == record.id
    return row.digest == record.digest or (named and not row.pull)


@per_commit(16)
def _moved_by_other_files(main: Tree, config: Config) -> set[str]:
    """The paths of the records that have action files or a successor."""
    records = read_records(main, config)
    return {*filed_actions(main, records), *(older.path for _, older in _supersessions(records))}


def index(snapshot: Snapshot) -> Plan:
    found = survey(snapshot)
    adopts = not is_adopted(snapshot) and (found.records or not snapshot.facts.local)
    whole = bool(adopts or found.changed or found.gone or snapshot.ledger.tree.read(RECENT))
    return Plan(
        conclude(snapshot, *found.changed.values(), gone=found.gone, whole=whole),
        *(Job("thread", str(number)) for number in sorted(found.landing)),
    )


def archive_due(snapshot: Snapshot) -> Plan:
    by, due = By("system", snapshot.now, "tend"), []
    for record, entry in entries(snapshot):
        if entry.status in (State.COMPLETED, State.REJECTED) and not entry.pull:
            standing = load(snapshot, entry, record)
            if (ended := _last_moved(standing)) and ended <= snapshot.now - ARCHIVE_AFTER:
                why = say("decisions.why_archived", days=ARCHIVE_AFTER.days)
                due.append(move(standing, State.ARCHIVED, by, why))
    return conclude(snapshot, *due)


def _last_moved(standing: Standing) -> datetime | None:
    """A record that ended before the ledger began has no date, unless its front matter does."""
    if standing.moves:
        return standing.moves[-1].timestamp
    try:
        stated = datetime.fromisoformat(str(standing.record.front_matter.get("lastTransition")))
    except ValueError:
        return None
    return stated.replace(tzinfo=stated.tzinfo or UTC)


def survey(snapshot: Snapshot) -> Survey:
    records, known = read_records(snapshot.main, snapshot.config), registry(snapshot)
    found = Survey(records, {}, {}, [], set())
    unlanded = {row.digest: row for row in known.in_pulls if not row.gone}
    deleted = {row.digest: row for row in known.decisions if row.gone and not row.pull}
    by = By("system", snapshot.now, "default-branch", "file")
    actions = filed_actions(snapshot.main, records)
    adopted = is_adopted(snapshot)
    present = (row for row in known.decisions if not row.pull and not row.gone)
    for row, record in paired(present, records):
        if not record:
            found.gone.extend(filter(None, [row]))
            continue
        row, files = row or deleted.pop(record.digest, None), actions.get(record.path, [])
        same = row and (record.problem or describes(row, record))
        waiting = None if same else unlanded.get(record.digest)
        if waiting and (describes(waiting, record) or _published_meanwhile(snapshot, waiting)):
            found.rows[record.path] = _until_landed(snapshot, record, row, waiting)
            found.landing.add(waiting.pull or 0)
        elif row and same and not (row.actions or files or row.gone or row.path != record.path):
            found.rows[record.path] = row
        else:
            was = load(snapshot, row, record) if row else None
            now = _followed(snapshot, was, by) if was else _arrived(snapshot, record, by, adopted)
            now = with_files(now, files, by if adopted else None)
            found.rows[record.path] = now.entry
            if now != was:
                found.changed[record.path] = now
    _supersede(snapshot, found, by)
    _reinstate(snapshot, found, by)
    return found


def _published_meanwhile(snapshot: Snapshot, waiting: Entry) -> bool:
    """A correction merged, and git kept the status that was written after it began."""
    lagging = waiting.status in DECIDED and not snapshot.facts.local
    thread = snapshot.facts.thread(waiting.pull) if lagging and waiting.pull else None
    return bool(thread and thread.pull and thread.pull.merged_at and thread.pull.targets_default)


def _until_landed(snapshot: Snapshot, record: Record, row: Entry | None, waiting: Entry) -> Entry:
    """A record has just merged, and its pull request's own sync has yet to account for it."""
    if snapshot.facts.local:
        return waiting
    return replace(row, status=record.state) if row else new_entry(record, snapshot.now)


def _arrived(snapshot: Snapshot, record: Record, by: By, adopted: bool) -> Standing:
    if not adopted or snapshot.facts.local:
        return Standing(record=record, entry=new_entry(record, snapshot.header.began))
    standing = Standing(record=record, entry=new_entry(record, by.at)).with_entry(status=None)
    why = say("decisions.why_arrived", draft=record.state is State.DRAFT)
    return move(standing, record.state, by, why).with_life(seen_after=1)


def _followed(snapshot: Snapshot, standing: Standing, by: By) -> Standing:
    """After whatever was done to its file: to its text, its place and its status."""
    record, row = standing.record, standing.entry
    if record.problem:
        return standing.with_entry(path=record.path, gone=False)
    standing = replace(standing, entry=described(row, record, by.at))
    if row.digest != record.digest and standing.decided:
        standing = _after_an_edit(snapshot, standing, by)
    elif row.digest != record.digest:
        standing = restored(snapshot, standing, by)
    if standing.state is State.DRAFT and is_active(record) and not is_active(row):
        standing = move(standing, State.PROPOSED, by, say("decisions.why_active"))
    return standing if record.state == row.seen else _after_a_new_status(standing, by)


def _after_an_edit(snapshot: Snapshot, standing: Standing, by: By) -> Standing:
    """An approval is final at the merge, and one given in a checkout has had none."""
    approval = snapshot.facts.local and standing.life.approval
    if approval and approval.cause == "cli" and standing.state is State.APPROVED:
        return move(standing, State.REVISED, by, say("decisions.why_edited"))
    if standing.record.state in UNDECIDED:
        standing = overtaken(snapshot, standing, by)
    if not standing.decided:
        return standing
    return move(standing, standing.state, by, say("decisions.why_changed"))


def _after_a_new_status(standing: Standing, by: By) -> Standing:
    """It is a transition unless it only publishes one."""
    status = standing.record.state
    published = passed_through(standing, status)
    if published is None and status != standing.state:
        unapproved = standing.phase in UNDECIDED and status is State.APPROVED
        standing = move(standing, status, by, say("decisions.why_file", alone=unapproved))
    caught_up = published or len(standing.history)
    return standing.with_entry(seen=status).with_life(seen_after=caught_up)


def _supersede(snapshot: Snapshot, found: Survey, by: By) -> None:
    """Only a record that was approved while the bot watched retires another, and only once."""
    for newer, older in _supersessions(found.records):
        row = found.rows[newer.path]
        if row.pull or row.status in UNDECIDED or found.rows[older.path].status is State.SUPERSEDED:
            continue
        new, old = found.standing(snapshot, newer), found.standing(snapshot, older)
        cause = f"superseded-by-{newer.id}"
        named = NAMED + older.path
        steps = (it for it in new.history if it.from_state in UNDECIDED or it.cause == named)
        watched = [step.timestamp for step in steps]
        last = [step for step in old.history if step.cause in (cause, REINSTATED)][-1:]
        again = any(it.cause == cause and it.timestamp >= at for it in last for at in watched[-1:])
        due = new.binds and watched and not again and State.SUPERSEDED in next_states(old)
        if due and is_founded(snapshot, new):
            why = say("decisions.why_superseded", id=newer.id)
            old = move(old, State.SUPERSEDED, By("system", by.at, cause), why)
            found.changed[older.path] = old.with_life(successor=newer.path)
            found.rows[older.path] = old.entry


def _reinstate(snapshot: Snapshot, found: Survey, by: By) -> None:
    """Its successor was reverted before its own file came to say so."""
    for record in found.records:
        row = found.rows[record.path]
        if row.status is State.SUPERSEDED and record.state in BINDING and not row.pull:
            old = found.standing(snapshot, record)
            followed = old.moves and old.moves[-1].cause.startswith("superseded-by-")
            if (
                followed
                and old.successor
                and all(it[1] is not record for it in _supersessions(found.records))
            ):
                old = move(
                    old,
                    old.moves[-1].from_state,
                    By("system", by.at, REINSTATED),
                    say("decisions.why_reinstated"),
                )
                found.changed[record.path] = old.with_life(successor="")
                found.rows[record.path] = old.entry


def _supersessions(records: Records) -> Iterator[tuple[Record, Record]]:
    for newer in records:
        for relation in newer.relations:
            older = relation.kind == "supersedes" and resolve(records, newer, relation)
            if older and older is not newer:
                yield newer, older
