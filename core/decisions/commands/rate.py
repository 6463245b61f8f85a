"""Rating a decision, and dismissing a rating."""

import re
from typing import Any

from click import Argument, Choice, Option
from msgspec.structs import replace

from core.commands import LocalOption, Request, command
from core.config.decisions import WEIGHTS
from core.decisions.auditing import doubted
from core.decisions.commands.common import by_listed_bot, finish, settled, subject
from core.decisions.dossier import Standing
from core.decisions.marks import Marks, mark_of, rating_in, read_marks
from core.decisions.progress import tell
from core.decisions.report import next_steps
from core.decisions.roles import people, role_of
from core.decisions.scoring import Rating, Role, tally
from core.decisions.states import By
from core.errors import Invalid, Refusal
from core.facts import Access
from core.plan import Plan
from core.snapshot import Snapshot
from core.text import mention, say

ROLES = Choice([*map(str.lower, Role)], case_sensitive=False)
DIMENSIONS = [
    Option(["-" + re.sub("(?=[A-Z])", "-", name).lower(), name.lower()], hidden=True)
    for name in WEIGHTS
]


@command(
    "rate",
    Argument(["words"], nargs=-1, metavar="[ID] SCORES..."),
    Option(["--as", "--rater", "role"], type=ROLES, help="Your role."),
    Option(["--comments"], default="", help="What the scores don't say."),
    Option(["--blocker", "--blockers", "blockers"], multiple=True, help="What must change first."),
    *DIMENSIONS,
    LocalOption(["--interactive", "-i"], is_flag=True, help="Ask for each score."),
    half="decisions",
    also=by_listed_bot,
    bare=True,
    attested=True,
)
def rate(snapshot: Snapshot, request: Request, **given: Any) -> Plan:
    """Score a decision from 0 to 10 on ten dimensions.

    Give ten numbers in order (clarity, completeness, feasibility, risk assessment, consultation
    quality, testability, maintainability, alignment, actionability, documentation), name them as
    in `all=9 risk=7`, use flags such as `--risk-assessment 7`, or paste a table. Prose may
    follow. A line that starts with `blocker:` prevents approval until you rate again without it.
    """
    name, marks = rating_in(given, request.text, needs_id=not snapshot.pull)
    standing = subject(snapshot, name)
    held = role_of(snapshot, standing, request.actor, given["role"])
    if given["interactive"]:
        marks = _asked(snapshot, marks)
    was = standing.tally(snapshot.config)
    own = [it for it in was.opinions if it.role is held and it.actor == request.actor]
    lifted = sum(len(opinion.blockers) for opinion in own) if not marks.blockers else 0
    if not (marks.scores or marks.blockers):
        raise Invalid(say("decisions.no_marks", names=WEIGHTS))
    standing = rated(snapshot, standing, held, marks, By.person(request))
    standing = settled(snapshot, request, standing)
    now = standing.tally(snapshot.config)
    steps = next_steps(snapshot, standing)
    text = say(
        "decisions.rated",
        start=say("decisions.rated_as", id=standing.record.id, role=held),
        tally=now,
        lifted=lifted,
        blocks=len(marks.blockers),
        steps=steps,
    )
    return Plan(finish(snapshot, text, standing), disagreement(snapshot, standing))


def rated(
    snapshot: Snapshot, standing: Standing, role: Role, marks: Marks, by: By, model: bool = False
) -> Standing:
    """The standing with one more rating. For a model, `by.actor` is the model's name."""
    rating = Rating(
        rater=role,
        actor=by.actor,
        timestamp=by.at,
        cause=by.cause,
        ratings=marks.scores,
        comments=marks.comments,
        blockers=marks.blockers,
        version=_head(snapshot, standing),
        digest=standing.record.digest,
        round=standing.round,
        model=model,
    )
    score = tally([rating], standing.record, snapshot.config.decisions).score
    ratings = (*standing.ratings, replace(rating, weighted_score=score))
    return replace(standing, ratings=ratings).with_life(held="")


def disagreement(snapshot: Snapshot, standing: Standing) -> Plan:
    """Mentions the raters who are far apart, once for the same people."""
    disputes = standing.tally(snapshot.config).disputes
    apart = [it for pair in disputes.values() if pair[0].actor != pair[1].actor for it in pair]
    names = people(opinion.actor for opinion in apart if not opinion.model)
    mentions = [mention(name) for name in names]
    text = say("decisions.disagree", names=mentions, id=standing.record.id, disputes=disputes)
    key = f"disagree-{'+'.join(names)}"
    return Plan(tell(snapshot, standing, key, text) if len(names) > 1 else None)


@command(
    "overrule",
    Argument(["login"]),
    Argument(["reason"], nargs=-1, required=True),
    Option(["--id", "name"], help="The decision, unless it is the pull request's only one."),
    Option(["--blockers"], is_flag=True, help="Keep their scores."),
    half="decisions",
    who=Access.ADMIN,
    attested=True,
)
def overrule(
    snapshot: Snapshot,
    request: Request,
    login: str,
    reason: tuple[str, ...],
    name: str | None,
    blockers: bool,
) -> Plan:
    """Dismiss someone's rating of a decision, or only their blockers."""
    standing, login = subject(snapshot, name), login.removeprefix("@")
    opinions = standing.tally(snapshot.config).opinions
    raters = {(it.role, it.actor) for it in opinions if it.blockers or not blockers}
    raters.update(() if blockers else doubted(snapshot, standing))
    dismissals = [
        Rating(
            rater=role,
            actor=actor,
            version=_head(snapshot, standing),
            timestamp=request.at,
            cause=request.cause,
            comments=" ".join(reason),
            dismisses="blockers" if blockers else "rating",
            dismissed_by=request.actor,
        )
        for role, actor in sorted(raters)
        if actor.lower() == login.lower()
    ]
    about = {"id": standing.record.id, "login": login, "blockers": blockers}
    if not dismissals:
        others = sorted({actor for _, actor in raters})
        raise Refusal(say("decisions.nothing_to_overrule", others=others, **about))
    standing = replace(standing, ratings=(*standing.ratings, *dismissals))
    standing = settled(snapshot, request, standing)
    text = say("decisions.overruled", steps=next_steps(snapshot, standing), **about)
    return finish(snapshot, text, standing)


def _head(snapshot: Snapshot, standing: Standing) -> str:
    return snapshot.pull.head if snapshot.pull and standing.entry.pull else ""


def _asked(snapshot: Snapshot, given: Marks) -> Marks:
    ask, scores = snapshot.facts.ask, dict(given.scores)
    for name in WEIGHTS:
        question = f"{name} (0-10, or - to skip)"
        while name not in scores and (answer := ask(question).strip()) != "-":
            try:
                scores[name] = mark_of(answer)
            except Invalid as error:
                question = f"{error} {name}"
    comments = given.comments or ask("Comments", default="")
    blockers = given.blockers or read_marks([], f"blocker: {ask('Blocker', default='')}").blockers
    return Marks(scores, comments, blockers)
