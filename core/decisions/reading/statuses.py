"""Status words."""

from core.config import Config
from core.decisions.record import State


def state_named(word: str, config: Config) -> State | None:
    """The state that a name or a status word stands for."""
    words = {"accepted": "Approved", "pending": "Proposed"} | config.decisions.statuses
    name = "".join(filter(str.isalpha, words.get(word.lower(), word))).lower()
    return next((state for state in State if state.lower() == name), None)
