"""The `[goals]` table."""

from typing import Annotated

from msgspec import Meta

from core.config.section import Mode, Section


class Goals(Section, frozen=True):
    mode: Annotated[Mode, Meta(description="`observe` gives a neutral check and no more.")] = "on"
    review_bots: Annotated[
        tuple[str, ...], Meta(description="Bots whose review comments are read like a writer's.")
    ] = ()
    command_seconds: Annotated[
        int, Meta(description="How long a goal's command may run.", ge=1, le=3600)
    ] = 600
    spot_check: Annotated[
        int, Meta(description="The percentage of achieved goals verified each day.", ge=0, le=100)
    ] = 10
    draft_after: Annotated[
        int,
        Meta(
            description="How often a goal comes up before it is drafted as a decision; 0 is never.",
            ge=0,
        ),
    ] = 3
