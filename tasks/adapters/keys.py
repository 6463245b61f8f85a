"""Expiring keys and sets ordered by time, in Redis or in this process. The queue needs no more."""

import threading
import time
from collections.abc import Iterable
from typing import Any, Protocol


class Keys(Protocol):
    def add(self, key: str, value: str, seconds: float) -> bool:
        """Sets a key that is not set, to a value that is not empty."""

    def get(self, key: str) -> str | None: ...

    def keep(self, key: str, value: str, seconds: float) -> bool:
        """Gives a key that still has this value that long to live. Zero deletes it."""

    def count(self, key: str, amount: int, seconds: float) -> int:
        """Adds to a counter."""

    def drop(self, key: str) -> None: ...

    def mark(self, lane: str, member: str, due: float, *, postpone: bool = False) -> None:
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

    def mark(self, lane: str, member: str, due: float, *, postpone: bool = False) -> None:
        with self._lock:
            marks = self._lanes.setdefault(lane, {})
            marks[member] = due if postpone else min(due, marks.get(member, due))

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

    def add(self, key: str, value: str, seconds: float) -> bool:
        return bool(self._redis.set(f"acis:{key}", value, nx=True, px=int(seconds * 1000)))

    def get(self, key: str) -> str | None:
        value: str | None = self._redis.get(f"acis:{key}")
        return value

    def keep(self, key: str, value: str, seconds: float) -> bool:
        return bool(self._keep([f"acis:{key}"], [value, int(seconds * 1000)]))

    def count(self, key: str, amount: int, seconds: float) -> int:
        both = self._redis.pipeline().incrby(f"acis:{key}", amount)
        return int(both.expire(f"acis:{key}", int(seconds)).execute()[0])

    def drop(self, key: str) -> None:
        self._redis.delete(f"acis:{key}")

    def mark(self, lane: str, member: str, due: float, *, postpone: bool = False) -> None:
        self._redis.zadd(f"acis:marks:{lane}", {member: due}, lt=not postpone)

    def unmark(self, lane: str, member: str) -> None:
        self._redis.zrem(f"acis:marks:{lane}", member)

    def marks(self, lane: str, limit: int = 0) -> list[tuple[str, float]]:
        return list(self._redis.zrange(f"acis:marks:{lane}", 0, limit - 1, withscores=True))

    def lanes(self) -> Iterable[str]:
        keys = self._redis.scan_iter("acis:marks:*", count=1000)
        return {key.removeprefix("acis:marks:") for key in keys}
