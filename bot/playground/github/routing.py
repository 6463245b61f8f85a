"""How an endpoint is declared, and what it is given."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, TypeVar
from urllib.parse import urlencode

from .hub import GitHub
from .model import Comment, Entity, Grant, Json, Pull, Refusal, Repository, Thread, User, invalid

T = TypeVar("T")
E = TypeVar("E", bound=Entity)
Dated = TypeVar("Dated", bound=Thread | Comment)
MAX_BODY = 65_536
WITH_SLASHES = {"basehead", "branch", "name", "path", "ref"}


def found(thing: T | None) -> T:
    if thing is None:
        raise Refusal(404, "Not Found")
    return thing


def limited(name: str, text: str, most: int = MAX_BODY) -> str:
    if not isinstance(text, str):
        raise invalid(f"{name} is not a string")
    if len(text) > most:
        raise invalid(f"{name} is too long (maximum is {most} characters)")
    return text


def authorize(grant: Grant | None, repo: Repository, scopes: str, role: str, write: bool) -> None:
    """An App needs one of the scopes, and a person needs the role."""
    if write and repo.archived:
        raise Refusal(403, "Repository was archived so is read-only.")
    if grant and grant.app:
        enough = ["write"] if write else ["read", "write"]
        admitted = grant.app is repo.hub.actions or repo.hub.installation_of(repo)
        installed = admitted and repo in grant.repositories
        if installed and any(grant.permissions.get(scope) in enough for scope in scopes.split()):
            return
        if repo.private and not installed:
            raise Refusal(404, "Not Found")
        if write or repo.private or role != "read":
            refusal = Refusal(403, "Resource not accessible by integration")
            accepted = "; ".join(f"{scope}={enough[0]}" for scope in scopes.split())
            refusal.headers = {"x-accepted-github-permissions": accepted}
            raise refusal
    elif repo.private and not (grant and repo.allows(grant.user, "read")):
        raise Refusal(404, "Not Found")
    elif not grant:
        if write or role != "read":
            raise Refusal(401, "Requires authentication")
    elif not repo.allows(grant.user, role):
        raise Refusal(403, f"Must have {role} access to {repo.full_name}.")


@dataclass
class Call:
    hub: GitHub
    grant: Grant | None
    repository: Repository | None
    url: str
    args: dict[str, str]
    query: dict[str, str]
    body: Any
    headers: dict[str, str] = field(default_factory=dict)  # of the answer

    @property
    def repo(self) -> Repository:
        return found(self.repository)

    @property
    def caller(self) -> Grant:
        if not self.grant:
            raise Refusal(401, "Requires authentication")
        return self.grant

    @property
    def user(self) -> User:
        return self.caller.user

    @property
    def thread(self) -> Thread:
        number = self.args.get("issue_number") or self.args["pull_number"]
        return found(self.repo.threads.get(int(number)))

    @property
    def pull(self) -> Pull:
        return found(self.thread if isinstance(self.thread, Pull) else None)

    def pick(self, things: Iterable[E], by: str) -> E:
        return found(next((thing for thing in things if thing.id == int(self.args[by])), None))

    def text(self, name: str, most: int = MAX_BODY) -> str:
        if not limited(name, self.body.get(name) or "", most).strip():
            raise invalid(f"{name} cannot be blank")
        return str(self.body[name])

    def must_own(self, thing: Thread | Comment, or_role: str = "write") -> None:
        if not self.caller.app and thing.user is not self.user:
            authorize(self.grant, self.repo, "", or_role, write=True)

    def in_order(self, things: Iterable[Dated], direction: str) -> list[Dated]:
        """Applies `since`, `sort` and `direction`."""
        if since := self.query.get("since"):
            start = datetime.fromisoformat(since)
            things = [it for it in things if datetime.fromisoformat(it.updated_at) >= start]
        by_update = self.query.get("sort", "").startswith("updated")
        return sorted(
            things,
            key=lambda thing: thing.updated_at if by_update else thing.created_at,
            reverse=self.query.get("direction", direction) == "desc",
        )

    def page(self, things: Sequence[T], shape: Callable[[T], Json]) -> list[Json]:
        size = min(max(int(self.query.get("per_page", 30)), 1), 100)
        page, last = max(int(self.query.get("page", 1)), 1), -(-len(things) // size)
        near = {"prev": page - 1, "first": 1} if page > 1 else {}
        near |= {"next": page + 1, "last": last} if page < last else {}
        if near:
            self.headers["link"] = ", ".join(
                f'<{self.url}?{urlencode(self.query | {"page": number})}>; rel="{relation}"'
                for relation, number in near.items()
            )
        return [shape(thing) for thing in things[(page - 1) * size : page * size]]


Endpoint = Callable[[Call], Any]


@dataclass
class Route:
    method: str
    template: str
    pattern: re.Pattern[str]
    endpoint: Endpoint
    status: int
    scopes: str
    role: str


ROUTES: list[Route] = []


def route(
    line: str, status: int = 200, scopes: str = "metadata", role: str = "read"
) -> Callable[[Endpoint], Endpoint]:
    """Declares "METHOD /path", where ~ stands for a repository. The longest match wins."""

    def group(match: re.Match[str]) -> str:
        name = match[1]
        numeric = name.endswith(("_id", "_number"))
        return f"(?P<{name}>{'[0-9]+' if numeric else '.*' if name in WITH_SLASHES else '[^/]+'})"

    def declare(endpoint: Endpoint) -> Endpoint:
        method, template = line.replace("~", "/repos/{owner}/{repo}").split()
        pattern = re.compile(re.sub(r"{(\w+)}", group, template))
        ROUTES.append(Route(method, template, pattern, endpoint, status, scopes, role))
        ROUTES.sort(key=lambda it: -it.template.count("/"))
        return endpoint

    return declare
