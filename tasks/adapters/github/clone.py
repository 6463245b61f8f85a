"""The bare clone of a repository: fetched by commit ID when something is missing, and pushed."""

import fcntl
import os
import re
import shutil
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from pathlib import Path

from core.errors import Refusal, Unavailable
from core.text import say
from tasks.adapters.git import GitError, Identity, Repository, locked
from tasks.adapters.github.client import Client

IN_USE = "in-use"  # a folder that each job holds a shared lock on, and touches
_RACE = re.compile(
    r"\[rejected\]|cannot lock ref|failed to update ref|incorrect old value|stale info"
)
_IN_THE_WAY = re.compile(r"exists; cannot create|directory file conflict|refname conflict")
# A bare 403 is left out, since a rate limit looks the same to git.
_REFUSED = re.compile(r"\[remote rejected\]|Permission to \S+ denied|not (granted|accessible)")


class LostRace(Unavailable):
    pass


class PushRefused(Refusal):
    def __init__(self, ref: str, output: str) -> None:
        said = re.findall(r"(?m)remote: (?:error: |- |(?=Permission|Write))(.*?)\.?\s*$", output)
        cause = "; ".join(said or re.findall(r"\[remote rejected\] \((.*)\)", output))
        super().__init__(say("engine.push_refused", ref=ref, cause=cause))
        self.wants_signature = "signature" in output.lower()


class Clone(Repository):
    def __init__(self, path: Path, url: str, client: Client, identity: Identity) -> None:
        self._open = ExitStack()
        (path / IN_USE).mkdir(parents=True, exist_ok=True)
        self._open.enter_context(locked(path / IN_USE, fcntl.LOCK_SH))
        os.utime(path / IN_USE)
        super().__init__(path, identity, {"GIT_ATTR_NOSYSTEM": "1"})
        self._url, self._client = url, client
        if not (path / "info/attributes").exists():
            with locked(path):
                self.run("init", "--quiet", "--bare", "--template=")
                (path / "info").mkdir(exist_ok=True)
                # No attribute of the repository's may hide a file or change its bytes.
                (path / "info/attributes").write_text(
                    "* -text -filter -ident -working-tree-encoding\n"
                )

    def close(self) -> None:
        super().close()
        self._open.close()

    def ensure(self, **commits: str | None) -> None:
        """Has these commits at hand. Each keyword names the ref that remembers one."""
        if all(self.resolve(commit) for commit in commits.values() if commit):
            return
        self._fetch(*(f"+{id}:refs/seen/{name}" for name, id in commits.items() if id))

    def branches(self) -> dict[str, datetime]:
        """Every branch, with the date of its last commit."""
        self._fetch("--prune", "+refs/heads/*:refs/branches/*")
        fields = "--format=%(refname:lstrip=2) %(committerdate:iso-strict)"
        rows = (
            row.split(" ") for row in self.run("for-each-ref", fields, "refs/branches").splitlines()
        )
        return {name: datetime.fromisoformat(date) for name, date in rows}

    def remote_refs(self, pattern: str) -> dict[str, str]:
        rows = self._remote("ls-remote", self._url, pattern).splitlines()
        return {ref: commit for commit, ref in map(str.split, rows)}

    def push(self, ref: str, commit: str, *more: str) -> None:
        """Only fast-forwards, unless `more` has a `--force-with-lease`."""
        self._remote(
            "push", "--porcelain", "--atomic", self._url, f"{commit}:{ref}", *more, ref=ref
        )

    def tidy(self) -> None:
        """Packs only what is new. `gc` would leave our own commits loose, as no ref names them."""
        self.remove_abandoned_worktrees()
        with self._alone():
            self.run("repack", "-d", "-n", "--quiet", "--geometric=2", "--no-write-bitmap-index")
            self.run("pack-refs", "--all")

    def _fetch(self, *refspecs: str) -> None:
        options = ("--quiet", "--no-tags", "--no-auto-gc", "--no-write-fetch-head")
        with self._alone():
            # Kept as one pack, a fetch arrives whole or not at all.
            self._remote("-c", "fetch.unpackLimit=1", "fetch", *options, self._url, *refspecs)

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """Only here are refs written, so any lock of git's was left by a killed process."""
        with locked(self.path):
            for stale in [*self.path.glob("refs/**/*.lock"), *self.path.glob("packed-refs.*")]:
                stale.unlink(missing_ok=True)
            yield

    def _remote(self, *args: str, ref: str = "") -> str:
        # The token travels in the environment: not in an argument, a URL or a file.
        secret = b64encode(f"x-access-token:{self._client.token()}".encode()).decode()
        auth = {
            "GIT_CONFIG_COUNT": "2",
            "GIT_CONFIG_KEY_0": "http.extraHeader",
            "GIT_CONFIG_VALUE_0": f"Authorization: Basic {secret}",
            "GIT_CONFIG_KEY_1": "credential.helper",
            "GIT_CONFIG_VALUE_1": "",
        }
        try:
            return self.run(*args, env=auth)
        except GitError as error:
            output = str(error)
            if ref and _IN_THE_WAY.search(output):
                raise Refusal(say("engine.branch_in_the_way", ref=ref)) from None
            if ref and _RACE.search(output):
                raise LostRace(f"{ref} moved") from None
            if ref and _REFUSED.search(output):
                raise PushRefused(ref, output) from None
            raise Unavailable(f"git: {' '.join(output.split())}") from None


def evict(clones: Path, max_bytes: float, gone: Callable[[str], bool]) -> None:
    """Removes the clones of repositories that are gone, and the idlest over the cap."""
    total = 0
    for mark in sorted(clones.glob(f"*/*.git/{IN_USE}"), key=os.path.getmtime, reverse=True):
        clone = mark.parent
        with suppress(BlockingIOError, FileNotFoundError):
            size = sum(file.lstat().st_size for file in (clone / "objects").rglob("*"))
            total += size
            if total > max_bytes or gone(f"{clone.parent.name}/{clone.stem}"):
                with locked(mark, fcntl.LOCK_EX | fcntl.LOCK_NB):
                    # Moved aside first, so that no job ever finds half a clone.
                    clone.rename(clone.with_name(f"{os.urandom(6).hex()}.evicted"))
                total -= size
    for evicted in clones.glob("*/*.evicted"):
        shutil.rmtree(evicted, ignore_errors=True)
