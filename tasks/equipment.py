"""What the operator has set up beside the bot."""

from collections.abc import Mapping
from typing import NamedTuple

from core.model import Model


class Equipment(NamedTuple):
    model: Model
    agent_command: str = ""  # a coding agent, run by a shell in the worktree
    agent_env: Mapping[str, str] = {}  # its own key, and nothing else of the environment
