"""What stands between a record and its approval, and whether an approval is real.

Any writer can edit the ledger, so until the merge an approval is believed only as far as GitHub's
own facts bear it out.
"""

import re
from datetime import datetime
from operator import attrgetter

from msgspec.structs import replace

from core.commands import COMMANDS, Request
from core.decisions.auditing import doubted, fingerprints
from core.decisions.dossier import DECIDED, Approval, Standing
from core.decisions.evidence import answers_to, arguments, marked, marker, state_asked
from core.decisions.record import State
from core.decisions.roles import MODEL, configured, holders_text, holds, is_author, required_roles
from core.decisions.scoring import Role, shown
from core.decisions.states import By, last_step, move
from core.decisions.validation import validate
from core.errors import Refusal
from core.facts import Access
from core.memory import per_commit
from core.plan import Finding
from core.requests import requests_in
from core.snapshot import Snapshot
from core.text import Text, code, say

MAX_IN_MARKER = 500
_APPROVED, _CORRECTS = "+", "~"
validated = per_commit(256, by=attrgetter("main", "change", "config"))(validate)


def seen_by_the_check(snapshot: Snapshot, standings: list[Standing]) -> Text:
    """The texts, which of them are approved or only need consent, and their ratings."""
    listed = standings[:MAX_IN_MARKER]
    passed = [_APPROVED + standing.version for standing in listed if passes(standing)]
    waiting = (it for it in listed if it.corrects and it.need and not passes(it))
    passed += [_CORRECTS + it.version for it in waiting if not obstacles(snapshot, it)]
    rated = [word for standing in listed for word in fingerprints(snapshot, standing)]
    return marker([*(standing.version for standing in listed), *passed, *rated[-MAX_IN_MARKER:]])


def passes(standing: Standing) -> bool:
    return bool(standing.life.approval) and (standing.need == "consent" or standing.decided)


def typed(snapshot: Snapshot, standing: Standing, name: str, rest: str = "") -> Text:
    """A command about this record, as it is typed at this door."""
    start = f"acis {name}" if snapshot.facts.local else COMMANDS[name].spelling
    id = standing.record.id if " " not in standing.record.id else f'"{standing.record.id}"'
    return code(f"{start} {'' if standing.alone else id} {rest}")


def failures(snapshot: Snapshot, standing: Standing) -> list[Finding]:
    judged = snapshot if standing.entry.pull else replace(snapshot, change=None)
    path = standing.record.path
    return [it for it in validated(judged) if it.level == "failure" and it.path == path]


def objections(snapshot: Snapshot, standing: Standing) -> list[Text]:
    """What its ratings lack, or hold against it."""
    tally = standing.tally(snapshot.config)
    found, threshold = [], f"{shown(tally.threshold):g}"
    roles = [] if standing.need == "consent" else required_roles(snapshot)
    for role in roles:
        if unrated := tally.unrated(role):
            partly = len(unrated) < len(tally.weights)
            scores = " ".join(f"{name.lower()}=N" for name in unrated) if partly else "all=N"
            flag = f" --as {role.lower()}" if len(roles) > 1 else ""
            who = holders_text(snapshot, standing, role)
            command = typed(snapshot, standing, "rate", scores + flag)
            by_model = role is not Role.ORACLE and configured(snapshot, role) == [MODEL]
            if by_model:
                command = typed(snapshot, standing, "consult")
            about = {"role": role, "who": who, "command": command, "threshold": threshold}
            found.append(say("decisions.needs_rating", by_model=by_model, **about))
    if roles and tally.short and not found:
        found.append(say("decisions.needs_score", threshold=threshold))
    found += [say("decisions.blocked", who=who, text=text) for who, text in tally.blockers]
    # A merged record's are looked up on other threads, so that waits for its approval.
    return found or (_forgeries(snapshot, standing) if standing.entry.pull else [])


def _forgeries(snapshot: Snapshot, standing: Standing) -> list[Text]:
    command = typed(snapshot, standing, "rate", "all=N")
    raters = doubted(snapshot, standing)
    return [say("decisions.forged", role=role, who=who, command=command) for role, who in raters]


def obstacles(snapshot: Snapshot, standing: Standing) -> list[Text]:
    """Everything that an Oracle would be refused for."""
    found = []
    if standing.need == "consent":
        pass
    elif standing.state in (None, State.DRAFT):
        command = typed(snapshot, standing, "submit")
        found = [say("decisions.needs_submit", command=command, state=standing.state)]
    elif standing.state is State.STUCK:
        command = typed(snapshot, standing, "state", str(standing.phase).lower())
        found = [say("decisions.needs_unsticking", command=command)]
    elif standing.state in (State.REJECTED, State.ARCHIVED):
        step = last_step(standing)
        undo = typed(snapshot, standing, "undo") if step and step.from_state else None
        return [say("decisions.was_rejected", command=undo, pull=standing.entry.pull)]
    found += [say("decisions.needs_repair", finding=it) for it in failures(snapshot, standing)[:3]]
    return found + objections(snapshot, standing)


def approved(snapshot: Snapshot, standing: Standing, request: Request) -> Standing:
    """The standing once this request has approved it, or a Refusal that says what is missing."""
    record = standing.record
    if not holds(snapshot, standing, request.actor, Role.ORACLE):
        who, author = holders_text(snapshot, standing, Role.ORACLE), request.actor
        raise Refusal(say("decisions.not_oracle", who=who, author=is_author(standing, author)))
    if found := obstacles(snapshot, standing) or _forgeries(snapshot, standing):
        raise Refusal(say("decisions.not_approved", id=record.id, obstacles=found))
    approval = vouched(snapshot, standing, request)
    return granted(snapshot, standing, approval, By.person(request))


def vouched(snapshot: Snapshot, standing: Standing, request: Request) -> Approval:
    """The request as an approval, if it can only have meant the present text."""
    commit: str | None = ""
    if standing.entry.pull and snapshot.change and snapshot.pull:
        returned = standing.version in standing.life.versions[:-1]
        too_early = returned and request.at <= standing.entry.since
        commits = dict.fromkeys([standing.life.commit, snapshot.pull.head])
        if named := commit_named(standing, request):
            commits = dict.fromkeys(commit for commit in commits if commit.startswith(named))
        elif too_early:
            commits = {}
        before = None if named else request.at
        commit = next((it for it in commits if _checked(snapshot, standing, it, before)), None)
    elif not snapshot.facts.local and request.at <= standing.entry.since:
        commit = None
    if commit is None:
        head = snapshot.pull.head[:7] if snapshot.pull and standing.entry.pull else ""
        command = typed(snapshot, standing, "approve", head)
        raise Refusal(say("decisions.text_moved", id=standing.record.id, command=command))
    who, version = request.actor, standing.version
    return Approval(
        actor=who, timestamp=request.at, cause=request.cause, version=version, commit=commit
    )


def granted(snapshot: Snapshot, standing: Standing, approval: Approval, by: By) -> Standing:
    alone = snapshot.facts.local or is_author(standing, approval.actor)
    why = say("decisions.why_approved", standing=standing, alone=alone)
    if standing.need == "consent":
        return move(standing, standing.state, by, why).with_life(approval=approval)
    for state, following in ((State.PROPOSED, State.CONSULT), (State.CONSULT, State.REVISED)):
        if standing.state is state:
            standing = move(standing, following, by.system, say("decisions.why_unopposed"))
    return move(standing, State.APPROVED, by, why).with_life(approval=approval)


def commit_named(standing: Standing, request: Request) -> str | None:
    words = request.words if request.command == "approve" else ()
    hashes = (word for word in words if is_commit(word) and not answers_to(standing, word))
    return next(hashes, "").lower() or None


def is_commit(word: str) -> bool:
    return bool(re.fullmatch(r"[0-9a-fA-F]{7,64}", word))


def by_review(snapshot: Snapshot, standing: Standing) -> list[Approval]:
    """The Oracles' standing reviews that approve this text, where a review is enough."""
    pull = snapshot.pull
    enough = standing.need == "consent" or snapshot.config.decisions.approval == "review"
    if not (pull and enough):
        return []
    verdicts = {
        review.author: review
        for review in pull.reviews
        if review.state != "COMMENTED" and review.at <= (pull.merged_at or review.at)
    }
    return [
        Approval(
            actor=review.author,
            timestamp=review.at,
            cause=f"review-{review.id}",
            version=standing.version,
            commit=review.commit,
        )
        for review in verdicts.values()
        if review.state == "APPROVED"
        and _checked(snapshot, standing, review.commit, None)
        and holds(snapshot, standing, review.author, Role.ORACLE)
    ]


def doubt(snapshot: Snapshot, standing: Standing) -> Text | None:
    """Why the approval in a pull request does not hold, if it does not."""
    approval = standing.life.approval
    if approval and approval.version != standing.version:
        return say("decisions.why_edited")
    if snapshot.pull and snapshot.pull.merged_at and passed_as_approved(snapshot, standing):
        return None  # At the merge it is final, however late we hear of that.
    if not approval or not is_real(snapshot, standing, approval):
        return say("decisions.why_unfounded")
    waived = _forces(_cited(snapshot, approval))
    return None if waived else next(iter(objections(snapshot, standing)), None)


def was_earned(snapshot: Snapshot, standing: Standing, approval: Approval) -> bool:
    """Whether a merged record's ratings allowed it: an `/approve` that was refused can be cited."""
    request = _cited(snapshot, approval)
    at = request.at if request else snapshot.now
    given = tuple(rating for rating in standing.ratings if rating.timestamp <= at)
    then = replace(standing, ratings=given).with_entry(pull=None)
    return _forces(request) or not (objections(snapshot, then) or doubted(snapshot, standing, at))


def is_real(snapshot: Snapshot, standing: Standing, claim: Approval) -> bool:
    """Whether the pull request has the comment, label or review that an approval cites."""
    if not (request := _cited(snapshot, claim)):
        reviews = by_review(snapshot, standing)
        return (claim.cause, claim.actor) in [(it.cause, it.actor) for it in reviews]
    named = commit_named(standing, request)
    return (
        request.actor == claim.actor
        and asks_approval(snapshot, standing, request)
        and claim.commit.startswith(named or "")
        and _checked(snapshot, standing, claim.commit, None if named else request.at)
    )


def asks_approval(snapshot: Snapshot, standing: Standing, request: Request) -> bool:
    """Whether a request is to approve this record, unedited and from someone who may."""
    name, to = state_asked(snapshot, request)
    if arguments(request, "approve"):
        ids = [word for word in request.words if word.lower() != commit_named(standing, request)]
    elif to in (DECIDED if _forces(request) else [State.APPROVED]):
        ids = [name] if name else []
    else:
        return False
    if ids and not any(answers_to(standing, word) for word in ids):
        return False
    if _forces(request):
        return snapshot.facts.access(request.actor) >= Access.ADMIN
    return holds(snapshot, standing, request.actor, Role.ORACLE)


def passed_as_approved(snapshot: Snapshot, standing: Standing) -> bool:
    """Whether the pull request's last check had this text as approved."""
    pull = snapshot.pull
    markers = marked(snapshot, pull.head, pull.branch) if pull else []
    return bool(markers) and _APPROVED + standing.version in markers[-1]


def had_consent(snapshot: Snapshot, standing: Standing) -> bool:
    """Whether a correction was approved by a review, and merged before its check could say so."""
    pull = snapshot.pull
    markers = marked(snapshot, pull.head, pull.branch) if pull and pull.merged_at else []
    ready = any(_CORRECTS + standing.version in words for words in markers[-1:])
    return ready and bool(by_review(snapshot, replace(standing, need="consent")))


def _cited(snapshot: Snapshot, approval: Approval) -> Request | None:
    requests = requests_in(snapshot.thread) if snapshot.thread else []
    return next((request for request in requests if request.cause == approval.cause), None)


def _forces(request: Request | None) -> bool:
    return bool(request and arguments(request, "state").get("force"))


def _checked(snapshot: Snapshot, standing: Standing, commit: str, before: datetime | None) -> bool:
    """Whether the commit has this text. With a time, whether the check had shown it by then."""
    if before is None and snapshot.change and commit == snapshot.change.commit:
        return True
    markers = marked(snapshot, commit, snapshot.pull.branch, before) if snapshot.pull else []
    return any(standing.version in words for words in markers)
