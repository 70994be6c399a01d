"""TReasoner with its decoding module (section 3.2), on T5.

The T5 encoder is the entailment module. The reasoning module reads one embedding for each condition, and
the decoder reads all their token embeddings at once: fusion-in-decoder (Izacard and Grave 2020).
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from inspect import signature
from pathlib import Path
from typing import Any

import torch
import transformers
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from neurosym.core.errors import ModelError
from neurosym.core.spans import Decoded, Element, Inquiry, Span
from neurosym.models import adapters
from neurosym.models.devices import cpu_has_bf16, untuned
from neurosym.models.settings import read_settings, weights_file
from neurosym.models.spans.config import KIND, FusionConfig, parse_config
from neurosym.models.spans.passages import Passages, lay_out
from neurosym.models.spans.pretrained import load_pretrained
from neurosym.models.spans.reasoner import LABELS, ROLES, FlatReasoner
from neurosym.models.spans.search import search
from neurosym.models.trainable import Trainable


@dataclass(frozen=True)
class Encoded:
    passages: Passages
    tokens: Tensor  # [tokens of all passages, width]
    conditions: Tensor  # [elements, width]
    # The tokens that the decoder chooses among, each with its column. [MULTI] has the column after them.
    columns: dict[int, int]


class FusionModel(Trainable):
    def __init__(self, config: FusionConfig) -> None:
        super().__init__()
        self.config = config
        self.tokenizer, self.network = load_pretrained(
            config.backbone, transformers.AutoModelForSeq2SeqLM, "a T5 model"
        )
        if not self.network.config.model_type.endswith("t5"):
            raise ModelError(f"The model {config.backbone} is not a T5 model.")
        width = self.network.config.d_model
        self.reasoner = FlatReasoner(width, config.reasoning_width, config.reasoning_layers)
        self.multi = nn.Linear(width, 1)
        for parameter in self.multi.parameters():
            nn.init.zeros_(parameter)
        words = self.tokenizer(["yes", "Yes", "no", "No"], add_special_tokens=False)["input_ids"]
        self._yes_no = [ids[0] for ids in words]

    @classmethod
    def load(cls, folder: Path, device: str = "cpu") -> FusionModel:
        model = cls(read_settings(folder, KIND, parse_config))
        return model.load_weights(weights_file(folder, KIND)).ready(device)

    def ready(self, device: str = "cpu") -> FusionModel:
        """For answering. T5 was pretrained in bfloat16, and a CPU that has it runs it four times as fast."""
        if device == "cpu" and cpu_has_bf16() and not untuned():
            self.network.to(torch.bfloat16)
        return self.to(device).eval()

    @property
    def pretrained(self) -> nn.Module:
        network: nn.Module = self.network
        return network

    def adapt(self) -> None:
        for stack in (self.network.encoder, self.network.decoder) if self.config.adapted_layers else ():
            adapters.inject(stack, self.config.adapted_layers, self.config.rank)

    def encode(self, inquiry: Inquiry) -> Encoded:
        """Equation 2. A condition's embedding is the mean of its tokens, since T5 has no first token."""
        passages = lay_out(inquiry, self.tokenizer, self.config.passage_tokens)
        device = self.multi.weight.device
        tokens = torch.cat(
            [self.network.encoder(torch.tensor([ids], device=device))[0][0] for ids in passages.ids]
        )
        owners = torch.tensor(passages.owners, device=device)
        members = (torch.arange(len(passages.elements), device=device)[:, None] == owners).to(tokens.dtype)
        vocabulary = {self.tokenizer.eos_token_id, *(t for words in passages.elements for t in words.ids)}
        return Encoded(
            passages,
            tokens,
            members @ tokens / members.sum(1, keepdim=True).clamp(min=1),
            {token: column for column, token in enumerate(sorted(vocabulary))},
        )

    def decode(self, encoded: Sequence[Encoded], answers: Sequence[Sequence[int]]) -> Tensor:
        """Equation 3 with teacher forcing: states [inquiries, 1 + longest answer, width]."""
        device = self.multi.weight.device
        start = self.network.config.decoder_start_token_id
        ids = pad_sequence([torch.tensor([start, *answer]) for answer in answers], batch_first=True)
        mask = pad_sequence([torch.ones(len(e.tokens)) for e in encoded], batch_first=True)
        states: Tensor = self.network.decoder(
            ids.to(device),
            encoder_hidden_states=pad_sequence([e.tokens for e in encoded], batch_first=True),
            encoder_attention_mask=mask.to(device),
            use_cache=False,
        )[0]
        return states

    def first_token(self, encoded: Encoded, state: Tensor) -> tuple[Tensor, Tensor]:
        """The logits [columns + 1] of an answer's first token or [MULTI], and T5's own of yes and no [2].

        A new token's embedding would start from nothing. So [MULTI] takes the probability that T5 gives
        to "yes" and "no", and learns a correction.
        """
        yes_no = self.logits(state, self._yes_no).view(2, 2).logsumexp(1)
        multi = yes_no.logsumexp(0) + self.multi(state.float()).float()
        return torch.cat([self.logits(state, list(encoded.columns)), multi]), yes_no

    def logits(self, states: Tensor, tokens: Sequence[int]) -> Tensor:
        """[..., tokens]. An answer is words of the document, so the rest of the vocabulary is left out."""
        config = self.network.config
        scale = config.d_model**-0.5 if config.scale_decoder_outputs else 1.0
        with torch.autocast(states.device.type, enabled=False):
            return scale * states.float() @ self.network.lm_head.weight[list(tokens)].float().T

    @torch.inference_mode()
    def read(self, inquiry: Inquiry) -> Decoded:
        if not any(element.text.strip() for element in inquiry.elements):
            return Decoded((), {"yes": 0, "no": 0, "irrelevant": 1}, (0.0,) * len(inquiry.elements))
        encoded = self.encode(inquiry)
        steps = _Steps(self, encoded)
        first, yes_no = self.first_token(encoded, steps.advance([0], [steps.start])[0])
        (labels,), (roles,) = self.reasoner([inquiry], [encoded.conditions], [yes_no])
        spans: Sequence[Span] = ()
        if first.softmax(0)[-1] < 0.5:
            spans = search(
                encoded.passages.elements,
                steps.by_token(first[None, :-1])[0],
                steps,
                self.tokenizer.eos_token_id,
            )
        return Decoded(
            tuple(spans),
            dict(zip(LABELS, labels.softmax(0).tolist(), strict=True)),
            tuple(roles.softmax(1)[:, ROLES.index("to_check")].tolist()),
        )


class FusionReader:
    """The model as a `SpanReader`."""

    def __init__(self, model: FusionModel) -> None:
        self.model = model

    def __call__(self, question: str, scenario: str, passages: Sequence[str]) -> Sequence[Span]:
        return self.model.read(Inquiry(question, scenario, tuple(map(Element, passages)))).spans


class _Steps:
    """The decoder, one token at a time, for each answer that the search keeps."""

    def __init__(self, model: FusionModel, encoded: Encoded) -> None:
        self._model, self._encoded = model, encoded
        self._cache: Any = None
        # transformers renamed this argument within version 5.
        named = signature(model.network.decoder.forward).parameters
        self._keyword = "cache" if "cache" in named else "past_key_values"
        self.start: int = model.network.config.decoder_start_token_id

    def advance(self, sources: Sequence[int], tokens: Sequence[int]) -> Tensor:
        """States [answers, width], after each answer `sources[n]` of the last step gets `tokens[n]`."""
        memory = self._encoded.tokens
        if self._cache is not None:
            # The document's keys and values are the same for all answers, and are broadcast.
            self._cache.self_attention_cache.reorder_cache(torch.tensor(sources, device=memory.device))
        output = self._model.network.decoder(
            torch.tensor(tokens, device=memory.device)[:, None],
            encoder_hidden_states=memory.expand(len(tokens), -1, -1),
            use_cache=True,
            **{self._keyword: self._cache},
        )
        self._cache = output.past_key_values
        states: Tensor = output.last_hidden_state[:, 0]
        return states

    def by_token(self, logits: Tensor) -> list[dict[int, float]]:
        return [dict(zip(self._encoded.columns, row, strict=True)) for row in logits.softmax(1).tolist()]

    def __call__(self, sources: Sequence[int], tokens: Sequence[int]) -> list[dict[int, float]]:
        return self.by_token(self._model.logits(self.advance(sources, tokens), list(self._encoded.columns)))
