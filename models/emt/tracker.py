"""EMT's memory, and its heads for the decision, the entailment states and the underspecified span."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from neurosym.models.emt.config import DECISIONS, Span
from neurosym.models.emt.encoding import Encoded

STATES = (True, False, None)


@dataclass(frozen=True)
class Tracked:
    """The logits for one dialogue."""

    decision: Tensor  # [4]
    states: Tensor  # [rule sentences, 3]
    # The log-probabilities that each token of the rule sentences starts and ends the span.
    bounds: Tensor  # [2, tokens]
    # Each token's sentence and characters.
    places: list[Span]

    def span(self) -> Span:
        """The most probable span that lies within one sentence."""
        sentences = torch.tensor([place.sentence for place in self.places], device=self.bounds.device)
        allowed = (sentences[:, None] == sentences[None]).triu()  # [tokens, tokens]
        scores = (self.bounds[0][:, None] + self.bounds[1][None]).masked_fill(~allowed, -torch.inf)
        first, last = (self.places[i] for i in divmod(int(scores.argmax()), len(self.places)))
        return Span(first.sentence, first.start, last.end)


class Tracker(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width
        self.from_key, self.from_value, self.from_told = (
            nn.Linear(width, width, bias=False) for _ in range(3)
        )
        self.attention = nn.Linear(2 * width, 1)
        self.decision = nn.Linear(2 * width, len(DECISIONS))
        self.entailment = nn.Linear(2 * width, len(STATES))
        self.bounds = nn.Linear(width, 2)

    def remember(self, keys: Tensor, told: Tensor) -> Tensor:
        """Each rule sentence's state [rule sentences, width], after reading what was told in order."""
        values, from_keys = keys, self.from_key(keys)
        for step in told:
            update = torch.relu(from_keys + self.from_value(values) + self.from_told(step))
            # Unscaled, the paper's products of such long vectors shut the gate or open it for good.
            gate = torch.sigmoid((keys + values) @ step / self.width)
            values = self._scaled(values + gate[:, None] * update)
        return values

    def _scaled(self, vectors: Tensor) -> Tensor:
        """The paper's unit length, times a constant that makes keys and values weigh alike in the heads."""
        return normalize(vectors.float(), dim=-1) * self.width**0.5

    def forward(self, encoded: Encoded) -> Tracked:
        keys = self._scaled(encoded.keys)
        memory = torch.cat(
            [keys, self.remember(keys, self._scaled(encoded.told))], -1
        )  # [sentences, 2 width]
        summary = (self.attention(memory).float().softmax(0) * memory).sum(0)
        states = self.entailment(memory).float()
        # Coarse to fine: how underspecified a sentence is, times where the span lies within it.
        coarse = states[:, STATES.index(None)].log_softmax(0)
        fine = [self.bounds(tokens).float().log_softmax(0) for tokens in encoded.tokens]
        bounds = torch.cat([own + chance for own, chance in zip(fine, coarse, strict=True)]).T
        places = [Span(i, *offset) for i, offsets in enumerate(encoded.offsets) for offset in offsets]
        return Tracked(self.decision(summary).float(), states, bounds, places)
