"""What `remediate --manifest` holds a fix to. It comes from the default branch alone."""

from core.discovery.manifest import read_shelf
from core.errors import Refusal
from core.goals.remediation.run import BINDERS, Binding
from core.rules.rule import resolved
from core.snapshot import Snapshot
from core.text import say


def bind(snapshot: Snapshot, word: str) -> Binding:
    shelf = read_shelf(snapshot.main)
    manifest = shelf.manifests[path := shelf.find(word)]
    if manifest.status != "resolved" or manifest.decisions.pending:
        raise Refusal(say("discovery.unresolved", manifest=manifest, local=snapshot.facts.local))
    tests = [(f"discipline {it.discipline}", it.test_command) for it in manifest.disciplines.items]
    tests += [(f"test of {id}", test.test_command) for id, test in manifest.tests]
    commands: dict[str, str] = {}
    for number, (label, command) in enumerate(tests, 1):
        if command.strip():
            commands[f"{label} ({number})" if label in commands else label] = command
    rules = [resolved(snapshot, rule) for rule in shelf.rules() if rule.origin.path == path]
    return Binding(say("discovery.guidance", manifest=manifest).plain, rules, commands)


BINDERS.append(bind)
