"""What runs on a Dask worker. It keeps a run's model from one chunk to the next."""

from collections import OrderedDict
from collections.abc import Mapping
from dataclasses import dataclass
from threading import Lock
from typing import Any

from neurosym.bulk import Chunk, Job
from neurosym.cluster import ClusterError
from neurosym.core.errors import ModelError
from neurosym.fingerprints import files_hash, installation, model_files, weights_files
from neurosym.models.settings import SHIPPED

# A client that is killed releases nothing, so only the models of the last runs are kept.
_KEPT_RUNS = 2


class Order:
    """A plain class, which Dask neither looks into nor prints in its logs."""

    def __init__(self, run: str, needs: Mapping[str, str], job: Job, chunk: Chunk) -> None:
        self.run, self.needs, self.job, self.chunk = run, needs, job, chunk


@dataclass(frozen=True, repr=False)
class Delivery:
    results: list[Any]
    worker: str
    # None while the worker has needed no model.
    weights: str | None
    arithmetic: str | None


@dataclass
class _Run:
    job: Job
    weights: str | None = None


_runs: OrderedDict[str, _Run] = OrderedDict()
# A Reasoner is for one thread at a time.
_lock = Lock()


def needs() -> dict[str, str]:
    """What must be the same here and on the client for the answers to be."""
    return installation() | {"the shipped weights": files_hash(model_files([SHIPPED]))[:16]}


def mismatch(where: str, part: str, theirs: str, ours: str) -> ClusterError:
    return ClusterError(
        f"The versions of {part} differ: {where} has {theirs}, and this machine has {ours}. "
        "Install the same on every machine of the cluster, and restart its processes."
    )


def compare(address: str, worker: Mapping[str, str], client: Mapping[str, str]) -> None:
    for part, theirs in worker.items():
        if theirs != client.get(part):
            raise mismatch(f"the worker {address}", part, theirs, client.get(part, "none"))


def fill(order: Order) -> Delivery:
    from distributed import get_worker

    address = get_worker().address
    with _lock:
        run = _runs.pop(order.run, None) or _begin(order, address)
        _runs[order.run] = run
        while len(_runs) > _KEPT_RUNS:
            _runs.popitem(last=False)
        try:
            results = order.chunk.run(run.job)
            model = vars(run.job.reasoner).get("_model")
            if model is not None and run.weights is None:
                run.weights = files_hash(weights_files(run.job.model))
        except ModelError as error:
            raise ModelError(f"On the worker {address}: {error}") from None
    return Delivery(results, address, run.weights, None if model is None else model.arithmetic)


def _begin(order: Order, address: str) -> _Run:
    """A worker may have joined since the client checked them all."""
    compare(address, needs(), order.needs)
    return _Run(order.job)


def release(run: str) -> None:
    """It runs in the worker's event loop, so it must not wait for the lock."""
    _runs.pop(run, None)
