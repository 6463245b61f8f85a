"""Git over HTTP, through `git http-backend`."""

import shlex
from contextlib import nullcontext
from urllib.parse import urlencode

from starlette.responses import Response

from .branches import notice_push
from .hub import Exchange
from .model import Grant, Refusal, Repository
from .routing import authorize
from .store import GitError

ENFORCEMENT = {
    "pull_request": "refuse 'Changes must be made through a pull request.'",
    "required_signatures": "unsigned && refuse 'Commits must have verified signatures.'",
    "update": "refuse 'Cannot update this protected ref.'",
}
HOOK = """#!/bin/sh
refuse() {{
    printf 'error: GH013: Repository rule violations found for %s.\\n\\n- %s\\n' "$ref" "$1" >&2
    exit 1
}}
unsigned() {{ git rev-list "$new" --not --branches 2>/dev/null | grep -qvxFf hooks/signed; }}
while read -r old new ref; do
{}
done
exit 0
"""


def serve(
    repo: Repository, grant: Grant | None, service: str, exchange: Exchange, body: bytes
) -> Response:
    pushing = "git-receive-pack" in (service, exchange.query.get("service"))
    if not grant:  # so that a plain `git push` works, it counts as the first admin's
        admin = next(login for login, role in repo.roles.items() if role == "admin")
        grant = Grant(repo.hub.user(admin)) if pushing and not repo.private else None
    if repo.private and not grant:
        raise Refusal(401, "Requires authentication")
    authorize(grant, repo, "contents", "write" if pushing else "read", write=pushing)
    receiving = service == "git-receive-pack"
    with repo.lock if receiving else nullcontext():
        if receiving and grant:
            _write_hook(repo, grant)
        try:
            output = repo.store.run(
                "http-backend",
                stdin=body,
                GIT_HTTP_EXPORT_ALL="1",
                GIT_PROJECT_ROOT=str(repo.store.path),
                GIT_PROTOCOL=exchange.headers.get("git-protocol", ""),
                PATH_INFO=f"/{service}",
                REQUEST_METHOD=exchange.method,
                QUERY_STRING=urlencode(exchange.query),
                CONTENT_TYPE=exchange.headers.get("content-type", ""),
                CONTENT_LENGTH=str(len(body)),
                HTTP_CONTENT_ENCODING=exchange.headers.get("content-encoding", ""),
            )
        except GitError as error:  # such as "not our ref", which the client must get to read
            output = error.output
        if receiving and grant:
            notice_push(repo, grant.user)
    head, _, content = output.partition(b"\r\n\r\n")
    headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
    return Response(content, int(headers.pop("Status", "200")[:3]), headers)


def _write_hook(repo: Repository, grant: Grant) -> None:
    """Rulesets bind Apps and writers. Admins bypass them."""
    hook = repo.store.path / "hooks" / "pre-receive"
    hook.unlink(missing_ok=True)
    if repo.rules and not repo.allows(grant.user, "admin"):
        cases = [
            f'case "$ref" in {"*".join(map(shlex.quote, pattern.split("*")))}) '
            f"{ENFORCEMENT[kind]};; esac"
            for pattern, kind in repo.rules
        ]
        hook.parent.mkdir(exist_ok=True)
        hook.write_text(HOOK.format("\n".join(cases)))
        hook.with_name("signed").write_text("\n".join(["none", *repo.signed]))
        hook.chmod(0o755)
