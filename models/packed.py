"""DeBERTa-v3's encoder for answering on a CPU: the same function as transformers', with less work.

Texts lie end to end with no padding, so a text's output does not depend on its batch. The relative positions
are projected once, a run may stop at any layer, and the last layer computes only the first token.
"""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, chain, groupby
from typing import Any

import torch
from torch import Tensor

from neurosym.models.linear import FloatLinear, IntegerLinear


def can_pack(network: Any) -> bool:
    config = network.config
    return (
        config.model_type == "deberta-v2"
        and config.relative_attention
        and getattr(config, "share_att_key", False)
        and sorted(config.pos_att_type or ()) == ["c2p", "p2c"]
        and getattr(config, "position_buckets", 0) > 0
        and config.hidden_act == "gelu"
        and not (config.position_biased_input or config.type_vocab_size)
        and not getattr(config, "conv_kernel_size", 0)
    )


@dataclass(frozen=True)
class Texts:
    states: Tensor  # [tokens of all texts, width]
    lengths: Sequence[int]

    @property
    def starts(self) -> list[int]:
        return list(accumulate(self.lengths[:-1], initial=0))

    def each(self) -> Sequence[Tensor]:
        return self.states.split(list(self.lengths))

    def runs(self) -> Iterator[tuple[int, int, int]]:
        """For each run of texts of one length: its first token, the number of texts, and that length."""
        at = 0
        for length, run in groupby(self.lengths):
            count = len(list(run))
            yield at, count, length
            at += count * length


class PackedDeberta:
    """`dtype` is that of the weights and their products. Attention and the residual stream are float32."""

    def __init__(self, network: Any, dtype: torch.dtype, max_tokens: int) -> None:
        self._embeddings, encoder = network.base_model.embeddings, network.base_model.encoder
        table = encoder.get_rel_embedding().detach()
        # For each distance from a key to its query, most negative first, its row of the table.
        buckets = encoder.get_rel_pos(torch.empty(1, max_tokens, 1))[0]
        rows = (torch.cat([buckets[0].flip(0), buckets[1:, 0]]) + len(table) // 2).clamp(0, len(table) - 1)
        self.layers = [_Layer(layer, table, rows, dtype) for layer in encoder.layer]

    def quantised(self, sample: Sequence[Sequence[int]]) -> "PackedDeberta":
        """A twin with 8-bit products. `sample` is a few ordinary texts, on which they are centred."""
        twin = copy(self)
        twin.layers = [copy(layer) for layer in self.layers]
        for layer in twin.layers:
            layer.use(IntegerLinear)
        twin.run(twin.embed(sample), len(twin.layers))
        return twin

    def embed(self, ids: Sequence[Sequence[int]]) -> Texts:
        """Texts of one length are cheapest side by side."""
        return Texts(self._embeddings(torch.tensor([list(chain(*ids))]))[0], [len(each) for each in ids])

    def run(self, texts: Texts, layers: int) -> Texts:
        for layer in self.layers[:layers]:
            texts = Texts(layer(texts, first_only=False), texts.lengths)
        return texts

    def summarise(self, ids: Sequence[Sequence[int]]) -> Tensor:
        """The last layer's state of each first token [texts, width]."""
        return self.layers[-1](self.run(self.embed(ids), len(self.layers) - 1), first_only=True)


class _Layer:
    def __init__(self, layer: Any, table: Tensor, rows: Tensor, dtype: torch.dtype) -> None:
        self._source, attention = layer, layer.attention.self
        self._heads, self._rows = attention.num_attention_heads, rows
        self._norms = layer.attention.output.LayerNorm, layer.output.LayerNorm
        projected = FloatLinear(attention.query_proj, attention.key_proj, dtype=dtype)(table)
        self._positions = self._split(projected, 2)
        self.use(partial(FloatLinear, dtype=dtype))

    def use(self, linear: Callable[..., Callable[[Tensor], Tensor]]) -> None:
        layer, attention = self._source, self._source.attention.self
        self._project = linear(attention.query_proj, attention.key_proj, attention.value_proj)
        self._merge = linear(layer.attention.output.dense)
        self._widen = linear(layer.intermediate.dense, gelu=True)
        self._narrow = linear(layer.output.dense)

    def __call__(self, texts: Texts, first_only: bool) -> Tensor:
        projected = self._project(texts.states)
        read = torch.cat(
            [
                self._attend(projected[at : at + n * length], length, first_only)
                for at, n, length in texts.runs()
            ]
        )
        x = self._norms[0]((texts.states[texts.starts] if first_only else texts.states) + self._merge(read))
        states: Tensor = self._norms[1](x + self._narrow(self._widen(x)))
        return states

    def _split(self, projected: Tensor, count: int) -> Tensor:
        """Queries, keys and, with a `count` of 3, values [count, heads, tokens, size]."""
        parts = projected.view(len(projected), count, self._heads, -1).permute(1, 2, 0, 3)
        return torch.empty(parts.shape).copy_(parts)

    def _attend(self, projected: Tensor, length: int, first_only: bool) -> Tensor:
        """Disentangled attention (He et al. 2021, equation 4) within each text of one length."""
        queries, keys, values = self._split(projected, 3)
        size, middle = queries.shape[-1], len(self._rows) // 2
        near = self._rows[middle - length + 1 : middle + length]
        to_position = _diagonals(queries @ self._positions[1].index_select(1, near.flip(0)).mT, length)
        from_position = _diagonals(keys @ self._positions[0].index_select(1, near).mT, length).mT
        queries, keys, values = (x.view(-1, length, size) for x in (queries, keys, values))
        scores = (queries @ keys.mT).add_(to_position).add_(from_position)  # [heads * texts, query, key]
        read = scores.mul_((3 * size) ** -0.5).softmax(-1) @ values
        read = read[:, :1] if first_only else read
        return read.reshape(self._heads, -1, size).transpose(0, 1).flatten(1)


def _diagonals(scores: Tensor, length: int) -> Tensor:
    """From [heads, tokens, distances] to [heads * texts, length, length], with no copy.

    Row i of a text takes its columns from `length - 1 - i` on.
    """
    wide = 2 * length - 1
    return scores.as_strided(
        (scores.numel() // (length * wide), length, length), (length * wide, wide - 1, 1), length - 1
    )
