"""The `[knowledge]` table."""

from typing import Annotated

from msgspec import Meta

from core.config.section import Section


class Knowledge(Section, frozen=True):
    recommendations: Annotated[
        int, Meta(description="How many suggestions a pull request gets at most.", ge=0, le=3)
    ] = 3
    ignore: Annotated[
        tuple[str, ...], Meta(description="The IDs of patterns that are not to be looked for.")
    ] = ()
    agents_file: Annotated[
        str,
        Meta(
            description="A file such as `AGENTS.md` in which publishing lists the enforced rules.",
            pattern=r"(?i)\A((\.?\w[\w.-]*/)*\w[\w.-]*\.mdc?)?\Z",
        ),
    ] = ""
