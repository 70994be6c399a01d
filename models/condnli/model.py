"""TReasoner as in section 3.2 of its paper: an entailment module, then a Transformer over a flat set."""

from collections.abc import Sequence
from functools import cache
from itertools import islice
from typing import get_args

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from neurosym.core.context import RELATIONS, Context, ContextLesson, ContextReading, Label
from neurosym.core.lessons import Schedule
from neurosym.core.reading import Evidence, Problem
from neurosym.core.rulebook import Condition, Group, Result
from neurosym.models import adapters
from neurosym.models.condnli.config import Config
from neurosym.models.condnli.inputs import Encoded, PairInput, PaperInput, Retriever
from neurosym.models.entailment import EntailmentModule
from neurosym.models.goal import flatten
from neurosym.models.reasoning import LABELS, Layout, ReasoningModule, lay_out
from neurosym.models.trainable import Trainable

_ANSWERS: tuple[Label, ...] = get_args(Label)


class ContextReasoner(Trainable):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config = config
        pairs = config.input == "pairs"
        self.entailment = EntailmentModule(config.backbone, need_nli=pairs)
        if config.encoder_layers:
            _keep_lowest(self.entailment.network, config.encoder_layers)
        self.retriever = Retriever(config.retriever) if pairs else None
        self.entailment_input = PairInput() if pairs else PaperInput(self.entailment.width)
        self.reasoner = ReasoningModule(
            self.entailment_input.width, config.reasoning_width, config.reasoning_layers
        )
        self.reasoner.decide = nn.Linear(config.reasoning_width, len(_ANSWERS))

    @property
    def pretrained(self) -> nn.Module:
        return nn.ModuleList(encoder.network for encoder in (self.entailment, self.retriever) if encoder)

    def adapt(self) -> None:
        if self.config.adapted_layers:
            adapters.inject(self.entailment.network, self.config.adapted_layers, self.config.rank)

    def forget(self) -> None:
        self.entailment.forget()

    def forward(self, contexts: Sequence[Context], frozen: bool) -> tuple[Encoded, Tensor, Tensor]:
        """The entailment module's output, then the logits of labels [contexts, 4] and [conditions, 5].

        With `frozen`, no gradient reaches the encoder, whose outputs can then come from its cache.
        """
        encode = self.entailment.read if frozen else self.entailment
        encoded = self.entailment_input(contexts, encode, *([self.retriever] if self.retriever else []))
        counts = [len(context.conditions) for context in contexts]
        answers, labels = self.reasoner(
            list(map(_flat, counts)),
            encoded.states.softmax(-1).split(counts),
            encoded.embeddings.split(counts),
        )
        return encoded, answers, torch.cat(labels)

    @torch.no_grad()
    def read(self, contexts: Sequence[Context]) -> list[ContextReading]:
        encoded, answers, labels = self(contexts, frozen=True)
        asked = labels.softmax(-1)[:, LABELS.index("to_check")].tolist()
        rows = zip(encoded.states.softmax(-1).tolist(), encoded.relations.log_softmax(-1), asked, strict=True)
        readings = []
        for context, chances in zip(contexts, answers.softmax(-1).tolist(), strict=True):
            states, relations, to_check = zip(*islice(rows, len(context.conditions)), strict=True)
            # Each of a premise's conditions was set beside its result.
            votes = torch.stack(relations).split([len(premise.conditions) for premise in context.premises])
            pooled = [vote.mean(0).softmax(-1).tolist() for vote in votes]
            readings.append(
                ContextReading(states, pooled, dict(zip(_ANSWERS, chances, strict=True)), to_check)
            )
        return readings


def _keep_lowest(network: nn.Module, layers: int) -> None:
    depth = adapters.count_layers(network)
    for stack in [m for m in network.modules() if isinstance(m, nn.ModuleList) and len(m) == depth]:
        del stack[layers:]


@cache
def _flat(count: int) -> Layout:
    """Nothing tells the conditions apart but their embeddings."""
    rule = Group("all", tuple(Condition(str(n), "") for n in range(count)))
    problem = Problem(Result("", "", rule), False, Evidence({}, {}))
    slots = flatten(problem)
    assert slots is not None, "the data's options limit the number of conditions"
    return lay_out(problem, slots, structured=False)


class Objective(nn.Module):
    """The paper's label and condition losses, and its supervision of the entailment module."""

    def __init__(self, model: ContextReasoner, schedule: Schedule) -> None:
        super().__init__()
        self.model = model
        self.frozen = not (model.config.adapted_layers and "entailment" in schedule.train)

    def forward(self, lessons: Sequence[ContextLesson]) -> dict[str, Tensor]:
        encoded, answers, labels = self.model([lesson.context for lesson in lessons], self.frozen)
        gold = [LABELS.index(label) for lesson in lessons for label in lesson.conditions]
        relations = [RELATIONS.index(x.relations[at]) for x in lessons for at, _ in x.context.conditions]
        losses = {}
        for name, logits, classes in (
            ("label", answers, [_ANSWERS.index(lesson.label) for lesson in lessons]),
            ("condition", labels, gold),
            # The last three labels are all for a condition that no fact settles.
            ("state", encoded.states, [min(label, 2) for label in gold]),
            ("relation", encoded.relations, relations),
        ):
            targets = torch.tensor(classes, device=logits.device)
            losses[name] = cross_entropy(logits, targets)
            losses[f"{name} accuracy"] = (logits.argmax(-1) == targets).float().mean()
        return losses
