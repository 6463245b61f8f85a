"""The `[decisions]` table."""

from typing import Annotated, Literal

from msgspec import Meta

from core.config.section import Mode, Section
from core.errors import nearest

WEIGHTS = {
    "Clarity": 0.15,
    "Completeness": 0.15,
    "Feasibility": 0.15,
    "RiskAssessment": 0.15,
    "ConsultationQuality": 0.10,
    "Testability": 0.10,
    "Maintainability": 0.10,
    "Alignment": 0.05,
    "Actionability": 0.03,
    "Documentation": 0.02,
}
CATEGORY_WEIGHTS = {
    "forge": {"Maintainability": 0.15, "Alignment": 0.10},
    "infra": {"Feasibility": 0.20, "RiskAssessment": 0.20},
}
Weight = Annotated[float, Meta(ge=0, le=1000)]
Holders = tuple[str, ...] | str


def dimension_named(word: str) -> str | None:
    """The one dimension that starts so, whatever the case and spacing."""
    start = "".join(filter(str.isalpha, word)).lower().replace("docs", "doc")
    found = [name for name in WEIGHTS if name.lower().startswith(start)]
    return found[0] if len(found) == 1 else None


class Roles(Section, frozen=True):
    oracle: Annotated[
        Holders,
        Meta(
            description="Who rates and approves: logins, teams as `org/slug`, bot accounts, or "
            "`model`. Default: the record's CODEOWNERS, else every other writer."
        ),
    ] = ()
    designer: Annotated[
        Holders, Meta(description="If anyone is named, a Designer's rating is required too.")
    ] = ()
    strategist: Annotated[Holders, Meta(description="Default: the record's authors.")] = ()


class Decisions(Section, frozen=True):
    mode: Annotated[Mode, Meta(description="`observe` gives a neutral check and no more.")] = "on"
    folders: Annotated[
        tuple[str, ...],
        Meta(description="Where records are. Default: folders named adr, adrs or decisions."),
    ] = ()
    statuses: Annotated[
        dict[str, str], Meta(description="Your own status words, each with the state it means.")
    ] = {}
    approval: Annotated[
        Literal["rating", "review"],
        Meta(description="With `review`, an Oracle's approving review is enough, unrated."),
    ] = "rating"
    threshold: Annotated[
        float, Meta(description="The lowest score, out of 100, that can be approved.", ge=0, le=100)
    ] = 90
    self_approval: Annotated[
        bool, Meta(description="Every writer holds every role, also for their own records.")
    ] = False
    roles: Roles = Roles()
    weights: Annotated[
        dict[str, dict[str, Weight]],
        Meta(description="For `default` or a category, the dimensions whose weight differs."),
    ] = {}
    publish: Annotated[
        Literal["pull", "push", "off"],
        Meta(description="How states reach the default branch: one pull request, or a push."),
    ] = "pull"
    front_matter: Annotated[
        bool, Meta(description="Publish ratings and history in ordinary records' front matter too.")
    ] = False

    def __post_init__(self) -> None:
        for category, weights in self.weights.items():
            for name in weights:
                if not dimension_named(name):
                    meant = nearest(name, WEIGHTS) or ", ".join(WEIGHTS)
                    raise ValueError(f"`{name}` is not a dimension (did you mean {meant}?)")
            if not any(self.weights_for(category).values()):
                raise ValueError(f"every weight of `{category}` is zero")

    def weights_for(self, category: str | None) -> dict[str, float]:
        own = {
            name.lower(): {dimension_named(word) or word: weights[word] for word in weights}
            for name, weights in self.weights.items()
        }
        name = (category or "").lower()
        return WEIGHTS | own.get("default", {}) | own.get(name, CATEGORY_WEIGHTS.get(name, {}))
