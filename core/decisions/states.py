"""The table of states, and how a history is added to and taken back."""

from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from core.commands import Request
from core.decisions.dossier import Entry, Standing, Transition, Trigger
from core.decisions.reading import state_named
from core.decisions.record import Record, State
from core.errors import Invalid, nearest
from core.snapshot import Snapshot
from core.text import Text, say

UNDECIDED = (None, State.DRAFT, State.PROPOSED, State.CONSULT, State.REVISED)
# Causes: an approved change named the record that follows as superseded; an edit went unapproved.
NAMED, OVERTAKEN = "supersedes-", "edited-before-publication"
_SETBACKS = (State.STUCK, State.REJECTED)
_ENDINGS = (State.SUPERSEDED, State.DEPRECATED)
_NEXT: dict[State | None, tuple[State, ...]] = {
    None: (State.PROPOSED, State.REJECTED),
    State.DRAFT: (State.PROPOSED, State.REJECTED),
    State.PROPOSED: (State.CONSULT, *_SETBACKS),
    State.CONSULT: (State.REVISED, *_SETBACKS),
    State.REVISED: (State.PROPOSED, State.APPROVED, *_SETBACKS),
    State.APPROVED: (State.IN_PROGRESS, *_SETBACKS, *_ENDINGS),
    State.IN_PROGRESS: (State.COMPLETED, *_SETBACKS, *_ENDINGS),
    State.COMPLETED: (State.ARCHIVED, *_ENDINGS),
    State.REJECTED: (State.ARCHIVED,),
    State.DEPRECATED: (State.SUPERSEDED,),
}
# An ordinary record has fewer words than there are states.
WRITTEN_AS: dict[State | None, State] = {
    State.CONSULT: State.PROPOSED,
    State.REVISED: State.PROPOSED,
    State.IN_PROGRESS: State.APPROVED,
    State.COMPLETED: State.APPROVED,
}


class By(Struct, frozen=True):
    """Who or what made a transition."""

    actor: str
    at: datetime
    cause: str
    trigger: Trigger = "auto"

    @classmethod
    def person(cls, request: Request, trigger: Trigger | None = None) -> "By":
        usual: Trigger = "label" if request.trigger == "label" else "manual"
        return cls(request.actor, request.at, request.cause, trigger or usual)

    @property
    def system(self) -> "By":
        """The bot, following from the same cause."""
        return By("system", self.at, self.cause)


def is_draft(record: Record) -> bool:
    """Moving a draft to `active/` proposes it, whatever its status still says."""
    return record.state is State.DRAFT and not is_active(record)


def is_active(record: Record | Entry) -> bool:
    """Its folder has no state folders in it, so an `active` there is just a name."""
    return "active" in set(record.path.split("/")) - set(record.folder.split("/"))


def next_states(standing: Standing) -> tuple[State, ...]:
    """Where a person may take it from here."""
    endings = _ENDINGS if standing.binds else ()
    if standing.state is State.STUCK:
        return (standing.phase or State.PROPOSED, State.REJECTED, *endings)
    return endings if standing.state is State.ARCHIVED else _NEXT.get(standing.state, ())


def move(standing: Standing, to: State | None, by: By, reason: Text | str = "") -> Standing:
    """Adds to the history, asking no questions. To its present state, that is a note."""
    step = Transition(
        from_state=standing.state,
        to_state=to,
        timestamp=by.at,
        actor=by.actor,
        reason=reason if isinstance(reason, str) else reason.plain,
        trigger=by.trigger,
        cause=by.cause,
    )
    moved = standing.with_entry(status=to).with_life(
        transitions=(*standing.history, step),
        held=standing.version if by.trigger in ("force", "undo") else "",
        approval=None if to in UNDECIDED else standing.life.approval,
    )
    return replace(moved, fresh=(*standing.fresh, step))


def last_step(standing: Standing) -> Transition | None:
    """What `undo` takes back: the last transition that stands, before those that followed by
    themselves."""
    stack: list[Transition] = []
    for step in standing.history:
        follows = step.trigger == "auto" and step.from_state in (State.PROPOSED, State.CONSULT)
        if step.trigger == "undo":
            stack = stack[:-1]
        elif not step.is_note and not (follows and stack):
            stack.append(step)
    return stack[-1] if stack else None


def is_written(status: State | None, state: State | None) -> bool:
    """Whether a file's status is a way of writing this state."""
    return status in (state, WRITTEN_AS.get(state, state))


def passed_through(standing: Standing, status: State | None) -> int | None:
    """How much of the history a file with this status catches up with. If any, the status is the
    bot's own publication and no new transition."""
    since = list(enumerate(standing.history, 1))[standing.life.seen_after :]
    fits = (
        count for count, step in since if not step.is_note and is_written(status, step.to_state)
    )
    return next(fits, None)


def state_in(
    snapshot: Snapshot, words: tuple[str, ...]
) -> tuple[str | None, State, tuple[str, ...]]:
    """The ID if there is one, the state, which may be two words, and the words after it."""
    for start, end in ((0, 1), (0, 2), (1, 2), (1, 3)):
        spelt = " ".join(words[start:end])
        to = None if any(map(str.isdigit, spelt)) else state_named(spelt, snapshot.config)
        if to and (start or snapshot.pull or end == len(words)):
            return words[0] if start else None, to, words[end:]
    has_id = len(words) > 1 and (not snapshot.pull or any(map(str.isdigit, words[0])))
    word, states = words[has_id], [state.lower() for state in State]
    raise Invalid(
        say("decisions.no_state", word=word[:50], meant=nearest(word, states), all=states)
    )
