"""The paper's joint loss: label, condition and decoding."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from neurosym.core.spans import SpanLesson
from neurosym.models.spans.fusion import Encoded, FusionModel
from neurosym.models.spans.reasoner import LABELS, ROLES

# The decoding loss is a sum over an answer's tokens, and would outweigh the others.
_DECODE_WEIGHT = 0.5


class FusionObjective(nn.Module):
    def __init__(self, model: FusionModel) -> None:
        super().__init__()
        self.model = model

    def forward(self, lessons: Sequence[SpanLesson]) -> dict[str, Tensor]:
        model, inquiries = self.model, [lesson.inquiry for lesson in lessons]
        if not any(lesson.answers or lesson.labels for lesson in lessons):
            return {"condition": _condition_loss(lessons, model.reasoner(inquiries)[1])}
        encoded = [model.encode(inquiry) for inquiry in inquiries]
        answers = [self._answer(*pair) for pair in zip(lessons, encoded, strict=True)]
        likelihoods, yes_no = [], []
        for own, answer, states in zip(encoded, answers, model.decode(encoded, answers), strict=True):
            first, prior = model.first_token(own, states[0])
            yes_no.append(prior)
            columns = [own.columns[token] for token in (*answer, model.tokenizer.eos_token_id)]
            rest = model.logits(states[1 : len(columns)], list(own.columns)).log_softmax(1)
            likelihoods.append(
                first.log_softmax(0)[columns[0] if answer else -1]
                + rest[range(len(answer)), columns[1:]].sum()
            )
        labels, roles = model.reasoner(inquiries, [own.conditions for own in encoded], yes_no)
        # A question with words for its answer has no label, and so adds nothing.
        gold = [[(label in one.labels) / max(len(one.labels), 1) for label in LABELS] for one in lessons]
        return {
            "label": nn.functional.cross_entropy(labels, labels.new_tensor(gold)),
            "condition": _condition_loss(lessons, roles),
            "decode": -_DECODE_WEIGHT * torch.stack(likelihoods).mean(),
        }

    def _answer(self, lesson: SpanLesson, encoded: Encoded) -> list[int]:
        """The tokens of one answer, or none for [MULTI].

        Drawing one of several teaches the decoder to spread its probability, so the search finds them all.
        """
        if not lesson.answers:
            return []
        span = lesson.answers[int(torch.randint(len(lesson.answers), ())) if self.model.training else 0]
        return encoded.passages.elements[span.passage].covering(span)


def _condition_loss(lessons: Sequence[SpanLesson], logits: list[Tensor]) -> Tensor:
    gold = torch.tensor([ROLES.index(role) for lesson in lessons for role in lesson.roles])
    return nn.functional.cross_entropy(torch.cat(logits), gold.to(logits[0].device))
