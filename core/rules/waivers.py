"""Waivers: one pull request may break one rule, because someone entitled to said so."""

from collections.abc import Collection
from datetime import datetime

from msgspec import Struct

from core.facts import Access
from core.plan import Job, Plan, Store
from core.requests import commands_in
from core.rules.owners import code_owners, is_among
from core.rules.rule import Rule, named
from core.snapshot import Snapshot
from core.text import Text, say


class Waiver(Struct, frozen=True):
    rule: str
    by: str
    reason: str
    at: datetime
    comment_id: int


class Waivers(Struct, frozen=True):
    waivers: tuple[Waiver, ...] = ()


def objection(snapshot: Snapshot, rule: Rule, login: str) -> Text | None:
    """Why this person may not waive this rule here."""
    access = snapshot.facts.access(login)
    if access == Access.ADMIN:
        return None
    owners = code_owners(snapshot.main, rule.origin.path)
    authors = {author.lower() for author in snapshot.pull.authors} if snapshot.pull else set()
    entitled = access >= Access.WRITE and (not owners or is_among(snapshot.facts, login, owners))
    if entitled and login.lower() not in authors:
        return None
    return say("rules.may_not_waive", id=rule.id, owners=owners)


def is_its_file(word: str, rule: Rule) -> bool:
    """Unlike a decision or a manifest, a goal's file holds one rule."""
    return word.removeprefix("./") == rule.origin.path and "/goals/" in word


def save_waiver(snapshot: Snapshot, number: int, waiver: Waiver) -> Store | None:
    waivers = dict.fromkeys([*_stored(snapshot, number), waiver])
    return snapshot.ledger.save(_path(number), Waivers(tuple(waivers)))


def standing_waiver(snapshot: Snapshot, rule: Rule, ids: Collection[str]) -> Waiver | None:
    """The ledger only says which comment to read. `ids` are those of the rules in force."""
    thread = snapshot.thread
    for waiver in _stored(snapshot, thread.number) if thread else ():
        comments = thread.every_comment if thread and waiver.rule == rule.id else ()
        asked = (
            request
            for comment in comments
            if comment.id == waiver.comment_id and not comment.edited
            for request in commands_in(comment)
            if request.command == "waive" and request.words
        )
        for request in asked:
            reason = " ".join(request.words[1:]) or request.text
            meant = rule.id in named(request.words[0], ids) or is_its_file(request.words[0], rule)
            if meant and reason and not objection(snapshot, rule, request.actor):
                return Waiver(rule.id, request.actor, reason, request.at, waiver.comment_id)
    return None


def last_waiver(snapshot: Snapshot, rule: Rule) -> Waiver | None:
    """Whether or not it still stands."""
    stored = _stored(snapshot, snapshot.thread.number) if snapshot.thread else ()
    return next((waiver for waiver in reversed(stored) if waiver.rule == rule.id), None)


def after_merge(snapshot: Snapshot) -> Plan:
    """A pull request that was stacked on a waived one no longer answers for its instances."""
    thread, pull = snapshot.thread, snapshot.pull
    waived = thread and pull and pull.merged_at and _stored(snapshot, thread.number)
    return Plan(Job("pulls") if waived else None)


def _stored(snapshot: Snapshot, number: int) -> tuple[Waiver, ...]:
    return (snapshot.ledger.load(_path(number), Waivers) or Waivers()).waivers


def _path(number: int) -> str:
    return f".index/waivers/{number}.json"
