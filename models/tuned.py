"""The encoder for answering on a CPU: 8-bit products read every pair, and floats those near a threshold."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from neurosym.core.reading import Thresholds
from neurosym.models.devices import cpu_has_bf16
from neurosym.models.linear import has_integer_products
from neurosym.models.packed import PackedDeberta

# How far, in logits, quantisation can be expected to move a probability.
_NEAR = 0.7
# The 8-bit products are centred on these.
_SAMPLE = (
    (
        "I am 34 and rent a flat in Leeds with my two children. I lost my job, and I don't have any savings.",
        "I have lived in the UK for at least 3 years.",
    ),
    (
        "The applicant, a self-employed farmer, was never convicted of an offence; she earns $41,500 a year!",
        "She works for herself.",
    ),
)
Ids = Sequence[Sequence[int]]


class TunedEncoder:
    """Without `thresholds`, floats read everything."""

    @torch.no_grad()
    def __init__(self, network: Any, tokenizer: Any, max_tokens: int, thresholds: Thresholds | None) -> None:
        _halve(network.get_input_embeddings())
        floats = "bfloat16" if cpu_has_bf16() else "float32"
        self._first = self._exact = PackedDeberta(network, getattr(torch, floats), max_tokens)
        self._thresholds: Tensor | None = None
        self.arithmetic = f"{floats} packed"
        if thresholds and has_integer_products():
            self._first = self._exact.quantised([tokenizer(*pair)["input_ids"] for pair in _SAMPLE])
            self._thresholds = torch.tensor([thresholds.entailed, thresholds.contradicted]).logit()
            self.arithmetic += " int8"

    @torch.no_grad()
    @torch.autocast("cpu", enabled=False)
    def summarise(self, ids: Ids, classify: Callable[[Tensor], Tensor]) -> tuple[Tensor, Tensor]:
        """Logits [texts, 3] and embeddings [texts, width]. `classify` gives one embedding's logits."""
        vectors = self._first.summarise(ids)
        # One at a time, since a product's rounding depends on its number of rows.
        logits = torch.stack([classify(vector) for vector in vectors])
        if self._thresholds is not None:
            near = ((logits.softmax(-1)[:, :2].logit() - self._thresholds).abs() < _NEAR).any(1)
            if rows := near.nonzero()[:, 0].tolist():
                vectors[rows] = self._exact.summarise([ids[row] for row in rows])
                logits[rows] = torch.stack([classify(vector) for vector in vectors[rows]])
        return logits, vectors

    @torch.no_grad()
    @torch.autocast("cpu", enabled=False)
    def states(self, ids: Ids, layer: int) -> Sequence[Tensor]:
        """Each text's token embeddings [tokens, width] after so many layers, or after all for -1."""
        return self._first.run(self._first.embed(ids), layer % (len(self._first.layers) + 1)).each()


def _halve(table: nn.Embedding) -> None:
    """Half of DeBERTa's weights are its vocabulary's, which lose nothing if they were published in halves."""
    halves = table.weight.half()
    if all(
        part.equal(half.float())
        for part, half in zip(table.weight.split(4096), halves.split(4096), strict=True)
    ):
        table.weight = nn.Parameter(halves, requires_grad=False)
        table.register_forward_hook(lambda _, __, output: output.float())
