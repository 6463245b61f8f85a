"""The table of states, and how a history is added to and taken back."""

from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from core.commands import Request
from core.decisions.dossier import Standing, Transition, Trigger
from core.decisions.record import State
from core.text import Text

UNDECIDED = (None, State.DRAFT, State.PROPOSED, State.CONSULT, State.REVISED)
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
        elif step.from_state != step.to_state and not (follows and stack):
            stack.append(step)
    return stack[-1] if stack else None
