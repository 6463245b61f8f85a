"""`.github/acis.toml`: the team's settings. None is needed to start."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from core.config.decisions import Decisions
from core.config.goals import Goals
from core.config.insights import Insights
from core.config.knowledge import Knowledge
from core.config.remediation import Remediation, SwarmFile
from core.config.section import Section
from core.errors import Invalid, nearest
from core.rules.files import read_json
from core.text import say
from core.tree import Tree

CONFIG_PATH = ".github/acis.toml"
SWARM_PATH = ".acis-config.json"
MAX_CONFIG_BYTES = 200_000


class Config(Section, frozen=True):
    exclude: Annotated[
        tuple[str, ...],
        Meta(description="Vendored and generated paths, as in `.gitignore`. Nothing reads them."),
    ] = ()
    ledger: Annotated[
        str,
        Meta(
            description="The bot's branch. A full ref, such as `refs/acis/ledger`, is no branch.",
            pattern=r"\A\w[\w-]*(/\w[\w-]*)*\Z",
        ),
    ] = "acis/ledger"
    pull_title: Annotated[
        str, Meta(description="The title of the bot's pull requests, such as `chore: {title}`.")
    ] = "{title}"
    decisions: Decisions = Decisions()
    goals: Goals = Goals()
    remediation: Remediation = Remediation()
    insights: Insights = Insights()
    knowledge: Knowledge = Knowledge()

    def __post_init__(self) -> None:
        if self.ledger_ref.removeprefix("refs/heads/") in ("main", "master", "acis"):
            raise ValueError(
                f"`ledger` needs a branch of its own, and `{self.ledger}` cannot be one"
            )

    @property
    def ledger_ref(self) -> str:
        return self.ledger if self.ledger.startswith("refs/") else f"refs/heads/{self.ledger}"


def read_config(tree: Tree, overrides: Sequence[Mapping[str, Any]] = ()) -> Config:
    """The tree's configuration, with each of `overrides` laid over it in turn."""
    settings = _swarm_settings(tree)
    for override in (read_toml(tree, CONFIG_PATH), *overrides):
        settings = merged(settings, override)
    try:
        return msgspec.convert(settings, Config, strict=False)
    except msgspec.ValidationError as error:
        if unknown := re.search(r"unknown field `(.*?)`(?: - at `\$\.(.*)`)?", str(error)):
            key = ".".join(filter(None, [unknown[2], unknown[1]]))
            by_name = {known.rpartition(".")[2]: known for known in config_keys()}
            meant = by_name.get(unknown[1]) or nearest(key, config_keys())
            meant = meant or by_name.get(nearest(unknown[1], by_name) or "")
            raise Invalid(say("engine.unknown_key", key=key, meant=meant)) from None
        cause = str(error).replace("`$.", "`")
        raise Invalid(say("engine.unreadable", path=CONFIG_PATH, cause=cause)) from None


def read_toml(tree: Tree, path: str) -> dict[str, Any]:
    try:
        return tomllib.loads((tree.read(path, MAX_CONFIG_BYTES) or b"").decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise Invalid(say("engine.unreadable", path=path, cause=error)) from None


def config_keys(section: type[Section] = Config, prefix: str = "") -> dict[str, Any]:
    """Every dotted key, with its field."""
    keys: dict[str, Any] = {}
    for field in msgspec.structs.fields(section):
        keys[prefix + field.name] = field
        if isinstance(field.default, Section):
            keys |= config_keys(type(field.default), f"{prefix}{field.name}.")
    return keys


def _swarm_settings(tree: Tree) -> dict[str, Any]:
    if not (content := tree.read(SWARM_PATH, MAX_CONFIG_BYTES)):
        return {}
    given = msgspec.structs.asdict(read_json(SWARM_PATH, content, SwarmFile).swarm)
    return {"remediation": {name: value for name, value in given.items() if value is not None}}


def merged(under: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    both = (key for key in over if isinstance(under.get(key), dict) and isinstance(over[key], dict))
    return {**under, **over, **{key: merged(under[key], over[key]) for key in both}}
