"""At the merge, a pull request's ratings and histories join those of the default branch."""

from msgspec.structs import replace

from core.decisions.consultations import consultation_files, without_consultation_files
from core.decisions.dossier import Life, Standing, described, merged_standing, registry
from core.decisions.grounds import overtaken
from core.decisions.pulls import newly_superseded, on_main, proposed
from core.decisions.record import State
from core.decisions.scoring import Rating
from core.decisions.states import NAMED, UNDECIDED, By, move
from core.decisions.storing import store
from core.plan import Plan
from core.snapshot import Snapshot
from core.text import say


def land(snapshot: Snapshot) -> Plan:
    """GitHub can still show a merged pull request as open, so the default branch is asked too."""
    thread, pull = snapshot.thread, snapshot.pull
    if not thread or not pull:
        return Plan()
    arrived = [
        each
        for each in proposed(snapshot)
        if each.entry.key
        and (pull.merged_at or (not each.removed and on_main(snapshot, each.record)))
    ]
    if not arrived:
        return Plan()
    when = pull.merged_at or snapshot.now
    by = By(pull.merged_by or "system", when, f"pull-{thread.number}", "file")
    landed = [_landed(snapshot, standing, by, thread.number) for standing in arrived]
    return Plan(
        store(snapshot, *landed, landed=[standing.entry for standing in arrived]),
        *(without_consultation_files(snapshot, standing.entry) for standing in arrived),
        *(consultation_files(snapshot, standing) for standing in landed),
    )


def _landed(snapshot: Snapshot, ours: Standing, by: By, number: int) -> Standing:
    record, approval = ours.record, ours.life.approval
    main = _on_the_default_branch(snapshot, ours)
    restated = not ours.before or ours.before.state != record.state
    seen = record.state if restated or not main else main.entry.seen
    indexed = main and (main.entry.digest, main.entry.seen) == (record.digest, seen)
    if not main:
        main = Standing(record=record, entry=replace(ours.entry, key="", pull=None, refers=False))
    moved = _moved_in_the_pull(ours, main)
    entry = replace(
        described(main.entry, record, ours.entry.since),
        status=ours.state if moved else main.state,
        seen=seen,
        thread=main.entry.thread if ours.corrects else number,
        merged=(*main.entry.merged, number),
        gone=ours.removed,
    )
    standing = Standing(
        record=record, entry=entry, life=_one_life(ours, main), ratings=_all_ratings(ours, main)
    )
    state = record.state if restated and not _file_lags(standing, moved) else standing.state
    if state != standing.state or ours.removed or not indexed:
        unapproved = ours.need and not (approval and approval.timestamp <= by.at)
        why = say("decisions.why_merged", number=number, unapproved=unapproved)
        standing = move(standing, state, by, why)
    if ours.corrects and approval:
        for old in newly_superseded(snapshot, ours):
            named = replace(by, cause=NAMED + old.path)
            standing = move(standing, state, named, say("decisions.why_named", id=old.id))
    if ours.corrects and ours.need and not ours.removed:
        standing = overtaken(snapshot, standing, by)
    return _seen_up_to_its_status(standing) if restated else standing


def _on_the_default_branch(snapshot: Snapshot, ours: Standing) -> Standing | None:
    """Under its old name, or under its new one if the index saw the merge first."""
    rows = registry(snapshot).by_path_with_deleted
    earlier = ours.before and merged_standing(snapshot, rows, ours.before)
    return earlier or merged_standing(snapshot, rows, ours.record)


def _moved_in_the_pull(ours: Standing, main: Standing) -> bool:
    """Whether the pull request's state is the later one. Only an approval outranks a decision."""
    known = set(main.history)
    moved = any(step not in known for step in ours.moves)
    rejected_since = main.state is State.REJECTED and not {*main.moves} <= {*ours.history}
    settled = main.decided or rejected_since
    return moved and not ours.corrects and bool(ours.life.approval or not settled)


def _one_life(ours: Standing, main: Standing) -> Life:
    known = set(main.history)
    actions = {action.id: action for action in (*ours.life.actions, *main.life.actions)}
    life = replace(
        main.life,
        transitions=(*main.history, *(step for step in ours.history if step not in known)),
        actions=tuple(actions.values()),
        held="",
    )
    if ours.corrects:
        return life
    return replace(life, approval=ours.life.approval or life.approval, authors=ours.life.authors)


def _all_ratings(ours: Standing, main: Standing) -> tuple[Rating, ...]:
    known = {(rating.cause, rating.timestamp) for rating in main.ratings}
    return (*main.ratings, *(it for it in ours.ratings if (it.cause, it.timestamp) not in known))


def _file_lags(standing: Standing, moved: bool) -> bool:
    """Whether its status is one that the ledger has gone past, and so no transition."""
    status = standing.record.state
    return (moved and status in UNDECIDED) or (status is State.APPROVED and standing.binds)


def _seen_up_to_its_status(standing: Standing) -> Standing:
    """What came after the file's own status is still to be published."""
    status = standing.record.state
    counts = [n for n, step in enumerate(standing.history, 1) if step.to_state is status]
    return standing.with_life(seen_after=counts[-1]) if counts else standing
