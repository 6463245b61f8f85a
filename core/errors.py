"""The ways in which work ends early."""

from collections.abc import Iterable
from difflib import get_close_matches

from core.text import Text


class Refusal(Exception):
    """Why something was not done, and what to do about it. It becomes the answer."""

    status = 1

    def __init__(self, text: Text) -> None:
        self.text = text

    def __str__(self) -> str:
        return self.text.plain


class Invalid(Refusal):
    """Input that cannot be used: a file that does not parse, or a command that is misspelt."""

    status = 2


class Unavailable(Exception):
    """A fault that may heal. The job stops and is tried again, no sooner than `wait` seconds."""

    def __init__(self, cause: str, wait: float = 0) -> None:
        super().__init__(cause)
        self.wait = wait


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """What was probably meant."""
    by_lower = {choice.lower(): choice for choice in choices}
    return next((by_lower[near] for near in get_close_matches(word[:100].lower(), by_lower)), None)
