"""Frozen linear layers, run by the CPU's fastest kernels.

Several layers on one input become one. A row's output does not depend on the other rows.
"""

from functools import cached_property

import torch
from torch import Tensor, nn

# Without VNNI, a CPU adds two products in 16 bits, which weights of a full 8 bits would overflow.
_WEIGHT_STEPS, _INPUT_STEPS, _INPUT_ZERO = 63, 127, 128


class FloatLinear:
    """Torch's own float32 product goes through MKL, which is up to twice as slow as oneDNN on AMD's CPUs."""

    def __init__(self, *layers: nn.Linear, dtype: torch.dtype, gelu: bool = False) -> None:
        self._layers, self._dtype, self._gelu = layers, dtype, gelu
        self._bias = torch.cat([layer.bias.detach().to(dtype) for layer in layers])

    @cached_property
    def _weight(self) -> Tensor:
        weight = torch.cat([layer.weight.detach().to(self._dtype) for layer in self._layers])
        try:
            return torch.ops.mkldnn._reorder_linear_weight(weight, 512)
        except (AttributeError, RuntimeError):  # Torch was built without oneDNN.
            return weight

    def __call__(self, x: Tensor) -> Tensor:
        """[rows, inputs] to [rows, outputs], in the layer's own dtype."""
        x = x.to(self._dtype)
        if not self._weight.is_mkldnn:
            x = nn.functional.linear(x, self._weight, self._bias)
            return nn.functional.gelu(x) if self._gelu else x
        after = "gelu" if self._gelu else "none"
        y: Tensor = torch.ops.mkldnn._linear_pointwise(
            _rounded_up(x), self._weight, self._bias, after, [], "none"
        )
        return y[: len(x)]


class IntegerLinear:
    """8-bit products, with a scale for each token and for each output.

    A few of DeBERTa's channels are large at every token, and would take up the whole range. So each channel's
    median is taken out, and its product goes into the bias. The medians are those of the first input.
    """

    def __init__(self, *layers: nn.Linear, gelu: bool = False) -> None:
        self._layers, self._gelu = layers, gelu
        weight = torch.cat([layer.weight.detach() for layer in layers])
        self._scales = _largest(weight)[:, 0] / _WEIGHT_STEPS
        steps = weight.div_(self._scales[:, None]).round_()
        self._offsets = -_INPUT_ZERO * self._scales * steps.sum(1)
        self._zeros = torch.zeros(len(weight), dtype=torch.long)
        self._weight = torch.ops.onednn.qlinear_prepack(steps.to(torch.int8), [512, weight.shape[1]])
        self._centre: Tensor | None = None

    def __call__(self, x: Tensor) -> Tensor:
        if self._centre is None:
            self._centre = x.median(0).values
            self._bias = torch.cat([layer(self._centre).detach() for layer in self._layers])
        x = x - self._centre
        scale = _largest(x) / _INPUT_STEPS  # [rows, 1]
        steps = _rounded_up(x.div_(scale).add_(_INPUT_ZERO + 0.5).to(torch.uint8))
        y: Tensor = torch.ops.onednn.qlinear_pointwise(
            steps, 1.0, 0, self._weight, self._scales, self._zeros, self._offsets, 1.0, 0, torch.float32,
            "none", [], "",
        )  # fmt: skip
        y = y[: len(x)].mul_(scale).add_(self._bias)
        return torch.ops.aten.gelu_(y) if self._gelu else y


def has_integer_products() -> bool:
    """Whether this CPU has the kernel, and this release of torch calls it as we do."""
    if not torch.backends.cpu.get_cpu_capability().startswith("AVX"):
        return False
    layer = nn.utils.skip_init(nn.Linear, 64, 16)
    nn.init.ones_(layer.weight)
    nn.init.zeros_(layer.bias)
    x = torch.tensor([[-1.0], [0.0], [1.0]]).expand(3, 64)
    try:
        return torch.allclose(IntegerLinear(layer)(x), layer(x), atol=0.01)
    except (AttributeError, RuntimeError):
        return False


def _largest(x: Tensor) -> Tensor:
    return torch.maximum(x.amax(1, keepdim=True), -x.amin(1, keepdim=True)).clamp_(min=1e-8)


def _rounded_up(x: Tensor) -> Tensor:
    """A kernel is compiled and kept for each number of rows, and that of a lone row rounds differently."""
    return nn.functional.pad(x, (0, 0, 0, -len(x) % 16)) if len(x) % 16 else x
