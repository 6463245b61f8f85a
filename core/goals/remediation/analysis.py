"""What the panel contributes before a fix: perspectives, a failing test, root causes, advice."""

from collections import Counter
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from core.errors import Refusal
from core.goals.metrics import VERIFICATION
from core.goals.remediation import prompts
from core.goals.remediation.guards import objection
from core.goals.remediation.tools import Files
from core.goals.remediation.turn import BEHAVIOURAL, Turn
from core.model import Question
from core.rules.measure import measure
from core.rules.rule import Detection
from core.rules.scope import is_test, language_of
from core.text import say

Line = Annotated[str, Meta(max_length=200)]
Paragraph = Annotated[str, Meta(max_length=600)]
TIER_MEMBERS: dict[int, tuple[str, ...]] = {1: (), 2: ("tech-lead", "security-privacy")}


class Scenario(Struct):
    persona: Annotated[str, Meta(max_length=60, description="The kind of person affected.")]
    given: Line
    when: Line
    then: Line


class Variant(Struct):
    """Another spelling of the same fault."""

    regex: Line
    example: Annotated[Line, Meta(description="A line of code that the regex matches.")]


class Perspective(Struct):
    """What a fix must take into account. Leave a list empty if you have nothing for it."""

    findings: Annotated[list[Line], Meta(max_length=3)]
    detectors: Annotated[list[Variant], Meta(max_length=1)]
    scenarios: Annotated[list[Scenario], Meta(max_length=1)]


class BehaviouralTest(Struct):
    """A new test file that fails on the code as it is, and will pass once it is fixed."""

    scenarios: Annotated[list[Scenario], Meta(min_length=1, max_length=3)]
    path: Line
    content: Annotated[str, Meta(description="The whole file.")]


class Whys(Struct):
    whys: Annotated[
        list[Line], Meta(min_length=5, max_length=5, description="The last is the root.")
    ]
    cause: Literal["design", "missing helper", "wrong assumption", "tests", "dependency", "process"]
    fix: Line
    side_effect: Line


class Consultation(Struct):
    diagnosis: Paragraph
    approach: Paragraph


def perspectives_of(turn: Turn) -> list[str] | None:
    """Who the goal's tier calls for, and whom it names itself. None stands for everyone."""
    complexity = turn.goal.complexity
    if turn.options.discovery_only or complexity.tier not in TIER_MEMBERS:
        return None
    named = [*complexity.phases.get("analyze", ()), *complexity.phases.get("design", ())]
    return list(
        dict.fromkeys([*TIER_MEMBERS[complexity.tier], *complexity.agents_required, *named])
    )


def discover(turn: Turn) -> None:
    situation, members = prompts.situation(turn), perspectives_of(turn)
    answers = turn.ask("discover", "perspectives", situation, Perspective, members)
    for name, (answer, model) in answers.items():
        detectors = [found for variant in answer.detectors if (found := _counted(turn, variant))]
        scenarios = [say("remediation.scenario", one=one).plain for one in answer.scenarios]
        turn.advise(*(say("remediation.a_finding", name=name, text=one) for one in answer.findings))
        turn.advise(*(say("remediation.a_variant", name=name, found=one) for one in detectors))
        turn.update(scenarios=tuple(dict.fromkeys([*turn.run.scenarios, *scenarios])))
        turn.discovered[name] = {
            "model": model,
            "findings": answer.findings,
            "metrics_suggested": detectors,
            "behavioral_scenarios": scenarios,
        }
    turn.note("ANALYZE", said := say("remediation.h_perspectives", names=list(answers)))
    turn.trace("discover", said, "knowledge", event="needed", findings=turn.run.advice)


def _counted(turn: Turn, variant: Variant) -> dict[str, object] | None:
    """A detector is kept if it fires on its example and in the repository. It only advises."""
    if not (rule := turn.rule):
        return None
    given = rule.detection
    detection = Detection(variant.regex, "regex", given.language, variant.example)
    scope = {name: getattr(given, name) for name in ("search_paths", "file_types", "exclusions")}
    rule = replace(rule, detection=replace(detection, **scope))
    [found] = measure([rule], turn.bench.tree(turn.run.head), turn.snapshot.config)
    return {"pattern": variant.regex, "count": found.count} if found.count else None


def why_no_test(turn: Turn) -> str:
    own_tests_pass = any(one.metric_id == VERIFICATION and one.passed for one in turn.run.readings)
    return (
        "" if turn.settings.test_command or own_tests_pass else say("remediation.no_runner").plain
    )


def write_test(turn: Turn) -> None:
    """Red first: a test that passes before the fix shows nothing, and is dropped."""
    tree = turn.bench.tree(turn.run.head)
    languages = {language_of(one.path) for one in turn.found(turn.run.head).instances}
    tests = [path for path in tree.files() if is_test(path) and "test" in path.rpartition("/")[2]]
    sample = next((path for path in tests if language_of(path) in languages), "")
    prompt = say(
        "remediation.p_test",
        situation=prompts.situation(turn),
        personas=turn.settings.personas,
        scenarios=turn.run.scenarios,
        command=turn.settings.test_command or turn.goal.verification.command,
        sample=(sample, (tree.read(sample) or b"")[:1500].decode(errors="replace"))
        if sample
        else (),
    )
    role, budget = say("remediation.p_tester").plain, turn.budget()
    question = Question(role, prompt.plain, BehaviouralTest, max_tokens=2000, budget=budget)
    [answer] = turn.snapshot.model.ask(question)
    turn.pay([answer])
    if not (test := answer.value):
        return turn.skip(BEHAVIOURAL, answer.problem)
    files = Files(tree, turn.bench.links(turn.run.head))
    try:
        files.create_file(test.path, test.content)
    except Refusal as refusal:
        return turn.skip(BEHAVIOURAL, say("remediation.bad_test", why=refusal.text).plain)
    [path] = files.edits
    if why := objection(turn, files.edits) if is_test(path) else say("remediation.not_a_test"):
        return turn.skip(BEHAVIOURAL, say("remediation.bad_test", why=why).plain)
    commit = turn.commit(files.edits, say("remediation.commit_test").plain)
    if (red := turn.read_test(path, commit)).passed or red.error:
        return turn.skip(BEHAVIOURAL, red.error or say("remediation.not_red").plain)
    scenarios = tuple(say("remediation.scenario", one=one).plain for one in test.scenarios)
    readings = (*(one for one in turn.run.readings if one.metric_id != red.metric_id), red)
    best = turn.run.best | {red.metric_id: 1e9}
    turn.update(head=commit, test=path, scenarios=scenarios, readings=readings, best=best)
    turn.note("IMPLEMENT [RED]", said := say("remediation.h_red", path=path), files_created=(path,))
    return turn.trace("red", said, event="complete")


def five_whys(turn: Turn) -> None:
    answers = turn.ask("5-whys", "whys", prompts.situation(turn), Whys)
    if not answers:
        return
    cause, agreeing = Counter(one.cause for one, _ in answers.values()).most_common(1)[0]
    convergence = (
        "DIVERGED" if agreeing < 2 else "PARTIAL" if agreeing < len(answers) else "CONVERGED"
    )
    ranked = sorted(answers.items(), key=lambda item: item[1][0].cause != cause)
    turn.advise(*(say("remediation.a_root", name=name, one=one) for name, (one, _) in ranked))
    said = say("remediation.h_whys", convergence=convergence, root=ranked[0][1][0].whys[-1])
    turn.note("ANALYZE", said)
    chains = {name: one.whys for name, (one, _) in ranked}
    turn.trace("5-whys", said, "decision", category="root-cause", decision=cause, whys=chains)


def consult(turn: Turn) -> None:
    turn.update(consultations=turn.run.consultations + 1)
    failing = [one.metric_id for one in turn.run.failing]
    turn.trace("consult", say("remediation.t_stuck"), "knowledge", event="missing", topic=failing)
    prompt = say("remediation.p_consult", situation=prompts.situation(turn), run=turn.run)
    for name, (answer, _) in turn.ask("consult", "consultation", prompt, Consultation).items():
        turn.update(stalls=0)
        turn.advise(said := say("remediation.a_consultation", name=name, one=answer))
        turn.note("DESIGN", said)
