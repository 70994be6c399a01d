"""Answers many cases in order, a chunk at a time, here or on a cluster. One that fails costs no other."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from neurosym.core.answer import Answer
from neurosym.core.case import Case
from neurosym.core.errors import ModelError, NeurosymError
from neurosym.pipeline import Reasoner
from neurosym.readings import Held, on_disk

T = TypeVar("T")
R = TypeVar("R")
Fetch = Callable[[Path | str], Held]
# The first chunks are small, so that the first answer, or a model's error, comes soon.
_GROWTH = 4


@dataclass(frozen=True)
class Failure:
    message: str


def guarded(work: Callable[..., R], *arguments: Any) -> R | Failure:
    """Only a model that cannot be had stops a long run."""
    try:
        return work(*arguments)
    except ModelError:
        raise
    except Exception as error:
        return _failure(error)


def _failure(error: Exception) -> Failure:
    if isinstance(error, NeurosymError):
        return Failure(str(error))
    return Failure(f"neurosym failed on this case: {type(error).__name__}: {error}")


@dataclass(frozen=True)
class Task:
    case: Case
    # What a data set's job needs beside the case.
    source: Any = None


@dataclass
class Job:
    """What to make of each task, which here is its Answer. A worker gets the fields, and loads the rest."""

    model: str | None = None
    span_model: str | None = None
    device: str | None = None
    chunk_size: int = 64

    @cached_property
    def reasoner(self) -> Reasoner:
        return on_disk(Reasoner.load(self.model, self.span_model, self.device))

    def run(self, tasks: Sequence[Task]) -> list[Any]:
        answers = self.reasoner._answer_many([task.case for task in tasks])
        return [
            _failure(answer) if isinstance(answer, Exception) else guarded(self.finish, task, answer)
            for task, answer in zip(tasks, answers, strict=True)
        ]

    def finish(self, task: Task, answer: Answer) -> Any:
        return answer


class JsonJob(Job):
    def finish(self, task: Task, answer: Answer) -> dict[str, Any]:
        return answer.to_dict()


@dataclass(repr=False)
class Chunk:
    """Some tasks with their rules, so that no file is needed to do them."""

    tasks: list[Task] = field(default_factory=list)
    rules: Mapping[Path | str, Held] = field(default_factory=dict)

    def run(self, job: Job) -> list[Any]:
        with job.reasoner._readings.holding(self.rules):
            return job.run(self.tasks)


# Gives the results of each chunk in turn, in one or more lists. It may take chunks ahead of its results.
Runner = Callable[[Job, Iterator[Chunk]], Generator[list[Any], None, None]]


def run_here(job: Job, chunks: Iterator[Chunk]) -> Generator[list[Any], None, None]:
    return (chunk.run(job) for chunk in chunks)


def answer_all(
    job: Job,
    items: Iterable[T],
    task_of: Callable[[T], Any],
    runner: Runner = run_here,
    fetch: Fetch | None = None,
) -> Generator[tuple[T, Any], None, None]:
    """Yield each item with its result or Failure. `task_of` gives an item's Task, or else its result."""
    waiting: deque[tuple[T, Any]] = deque()
    fetch = fetch or job.reasoner._readings.fetch

    def chunks() -> Iterator[Chunk]:
        remaining, size = iter(items), 1
        while taken := list(islice(remaining, size)):
            chunk, plans = _pack([guarded(task_of, item) for item in taken], fetch)
            waiting.extend(zip(taken, plans, strict=True))
            yield chunk
            size = min(size * _GROWTH, job.chunk_size)

    with closing(runner(job, chunks())) as batches:
        for batch in batches:
            results = deque(batch)
            while waiting and (results or not isinstance(waiting[0][1], Task)):
                item, plan = waiting.popleft()
                yield item, results.popleft() if isinstance(plan, Task) else plan


def _pack(plans: Sequence[Any], fetch: Fetch) -> tuple[Chunk, list[Any]]:
    """A task whose rules cannot be fetched becomes that Failure."""
    named = dict.fromkeys(plan.case.rules for plan in plans if isinstance(plan, Task))
    fetched = {rules: guarded(fetch, rules) for rules in named}
    held = {rules: found for rules, found in fetched.items() if not isinstance(found, Failure)}
    plans = [
        fetched[plan.case.rules] if isinstance(plan, Task) and plan.case.rules not in held else plan
        for plan in plans
    ]
    return Chunk([plan for plan in plans if isinstance(plan, Task)], held), plans
