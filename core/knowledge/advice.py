"""What would make an undecided record better, and whether the team has been here before."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import TypeVar

from msgspec import Struct

from core.data import bundled
from core.decisions.approval import typed
from core.decisions.consultations import consultations
from core.decisions.dossier import Standing
from core.decisions.evidence import CHECK
from core.decisions.pulls import proposed, welcome
from core.decisions.reading import content_of, read_records
from core.decisions.reading.shelf import PATTERNS
from core.decisions.reading.words import folded
from core.decisions.record import State
from core.decisions.scoring import shown
from core.decisions.standing import standing_for
from core.decisions.states import UNDECIDED
from core.knowledge import lookup
from core.knowledge.library import Kind, Pattern, library_of
from core.knowledge.likeness import like
from core.knowledge.outline import Outline, outline_of
from core.plan import Check, Finding, Level, Plan, Section, failed
from core.snapshot import Snapshot
from core.text import Text, joined, link, say

# Among 119 real records, half had a neighbour at 0.16, and each pair over 0.28 shared a subject.
RESEMBLES, AKIN = 0.28, 0.15
WEAK = 8
MAX_ADVISED = 10
BUNDLE_RELATED, BUNDLE_COMPLEXITY = 3, 20
Neighbour = tuple[float, Standing]  # with how alike it is
T = TypeVar("T")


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
    flags = {folded(key): str(it).lower() for key, it in standing.record.front_matter.items()}
    wide = flags.get("crosscutting") in ("true", "yes")
    asked = len(consultations(snapshot, standing))
    complexity = related * 2 + len(standing.life.actions) * 3 + asked + wide * 10
    return Size(related, complexity, related > BUNDLE_RELATED or complexity > BUNDLE_COMPLEXITY)


def outline(snapshot: Snapshot, standing: Standing) -> Outline:
    return outline_of(lookup.tree_of(snapshot, standing), standing.record.path)


def found_in(snapshot: Snapshot, standing: Standing, kind: Kind | None = None) -> list[Pattern]:
    if standing.record.problem:
        return []
    library = library_of(snapshot.main, snapshot.config)
    return library.detect(outline(snapshot, standing), standing.record.category, kind)


def neighbours(snapshot: Snapshot, about: Standing | str) -> Iterator[Neighbour]:
    """The default branch's records that are most like a decision, or like a few words."""
    if isinstance(about, str):
        own, alike = [], like(snapshot, about.encode(errors="replace"))
    else:
        own = [it.path for it in (about.record, about.before) if it]
        alike = like(snapshot, content_of(lookup.tree_of(snapshot, about), own[0]), own[0])
    others = lookup.standings_at(snapshot, (path for path in alike if path not in own))
    return ((alike[it.record.path], it) for it in others)


def advise(snapshot: Snapshot, standing: Standing, compare: bool = True) -> list[Advice]:
    """One of each kind comes before a second of any. To compare it, every record is read."""
    nearest = islice(neighbours(snapshot, standing), 5) if compare else ()
    near = [it for it in nearest if it[0] >= AKIN]
    flaws = [it for it in found_in(snapshot, standing, "anti") if it.recommendation]
    marks = standing.tally(snapshot.config)
    weak = [name for name, mark in marks.dimensions.items() if mark < WEAK]
    weak.sort(key=lambda name: (marks.dimensions[name] - 10) * marks.weights[name])
    remedies = {name: next((it for it in flaws if it.dimension == name), None) for name in weak}
    general = bundled("patterns")["dimensions"]
    rated = []
    for name, flaw in remedies.items():
        mark, remedy = shown(marks.dimensions[name]), flaw.recommendation if flaw else general[name]
        text = say("knowledge.weak", name=name, mark=f"{mark:g}", remedy=remedy)
        rated.append(Advice("weak-dimension", text))
    parts = outline(snapshot, standing)
    missing = [
        Advice("pattern", joined([it.recommendation]), it.detection[0].line_in(parts))
        for it in flaws
        if it not in remedies.values()
    ]
    precedent, example = _precedent(snapshot, standing, near), _example(snapshot, standing, near)
    return _in_turn(islice(precedent, 1), rated, missing, islice(example, 1))


def report(snapshot: Snapshot) -> Plan:
    standings = _awaited(snapshot) if snapshot.pull else []
    if not standings or not welcome(snapshot, standings):
        return Plan()
    each = ([(it.record.id, advice) for advice in advise(snapshot, it)] for it in standings)
    chosen = _in_turn(*each)[: snapshot.config.knowledge.recommendations]
    offers = [
        say("knowledge.offer", id=it.record.id, size=size, command=typed(snapshot, it, "bundle"))
        for it in standings
        if (size := size_of(snapshot, it)).bundle
    ]
    text = say("knowledge.advice", chosen=chosen, several=len(standings) > 1, offers=offers[:1])
    return Plan(Section(text) if chosen or offers else None)


def check(snapshot: Snapshot) -> Plan:
    """A record is compared with the others when it is proposed, and not at each later check."""
    limit, compare = snapshot.config.knowledge.recommendations, bool(snapshot.change)
    findings = list(_broken_patterns(snapshot)) + [
        Finding(it.rule, "notice", standing.record.path, it.line, it.text.plain)
        for standing in _awaited(snapshot)
        for it in advise(snapshot, standing, compare)[:limit]
    ]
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
        standings = (it for it in proposed(snapshot) if it.need == "ratings")
    else:
        records = reversed(read_records(snapshot.main, snapshot.config))
        standings = (standing_for(snapshot, it) for it in records if it.state in UNDECIDED[2:])
    awaited = (it for it in standings if it.phase in UNDECIDED and not it.record.problem)
    return sorted(islice(awaited, MAX_ADVISED), key=lambda it: it.record.path)


def _precedent(snapshot: Snapshot, standing: Standing, near: list[Neighbour]) -> Iterator[Advice]:
    """A record that already names the other one knows of it."""
    named = {it.path for _, it in lookup.named_by(snapshot, standing.record)} if near else set()
    for likeness, other in near:
        settled = other.binds or other.phase in (State.REJECTED, None)
        if likeness >= RESEMBLES and settled and other.record.path not in named:
            said = (it for it in other.history[::-1] if it.trigger in ("manual", "force"))
            why = next((it.reason[:200] for it in said if it.to_state is State.REJECTED), "")
            text = say("knowledge.resembles", name=_name(snapshot, other), it=other, why=why)
            yield Advice("resembles", text)


def _example(snapshot: Snapshot, standing: Standing, near: list[Neighbour]) -> Iterator[Advice]:
    """What a similar decision that was rated well has, and this one lacks."""
    for _, other in near:
        if (other.score or 0) < snapshot.config.decisions.threshold or not other.binds:
            continue
        own, name = found_in(snapshot, standing, "success"), _name(snapshot, other)
        for it in found_in(snapshot, other, "success"):
            if it.recommendation and it not in own and it.concerns(standing.record.category):
                text = say("knowledge.example", name=name, score=other.score, it=it)
                yield Advice("example", text)


def _broken_patterns(snapshot: Snapshot) -> Iterator[Finding]:
    """A change that breaks one fails. One broken already only warns, and only those who look."""
    change = snapshot.change
    if change and not any(PATTERNS in path for path in change.paths):
        return
    library = library_of(change.head if change else snapshot.main, snapshot.config)
    before = library_of(change.base, snapshot.config).broken if change else {}
    for path, why in library.broken.items():
        old = change and path in before and path not in change.paths
        level: Level = "warning" if old else "failure"
        yield Finding("broken-pattern", level, path, 1, why.plain)


def _name(snapshot: Snapshot, standing: Standing) -> Text:
    return link(standing.record.name, snapshot.facts.url(standing.record.path))


def _in_turn(*kinds: Iterable[T]) -> list[T]:
    return list(filter(None, chain.from_iterable(zip_longest(*kinds))))
