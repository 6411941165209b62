"""A search as shards, a pure function of a shard, and a fold.

The results of the shards are folded in order. So the state is always that after the first so many shards, whoever
worked on them. That is all a checkpoint needs, and why any number of workers give the same answer.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import ClassVar, Generic, NamedTuple, TypeVar

from lifelab.jobs.checkpoints import Checkpoint
from lifelab.jobs.executors import Work
from lifelab.searches.outcome import Outcome
from lifelab.storage.json_store import JsonStore

State = TypeVar("State")
Shard = TypeVar("Shard")
Part = TypeVar("Part")
# Checkpoints can be large, and a search that is set aside is seldom taken up again after so many others.
_MAX_CHECKPOINTS_OF_A_KIND = 20


class RunStatus(NamedTuple):
    """How the run stands, apart from what it has found."""

    # How long it has worked, without its pauses.
    seconds: float = 0.0
    is_out_of_time: bool = False
    warning: str = ""


class Plan(ABC, Generic[State, Shard, Part, Outcome]):
    """One run of a search. Only its `work` goes to the workers; the rest is called in the search's own thread."""

    # The modules of kernels that `work` needs.
    kernels: Sequence[str] = ()
    # Whether `work` is mostly Python, which takes a process for each core, rather than kernels, which threads serve.
    needs_processes: ClassVar[bool] = False

    # Gives the part of the result that one shard holds. It depends on nothing but the shard and its own arguments.
    work: Work[Shard, Part]
    checkpoint: Checkpoint[State]

    @abstractmethod
    def start(self) -> State:
        """The state before any shard. States are immutable."""

    @abstractmethod
    def shards(self, state: State) -> Iterable[Shard]:
        """The shards that follow a state. If the search is not finished after them, it is asked for more."""

    @abstractmethod
    def fold(self, state: State, shard: Shard, part: Part) -> State:
        """The state after one more shard."""

    @abstractmethod
    def is_finished(self, state: State) -> bool:
        """Once it is, any shards that are still under way are dropped."""

    @abstractmethod
    def fraction(self, state: State) -> float | None:
        """How much of the search is done, if that can be told."""

    @abstractmethod
    def outcome(self, state: State, status: RunStatus) -> Outcome:
        """The results so far. It is asked after each shard, so it leaves any sorting to whoever shows them."""

    def resume(self) -> State:
        """The state to go on from."""
        stored = self.checkpoint.load()
        return self.start() if stored is None else stored

    def store(self, state: State) -> None:
        """Raises OSError if the disk refuses."""
        if self.is_finished(state):
            self.checkpoint.forget()
        else:
            self.checkpoint.save(state)


def checkpoint_for(kind: str, state_type: type[State], *identity: object, version: int = 1) -> Checkpoint[State]:
    """The checkpoint of a search. `identity` is all that its shards depend on; a state is a dataclass of plain values.

    Raise the `version` whenever the shards or the state change. An earlier checkpoint is then not found.
    """
    store = JsonStore(state_type, version, is_compact=True, is_named_by_version=True)
    return Checkpoint(kind, [str(each) for each in (version, *identity)], store, _MAX_CHECKPOINTS_OF_A_KIND)
