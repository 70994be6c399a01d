"""Spares DeBERTa the relative positions that a short input cannot have.

Each layer projects, and each token attends to, all 512 of them, which is much of a short pair's cost.
The outputs are the same.
"""

from typing import Any

from torch import Tensor, nn


def narrow_positions(network: nn.Module) -> None:
    """Does nothing to any other architecture."""
    for attention in network.modules():
        if type(attention).__name__ == "DisentangledSelfAttention" and hasattr(attention, "pos_ebd_size"):
            attention.register_forward_pre_hook(_narrow, with_kwargs=True)


def _narrow(attention: Any, args: tuple[Tensor, ...], kwargs: dict[str, Any]) -> tuple[Any, Any] | None:
    table = kwargs.get("rel_embeddings")  # [2 * span, width], with the distance 0 in the middle
    if table is None or not args:
        return None
    middle = len(table) // 2
    attention.pos_ebd_size = span = min(middle, args[0].shape[1])
    return args, {**kwargs, "rel_embeddings": table[middle - span : middle + span]}
