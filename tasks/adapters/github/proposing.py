"""The bot's own branches and pull requests."""

from collections.abc import Mapping

from core.facts import Proposal
from core.plan import Propose
from tasks.adapters.github.clone import LostRace, PushRefused
from tasks.adapters.github.repository import WITHDRAWN, Remote
from tasks.adapters.github.writing import fitted, tolerated

SYMBOLIC_LINK = "120000"
UNSIGNED = "refs/acis/unsigned"
_READY = """mutation Ready($id: ID!) {
  markPullRequestReadyForReview(input: {pullRequestId: $id}) { pullRequest { id } }
}"""


def push(remote: Remote, ref: str, commit: str, base: str | None, *options: str) -> str:
    """Pushes the commits after `base`, or where they must be signed, GitHub's copies of them."""
    try:
        remote.git.push(ref, commit, *options)
        return commit
    except PushRefused as refused:
        if not refused.wants_signature:
            raise
    # No ruleset covers this ref, so it carries the trees over. The API signs what an App commits.
    remote.git.push(UNSIGNED, f"+{commit}")
    signed = base
    span = f"{base}..{commit}" if base else commit
    for entry in remote.git.entries(
        "log", "-z", "--reverse", "--first-parent", "--format=%T%B", span
    ):
        copy = {"tree": entry[:40], "message": entry[40:], "parents": [signed] if signed else []}
        signed = remote.call("POST", "/git/commits", copy)["sha"]
    assert signed
    remote.git.ensure(signed=signed)
    remote.git.push(ref, signed, *options)
    return signed


def move_branch(remote: Remote, main: str, branch: str, commit: str, expected: str | None) -> str:
    ref = f"refs/heads/{branch}"
    extends = expected and remote.git.merge_base(expected, commit) == expected
    base = expected if extends else remote.git.merge_base(main, commit)
    head = push(remote, ref, commit, base, f"--force-with-lease={ref}:{expected or ''}")
    remote.forget()
    return head


def propose(remote: Remote, main: str, wanted: Propose, title: str) -> int | None:
    """The number of the pull request, if that has a new head to check."""
    files = wanted.files and _differing(remote, main, wanted.files)
    if files == {} and not remote.tip(f"refs/heads/{wanted.branch}"):
        return None
    if files and wanted.push and _pushed(remote, main, files, title):
        files = {}
    proposal = remote.proposal(wanted.branch)
    if proposal.state == "closed" or (proposal.hands_off and files is not None):
        return None
    if files and proposal.state == "merged" and remote.default_head != main:
        raise LostRace("the default branch moved, perhaps by this very change")
    if files == {}:
        _withdraw(remote, wanted.branch, proposal)
        return None
    moved = files is None or not _holds(remote, main, proposal, files)
    if files and moved:
        move_branch(
            remote, main, wanted.branch, remote.git.commit(main, files, title), proposal.head
        )
    number = _ensure_pull(remote, wanted, title, proposal)
    return number if moved or number != proposal.number else None


def _differing(
    remote: Remote, commit: str, files: Mapping[str, bytes | None]
) -> dict[str, bytes | None]:
    """A symbolic link reads as no file, and is not ours to replace."""
    tree = remote.git.tree(commit)
    changed = (path for path, content in files.items() if tree.read(path) != content)
    return {path: files[path] for path in changed if tree.entry(path)[0] != SYMBOLIC_LINK}


def _pushed(remote: Remote, main: str, files: Mapping[str, bytes | None], title: str) -> bool:
    try:
        push(
            remote,
            f"refs/heads/{remote.default_branch}",
            remote.git.commit(main, files, title),
            main,
        )
    except PushRefused:
        return False
    return True


def _holds(
    remote: Remote, main: str, proposal: Proposal, files: Mapping[str, bytes | None]
) -> bool:
    """Whether the branch has just these files, and the default branch has left them alone since."""
    if not proposal.head or proposal.state == "merged":
        return False
    change, now = remote.git.change(main, proposal.head), remote.git.tree(main)
    return change.paths == files.keys() and all(
        change.head.read(path) == content and change.base.read(path) == now.read(path)
        for path, content in files.items()
    )


def _withdraw(remote: Remote, branch: str, proposal: Proposal) -> None:
    """The marker tells this from a person's closing it, which means no."""
    if proposal.state == "open" and (pull := remote.own_pull(branch)):
        closed = {"state": "closed", "body": fitted(f"{WITHDRAWN}\n{pull['body']}")}
        remote.call("PATCH", f"/pulls/{proposal.number}", closed)
    ref = f"refs/heads/{branch}"
    if proposal.head:
        with tolerated():
            remote.git.push(ref, "", f"--force-with-lease={ref}:{proposal.head}")


def _ensure_pull(remote: Remote, wanted: Propose, title: str, proposal: Proposal) -> int:
    text = {"title": title[:256], "body": fitted(str(wanted.body))}
    pull = remote.own_pull(wanted.branch) if proposal.state == "open" else None
    if pull is None:
        branches = {"head": wanted.branch, "base": remote.default_branch, "draft": wanted.draft}
        number = remote.call("POST", "/pulls", text | branches)["number"]
        remote.forget()
    else:
        number = pull["number"]
        if pull["body"] != text["body"] and not proposal.hands_off:
            remote.call("PATCH", f"/pulls/{number}", text)
        if pull["isDraft"] and not wanted.draft and wanted.files is None:
            remote.client.graphql(_READY, id=pull["id"])
    if wanted.asked_by and not (pull and pull["assignees"]["nodes"]):
        with tolerated():
            remote.call("POST", f"/issues/{number}/assignees", {"assignees": [wanted.asked_by]})
    return int(number)
