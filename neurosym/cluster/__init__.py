"""Runs chunks of cases on a Dask cluster. Only `client` imports Dask."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from neurosym.bulk import Runner, run_here
from neurosym.core.errors import NeurosymError


class ClusterError(NeurosymError):
    """The cluster cannot do the work, or cannot go on with it."""


@contextmanager
def open_runner(scheduler: str | None, weights: Callable[[], str] | None = None) -> Iterator[Runner]:
    """With no scheduler, this process does the work. `weights` gives the hash that workers' must have."""
    if scheduler is None:
        yield run_here
        return
    if find_spec("distributed") is None:
        raise ClusterError(
            "--scheduler needs Dask, which is the extra named cluster. "
            'In a clone of neurosym, run: pip install ".[cluster]"'
        )
    from neurosym.cluster.client import connect

    with connect(scheduler, weights) as cluster:
        yield cluster.run
