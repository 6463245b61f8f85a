"""Asking the records a question."""

import posixpath
import re
from contextlib import suppress
from itertools import islice

from click import Argument, Choice, IntRange, Option
from msgspec.structs import asdict

from core.commands import LocalOption, Request, command
from core.decisions.approval import typed
from core.decisions.commands.browse import ID, find
from core.decisions.commands.common import in_pull
from core.decisions.reading import content_of, find_record, records_named
from core.decisions.reading.ids import key_of
from core.errors import Invalid, Refusal
from core.knowledge import lookup
from core.knowledge.advice import advise, found_in, neighbours
from core.knowledge.context import Depth, of_decision, of_path, told
from core.knowledge.library import library_of
from core.knowledge.likeness import best_line, search
from core.knowledge.patterns import knowledge_base
from core.plan import Plan, Say
from core.snapshot import Snapshot
from core.text import joined, say, table

MAX_QUERY = 5_000
FAINT = 0.03  # between records; a word or two is never that like a long one
WORDS = Argument(["words"], nargs=-1, metavar="WORDS...")
LIMIT = Option(["--limit"], type=IntRange(1, 50), default=10, metavar="N", help="At most so many.")


@command(
    "patterns",
    ID,
    Option(["--level"], type=IntRange(1, 3), default=3, metavar="N", help="Up to this level."),
    half="decisions",
)
def patterns(snapshot: Snapshot, request: Request, name: str | None, level: int) -> Plan:
    """Show a decision's patterns and what would improve it, or how common each pattern is."""
    broken = list(library_of(snapshot.main, snapshot.config).broken.values())
    if not name and not (snapshot.pull and in_pull(snapshot, None)):
        known = [it for it in knowledge_base(snapshot).patterns if it.level <= level]
        rows = (
            [it.id, it.type, it.level, it.frequency, it.average_rating, it.title] for it in known
        )
        grid = table(rows, "ID", "Kind", "Level", "Records", "Average score", "Title")
        return Plan(Say(joined([grid, *broken]), known, int(bool(broken))))
    standing = find(snapshot, name)
    if problem := standing.record.problem:
        raise Invalid(say("engine.unreadable", path=standing.record.path, cause=problem))
    found = [it for it in found_in(snapshot, standing) if it.level <= level]
    advice = [it.text for it in advise(snapshot, standing)]
    about = ("id", "type", "level", "title", "description")
    data = {
        "decision": lookup.brief(standing),
        "patterns": [{key: getattr(it, key) for key in about} for it in found],
        "recommendations": advice,
    }
    grid = table(
        ([it.id, it.type, it.level, it.title] for it in found), "ID", "Kind", "Level", "Title"
    )
    text = say("knowledge.patterns", id=standing.record.id, grid=found and grid, advice=advice)
    return Plan(Say(joined([text, *broken]), data, int(bool(broken))))


@command(
    "similar",
    Argument(["words"], nargs=-1, metavar="[ID | WORDS...]"),
    Option(["--min-score"], type=IntRange(0, 100), metavar="N", help="Only those rated so high."),
    LIMIT,
    half="decisions",
)
def similar(
    snapshot: Snapshot, request: Request, words: tuple[str, ...], min_score: int | None, limit: int
) -> Plan:
    """Find the decisions most like one, or like an idea put in a few words."""
    query = _checked(words)
    named = not query or (len(words) == 1 and _names_a_record(snapshot, query))
    alike = neighbours(snapshot, find(snapshot, query or None) if named else query)
    kept = (
        (likeness, lookup.brief(it))
        for likeness, it in alike
        if likeness > (FAINT if named else 0)
        if min_score is None or (it.score or -1) >= min_score
    )
    found = list(islice(kept, limit))
    rows = (
        [it.id, f"{likeness:.0%}", it.state or "unknown", it.score, it.title]
        for likeness, it in found
    )
    grid = table(rows, "ID", "Alike", "State", "Score", "Title")
    data = [asdict(it) | {"similarity": likeness} for likeness, it in found]
    return Plan(Say(grid if found else say("knowledge.nothing_similar"), data))


@command("search", WORDS, LIMIT, half="decisions")
def search_(snapshot: Snapshot, request: Request, words: tuple[str, ...], limit: int) -> Plan:
    """Find the decisions that hold all of these words. Quotes keep a phrase together."""
    if not (query := _checked(words)):
        raise Invalid(say("knowledge.search_for_what"))
    paths = search(snapshot, [word for word in words if word.strip()])
    found = [
        (lookup.brief(it), *best_line(content_of(snapshot.main, it.record.path), query))
        for it in islice(lookup.standings_at(snapshot, paths), limit + 1)
    ]
    text = say("knowledge.found", hits=found[:limit], more=len(found) > limit)
    data = [asdict(it) | {"line": line, "text": text} for it, line, text in found[:limit]]
    return Plan(Say(text, data))


@command(
    "context",
    Argument(["name"], required=False, metavar="[ID | PATH]"),
    Option(
        ["--level", "depth"],
        type=Choice(["minimal", "standard", "full"], case_sensitive=False),
        default="standard",
        help="How much to tell.",
    ),
    LocalOption(["--branch"], help="The decision that this branch is named after, if any."),
    half="decisions",
)
def context(
    snapshot: Snapshot, request: Request, name: str | None, depth: Depth, branch: str | None
) -> Plan:
    """Tell what to know about a decision, or which decisions and rules govern a file."""
    if branch is not None and not (name := name or _named_in(snapshot, branch)):
        return Plan(Say(joined([]), {}))
    if name and not _names_a_record(snapshot, name) and (path := _path(snapshot, name)) is not None:
        known = of_path(snapshot, path, depth)
        rules = [say("knowledge.rule", it=rule) for rule in known["rules"]]
        decisions = list(map(told, known["decisions"]))
        return Plan(Say(say("knowledge.path", path=path, rules=rules, decisions=decisions), known))
    standing = find(snapshot, name)
    known = of_decision(snapshot, standing, depth)
    text = [told(known)]
    if (size := known.get("size")) and size.bundle:
        offer = typed(snapshot, standing, "bundle")
        text.append(say("knowledge.offer", id=standing.record.id, size=size, command=offer))
    return Plan(Say(joined(text), known))


def _checked(words: tuple[str, ...]) -> str:
    if len(query := " ".join(words).strip()) > MAX_QUERY:
        raise Invalid(say("knowledge.query_too_long", limit=MAX_QUERY))
    return query


def _names_a_record(snapshot: Snapshot, name: str) -> bool:
    """A mistyped ID counts, so that it is refused and not taken for a word or a path."""
    if re.fullmatch(r"(?:(?i:adr)[-_ ]?|[A-Z]+-)?\d+", name) or in_pull(snapshot, name):
        return True
    key, known = key_of(name), records_named(snapshot.main, snapshot.config, [name])
    return bool(known.under(key) or known.under(name.removeprefix("./")))


def _path(snapshot: Snapshot, name: str) -> str | None:
    """From the root. One that is absolute, or from a subfolder, is found by its end."""
    path, files = posixpath.normpath(name.replace("\\", "/")), snapshot.main.files()
    if path == "." or path in files or any(file.startswith(f"{path}/") for file in files):
        return "" if path == "." else path
    tail = "/" + re.sub(r"^(\.\./|/)+", "", path)
    within = [file for file in files if tail.endswith(f"/{file}")] if path[0] == "/" else []
    meant = [max(within, key=len)] if within else [it for it in files if f"/{it}".endswith(tail)]
    if len(meant) == 1:
        return meant[0]
    folders = {posixpath.dirname(file) for file in files} if path[0] == "/" and not meant else ()
    if homes := [it for it in folders if it and posixpath.dirname(path).endswith(f"/{it}")]:
        return f"{max(homes, key=len)}/{posixpath.basename(path)}"  # a file yet to be written
    if meant or path.startswith(("/", "../")):
        raise Invalid(say("knowledge.which_path", path=name, meant=sorted(meant)[:5]))
    return path if {"/", ".", "\\"} & {*name} else None


def _named_in(snapshot: Snapshot, branch: str) -> str | None:
    """A bare number is more often an issue's, so it counts only with its leading zero."""
    for word in re.findall(r"(?<![A-Za-z\d])(?=([A-Za-z]+[-_]?\d+|0\d{2,})(?!\d))", branch[:300]):
        with suppress(Refusal):
            return find_record(records_named(snapshot.main, snapshot.config, [word]), word).path
    return None
