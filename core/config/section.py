"""What the tables of the configuration have in common."""

from typing import Literal

from msgspec import Struct

Mode = Literal["on", "observe", "off"]


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    """Each field is `Annotated[type, Meta(description=...)]`, from which the reference is made."""
