"""The model and the coding agent that the operator configured, for every door."""

import os

from core.model import NoModel
from tasks.equipment import Equipment


def equipment() -> Equipment:
    passed_on = os.environ.get("ACIS_AGENT_ENV", "").replace(",", " ").split()
    return Equipment(
        model=NoModel(),
        agent_command=os.environ.get("ACIS_AGENT_COMMAND", ""),
        agent_env={name: os.environ[name] for name in passed_on if name in os.environ},
    )
