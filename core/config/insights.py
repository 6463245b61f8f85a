"""The `[insights]` table."""

from typing import Annotated

from msgspec import Meta

from core.config.section import Section

_IF_CONFIGURED = "Default: on once this file exists."


class Insights(Section, frozen=True):
    remind_after_days: Annotated[
        int, Meta(description="When a waiting decision gets its reminder. 0: never.", ge=0, le=3650)
    ] = 14
    review_issue: Annotated[
        bool | None, Meta(description=f"Open each monthly review as an issue. {_IF_CONFIGURED}")
    ] = None
    drafts: Annotated[
        bool | None, Meta(description=f"Propose improvement drafts. {_IF_CONFIGURED}")
    ] = None
    days_between_drafts: Annotated[
        int, Meta(description="The least time from one draft to the next.", ge=1, le=3650)
    ] = 7
    max_open_drafts: Annotated[
        int, Meta(description="How many drafts may be undecided at once.", ge=1)
    ] = 3
    lowest_average: Annotated[
        float, Meta(description="A lower average of recent scores brings a draft.", ge=0, le=100)
    ] = 85
    publish_dashboard: Annotated[
        bool | None,
        Meta(description="Publish the dashboard beside the records. Default: with state folders."),
    ] = None
