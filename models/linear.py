"""A frozen linear layer, run by the CPU's fastest kernel."""

import torch
from torch import Tensor, nn


class FrozenLinear:
    """Several layers on one input become one. A row's output does not depend on the other rows.

    Torch's own float32 product goes through MKL, which is up to twice as slow as oneDNN on AMD's processors.
    """

    def __init__(self, *layers: nn.Linear, dtype: torch.dtype, gelu: bool = False) -> None:
        self._dtype, self._gelu = dtype, gelu
        self._weight = torch.cat([layer.weight.detach().to(dtype) for layer in layers])
        self._bias = torch.cat([layer.bias.detach().to(dtype) for layer in layers])
        try:
            self._weight = torch.ops.mkldnn._reorder_linear_weight(self._weight, 512)
        except (AttributeError, RuntimeError):  # Torch was built without oneDNN.
            return

    def __call__(self, x: Tensor) -> Tensor:
        """[rows, inputs] to [rows, outputs], in the layer's own dtype."""
        x = x.to(self._dtype)
        if not self._weight.is_mkldnn:
            x = nn.functional.linear(x, self._weight, self._bias)
            return nn.functional.gelu(x) if self._gelu else x
        # A kernel is compiled and kept for each shape, and a lone row has one that rounds differently.
        rows = len(x)
        x = nn.functional.pad(x, (0, 0, 0, -rows % 16)) if rows % 16 else x
        after = ("gelu", [], "none") if self._gelu else ("none", [], "")
        y: Tensor = torch.ops.mkldnn._linear_pointwise(x, self._weight, self._bias, *after)
        return y[:rows]
