"""Who holds which role for a record."""

from collections.abc import Iterable

from core.decisions.dossier import Standing
from core.decisions.scoring import Role
from core.errors import Refusal
from core.facts import Access
from core.rules.owners import code_owners, is_among
from core.snapshot import Snapshot
from core.text import Text, say

MODEL = "model"


def configured(snapshot: Snapshot, role: Role) -> list[str]:
    names = getattr(snapshot.config.decisions.roles, role.lower())
    listed = names.replace(",", " ").split() if isinstance(names, str) else names
    return [name.removeprefix("@") for name in listed]


def required_roles(snapshot: Snapshot) -> list[Role]:
    if snapshot.config.decisions.approval == "review":
        return []
    return [Role.ORACLE, Role.DESIGNER] if configured(snapshot, Role.DESIGNER) else [Role.ORACLE]


def is_author(standing: Standing, login: str) -> bool:
    return login.lower() in map(str.lower, standing.life.authors)


def named_holders(snapshot: Snapshot, standing: Standing, role: Role) -> list[str]:
    """The logins and teams. With none, the Oracles are every other writer."""
    names = configured(snapshot, role)
    if role is not Role.ORACLE:
        return names or list(standing.life.authors if role is Role.STRATEGIST else ())
    if not set(names) - {MODEL}:  # A model never approves, so people hold the role beside it.
        names += code_owners(snapshot.main, standing.record.path)
    return [name for name in names if not is_author(standing, name)]


def people(names: Iterable[str]) -> list[str]:
    return sorted({name for name in names if name != MODEL and not name.endswith("[bot]")})


def listed_bot(snapshot: Snapshot, login: str) -> bool:
    """An App has no access of its own to ask about, so the configuration vouches for it."""
    listed = (name.lower() for role in Role for name in configured(snapshot, role))
    return login.endswith("[bot]") and login.lower() in listed


def holds(snapshot: Snapshot, standing: Standing, login: str, role: Role) -> bool:
    if not (listed_bot(snapshot, login) or snapshot.facts.access(login) >= Access.WRITE):
        return False
    return _given(snapshot, standing, login, role) or holds_every_role(snapshot, login)


def holds_every_role(snapshot: Snapshot, login: str) -> bool:
    facts = snapshot.facts
    if facts.local or (snapshot.config.decisions.self_approval and not login.endswith("[bot]")):
        return True
    return [name.lower() for name in people(facts.writers())] == [login.lower()]


def role_of(snapshot: Snapshot, standing: Standing, login: str, flag: str | None) -> Role:
    """The role in which someone rates. One that names them comes before one held by default."""
    asked = Role(flag.title()) if flag else None
    if asked and holds(snapshot, standing, login, asked):
        return asked
    own = [role for role in Role if _given(snapshot, standing, login, role)]
    named = [role for role in own if configured(snapshot, role)]
    choice = named or [role for role in own if role is Role.ORACLE]
    if not asked and not choice and holds_every_role(snapshot, login):
        return Role.ORACLE
    choice = choice or own
    if asked or not choice:
        role = asked or Role.ORACLE
        who = holders_text(snapshot, standing, role)
        raise Refusal(say("decisions.no_role", role=role, who=who, own=own))
    if len(choice) > 1:
        raise Refusal(say("decisions.several_roles", roles=choice))
    return choice[0]


def holders_text(snapshot: Snapshot, standing: Standing, role: Role) -> Text:
    """Who can act in a role. The other writers go unnamed, since GitHub keeps that list private."""
    if snapshot.facts.local:
        return say("decisions.you")
    names = named_holders(snapshot, standing, role)
    if snapshot.config.decisions.self_approval:
        return say("decisions.any_writer", authors=())
    if names and (role is not Role.ORACLE or names != [MODEL]):
        return say("decisions.named", names=names)
    authors = people(standing.life.authors)
    only_authors = all(is_author(standing, it.actor) or it.model for it in standing.ratings)
    if only_authors and (alone := [it for it in authors if holds_every_role(snapshot, it)]):
        return say("decisions.named", names=alone)
    if role is Role.ORACLE and not set(configured(snapshot, role)) - {MODEL}:
        return say("decisions.any_writer", authors=authors)
    return say("decisions.nobody", role=role)


def _given(snapshot: Snapshot, standing: Standing, login: str, role: Role) -> bool:
    if role is Role.ORACLE and is_author(standing, login):
        return False
    names = [name for name in named_holders(snapshot, standing, role) if name != MODEL]
    if role is Role.ORACLE and not names and not set(configured(snapshot, role)) - {MODEL}:
        return not login.endswith("[bot]")
    return is_among(snapshot.facts, login, sorted(names, key=lambda name: "/" in name))
