"""Sends chunks to a Dask cluster, a few for each worker at a time, and takes their results in order."""

import logging
import os
import time
import uuid
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import replace
from importlib.metadata import version
from typing import Any

import dask
from dask.utils import parse_timedelta
from distributed import Client, Future, KilledWorker

from neurosym.bulk import Chunk, Job
from neurosym.cli.streams import tell, warn
from neurosym.cluster import ClusterError, worker
from neurosym.core.errors import NeurosymError

# Half of a local chunk, so that a small file is still spread over the workers.
_CHUNK_SIZE = 32
# One runs, one waits beside it, and one may be done but wait for an earlier chunk.
_CHUNKS_A_WORKER = 3
_POLL_SECONDS = 1


@contextmanager
def connect(address: str, weights: Callable[[], str] | None) -> Iterator["Cluster"]:
    patience = parse_timedelta(dask.config.get("distributed.comm.timeouts.connect"))
    # Dask logs a traceback for each fault that is reported here in a sentence.
    for name in ("distributed", "distributed.client", "tornado", "asyncio"):
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    try:
        with warnings.catch_warnings(action="ignore"):
            client = Client(address, timeout=patience, set_as_default=False)
    except Exception as error:  # A bad address, a closed port and another kind of server all differ.
        raise ClusterError(
            f"No Dask scheduler answers at {address} ({_cause(error)}). "
            "Check the address, which is like tcp://host:8786."
        ) from None
    try:
        cluster = Cluster(client, address, patience, weights)
        cluster.check()
        yield cluster
    finally:
        with suppress(Exception):
            client.close(timeout=patience)


class Cluster:
    def __init__(
        self, client: Client, address: str, patience: float, weights: Callable[[], str] | None
    ) -> None:
        self._client, self._address, self._patience, self._weights = client, address, patience, weights
        self._needs = worker.needs()
        self._first: worker.Delivery | None = None
        self._warned = False
        self._workers, self._counted = 0, 0.0

    def check(self) -> None:
        """The first function that is sent is Python's own, so it runs even where neurosym is missing."""
        with self._errors():
            if not self._find_workers():
                raise ClusterError(
                    f"The scheduler at {self._address} has no workers. "
                    f"Start some with: dask worker {self._address} --nthreads 1"
                )
            for package in ("distributed", "neurosym-reasoner"):
                found = {"the scheduler": self._scheduler_version(package)}
                for address, theirs in self._client.run(version, package, on_error="return").items():
                    # One that cannot be reached may be restarting, and checks itself with its first chunk.
                    if not isinstance(theirs, OSError):
                        found[f"the worker {address}"] = theirs if isinstance(theirs, str) else "none"
                for where, theirs in found.items():
                    if theirs != version(package):
                        raise worker.mismatch(where, package, theirs, version(package))
            for address, needs in self._client.run(worker.needs, on_error="ignore").items():
                worker.compare(address, needs, self._needs)

    def run(self, job: Job, chunks: Iterator[Chunk]) -> Generator[list[Any], None, None]:
        name = uuid.uuid4().hex
        job.chunk_size = min(job.chunk_size, _CHUNK_SIZE)
        # A copy, which leaves behind whatever was loaded here.
        sent = replace(job, model=_absolute(job.model), span_model=_absolute(job.span_model))

        def submit(chunk: Chunk) -> Future | None:
            order = worker.Order(name, self._needs, sent, chunk)
            with self._errors(), warnings.catch_warnings(action="ignore"):
                return self._client.submit(worker.fill, order, pure=False) if chunk.tasks else None

        flying: deque[tuple[Chunk, Future | None]] = deque()
        try:
            while True:
                while len(flying) < _CHUNKS_A_WORKER * max(self._workers, 1) and (
                    chunk := next(chunks, None)
                ):
                    flying.append((chunk, submit(chunk)))
                if not flying:
                    return
                chunk, future = flying.popleft()
                try:
                    yield self._results(chunk, future)
                except KilledWorker:
                    # Dask blames every chunk that a lost worker held, so the cases are tried alone.
                    self._cancel(flying)
                    yield from self._one_by_one(chunk, submit)
                    flying = deque((later, submit(later)) for later, _ in flying)
        finally:
            with suppress(Exception):
                if self._client.status == "running":
                    self._cancel(flying)
                    self._client.run(worker.release, name, on_error="ignore")

    def _one_by_one(self, chunk: Chunk, submit: Callable[[Chunk], Future | None]) -> Iterator[list[Any]]:
        for task in chunk.tasks:
            alone = replace(chunk, tasks=[task])
            try:
                yield self._results(alone, submit(alone))
            except KilledWorker:
                raise ClusterError(
                    f"Every worker that tried {_first_case(alone)} died, most likely for lack of memory. "
                    "Raise the workers' --memory-limit, or run without --scheduler."
                ) from None

    def _cancel(self, flying: deque[tuple[Chunk, Future | None]]) -> None:
        with self._errors():
            self._client.cancel([future for _, future in flying if future is not None])

    def _results(self, chunk: Chunk, future: Future | None) -> list[Any]:
        if future is None:
            return []
        with self._errors():
            while True:
                if time.monotonic() - self._counted >= _POLL_SECONDS and not self._find_workers(future):
                    raise ClusterError(
                        f"All the workers of {self._address} were lost, at or soon after "
                        f"{_first_case(chunk)}. Their logs may say why."
                    )
                with suppress(TimeoutError):
                    # This only waits. Fetching the results may take longer.
                    future.exception(_POLL_SECONDS)
                    delivery = future.result(self._patience)
                    break
        return self._checked(delivery)

    def _find_workers(self, future: Future | None = None) -> bool:
        """A cluster may be starting workers, or starting them again, so it is given some time."""
        began, told = time.monotonic(), False
        while True:
            self._workers, self._counted = len(self._client.nthreads()), time.monotonic()
            if self._workers or (future is not None and future.done()):
                return True
            if self._counted - began >= self._patience:
                return False
            if not told:
                tell(f"Waiting up to {self._patience:g} seconds for a worker.")
                told = True
            time.sleep(_POLL_SECONDS / 4)

    def _checked(self, delivery: worker.Delivery) -> list[Any]:
        if delivery.weights is None:
            return delivery.results
        first = self._first = self._first or delivery
        if delivery.weights != (self._weights() if self._weights else first.weights):
            other = "this machine" if self._weights else f"the worker {first.worker}"
            raise ClusterError(
                f"The model on the worker {delivery.worker} has other weights than the one on {other}. "
                "Give every machine the same files."
            )
        if delivery.arithmetic != first.arithmetic and not self._warned:
            self._warned = True
            kinds = f"{first.arithmetic} and {delivery.arithmetic}"
            warn([f"The workers compute in different ways ({kinds}), so probabilities may vary a little."])
        return delivery.results

    def _scheduler_version(self, package: str) -> str:
        try:
            return str(self._client.run_on_scheduler(version, package))
        except ImportError:
            return "none"

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (NeurosymError, KilledWorker):
            raise
        except (Exception, CancelledError) as error:
            if isinstance(error, OSError | CancelledError) or self._client.status != "running":
                raise ClusterError(f"The scheduler at {self._address} was lost ({_cause(error)}).") from None
            raise ClusterError(
                f"The cluster at {self._address} failed ({_cause(error)}). Its scheduler and its workers "
                "need the same versions of Python, Dask and neurosym as this machine."
            ) from None


def _absolute(model: str | None) -> str | None:
    """A worker has another working folder."""
    return os.path.abspath(model) if model and os.path.isdir(model) else model


def _first_case(chunk: Chunk) -> str:
    name = chunk.tasks[0].case.id
    return "the first case that has no answer yet" if name is None else f"case {name}"


def _cause(error: BaseException) -> str:
    return (str(error).strip().splitlines() or [type(error).__name__])[0].rstrip(".")
