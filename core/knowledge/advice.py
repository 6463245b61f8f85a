"""What would make an undecided record better, and whether the team has been here before."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice, zip_longest

from msgspec import Struct

from core.decisions.approval import CHECK, typed
from core.decisions.consultations import consultations
from core.decisions.dossier import Standing
from core.decisions.pulls import proposed, welcome
from core.decisions.reading import read_record
from core.decisions.record import State
from core.decisions.scoring import shown
from core.decisions.standing import entries
from core.decisions.states import UNDECIDED
from core.knowledge import lookup
from core.knowledge.library import FOLDER, Pattern, read_library
from core.knowledge.likeness import like
from core.knowledge.outline import Outline, built_in, outline_of
from core.knowledge.patterns import library_of
from core.plan import Check, Finding, Level, Plan, Section, failed
from core.snapshot import Snapshot
from core.text import Text, joined, link, say

# Among 119 real records, half had a neighbour at 0.16, and each pair over 0.28 shared a subject.
RESEMBLES, AKIN = 0.28, 0.15
WEAK = 8
MAX_ADVISED = 10
BUNDLE_RELATED, BUNDLE_COMPLEXITY = 3, 20


class Advice(Struct, frozen=True):
    rule: str
    text: Text
    line: int = 1


class Size(Struct, frozen=True):
    related: int
    complexity: int
    bundle: bool  # whether one is offered


def size_of(snapshot: Snapshot, standing: Standing) -> Size:
    related = len(lookup.related(snapshot, standing.record))
    wide = any(
        str(key).lower().replace("-", "").replace("_", "") == "crosscutting"
        and str(value).lower() in ("true", "yes")
        for key, value in standing.record.front_matter.items()
    )
    asked = len(consultations(snapshot, standing))
    complexity = related * 2 + len(standing.life.actions) * 3 + asked + wide * 10
    return Size(related, complexity, related > BUNDLE_RELATED or complexity > BUNDLE_COMPLEXITY)


def found_in(snapshot: Snapshot, standing: Standing) -> tuple[Outline, list[Pattern]]:
    outline = outline_of(lookup.tree_of(snapshot, standing), standing.record.path)
    readable = not standing.record.problem
    return outline, library_of(snapshot).detect(outline, standing.record.category) * readable


def neighbours(snapshot: Snapshot, standing: Standing) -> Iterator[tuple[float, Standing]]:
    """The other records of the default branch, most alike first."""
    path = standing.record.path
    own = {path, standing.before and standing.before.path}
    content = lookup.content_of(lookup.tree_of(snapshot, standing), path)
    for likeness, other in like(snapshot, content, path):
        if other not in own and (record := read_record(snapshot.main, other, snapshot.config)):
            yield likeness, lookup.standing(snapshot, record)


def advise(snapshot: Snapshot, standing: Standing) -> list[Advice]:
    """One of each kind comes before a second of any."""
    outline, found = found_in(snapshot, standing)
    near = [it for it in islice(neighbours(snapshot, standing), 5) if it[0] >= AKIN]
    flaws = [it for it in found if it.type == "anti" and it.recommendation]
    marks = standing.tally(snapshot.config)
    weak = [name for name, mark in marks.dimensions.items() if mark < WEAK]
    weak.sort(key=lambda name: (marks.dimensions[name] - 10) * marks.weights[name])
    remedies = {name: next((it for it in flaws if it.dimension == name), None) for name in weak}
    rated = [
        Advice(
            "weak-dimension",
            say(
                "knowledge.weak",
                name=name,
                mark=f"{shown(marks.dimensions[name]):g}",
                remedy=flaw.recommendation if flaw else built_in()["dimensions"][name],
            ),
        )
        for name, flaw in remedies.items()
    ]
    missing = [
        Advice("pattern", joined([it.recommendation]), outline.line(it.detection[0].place))
        for it in flaws
        if it not in remedies.values()
    ]
    kinds = (
        _precedent(snapshot, standing, near),
        rated,
        missing,
        _example(snapshot, standing, found, near),
    )
    return list(filter(None, chain.from_iterable(zip_longest(*kinds))))


def report(snapshot: Snapshot) -> Plan:
    standings = _awaited(snapshot) if snapshot.pull else []
    if not standings or not welcome(snapshot, standings):
        return Plan()
    each = ([(it.record.id, advice) for advice in advise(snapshot, it)] for it in standings)
    in_turn = filter(None, chain.from_iterable(zip_longest(*each)))
    chosen = list(islice(in_turn, snapshot.config.knowledge.recommendations))
    offers = [
        say("knowledge.offer", id=it.record.id, size=size, command=typed(snapshot, it, "bundle"))
        for it in standings
        if (size := size_of(snapshot, it)).bundle
    ]
    text = say("knowledge.advice", chosen=chosen, several=len(standings) > 1, offers=offers[:1])
    return Plan(Section(text) if chosen or offers else None)


def check(snapshot: Snapshot) -> Plan:
    findings = list(_broken_patterns(snapshot))
    for standing in _awaited(snapshot):
        for it in advise(snapshot, standing)[: snapshot.config.knowledge.recommendations]:
            findings.append(
                Finding(it.rule, "notice", standing.record.path, it.line, it.text.plain)
            )
    if not findings:
        return Plan()
    title = say("knowledge.broken_title")
    return Plan(
        Check(CHECK, "failure" if failed(findings) else "skipped", title, joined([]), findings)
    )


def _awaited(snapshot: Snapshot) -> Sequence[Standing]:
    """The records that are up for a decision. One that is decided or a draft gets no advice."""
    if not snapshot.config.knowledge.recommendations:
        return []
    if snapshot.change:
        standings = [it for it in proposed(snapshot) if it.need == "ratings"]
    else:
        open_ones = [it for it, row in entries(snapshot) if row.status in UNDECIDED[2:]]
        standings = [lookup.standing(snapshot, record) for record in open_ones[-MAX_ADVISED:]]
    return [it for it in standings if it.phase in UNDECIDED and not it.record.problem][:MAX_ADVISED]


def _precedent(
    snapshot: Snapshot, standing: Standing, near: Collection[tuple[float, Standing]]
) -> list[Advice]:
    """A record that already names the other one knows of it."""
    alike = [
        other
        for likeness, other in near
        if likeness >= RESEMBLES and (other.binds or other.phase is State.REJECTED)
    ]
    named = {it.path for _, it in lookup.named_by(snapshot, standing.record)}
    for other in (it for it in alike if it.record.path not in named):
        said = (it for it in other.history[::-1] if it.trigger in ("manual", "force"))
        why = next((it.reason for it in said if it.to_state is State.REJECTED), "")
        name = _name(snapshot, other)
        return [Advice("resembles", say("knowledge.resembles", name=name, it=other, why=why[:200]))]
    return []


def _example(
    snapshot: Snapshot,
    standing: Standing,
    found: Collection[Pattern],
    near: Collection[tuple[float, Standing]],
) -> list[Advice]:
    for _, other in near:
        if (other.score or 0) >= snapshot.config.decisions.threshold and other.binds:
            lacked = [
                it
                for it in found_in(snapshot, other)[1]
                if it.type == "success" and it.recommendation and it not in found
                if it.concerns(standing.record.category)
            ]
            if lacked:
                name = _name(snapshot, other)
                text = say("knowledge.example", name=name, score=other.score, it=lacked[0])
                return [Advice("example", text)]
    return []


def _broken_patterns(snapshot: Snapshot) -> Iterator[Finding]:
    """A change that breaks one fails. One broken already only warns, and only those who look."""
    change = snapshot.change
    if change and not any(FOLDER in path for path in change.paths):
        return
    library = read_library(change.head, snapshot.config) if change else library_of(snapshot)
    before = read_library(change.base, snapshot.config).broken if change else {}
    for path, why in library.broken.items():
        old = change and path in before and path not in change.paths
        level: Level = "warning" if old else "failure"
        yield Finding("broken-pattern", level, path, 1, why.plain)


def _name(snapshot: Snapshot, standing: Standing) -> Text:
    record = standing.record
    return link(f"{record.id}: {record.title[:200]}", snapshot.facts.url(record.path))
