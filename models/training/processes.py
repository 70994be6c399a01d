"""The device that a process trains on, and its place among the processes that Accelerate launched."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from accelerate import PartialState

from neurosym.core.errors import InputError
from neurosym.models.devices import choose_device


def join(device: str | None = None) -> PartialState:
    """Accelerate keeps one state for a process, so the first call chooses the device for all later ones."""
    chosen = choose_device(device)
    if PartialState._shared_state:
        return PartialState()
    if ":" in chosen:
        if int(os.environ.get("WORLD_SIZE", "1")) > 1:
            raise InputError(
                f"Several processes cannot all train on {chosen}. Use --device cuda, and choose the GPUs "
                "with the --gpu_ids of accelerate launch."
            )
        torch.cuda.set_device(chosen)
    return PartialState(cpu=chosen == "cpu")


@contextmanager
def training_on(device: str | None) -> Iterator[bool]:
    """Gives whether this is the main process, which alone reports and writes."""
    state = join(device)
    yield state.is_main_process
    if state.num_processes > 1:
        state.destroy_process_group()
