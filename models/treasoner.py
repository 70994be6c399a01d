"""TReasoner: the entailment module, the structure and relevance heads, and the reasoning module."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf
from pathlib import Path

import torch
from torch import Tensor, nn

from neurosym.core.matching import Match
from neurosym.core.outline import Outline, Structure
from neurosym.core.reading import NeuralReading, Pair, Problem, State, Thresholds
from neurosym.core.rulebook import Condition, Group
from neurosym.models import adapters, structure
from neurosym.models.config import KIND, Config, read_config
from neurosym.models.devices import untuned
from neurosym.models.entailment import EntailmentModule
from neurosym.models.goal import Slot, leaves
from neurosym.models.reasoning import DECISIONS, LABELS, Layout, ReasoningModule, lay_out
from neurosym.models.relevance import RelevanceHead
from neurosym.models.settings import SHIPPED, settings_file, weights_file
from neurosym.models.trainable import Trainable

_SURE_OPPOSITE = 0.9
# The probability that a result is relevant, where it has every word of the question.
_PLAIN = 0.98


@dataclass(frozen=True)
class Reasoning:
    """For each case of a batch."""

    states: list[Tensor]  # [conditions, 3]
    decisions: Tensor  # [cases, 3], logits
    labels: list[Tensor]  # [conditions, 5], logits


class TReasoner(Trainable):
    config: Config

    def __init__(self, config: Config, need_nli: bool = False) -> None:
        super().__init__()
        self.config = config
        self.entailment = EntailmentModule(config.backbone, need_nli)
        width = self.entailment.width
        self.relevance = RelevanceHead(width)
        self.structure = structure.StructureHeads(width)
        self.reasoner = ReasoningModule(width, config.reasoning_width, config.reasoning_layers)
        # The paper's inputs are not premise and hypothesis, so they need a state head of their own.
        self.entailment_states = None if config.input == "statement" else nn.Linear(width, 3)
        # The structure heads read below the adapters, so that training those does not move their input.
        self.frozen_layers = max(1, adapters.count_layers(self.entailment.network) - config.adapted_layers)

    @classmethod
    def load(cls, name: str | Path | None = None) -> "TReasoner":
        """The shipped model, a folder written by training, or a plain NLI model by name or folder."""
        folder = SHIPPED if name is None else Path(name).expanduser()
        if not settings_file(folder, KIND).is_file():
            config = (
                Config()
                if name is None
                else Config(backbone=str(folder.absolute() if isinstance(name, Path) else name))
            )
            return cls(config, need_nli=True).eval()
        return cls(read_config(folder)).load_weights(weights_file(folder, KIND))

    @property
    def pretrained(self) -> nn.Module:
        return self.entailment.network

    def forget(self) -> None:
        self.entailment.forget()

    @property
    def arithmetic(self) -> str:
        return self.entailment.arithmetic

    @property
    def thresholds(self) -> Thresholds:
        return Thresholds(self.config.entailed_threshold, self.config.contradicted_threshold)

    def view(self, outline: Outline, prior: Structure) -> structure.View:
        return structure.view(outline, prior, self.entailment, self.frozen_layers)

    @torch.no_grad()
    def choose(self, outline: Outline, prior: Structure) -> Structure:
        if "structure" not in self.config.trained or not outline.provisions:
            return prior
        view = self.view(outline, prior)
        return structure.decode(view, self.structure(view))

    @torch.no_grad()
    def weigh(self, matches: Sequence[Match]) -> list[tuple[float, float]]:
        """For each match, the probabilities that it is relevant and that the question asks its opposite."""
        if "relevance" not in self.config.trained or not matches:
            return [(0.97 if m.relevant else 0.15, 0.99 if m.negated else 0.01) for m in matches]
        weighed, best = [], -inf
        for match in matches:
            # A match counts for its score plus its probability, so most cannot beat the first.
            relevant, opposite = self._weigh(match) if match.score + 1 > best or untuned() else (0.0, 0.0)
            if relevant >= self.config.relevance_threshold:
                best = max(best, match.score + relevant)
            weighed.append((relevant, opposite))
        return weighed

    def _weigh(self, match: Match) -> tuple[float, float]:
        if match.plain and match.wants and not untuned():
            # "Can I get the grant?" has no word with which to ask for anything but the grant.
            relevant, opposite = _PLAIN, 0.01
        else:
            embedding = self.entailment.read([(match.passage, match.question)])[1]
            relevant, opposite = self.relevance([match], embedding)[0].sigmoid().tolist()
        # A plain "not" is never overruled. The head only adds opposites such as "keep" and "repay".
        if match.negated or opposite < _SURE_OPPOSITE:
            opposite = 0.99 if match.negated else min(opposite, 0.3)
        return max(relevant, _PLAIN * match.plain), opposite

    def forward(
        self,
        problems: Sequence[Problem],
        goals: Sequence[list[Slot]],
        layouts: Sequence[Layout],
        frozen: bool,
    ) -> Reasoning:
        """With `frozen`, no gradient reaches the encoder, whose outputs can then come from its cache."""
        encoded = self._encode(problems, goals, frozen)
        states, embeddings = [], []
        device = self.entailment.device
        for problem, slots, read in zip(problems, goals, encoded, strict=True):
            keys = [slots[i].node.id or "" for i in leaves(slots)]
            given = [problem.evidence.states.get(key, State()) for key in keys]
            chances = torch.tensor([[s.entailed, s.contradicted, s.unknown] for s in given], device=device)
            vectors = torch.zeros(len(keys), self.entailment.width, device=device)
            rows = [i for i, key in enumerate(keys) if key in read]
            if rows:
                chances[rows] = torch.stack([read[keys[i]][0] for i in rows]).softmax(-1)
                vectors[rows] = torch.stack([read[keys[i]][1] for i in rows])
            states.append(chances)
            embeddings.append(vectors)
        return Reasoning(states, *self.reasoner(layouts, states, embeddings))

    def _encode(
        self, problems: Sequence[Problem], goals: Sequence[list[Slot]], frozen: bool
    ) -> list[dict[str, tuple[Tensor, Tensor]]]:
        """For each case, by condition id: the state's logits and the embedding."""
        if self.config.input == "passage":
            with torch.set_grad_enabled(not frozen and torch.is_grad_enabled()):
                found = [
                    self._encode_passage(problem, slots)
                    for problem, slots in zip(problems, goals, strict=True)
                ]
            assert self.entailment_states is not None
            return [
                {key: (self.entailment_states(v).float(), v) for key, v in vectors.items()}
                for vectors in found
            ]
        asked = [self._pairs(problem, slots) for problem, slots in zip(problems, goals, strict=True)]
        pairs = list(dict.fromkeys(pair for own in asked for pair, _ in own.values()))
        logits, vectors = self.entailment.read(pairs) if frozen else self.entailment(pairs)
        if self.entailment_states is not None:
            logits = self.entailment_states(vectors).float()
        row = {pair: i for i, pair in enumerate(pairs)}
        return [
            {
                key: (logits[row[pair], [1, 0, 2] if flipped else [0, 1, 2]], vectors[row[pair]])
                for key, (pair, flipped) in own.items()
            }
            for own in asked
        ]

    def _pairs(self, problem: Problem, slots: list[Slot]) -> dict[str, tuple[Pair, bool]]:
        if self.config.input == "statement":
            return dict(problem.evidence.pairs)
        pairs = {}
        for slot, condition in _unsettled(problem, slots):
            parent = slots[slot.parent].node if slot.parent >= 0 else None
            kind = parent.kind if isinstance(parent, Group) else "required"
            statement = "not " * slot.negated + condition.statement
            text = f"condition: {statement} type: {kind} result: {problem.result.text}"
            pairs[condition.id] = ((text, f"question: {problem.query}"), False)
        return pairs

    def _encode_passage(self, problem: Problem, slots: list[Slot]) -> dict[str, Tensor]:
        text, offsets = "", {}
        for _, condition in _unsettled(problem, slots):
            offsets[condition.id] = len(text)
            text += f"condition: {condition.statement} "
        starts, vectors = self.entailment.tokens([f"{text}question: {problem.query}"])[0]
        return {key: vectors[int((starts < offset - 1).sum())] for key, offset in offsets.items()}

    @torch.no_grad()
    def reason(self, problem: Problem, slots: list[Slot]) -> tuple[dict[str, State], NeuralReading | None]:
        """The states, which only the paper's inputs change, and the reasoning module's own output."""
        states = dict(problem.evidence.states)
        if "reasoner" not in self.config.trained:
            return states, None
        output = self([problem], [slots], [self.lay_out(problem, slots)], frozen=True)
        keys = [slots[i].node.id or "" for i in leaves(slots)]
        if self.config.input != "statement":
            unsettled = {condition.id for _, condition in _unsettled(problem, slots)}
            for key, (yes, no, unknown) in zip(keys, output.states[0].tolist(), strict=True):
                if key in unsettled:
                    states[key] = State(yes, no, unknown, self.thresholds.value(yes, no), "scenario")
        to_check: dict[str, float] = {}
        for key, chance in zip(
            keys, output.labels[0].softmax(-1)[:, LABELS.index("to_check")].tolist(), strict=True
        ):
            to_check[key] = max(chance, to_check.get(key, 0.0))
        decisions = dict(zip(DECISIONS, output.decisions[0].softmax(-1).tolist(), strict=True))
        return states, NeuralReading(decisions, to_check, self.config.neural_weight)

    def lay_out(self, problem: Problem, slots: list[Slot]) -> Layout:
        if self.config.input != "statement":
            # The states that statements gave must not leak into the paper's own inputs.
            unsettled = {condition.id for _, condition in _unsettled(problem, slots)}
            states = {key: state for key, state in problem.evidence.states.items() if key not in unsettled}
            problem = replace(problem, evidence=replace(problem.evidence, states=states))
        return lay_out(problem, slots, self.config.structured)


def _unsettled(problem: Problem, slots: list[Slot]) -> list[tuple[Slot, Condition]]:
    """The conditions that are the encoder's to judge."""
    return [
        (slot, slot.node)
        for slot in slots
        if isinstance(slot.node, Condition)
        and not slot.node.opaque
        and problem.evidence.states.get(slot.node.id, State()).basis in (None, "scenario")
    ]
