"""Pull requests: opening, retargeting, merging and asking for review."""

from functools import partial

from .. import branches, shapes
from ..model import Json, Pull, Refusal, Repository, invalid
from ..routing import Call, limited, route
from ..webhooks import announce
from .issues import edit, in_state
from .repos import commit_at

SCOPE = "pull_requests"


@route("GET ~/pulls", scopes=SCOPE)
def list_pulls(call: Call) -> list[Json]:
    head = call.query.get("head", "")  # GitHub ignores one that lacks its "owner:"
    pulls = [
        pull
        for pull in call.repo.pulls
        if in_state(call, pull)
        and call.query.get("base") in (None, pull.base_ref)
        and (":" not in head or head == f"{pull.head_repo.owner.login}:{pull.head_ref}")
    ]
    direction = "desc" if call.query.get("sort", "created") == "created" else "asc"
    return call.page(call.in_order(pulls, direction), shapes.simple_pull)


def _tip(repo: Repository | None, branch: str, field: str) -> str:
    if sha := repo and repo.branch(branch):
        return sha
    error = {"resource": "PullRequest", "field": field, "code": "invalid"}
    raise Refusal(422, "Validation Failed", [error | {"message": f"{field} is invalid"}])


def _require_difference(repo: Repository, base: str, head_sha: str, head: str) -> None:
    shared = repo.store.merge_base(_tip(repo, base, "base"), head_sha)
    if not shared:
        raise invalid(f"The {head} branch has no history in common with {base}")
    if shared == head_sha:
        raise invalid(f"No commits between {base} and {head}")


@route("POST ~/pulls", 201, SCOPE)
def create_pull(call: Call) -> Json:
    repo, base = call.repo, call.text("base")
    owner, _, branch = call.text("head").rpartition(":")
    source = call.hub.repositories.get(f"{owner or repo.owner.login}/{repo.name}".lower())
    sha = _tip(source, branch, "head")
    _require_difference(repo, base, sha, branch)
    ends = (source, branch, base, "open")
    if any((it.head_repo, it.head_ref, it.base_ref, it.state) == ends for it in repo.pulls):
        raise invalid(f"A pull request already exists for {owner or repo.owner.login}:{branch}.")
    pull = Pull(
        repo,
        len(repo.threads) + 1,
        call.user,
        call.text("title", 256),
        limited("body", call.body.get("body") or "") or None,
        head_repo=source or repo,
        head_ref=branch,
        head_sha=sha,
        base_ref=base,
        base_sha=_tip(repo, base, "base"),
        draft=bool(call.body.get("draft")),
    )
    repo.threads[pull.number] = pull
    branches.catch_up(pull)
    announce(pull, "opened", call.user)
    return shapes.pull(pull)


@route("GET ~/pulls/{pull_number}", scopes=SCOPE)
def get_pull(call: Call) -> Json:
    return shapes.pull(call.pull, call.pull.mergeable)


@route("PATCH ~/pulls/{pull_number}", scopes=SCOPE)
def update_pull(call: Call) -> Json:
    pull, changes = call.pull, {}
    call.must_own(pull, "triage")
    if (base := call.body.get("base") or pull.base_ref) != pull.base_ref:
        _require_difference(call.repo, base, pull.head_sha, pull.head_ref)
        changes["base"] = {"ref": {"from": pull.base_ref}, "sha": {"from": pull.base_sha}}
        pull.base_ref = base
        branches.catch_up(pull)
    edit(call, changes)
    return shapes.pull(pull)


@route("GET ~/pulls/{pull_number}/files", scopes=SCOPE)
def list_files(call: Call) -> list[Json]:
    return call.page(call.pull.diff.changes[:3000], partial(shapes.file, call.repo))


@route("GET ~/pulls/{pull_number}/commits", scopes=SCOPE)
def list_commits(call: Call) -> list[Json]:
    return call.page(call.pull.diff.commits[:250], partial(shapes.commit, call.repo))


@route("GET ~/commits/{commit_sha}/pulls", scopes=SCOPE)
def list_pulls_with_commit(call: Call) -> list[Json]:
    sha = commit_at(call.repo, call.args["commit_sha"]).sha
    return call.page(call.repo.pulls_with(sha), shapes.simple_pull)


@route("PUT ~/pulls/{pull_number}/merge", 200, "contents", "write")
def merge_pull(call: Call) -> Json:
    pull, body = call.pull, call.body
    if body.get("sha") not in (None, pull.head_sha):
        raise Refusal(409, "Head branch was modified. Review and try the merge again.")
    message = "\n\n".join(filter(None, [body.get("commit_title"), body.get("commit_message")]))
    branches.merge(pull, call.user, body.get("merge_method", "merge"), message)
    return {"sha": pull.merge_sha, "merged": True, "message": "Pull Request successfully merged"}


@route("GET ~/pulls/{pull_number}/requested_reviewers", scopes=SCOPE)
def list_review_requests(call: Call) -> Json:
    shape = shapes.simple_pull(call.pull)
    return {"users": shape["requested_reviewers"], "teams": shape["requested_teams"]}


@route("POST ~/pulls/{pull_number}/requested_reviewers", 201, SCOPE, "triage")
def request_reviews(call: Call) -> Json:
    pull, repo = call.pull, call.repo
    logins, teams = call.body.get("reviewers", []), call.body.get("team_reviewers", [])
    if pull.user.login in logins:
        raise invalid("Review cannot be requested from pull request author.")
    unknown = [slug for slug in teams if f"{repo.owner.login}/{slug}" not in call.hub.teams]
    if unknown or any(repo.roles.get(login, "none") == "none" for login in logins):
        raise invalid("Reviews may only be requested from collaborators.")
    for user in map(call.hub.user, logins):
        if user not in pull.requested_users:
            pull.requested_users.append(user)
            announce(pull, "review_requested", call.user, requested_reviewer=shapes.user(user))
    for slug in teams:
        if slug not in pull.requested_teams:
            pull.requested_teams.append(slug)
            announce(pull, "review_requested", call.user, requested_team=shapes.team(slug))
    return shapes.simple_pull(pull)
