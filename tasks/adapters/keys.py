"""Expiring keys and sets ordered by time, in Redis or in this process. The queue needs no more."""

import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Protocol

from core.errors import Unavailable

Mark = tuple[str, str]  # a lane and a member
STEP = 1e-6  # between marks made at once, which keeps them in order


class Keys(Protocol):
    def add(self, key: str, value: str, seconds: float) -> bool:
        """Sets a key that is not set, to a value that is not empty."""

    def add_all(self, values: Mapping[str, str], seconds: float) -> list[str]:
        """The same for many at once. Gives the keys that were not set."""

    def get(self, key: str) -> str | None: ...

    def keep(self, key: str, value: str, seconds: float) -> bool:
        """Gives a key that still has this value that long to live. Zero deletes it."""

    def count(self, key: str, amount: int, seconds: float) -> int:
        """Adds to a counter."""

    def drop(self, key: str) -> None: ...

    def mark(self, marks: Iterable[Mark], due: float, *, postpone: bool = False) -> None:
        """An existing mark only moves earlier, unless it is postponed."""

    def unmark(self, lane: str, member: str) -> None: ...

    def marks(self, lane: str, limit: int = 0) -> list[tuple[str, float]]:
        """Earliest first."""

    def lanes(self) -> Iterable[str]:
        """Those that have marks."""


class MemoryKeys:
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._keys: dict[str, tuple[str, float]] = {}
        self._lanes: dict[str, dict[str, float]] = {}

    def add(self, key: str, value: str, seconds: float) -> bool:
        with self._lock:
            if self.get(key):
                return False
            self._keys[key] = value, time.time() + seconds
            return True

    def add_all(self, values: Mapping[str, str], seconds: float) -> list[str]:
        return [key for key, value in values.items() if self.add(key, value, seconds)]

    def get(self, key: str) -> str | None:
        value, expires = self._keys.get(key, ("", 0))
        return value if expires > time.time() else None

    def keep(self, key: str, value: str, seconds: float) -> bool:
        with self._lock:
            if held := self.get(key) == value:
                self._keys[key] = value, time.time() + seconds
            return held

    def count(self, key: str, amount: int, seconds: float) -> int:
        with self._lock:
            total = int(self.get(key) or 0) + amount
            self._keys[key] = str(total), time.time() + seconds
            return total

    def drop(self, key: str) -> None:
        with self._lock:
            self._keys.pop(key, None)

    def mark(self, marks: Iterable[Mark], due: float, *, postpone: bool = False) -> None:
        with self._lock:
            for place, (lane, member) in enumerate(marks):
                dues, at = self._lanes.setdefault(lane, {}), due + place * STEP
                dues[member] = at if postpone else min(at, dues.get(member, at))

    def unmark(self, lane: str, member: str) -> None:
        with self._lock:
            self._lanes.get(lane, {}).pop(member, None)

    def marks(self, lane: str, limit: int = 0) -> list[tuple[str, float]]:
        with self._lock:
            return sorted(self._lanes.get(lane, {}).items(), key=lambda m: m[1])[: limit or None]

    def lanes(self) -> Iterable[str]:
        with self._lock:
            self._keys = {key: kept for key, kept in self._keys.items() if self.get(key)}
            self._lanes = {lane: marks for lane, marks in self._lanes.items() if marks}
            return list(self._lanes)


@contextmanager
def _healing() -> Iterator[None]:
    """An outage postpones a job, where any other error would end it."""
    import redis

    try:
        yield
    except (redis.ConnectionError, redis.TimeoutError) as error:
        raise Unavailable(f"Redis cannot be reached: {error}") from None


class RedisKeys:
    def __init__(self, url: str) -> None:
        from redis import Redis

        self._redis: Any = Redis.from_url(
            url, decode_responses=True, socket_timeout=5, socket_connect_timeout=5
        )
        self._keep = self._redis.register_script(
            "return redis.call('get', KEYS[1]) == ARGV[1]"
            " and redis.call('pexpire', KEYS[1], ARGV[2])"
        )

    @_healing()
    def add(self, key: str, value: str, seconds: float) -> bool:
        return bool(self._redis.set(f"acis:{key}", value, nx=True, px=int(seconds * 1000)))

    @_healing()
    def add_all(self, values: Mapping[str, str], seconds: float) -> list[str]:
        batch = self._redis.pipeline(transaction=False)
        for key, value in values.items():
            batch.execute_command("SET", f"acis:{key}", value, "NX", "PX", int(seconds * 1000))
        return [key for key, added in zip(values, batch.execute(), strict=True) if added]

    @_healing()
    def get(self, key: str) -> str | None:
        value: str | None = self._redis.get(f"acis:{key}")
        return value

    @_healing()
    def keep(self, key: str, value: str, seconds: float) -> bool:
        return bool(self._keep([f"acis:{key}"], [value, int(seconds * 1000)]))

    @_healing()
    def count(self, key: str, amount: int, seconds: float) -> int:
        both = self._redis.pipeline().incrby(f"acis:{key}", amount)
        return int(both.expire(f"acis:{key}", int(seconds)).execute()[0])

    @_healing()
    def drop(self, key: str) -> None:
        self._redis.delete(f"acis:{key}")

    @_healing()
    def mark(self, marks: Iterable[Mark], due: float, *, postpone: bool = False) -> None:
        batch = self._redis.pipeline(transaction=False)
        for place, (lane, member) in enumerate(marks):
            batch.zadd(f"acis:marks:{lane}", {member: due + place * STEP}, lt=not postpone)
        batch.execute()

    @_healing()
    def unmark(self, lane: str, member: str) -> None:
        self._redis.zrem(f"acis:marks:{lane}", member)

    @_healing()
    def marks(self, lane: str, limit: int = 0) -> list[tuple[str, float]]:
        return list(self._redis.zrange(f"acis:marks:{lane}", 0, limit - 1, withscores=True))

    @_healing()
    def lanes(self) -> Iterable[str]:
        keys = self._redis.scan_iter("acis:marks:*", count=1000)
        return {key.removeprefix("acis:marks:") for key in keys}
