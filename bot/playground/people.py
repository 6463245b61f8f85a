"""People, who act only through REST, GraphQL and git pushes, and never wait for the bot."""

import base64
import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from .github.model import Json, Repository
from .github.store import Files, GitError
from .views import Branch, Comment, Issue, Pull, Refused, Repo

Target = Repo | Branch | Pull  # a repository stands for its default branch
_serial = itertools.count(1).__next__


def _locate(target: Target) -> tuple[Repo, Repository, str]:
    """The repository, where the branch is kept (which may be a fork), and the branch."""
    if isinstance(target, Pull):
        return target.repo, target.current.head_repo, target.branch
    if isinstance(target, Branch):
        return target.repo, target.repo.state, target.name
    return target, target.state, target.default_branch


@dataclass(frozen=True)
class Person:
    login: str

    def calls(self, repo: Repo, method: str, path: str, body: object = None) -> Any:
        return repo.api(method, path, body, token=repo.github.token(self.login))

    def _mutates(self, repo: Repo, mutation: str, **arguments: str) -> None:
        fields = ", ".join(f'{name}: "{value}"' for name, value in arguments.items())
        query = f"mutation {{ {mutation}(input: {{{fields}}}) {{ clientMutationId }} }}"
        if errors := self.calls(repo, "POST", "/graphql", {"query": query}).get("errors"):
            raise Refused(200, errors[0]["message"])

    def _push(self, repo: Repo, remote: Repository, refspec: str) -> None:
        login = base64.b64encode(f"{self.login}:{repo.github.token(self.login)}".encode()).decode()
        header = f"http.extraHeader=Authorization: Basic {login}"
        try:
            repo.workspace.run("-c", header, "push", "--quiet", f"{remote.html_url}.git", refspec)
        except GitError as error:
            raise Refused(403, str(error)) from None

    def _commit(self, repo: Repo, parent: str | None, files: Files, message: str | None) -> str:
        message = message or f"Change {next(iter(files), 'nothing')} ({_serial()})"
        return repo.workspace.commit(parent, files, message, repo.github.user(self.login).identity)

    def pushes(
        self, target: Target, files: Files, message: str | None = None, *, amend: bool = False
    ) -> str:
        """One commit, whose ID is returned. A new branch starts from the default one."""
        repo, remote, branch = _locate(target)
        parent = remote.branch(branch) or remote.branch(remote.default_branch)
        sha = self._commit(repo, parent, files, message)
        if amend:
            store = repo.workspace
            old, new = store.log("-2", "--first-parent", sha)
            sha = store.commit_tree(new.tree, old.parents, new.message, new.author)
        self._push(repo, remote, f"{'+' * amend}{sha}:refs/heads/{branch}")
        return sha

    def force_pushes(self, target: Target, sha: str) -> None:
        repo, remote, branch = _locate(target)
        self._push(repo, remote, f"+{sha}:refs/heads/{branch}")

    def deletes_branch(self, target: Branch | Pull) -> None:
        self.force_pushes(target, "")

    def rebases(self, pull: Pull) -> str:
        repo, facts = pull.repo, pull.current
        sha = repo.workspace.rebase(facts.head_sha, repo.state.refs[f"refs/heads/{facts.base_ref}"])
        self.force_pushes(pull, sha)
        return sha

    def updates_branch(self, pull: Pull) -> str:
        """Merges the base into the head."""
        repo, facts, store = pull.repo, pull.current, pull.repo.workspace
        parents = [facts.head_sha, repo.state.refs[f"refs/heads/{facts.base_ref}"]]
        me = repo.github.user(self.login).identity
        sha = store.commit_tree(store.merged_tree(*parents), parents, f"Merge {facts.base_ref}", me)
        self.force_pushes(pull, sha)
        return sha

    def opens_pull(
        self,
        repo: Repo,
        files: Files | None = None,
        *,
        branch: str | None = None,
        base: str | None = None,
        title: str | None = None,
        body: str = "",
        message: str | None = None,
        draft: bool = False,
        fork: bool = False,
    ) -> Pull:
        """With no files, `branch` must have been pushed already."""
        branch, base = branch or f"{self.login}-{_serial()}", base or repo.default_branch
        remote = repo.state
        if fork:
            name = self.calls(repo, "POST", "forks", {})["full_name"]
            remote = repo.github.repositories[name.lower()]
        if files is not None:
            parent = remote.branch(branch) if branch != base else None
            sha = self._commit(repo, parent or repo.state.branch(base), files, message)
            self._push(repo, remote, f"{sha}:refs/heads/{branch}")
        asked = {"head": f"{remote.owner.login}:{branch}", "base": base, "draft": draft}
        asked |= {"title": title or f"Changes from {branch}", "body": body}
        return Pull(repo, self.calls(repo, "POST", "pulls", asked)["number"])

    def opens_issue(self, repo: Repo, title: str = "A question", body: str = "") -> Issue:
        opened = self.calls(repo, "POST", "issues", {"title": title, "body": body})
        return Issue(repo, opened["number"])

    def _on(self, thread: Issue, method: str, path: str, body: object = None) -> Any:
        return self.calls(thread.repo, method, path.replace("#", str(thread.number), 1), body)

    def comments(self, thread: Issue, text: str) -> Comment:
        made = self._on(thread, "POST", "issues/#/comments", {"body": text})
        return Comment(thread, f"issues/comments/{made['id']}", made)

    def comments_on_line(
        self, pull: Pull, path: str, line: int, text: str, **place: object
    ) -> Comment:
        """`place` may give REST's `start_line` and `side`."""
        asked = {"body": text, "commit_id": pull.current.head_sha, "path": path, "line": line}
        made = self._on(pull, "POST", "pulls/#/comments", asked | place)
        return Comment(pull, f"pulls/comments/{made['id']}", made)

    def replies(self, comment: Comment, text: str) -> Comment:
        first = comment.json.get("in_reply_to_id", comment.id)
        made = self._on(comment.thread, "POST", f"pulls/#/comments/{first}/replies", {"body": text})
        return Comment(comment.thread, f"pulls/comments/{made['id']}", made)

    def reviews(
        self,
        pull: Pull,
        event: str = "COMMENT",
        body: str = "",
        comments: Iterable[tuple[str, int, str] | Json] = (),
    ) -> Comment:
        """Each of the comments is (path, line, text), or REST's own object."""
        names = ("path", "line", "body")
        inline = [
            it if isinstance(it, dict) else dict(zip(names, it, strict=True)) for it in comments
        ]
        asked = {"event": event, "body": body, "comments": inline}
        made = self._on(pull, "POST", "pulls/#/reviews", asked)
        return Comment(pull, f"pulls/{pull.number}/reviews/{made['id']}", made)

    def edits(self, comment: Comment, text: str) -> None:
        method = "PUT" if "/reviews/" in comment.path else "PATCH"
        self._on(comment.thread, method, comment.path, {"body": text})

    def deletes(self, comment: Comment) -> None:
        self._on(comment.thread, "DELETE", comment.path)

    def dismisses(self, review: Comment) -> None:
        self._on(review.thread, "PUT", f"{review.path}/dismissals", {"message": "Out of date."})

    def resolves(self, comment: Comment) -> None:
        thread = f"ReviewThread_{comment.json.get('in_reply_to_id', comment.id)}"
        self._mutates(comment.thread.repo, "resolveReviewThread", threadId=thread)

    def labels(self, thread: Issue, *names: str) -> None:
        self._on(thread, "POST", "issues/#/labels", {"labels": names})

    def unlabels(self, thread: Issue, name: str) -> None:
        self._on(thread, "DELETE", f"issues/#/labels/{quote(name, safe='')}")

    def assigns(self, thread: Issue, *logins: str) -> None:
        self._on(thread, "POST", "issues/#/assignees", {"assignees": logins})

    def closes(self, thread: Issue) -> None:
        self._on(thread, "PATCH", "issues/#", {"state": "closed"})

    def reopens(self, thread: Issue) -> None:
        self._on(thread, "PATCH", "issues/#", {"state": "open"})

    def retargets(self, pull: Pull, base: str) -> None:
        self._on(pull, "PATCH", "pulls/#", {"base": base})

    def marks_ready(self, pull: Pull) -> None:
        self._mutates(
            pull.repo, "markPullRequestReadyForReview", pullRequestId=pull.current.node_id
        )

    def marks_draft(self, pull: Pull) -> None:
        self._mutates(pull.repo, "convertPullRequestToDraft", pullRequestId=pull.current.node_id)

    def merges(self, pull: Pull, method: str = "merge") -> str:
        return str(self._on(pull, "PUT", "pulls/#/merge", {"merge_method": method})["sha"])

    def enqueues(self, pull: Pull) -> Branch:
        """Returns the merge group's branch. `repo.land_queue()` merges it."""
        self._mutates(pull.repo, "enqueuePullRequest", pullRequestId=pull.current.node_id)
        group = next(it for it in pull.repo.state.queue if it.pull is pull.current)
        return pull.repo.branch(group.ref.removeprefix("refs/heads/"))

    def reruns(self, pull: Pull, check: str) -> None:
        self._on(pull, "POST", f"check-runs/{pull.check(check).id}/rerequest")


def ci_reports(pull: Pull, conclusion: str | None = "success", name: str = "tests") -> None:
    """A workflow's check on the head. With no conclusion it is still running."""
    result = {"conclusion": conclusion} if conclusion else {"status": "in_progress"}
    run = {"name": name, "head_sha": pull.current.head_sha} | result
    pull.repo.api("POST", "check-runs", run, token=pull.repo.github.workflow_token(pull.repo.state))
