"""Decision records: read, validated, rated, approved and tracked."""

from core.snapshot import Part

PART = Part(half="decisions")
