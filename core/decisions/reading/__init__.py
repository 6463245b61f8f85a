"""Reading records as they are, in whatever layout a team already uses."""

from core.decisions.reading.ids import Records, find_record, next_free_id, resolve
from core.decisions.reading.records import changed_records, paired, read_record, read_records
from core.decisions.reading.statuses import state_named

__all__ = [
    "Records",
    "changed_records",
    "find_record",
    "next_free_id",
    "paired",
    "read_record",
    "read_records",
    "resolve",
    "state_named",
]
