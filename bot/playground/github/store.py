"""A bare git repository, driven through plumbing. Merging needs git 2.38."""

import os
import re
import subprocess
import time
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

Files = Mapping[str, str | bytes | None]  # None deletes
STATUSES = {"A": "added", "D": "removed", "M": "modified", "R": "renamed", "T": "changed"}


class GitError(Exception):
    def __init__(self, complaint: bytes, output: bytes) -> None:
        super().__init__((complaint or output).decode(errors="replace").strip())
        self.output = output


class Conflict(GitError):
    pass


@dataclass(frozen=True)
class Identity:
    name: str
    email: str


WEB_FLOW = Identity("GitHub", "noreply@github.com")  # commits what is made through the API


@dataclass(frozen=True)
class Commit:
    sha: str
    tree: str
    parents: list[str]
    author: Identity
    date: str
    message: str

    @property
    def authors(self) -> list[Identity]:
        trailers = re.findall(r"(?im)^co-authored-by:([^<\n]*)<([^>\n]*)>", self.message)
        return [self.author, *(Identity(name.strip(), email) for name, email in trailers)]


@dataclass(frozen=True)
class Change:
    path: str
    previous_path: str
    status: str
    blob: str
    patch: str


def isolated_environment() -> dict[str, str]:
    """This process's environment, without the user's git configuration, identity or proxy."""
    return {name: value for name, value in os.environ.items() if not name.startswith("GIT_")} | {
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_TERMINAL_PROMPT": "0",
        "no_proxy": ",".join(filter(None, ["127.0.0.1", os.environ.get("no_proxy")])),
    }


CONFIG = f"""\
[core]
bare = true
fsync = none
attributesFile = {os.devnull}
excludesFile = {os.devnull}
[http]
receivepack = true
[receive]
autogc = false
denyDeleteCurrent = refuse
hideRefs = refs/pull
[uploadpack]
allowAnySHA1InWant = true
allowFilter = true
[maintenance]
auto = false
"""


class Store:
    def __init__(self, path: Path, branch: str = "main", objects_of: "Store | None" = None) -> None:
        self.path = path
        self.commits: dict[str, Commit] = {}  # those seen so far, which saves a process each
        (path / "refs").mkdir(parents=True)
        if objects_of:  # as a fork shares its parent's objects on GitHub
            (path / "objects").symlink_to(objects_of.path / "objects")
        else:
            (path / "objects" / "pack").mkdir(parents=True)
        (path / "config").write_text(CONFIG)
        self.point_head_at(branch)

    def point_head_at(self, branch: str) -> None:
        (self.path / "HEAD").write_text(f"ref: refs/heads/{branch}\n", encoding="utf-8")

    def run(self, *args: str, stdin: bytes = b"", **env: str) -> bytes:
        done = subprocess.run(
            ["git", *args],
            input=stdin,
            capture_output=True,
            cwd=self.path,
            env=isolated_environment() | {"GIT_DIR": str(self.path)} | env,
        )
        if done.returncode:
            conflicted = args[0] == "merge-tree" and done.returncode == 1
            raise (Conflict if conflicted else GitError)(done.stderr, done.stdout)
        return done.stdout

    def text(self, *args: str, **env: str) -> str:
        return self.run(*args, stdin=b"", **env).decode(errors="replace").rstrip("\n")

    def refs(self) -> dict[str, str]:
        listed = self.text("for-each-ref", "--format=%(refname) %(objectname)")
        return dict(line.split(" ") for line in listed.splitlines())

    def read(self, revision: str, path: str) -> bytes | None:
        try:
            return self.run("cat-file", "blob", f"{revision}:{path}")
        except GitError:
            return None

    def log(self, *revisions: str) -> list[Commit]:
        """Oldest first."""
        layout = "--format=%H%n%T%n%P%n%an%n%ae%n%aI%n%B"
        entries = self.text("log", "-z", "--reverse", "--topo-order", layout, *revisions, "--")
        rows = (entry.split("\n", 6) for entry in entries.split("\0") if entry)
        commits = [
            Commit(sha, tree, parents.split(), Identity(name, email), date, message.rstrip("\n"))
            for sha, tree, parents, name, email, date, message in rows
        ]
        self.commits |= {commit.sha: commit for commit in commits}
        return commits

    def find(self, revision: str) -> Commit | None:
        if known := self.commits.get(revision):
            return known
        try:
            return next(iter(self.log("-1", "--end-of-options", revision)), None)
        except GitError:
            return None

    def merge_base(self, one: str, other: str) -> str | None:
        try:
            return self.text("merge-base", one, other)
        except GitError:
            return None

    def changes(self, span: str, context: int = 3) -> list[Change]:
        output = self.text("diff", "--raw", "-z", "--no-abbrev", "-M", f"-U{context}", span, "--")
        raw, _, patches = output.partition("\0\0")
        fields = iter(raw.split("\0"))
        sections = re.split(r"(?m)^diff --git ", patches)[1:]
        changes = []
        # A file that changes type has two sections under one heading.
        for _, group in groupby(sections, key=lambda section: section.partition("\n")[0]):
            *_, blob, letter = next(fields).split()
            previous = next(fields)
            path = next(fields) if letter[0] == "R" else previous
            _, at, hunks = list(group)[-1].partition("\n@@")
            patch = (at + hunks).strip("\n")
            changes.append(Change(path, previous, STATUSES[letter[0]], blob, patch))
        return changes

    def commit(self, parent: str | None, files: Files, message: str, author: Identity) -> str:
        """Writes a commit in one process, and moves no ref."""

        def data(content: str | bytes) -> bytes:
            encoded = content.encode() if isinstance(content, str) else content
            return b"data %d\n%s\n" % (len(encoded), encoded)

        who = f"{author.name} <{author.email}> {int(time.time())} +0000"
        script = [f"commit refs/scratch\nmark :1\ncommitter {who}\n".encode(), data(message)]
        script += [f"from {parent}\n".encode()] if parent else []
        for path, content in files.items():
            quoted = '"' + "".join(f"\\{byte:03o}" for byte in path.encode()) + '"'
            if content is None:
                script.append(f"D {quoted}\n".encode())
            else:
                script += [f"M 100644 inline {quoted}\n".encode(), data(content)]
        script.append(b"\nget-mark :1\nreset refs/scratch\n")
        return self.run("fast-import", "--quiet", stdin=b"".join(script)).decode().strip()

    def commit_tree(
        self,
        tree: str,
        parents: list[str],
        message: str,
        author: Identity,
        committer: Identity | None = None,
        date: str = "",
    ) -> str:
        identity = {
            f"GIT_{role}_{part}": value
            for role, who in (("AUTHOR", author), ("COMMITTER", committer or author))
            for part, value in (("NAME", who.name), ("EMAIL", who.email), ("DATE", date))
            if value
        }
        options = [option for parent in parents for option in ("-p", parent)]
        made = self.run("commit-tree", tree, *options, stdin=message.encode(), **identity)
        return made.decode().strip()

    def merged_tree(self, ours: str, theirs: str) -> str:
        return self.text("merge-tree", "--write-tree", "--name-only", ours, theirs)

    def rebase(self, head: str, onto: str) -> str:
        """Replays each commit, always under a new ID."""
        for commit in self.log("--no-merges", f"{onto}..{head}"):
            # Before git 2.40 a merge base cannot be named, so give both sides the same parent.
            ours = self.commit_tree(f"{onto}^{{tree}}", commit.parents, "base", commit.author)
            replay = (self.merged_tree(ours, commit.sha), [onto], commit.message, commit.author)
            onto = self.commit_tree(*replay)
            if onto == commit.sha:
                onto = self.commit_tree(*replay, date=f"{int(time.time()) + 1} +0000")
        return onto
