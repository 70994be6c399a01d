"""The entailment module (TReasoner, section 3.2, equation 2): each condition is encoded on its own."""

from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import torch
from torch import Tensor, nn

from neurosym.core.errors import InputError
from neurosym.core.reading import Pair, Thresholds
from neurosym.models import backbone
from neurosym.models.devices import untuned
from neurosym.models.packed import can_pack
from neurosym.models.positions import narrow_positions
from neurosym.models.tuned import TunedEncoder

_BATCH_TOKENS = 768
_CACHED_PAIRS = 20_000
# So many items share their batches, for at most so many rounds.
_TOGETHER, _ROUNDS = 64, 12
T = TypeVar("T")
R = TypeVar("R")


class _Deferred(BaseException):
    """Leaves the work on one item until its pairs are encoded. No handler of errors may catch it."""


class EntailmentModule(nn.Module):
    """Gives a pair of texts an embedding and the logits of entailed, contradicted and unknown."""

    def __init__(self, name: str | Path, need_nli: bool = True) -> None:
        super().__init__()
        self.tokenizer, self.network, self.label_order = backbone.load(name, need_nli)
        narrow_positions(self.network)
        self.width: int = self.network.config.hidden_size
        self.max_tokens: int = min(
            getattr(self.network.config, "max_position_embeddings", 512), self.tokenizer.model_max_length, 512
        )
        # An encoder that has not learnt NLI gets a head to train.
        self.classifier = None if self.label_order else nn.Linear(self.width, 3)
        self._cache: OrderedDict[Pair, tuple[Tensor, Tensor]] = OrderedDict()
        self._wanted: list[Pair] | None = None
        self._tuned: TunedEncoder | None = None

    def freeze(self, thresholds: Thresholds | None = None) -> None:
        """Take the fastest way to run the weights as they now are. They cannot be trained after this."""
        if self.device.type == "cpu" and can_pack(self.network) and not untuned():
            self._tuned = TunedEncoder(self.network, self.tokenizer, self.max_tokens, thresholds)

    @property
    def arithmetic(self) -> str:
        """Names what, beside the weights, the last digits of an output depend on."""
        return self._tuned.arithmetic if self._tuned else f"float32 {self.device.type}"

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def run(self, inputs: Any, layer: int = -1) -> tuple[Tensor, Tensor]:
        """Logits [texts, 3] and token embeddings [texts, tokens, width]."""
        names = [name for name in self.tokenizer.model_input_names if name in inputs]
        output = self.network(
            **{name: inputs[name].to(self.device) for name in names}, output_hidden_states=True
        )
        tokens = (getattr(output, "encoder_hidden_states", None) or output.hidden_states)[layer].float()
        logits = self.classifier(tokens[:, 0]) if self.classifier else output.logits[:, self.label_order]
        return logits.float(), tokens

    def forward(self, pairs: Sequence[Pair]) -> tuple[Tensor, Tensor]:
        """Logits [pairs, 3] and embeddings [pairs, width], from batches of like length."""
        if not pairs:
            return torch.zeros(0, 3, device=self.device), torch.zeros(0, self.width, device=self.device)
        encoded = self.tokenizer([pair[0] for pair in pairs], [pair[1] for pair in pairs])
        lengths = [len(ids) for ids in encoded["input_ids"]]
        if max(lengths) > self.max_tokens:
            raise InputError(
                f"The model reads {self.max_tokens} tokens at once, and this is too long to set beside its "
                f"evidence: {max(pairs[lengths.index(max(lengths))], key=len)[:60]}..."
            )
        batches = self._batches(lengths)
        outputs = [self._summarise(encoded, batch) for batch in batches]
        restore = torch.tensor([i for batch in batches for i in batch], device=self.device).argsort()
        logits, vectors = (torch.cat(parts)[restore] for parts in zip(*outputs, strict=True))
        return logits, vectors

    def _summarise(self, encoded: Any, batch: Sequence[int]) -> tuple[Tensor, Tensor]:
        if self._tuned:
            return self._tuned.summarise([encoded["input_ids"][i] for i in batch], self._classify)
        logits, tokens = self.run(self._padded(encoded, batch))
        return logits, tokens[:, 0].clone()

    def _classify(self, vector: Tensor) -> Tensor:
        if self.classifier:
            return self.classifier(vector)
        return self.network.classifier(self.network.pooler(vector[None, None]))[0, self.label_order]

    def _states(self, encoded: Any, batch: Sequence[int], layer: int) -> Iterable[Tensor]:
        if self._tuned:
            return self._tuned.states([encoded["input_ids"][i] for i in batch], layer)
        return self.run(self._padded(encoded, batch), layer)[1]

    def _padded(self, encoded: Any, batch: Sequence[int]) -> Any:
        names = [name for name in self.tokenizer.model_input_names if name in encoded]
        return self.tokenizer.pad(
            {name: [encoded[name][i] for i in batch] for name in names},
            pad_to_multiple_of=8,
            return_tensors="pt",
        )

    def _batches(self, lengths: Sequence[int]) -> list[list[int]]:
        batches: list[list[int]] = [[]]
        for i in sorted(range(len(lengths)), key=lengths.__getitem__):
            batch = batches[-1]
            wasteful = batch and not self._tuned and lengths[i] > 16 + 1.5 * lengths[batch[0]]
            if wasteful or (batch and (len(batch) + 1) * lengths[i] > _BATCH_TOKENS):
                batches.append([])
            batches[-1].append(i)
        return batches

    @torch.no_grad()
    def read(self, pairs: Sequence[Pair]) -> tuple[Tensor, Tensor]:
        """As `forward`, without gradients, and remembering recent pairs."""
        fresh = [pair for pair in dict.fromkeys(pairs) if pair not in self._cache]
        if fresh and self._wanted is not None:
            self._wanted += fresh
            raise _Deferred
        self._cache.update(zip(fresh, zip(*self(fresh), strict=True), strict=True))
        for pair in pairs:
            self._cache.move_to_end(pair)
        found = [self._cache[pair] for pair in pairs]
        while len(self._cache) > _CACHED_PAIRS:
            self._cache.popitem(last=False)
        return (torch.stack([f[0] for f in found]), torch.stack([f[1] for f in found])) if found else self([])

    def together(self, work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        """As `map`, but with the items' pairs in common batches, since a small batch wastes most of its time.

        `work` is started afresh whenever it has asked for new pairs, so it must have no side effects.
        """
        remaining = iter(items)
        while chunk := list(islice(remaining, _TOGETHER)):
            done: dict[int, R] = {}
            # A pair that is too long is left to fail within its own item.
            with suppress(InputError):
                for _ in range(_ROUNDS):
                    if wanted := self._attempt(work, chunk, done):
                        self.read(wanted)
            yield from (done[i] if i in done else work(item) for i, item in enumerate(chunk))

    def _attempt(self, work: Callable[[T], R], chunk: Sequence[T], done: dict[int, R]) -> list[Pair]:
        wanted = self._wanted = []
        try:
            for i, item in enumerate(chunk):
                if i not in done:
                    with suppress(_Deferred):
                        done[i] = work(item)
        finally:
            self._wanted = None
        return wanted

    def tokens(self, texts: Sequence[str], layer: int = -1) -> list[tuple[Tensor, Tensor]]:
        """For each text, where its tokens start [tokens] and their embeddings [tokens, width].

        A text longer than the model's limit is encoded in pieces.
        """
        encoded = self.tokenizer(
            list(texts),
            truncation=True,
            max_length=self.max_tokens,
            return_overflowing_tokens=True,
            return_offsets_mapping=True,
        )
        pieces: dict[int, Tensor] = {}
        for batch in self._batches([len(ids) for ids in encoded["input_ids"]]):
            pieces.update(zip(batch, self._states(encoded, batch, layer), strict=True))
        starts: list[list[int]] = [[] for _ in texts]
        vectors: list[list[Tensor]] = [[] for _ in texts]
        for i, (owner, offsets) in enumerate(
            zip(encoded["overflow_to_sample_mapping"], encoded["offset_mapping"], strict=True)
        ):
            words = [n for n, (start, end) in enumerate(offsets) if end > start]
            starts[owner] += [offsets[n][0] for n in words]
            vectors[owner].append(pieces[i][words])
        return [
            (torch.tensor(own, device=self.device), torch.cat(found))
            for own, found in zip(starts, vectors, strict=True)
        ]

    def forget(self) -> None:
        """Call when the weights have changed."""
        self._cache.clear()

    def judge(self, pairs: Sequence[Pair]) -> list[tuple[float, float, float]]:
        return [(a, b, c) for a, b, c in self.read(pairs)[0].softmax(-1).tolist()]
