"""The operator's models: which one is asked, how many at once, for how long and for how much."""

import asyncio
import math
import os
import re
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from urllib.parse import unquote

from msgspec import Struct
from msgspec.structs import replace

from core.errors import Unavailable
from core.model import Answer, Question

T = TypeVar("T")
MILLION = 1_000_000
TWO_DAYS = 2 * 24 * 3600
PROBLEM_LENGTH = 300


class Endpoint(NamedTuple):
    name: str
    url: str = ""
    key: str = ""


class FileCounter(Struct, frozen=True):
    """Counters that processes share: each amount is appended, so that none is lost."""

    folder: Path

    def count(self, key: str, amount: int, seconds: float) -> int:
        self.folder.mkdir(parents=True, exist_ok=True)
        with (self.folder / key).open("a+") as file:
            file.write(f"{amount}\n" if amount else "")
            file.seek(0)
            return sum(map(int, file))


class DailyCap(Struct, frozen=True):
    count: Callable[[str, int, float], int]
    dollars: float
    tokens: int

    def spend(self, dollars: float = 0, tokens: int = 0) -> tuple[float, int]:
        """The dollars and tokens that are then left of today's."""
        today = datetime.now(UTC).date()
        millionths = self.count(f"microdollars-{today}", math.ceil(dollars * MILLION), TWO_DAYS)
        used = self.count(f"tokens-{today}", tokens, TWO_DAYS)
        return self.dollars - millionths / MILLION, self.tokens - used


class Models(Struct, frozen=True, kw_only=True):
    first: Endpoint
    second: Endpoint
    cap: DailyCap
    seconds: float
    concurrency: int
    search: bool
    configured: bool = True

    def ask(self, *questions: Question[T]) -> list[Answer[T]]:
        return asyncio.run(self._ask_all(questions))

    async def _ask_all(self, questions: Sequence[Question[T]]) -> list[Answer[T]]:
        turns = asyncio.Semaphore(self.concurrency)

        async def in_turn(question: Question[T]) -> Answer[T]:
            endpoint = self.second if question.second else self.first
            async with turns:
                try:
                    answer = await self._ask(endpoint, question)
                except Unavailable:  # the count of what was spent
                    raise
                except Exception as error:
                    answer = Answer(None, problem=f"failed: {error}")
            return replace(answer, model=endpoint.name, problem=self._public(answer.problem))

        return await asyncio.gather(*map(in_turn, questions))

    async def _ask(self, endpoint: Endpoint, question: Question[Any]) -> Answer[Any]:
        dollars, tokens = self.cap.spend()
        if dollars <= 0 or tokens <= 0:
            setting = "ACIS_DAILY_TOKENS" if tokens <= 0 else "ACIS_DAILY_DOLLARS"
            problem = f"not run: today's spending cap ({setting}) is reached"
            return Answer(None, problem=problem, capped=True)
        if question.budget is not None and question.budget <= 0:
            return Answer(None, problem="not run: its spending cap is reached", capped=True)
        from tasks.adapters.providers import ask  # a second to load, which most commands never need

        allowed = replace(
            question,
            search=question.search and self.search,
            budget=min(tokens, question.budget or tokens),
        )
        answer = await ask(endpoint, allowed, self.seconds, dollars)
        self.cap.spend(answer.dollars or 0, answer.tokens)
        return answer

    def _public(self, problem: str) -> str:
        """A provider's error may repeat the key or the URL, and it ends up in a comment."""
        secrets = [
            value
            for name, value in os.environ.items()
            if re.search("KEY|TOKEN|SECRET|PASSWORD", name.upper()) and len(value) >= 8
        ]
        for endpoint in (self.first, self.second):
            in_url = re.findall(r"(?<=:)[^:/@]+(?=@)|(?<==)[^&]{8,}", endpoint.url)
            secrets += [endpoint.key, *in_url, *map(unquote, in_url)]
        for secret in sorted(filter(None, secrets), key=len, reverse=True):
            problem = problem.replace(secret, "[hidden]")
        words = problem[: 10 * PROBLEM_LENGTH].split()
        return " ".join("[URL]" if "://" in word else word for word in words)[:PROBLEM_LENGTH]
