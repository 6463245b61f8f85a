"""The enforced rules, kept where coding agents read them before they write."""

import re
from contextlib import suppress

from core.decisions.evidence import CHECK
from core.decisions.publishing import publishes
from core.errors import Invalid
from core.knowledge.context import covers, described
from core.plan import Check, Finding, Plan
from core.rules.detect import detector
from core.rules.rule import Rule, judging, rules_in_force
from core.rules.source import Source
from core.snapshot import Snapshot
from core.text import Text, code, joined, say

START, END = b"<!-- acis:rules -->", b"<!-- /acis:rules -->"


@publishes
def agents_file(snapshot: Snapshot) -> dict[str, bytes]:
    """Only what is between the two marks is ours. It holds no count, so it seldom changes."""
    if not (path := snapshot.config.knowledge.agents_file):
        return {}
    rules = sorted(
        (it for it in judging(rules_in_force(snapshot)) if it.blocks), key=lambda it: it.id
    )
    before = snapshot.main.read(path) or b""
    starts, ends = _lines(START, before), _lines(END, before)
    if _damaged(before) or not (rules or starts):
        return {}
    newline = b"\r\n" if b"\r\n" in before else b"\n"
    text = say("knowledge.agents", rules=_listed(snapshot, rules, path))
    block = newline.join([START, *str(text).encode().split(b"\n"), END])
    if not starts:
        gap = b"" if not before else newline if before.endswith(b"\n") else newline * 2
        return {path: before + gap + block + newline}
    return {path: before[: starts[0]] + block + before[ends[0] + len(END) :]}


def check(snapshot: Snapshot) -> Plan:
    path, change = snapshot.config.knowledge.agents_file, snapshot.change
    concerned = path and (not change or path in change.paths)
    if not concerned or not _damaged((change.head if change else snapshot.main).read(path) or b""):
        return Plan()
    why = say("knowledge.marks", start=START.decode(), end=END.decode())
    finding = Finding("agents-file", "warning", path, 1, why.plain)
    return Plan(Check(CHECK, "skipped", why, joined([]), [finding]))


def _listed(snapshot: Snapshot, rules: list[Rule], path: str) -> list[Text]:
    """The gate may read this file too, so a line that would break a rule only points to its own."""
    watching = []
    for rule in (it for it in rules if covers(snapshot, it, [path])):
        with suppress(Invalid):
            watching.append(detector(rule.detection))

    def harmless(rule: Rule) -> Text:
        whole = say("knowledge.rule", it={"id": rule.id} | described(rule))
        for line in (whole, say("knowledge.see", id=rule.id, path=rule.origin.path)):
            if not any(it.find(Source(path, f"- {line}")) for it in watching):
                return line
        return code(rule.id)

    return list(map(harmless, rules))


def _damaged(content: bytes) -> bool:
    starts, ends = _lines(START, content), _lines(END, content)
    return bool(starts or ends) and not (len(starts) == len(ends) == 1 and starts < ends)


def _lines(mark: bytes, content: bytes) -> list[int]:
    alone = rb"(?m)^(?:\xef\xbb\xbf)?[ \t]*+(%b)[ \t\r]*+$" % mark
    return [found.start(1) for found in re.finditer(alone, content)]
