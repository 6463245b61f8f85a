"""The `[goals]` table."""

from typing import Annotated

from msgspec import Meta

from core.config.section import Mode, Section


class Goals(Section, frozen=True):
    mode: Annotated[Mode, Meta(description="`observe` gives a neutral check and no more.")] = "on"
    review_bots: Annotated[
        tuple[str, ...], Meta(description="Bots whose review comments are read like a writer's.")
    ] = ()
