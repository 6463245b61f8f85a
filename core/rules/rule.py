"""A rule: what to find, where, and who said so. Goals, decisions and manifests all yield these."""

import re
from collections.abc import Callable, Collection, Iterable
from typing import Any, ClassVar, Literal

from msgspec import Struct
from msgspec.structs import replace

from core.facts import Access
from core.rules.metric import Metric
from core.rules.resolutions import Resolution, names_of, resolutions_for
from core.snapshot import Snapshot


class Detection(Struct, frozen=True, omit_defaults=True):
    spelt_exactly: ClassVar[bool] = True
    pattern: str = ""
    engine: Literal["regex", "ast-grep"] = "regex"
    language: str | None = None
    example: str | None = None
    pattern_description: str = ""
    search_paths: tuple[str, ...] = ()
    file_types: tuple[str, ...] = ()
    exclusions: tuple[str, ...] = ()
    rule: dict[str, Any] = {}  # ast-grep's rule object, which must hold as well as any `pattern`
    constraints: dict[str, Any] = {}  # an ast-grep rule for each `$VARIABLE`, by its bare name
    any_spelling: bool = False  # see `calls.py`, and `layout.py` for a regex
    only_code: bool = False  # a regex skips strings, and files of prose or data
    command: str = ""  # prints a count, and is used only where there is no pattern
    verifiable_metrics: tuple[Metric, ...] = ()

    @property
    def finds_instances(self) -> bool:
        return bool(self.pattern or self.rule)

    @property
    def only_says_where(self) -> bool:
        """Its `rule`, if it has one, asks only what the pattern is inside."""
        ways = self.rule["any"] if self.rule.keys() == {"any"} else [self.rule]
        return isinstance(ways, list) and all(
            isinstance(it, dict) and it.keys() <= {"inside"} for it in ways
        )

    @property
    def legible(self) -> str:
        """A syntax pattern says what it counts. A regex, or one that a rule narrows, does not."""
        speaks = self.engine == "ast-grep" and not self.rule
        return self.pattern if speaks else self.pattern_description or self.pattern


class Exceptions(Struct, frozen=True, omit_defaults=True):
    spelt_exactly: ClassVar[bool] = True
    in_tests: bool = False
    in_mocks: bool = False
    in_comments: bool = False
    in_strings: bool = False
    patterns: tuple[str, ...] = ()


class Origin(Struct, frozen=True):
    path: str  # the file that defines the rule
    said: str  # the review comment or the decision, to quote
    by: str = ""
    url: str = ""


class Rule(Struct, frozen=True):
    id: str
    detection: Detection
    origin: Origin
    exceptions: Exceptions = Exceptions()
    blocks: bool = True  # otherwise it only advises
    ignorable: bool = True  # by an `acis-ignore` comment
    resolutions: tuple[Resolution, ...] = ()  # those that have not expired
    fix: str = ""  # what to write instead
    rewrite: str | None = None  # of a decision's rule, for its goal
    imports: tuple[str, ...] = ()
    lifted_by: str = ""  # whose command ended its decision, until the default branch says so too
    from_goal: str = ""  # the goal that its decision was drafted from, whose exemptions it keeps

    @property
    def names(self) -> set[str]:
        """What an exemption may call it."""
        return {name for id in (self.id, self.from_goal) if id for name in names_of(id)}


class Instance(Struct, frozen=True):
    path: str
    line: int
    end_line: int
    text: str  # its whole lines


RuleSource = Callable[[Snapshot], Iterable[Rule]]
_SOURCES: list[RuleSource] = []


def rule_source(source: RuleSource) -> RuleSource:
    """Declares where rules come from, so that neither half has to import the other."""
    _SOURCES.append(source)
    return source


def rules_in_force(snapshot: Snapshot) -> list[Rule]:
    """Every rule that blocks or advises on all pull requests."""
    return [rule for rule in known_rules(snapshot) if not rule.lifted_by]


def rules_for_change(snapshot: Snapshot) -> list[Rule]:
    """Those, and any that one of its authors has just lifted, unless an admin did."""
    authors = {login.lower() for login in snapshot.pull.authors} if snapshot.pull else set()
    return [
        rule
        for rule in known_rules(snapshot)
        if not rule.lifted_by
        or (
            rule.lifted_by.lower() in authors
            and snapshot.facts.access(rule.lifted_by) < Access.ADMIN
        )
    ]


def judging(rules: Collection[Rule]) -> list[Rule]:
    """A goal that became a decision is judged once, as the decision."""
    decided = [(rule.from_goal, rule.detection) for rule in rules if rule.from_goal and rule.blocks]
    return [rule for rule in rules if (rule.id, rule.detection) not in decided]


def named(word: str, ids: Collection[str]) -> list[str]:
    """The IDs that a word stands for, in any case. `PR5-G1` or `math-random` is enough for
    `PR5-G1-math-random`."""
    wanted = word.lower().rstrip(":,")
    same = [word] if word in ids else [id for id in ids if id.lower() == wanted]
    by_number = [id for id in ids if id.lower().startswith(f"{wanted}-")]
    by_name = [id for id in ids if re.sub(r"^(pr\d+-)?g\d+-", "", id.lower()) == wanted]
    return same or by_number or by_name


def resolved(snapshot: Snapshot, rule: Rule) -> Rule:
    """The rule with the known resolutions that apply to it today."""
    return replace(rule, resolutions=resolutions_for(snapshot, rule.names))


def known_rules(snapshot: Snapshot) -> list[Rule]:
    """Every rule that some pull request may be judged by."""
    return [resolved(snapshot, rule) for source in _SOURCES for rule in source(snapshot)]
