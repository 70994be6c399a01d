"""EMT as it is trained: the encoder, the tracker and the loss in three parts."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from neurosym.core.lessons import Schedule
from neurosym.models.emt.config import DECISIONS, Dialogue, DialogueLesson, EmtConfig, Span
from neurosym.models.emt.encoding import encode
from neurosym.models.emt.tracker import STATES, Tracked, Tracker
from neurosym.models.entailment import EntailmentModule
from neurosym.models.trainable import Trainable


class Emt(Trainable):
    config: EmtConfig

    def __init__(self, config: EmtConfig) -> None:
        super().__init__()
        self.config = config
        self.encoder = EntailmentModule(config.backbone, need_nli=False)
        self.tracker = Tracker(self.encoder.width)

    @property
    def pretrained(self) -> nn.Module:
        network: nn.Module = self.encoder.network
        return network

    def forward(self, dialogues: Sequence[Dialogue]) -> list[Tracked]:
        return [self.tracker(encoded) for encoded in encode(self.encoder, dialogues, self.config.pooled)]


class EmtObjective(nn.Module):
    """L = L_dec + λ1 L_entail + λ2 L_span."""

    def __init__(self, model: Emt, schedule: Schedule) -> None:
        super().__init__()
        self.model = model

    def forward(self, lessons: Sequence[DialogueLesson]) -> dict[str, Tensor]:
        pairs = list(zip(lessons, self.model([lesson.dialogue for lesson in lessons]), strict=True))
        decisions = torch.stack([tracked.decision for _, tracked in pairs])
        gold = torch.tensor([DECISIONS.index(lesson.decision) for lesson in lessons], device=decisions.device)
        states = [_state_loss(tracked, lesson) for lesson, tracked in pairs if lesson.states]
        spans = [_span_loss(tracked, lesson.span) for lesson, tracked in pairs if lesson.span]
        config, zero = self.model.config, decisions.new_zeros(())
        return {
            "decision": cross_entropy(decisions, gold),
            "entailment": config.entailment_weight * sum(states, zero) / len(lessons),
            "span": config.span_weight * sum(spans, zero) / len(lessons),
            "accuracy": (decisions.argmax(-1) == gold).float().mean(),
        }


def _state_loss(tracked: Tracked, lesson: DialogueLesson) -> Tensor:
    gold = torch.tensor(
        [STATES.index(state) for state in lesson.states.values()], device=tracked.states.device
    )
    return cross_entropy(tracked.states[list(lesson.states)], gold)


def _span_loss(tracked: Tracked, span: Span) -> Tensor:
    inside = [
        i
        for i, place in enumerate(tracked.places)
        if place.sentence == span.sentence and place.start < span.end and place.end > span.start
    ]
    return -(tracked.bounds[0, inside[0]] + tracked.bounds[1, inside[-1]]) / 2
