"""The `[remediation]` table."""

from typing import Annotated

from msgspec import Meta

from core.config.section import Section


class Remediation(Section, frozen=True):
    max_iterations: Annotated[int, Meta(ge=1, description="The most attempts in one run.")] = 20
    goal_dollars: Annotated[
        float, Meta(ge=0, description="What models may cost for one goal, over all its runs.")
    ] = 5
    goal_tokens: Annotated[
        int, Meta(ge=0, description="The same cap in tokens, which also holds for unpriced models.")
    ] = 2_000_000
    test_command: Annotated[
        str,
        Meta(description="Runs one test file, such as `pytest {file}`. Default: the goal's tests."),
    ] = ""
    personas: Annotated[
        dict[str, str], Meta(description="Who behavioural tests are about, and what they need.")
    ] = {}
    ci_minutes: Annotated[
        int, Meta(ge=0, description="How long a fix stays a draft if CI reports nothing on it.")
    ] = 60
