"""The `[decisions]` table."""

from typing import Annotated

from msgspec import Meta

from core.config.section import Mode, Section


class Decisions(Section, frozen=True):
    mode: Annotated[Mode, Meta(description="`observe` gives a neutral check and no more.")] = "on"
    folders: Annotated[
        tuple[str, ...],
        Meta(description="Where records are. Default: folders named adr, adrs or decisions."),
    ] = ()
    statuses: Annotated[
        dict[str, str], Meta(description="Your own status words, each with the state it means.")
    ] = {}
