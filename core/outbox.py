"""What the bot has to say on a thread. It is stored before it is posted, and posted once."""

import re
from collections import defaultdict
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from core.facts import Comment, Thread
from core.plan import Job, Notify, Plan
from core.snapshot import Snapshot
from core.text import verbatim

_MARKER = re.compile(r"<!-- acis:(\S+) -->")


class Message(Struct, frozen=True, omit_defaults=True, rename="camel"):
    timestamp: datetime
    text: str = ""  # empty if there is nothing to post, or no longer
    reply_to: int | None = None
    at: tuple[str, int, int] | None = None


class Outbox(Struct, frozen=True):
    messages: dict[str, Message] = {}  # by key, which for an answer is its command's cause


def marked(key: str, body: object) -> str:
    return f"<!-- acis:{key} -->\n{body}"


def key_of(comment: Comment) -> str | None:
    marker = _MARKER.match(comment.body) if comment.ours else None
    return marker[1] if marker else None


def posted_keys(thread: Thread) -> set[str]:
    return {key for comment in thread.every_comment if (key := key_of(comment))}


def outbox_of(snapshot: Snapshot, number: int) -> Outbox:
    return snapshot.ledger.load(_path(number), Outbox) or Outbox()


def stored(snapshot: Snapshot, plan: Plan) -> Plan:
    """The plan with its comments put in their outboxes, for each thread's own sync to post."""
    here = snapshot.thread
    by_thread: dict[int, dict[str, Message]] = defaultdict(dict)
    for notify in plan.all(Notify):
        if number := notify.thread or (here and here.number):
            message = Message(snapshot.now, str(notify.text), notify.reply_to, notify.at)
            by_thread[number][re.sub(r"[\s>]", "_", notify.key)] = message
    effects = []
    for number, messages in by_thread.items():
        outbox = outbox_of(snapshot, number)
        posted = posted_keys(here) if here and here.number == number else set()
        known = posted | outbox.messages.keys()
        if new := {key: message for key, message in messages.items() if key not in known}:
            kept = {
                key: Message(message.timestamp) if key in posted else message
                for key, message in outbox.messages.items()
            }
            saved = snapshot.ledger.save(_path(number), replace(outbox, messages=kept | new))
            effects.append(Plan(saved, Job("thread", str(number))))
    return Plan(plan.without(Notify), *effects)


def unposted(snapshot: Snapshot, thread: Thread) -> Plan:
    """Messages go out in order, so a missing one before a posted one was deleted, and stays so."""
    posted = posted_keys(thread)
    owed = []
    for key, message in reversed(outbox_of(snapshot, thread.number).messages.items()):
        if key in posted or (thread.silenced and message.timestamp < thread.silenced):
            break
        if message.text:
            owed.append(Notify(key, verbatim(message.text), None, message.reply_to, message.at))
    return Plan(*reversed(owed))


def _path(number: int) -> str:
    return f".index/threads/{number}.json"
