"""What a pull request shows of its decisions: the check, the labels and the summary."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from core.decisions.approval import obstacles, passes, seen_by_the_check, typed, validated
from core.decisions.dossier import Entry, Standing, claim_of, load, registry
from core.decisions.evidence import CHECK
from core.decisions.pulls import newly_superseded, own_rows, proposed, tracked, welcome
from core.decisions.reading import next_free_id, read_record, read_records
from core.decisions.record import State
from core.decisions.roles import holders_text
from core.decisions.scoring import Opinion, Role, Tally, shown
from core.decisions.states import UNDECIDED
from core.plan import Check, Finding, Labels, Plan, Section, Verdict, failed
from core.requests import STATE_LABEL
from core.snapshot import Snapshot
from core.text import Text, joined, link, say, table

MAX_SHOWN = 10


def check(snapshot: Snapshot) -> Plan:
    standings = proposed(snapshot)
    findings = [*validated(snapshot), *_rival_claims(snapshot, standings)]
    waiting = [standing for standing in standings if standing.need and not passes(standing)]
    verdict: Verdict = "failure" if failed(findings) else "pending" if waiting else "success"
    title = say(
        "decisions.check_title",
        failures=sum(finding.level == "failure" for finding in findings),
        waiting=[standing.record.id for standing in waiting],
        approved=[standing.record.id for standing in standings if standing.need],
        judged=bool(standings) or not snapshot.change,
    )
    if snapshot.thread:
        body = _sections(snapshot, [standing for standing in standings if tracked(standing)])
    else:
        body = say("decisions.needs_pull") if waiting else joined([])
    summary = joined([seen_by_the_check(snapshot, standings), body], "\n\n" if standings else "")
    return Plan(Check(CHECK, verdict, title, summary, findings))


def show(snapshot: Snapshot) -> Plan:
    """The thread's labels and its part of the summary comment."""
    thread = snapshot.thread
    if not thread:
        return Plan()
    labels = {label for label in thread.labels if label.lower().startswith(STATE_LABEL)}
    standings = [standing for standing in proposed(snapshot) if tracked(standing)]
    if standings and not welcome(snapshot, standings):
        standings = []
    standings += [each for each in merged_here(snapshot) if each.entry.thread == thread.number]
    states = [standing.state for standing in standings if labels or not standing.corrects]
    if not standings:
        left = [*_landed_rows(snapshot), *own_rows(snapshot)] if thread.pull else []
        states = [row.status for row in left if labels and not thread.open]
        if not left:  # The team may have used such labels before the bot came.
            asked = {it.label for it in thread.labellings if it.at >= snapshot.header.began}
            return Plan(Labels(STATE_LABEL, frozenset(labels - asked)) if labels & asked else None)
    names = frozenset(STATE_LABEL + state.lower() for state in states if state)
    section = Section(_sections(snapshot, standings)) if standings else None
    return Plan(Labels(STATE_LABEL, names), section)


def merged_here(snapshot: Snapshot) -> list[Standing]:
    """The records that this pull request has landed."""
    return [
        load(snapshot, row, record)
        for row in _landed_rows(snapshot)
        if (record := read_record(snapshot.main, row.path, snapshot.config))
    ]


def _landed_rows(snapshot: Snapshot) -> list[Entry]:
    thread = snapshot.thread
    return registry(snapshot).by_merge.get(thread.number, []) if thread and thread.pull else []


def next_steps(snapshot: Snapshot, standing: Standing) -> list[Text]:
    """Who must type what."""
    if standing.need == "consent" and standing.life.approval:
        return []
    if standing.need != "consent" and standing.phase not in UNDECIDED:
        return obstacles(snapshot, standing) if standing.need and not standing.decided else []
    review = standing.need == "consent" or snapshot.config.decisions.approval == "review"
    approve = say(
        "decisions.needs_approval",
        who=holders_text(snapshot, standing, Role.ORACLE),
        command=typed(snapshot, standing, "approve"),
        review=review and standing.entry.pull,
    )
    return [*obstacles(snapshot, standing), approve]


def describe(snapshot: Snapshot, standing: Standing) -> Text:
    tally, record = standing.tally(snapshot.config), standing.record
    ref = standing.life.commit if standing.entry.pull else "HEAD"
    url = None if standing.removed else snapshot.facts.url(record.path, ref=ref)
    last = standing.history[-1] if standing.history else None
    withdrawn = last and last.trigger == "auto" and last.to_state is State.REVISED
    return say(
        "decisions.standing",
        name=link(f"{record.id}: {record.title[:200]}", url),
        standing=standing,
        tally=tally,
        marks=_marks(tally) if tally.dimensions else None,
        weakest=tally.weakest and _number(tally.dimensions[tally.weakest]),
        note=last.reason if last and withdrawn and last.from_state not in UNDECIDED else None,
        steps=next_steps(snapshot, standing),
        retires=list(_retired_by(snapshot, standing)),
    )


def _retired_by(snapshot: Snapshot, standing: Standing) -> Iterator[str]:
    pending = standing.need == "ratings" or (standing.corrects and standing.binds)
    for old in newly_superseded(snapshot, standing) if pending and standing.entry.pull else ():
        if (row := registry(snapshot).by_path.get(old.path)) and load(snapshot, row, old).binds:
            yield old.id


def _sections(snapshot: Snapshot, standings: Sequence[Standing]) -> Text:
    rest = [standing.record.id for standing in standings[MAX_SHOWN:]]
    more = [say("decisions.more", ids=rest[:100], count=len(rest))] if rest else []
    return joined([*(describe(snapshot, standing) for standing in standings[:MAX_SHOWN]), *more])


def _marks(tally: Tally) -> Text:
    def mark(opinion: Opinion, name: str) -> str:
        return _number(opinion.marks.get(name)) + ("†" if name in opinion.earlier else "")

    raters, total = tally.opinions, sum(tally.weights.values())
    several = len(raters) > 1
    rows = [
        [name, f"{_number(weight / total * 100)}%", *(mark(opinion, name) for opinion in raters)]
        + [_number(tally.dimensions.get(name))] * several
        for name, weight in tally.weights.items()
    ]
    scores = [_number(opinion.score, tally.threshold) for opinion in raters]
    rows.append(["Score", "", *scores] + [_number(tally.exact, tally.threshold)] * several)
    names = [f"{it.actor} ({it.role}{', a model' * it.model})" for it in raters]
    return table(rows, "Dimension", "Weight", *names, *["Combined"] * several)


def _number(value: Fraction | None, *marks: Fraction) -> str:
    return "–" if value is None else f"{shown(value, *marks):g}"


def _rival_claims(snapshot: Snapshot, standings: Sequence[Standing]) -> Iterator[Finding]:
    """An ID that the default branch has already is for validation to judge."""
    if not (standings and snapshot.thread):
        return
    known = registry(snapshot)
    claims = [row for row in known.in_pulls if not row.gone]
    for standing in standings:
        record, others = standing.record, (it for it in claims if it.pull != standing.entry.pull)
        same = (row for row in others if claim_of(row) == claim_of(record))
        # A stacked pull request carries the very record of the one below it.
        rival = next(
            (it for it in same if (it.path, it.title) != (record.path, record.title)), None
        )
        if rival and claim_of(record) not in map(claim_of, known.by_path.values()):
            taken = [row.id for row in claims if row.folder == record.folder]
            records = read_records(snapshot.main, snapshot.config)
            free = next_free_id(records, record.folder, record.id, taken)
            message = say("decisions.claimed", id=record.id, number=rival.pull, free=free)
            yield Finding("claimed-id", "warning", record.path, 1, message.plain)
