"""Answers the data set's questions, and sums up the scores."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from neurosym.core.case import Case
from neurosym.datasets.conditionalqa.conventions import own_replies, pipeline_replies, read_question
from neurosym.datasets.conditionalqa.files import Question, Reply
from neurosym.datasets.conditionalqa.scores import Replies, condition_scores, is_conditional, mean_scores
from neurosym.models.devices import choose_device
from neurosym.models.spans import trained_folder
from neurosym.models.spans.config import KIND
from neurosym.pipeline import Reasoner

if TYPE_CHECKING:
    from neurosym.models.spans.fusion import FusionModel


@dataclass(frozen=True)
class Prediction:
    final: Replies
    # The same answers, each also with every condition that the pipeline left open.
    without_threshold: Replies | None = None
    # What `ask` gives, with no weights that were trained on the data set.
    pipeline: Replies | None = None


class Adapter:
    def __init__(self, model: str | None, span_model: str | None, device: str | None = None) -> None:
        """With a `span_model` that was not trained on the data set, the pipeline answers alone."""
        self._folder = trained_folder(span_model or KIND)
        self._reasoner = Reasoner.load(model, None if self._folder else span_model, device)
        self._device = device

    @cached_property
    def _own(self) -> FusionModel | None:
        from neurosym.models.spans.fusion import FusionModel

        return FusionModel.load(self._folder, choose_device(self._device)) if self._folder else None

    def predict(self, question: Question, case: Case) -> Prediction:
        """All but `final` serve only to be scored, so a question read without labels is spared them."""
        if self._own is None:
            asked = pipeline_replies(question.document, self._reasoner._answer(case))
            return Prediction(asked, asked, asked)
        final = own_replies(read_question(question, self._own), self._own.config)
        if question.answers is None:
            return Prediction(final)
        asked = pipeline_replies(question.document, self._reasoner._answer(case))
        left_open = [condition for reply in asked for condition in reply.conditions]
        widened = [Reply(r.text, tuple(dict.fromkeys([*r.conditions, *left_open]))) for r in final]
        return Prediction(final, widened, asked)


def summarise(questions: Sequence[Question], predictions: Sequence[Prediction | None]) -> dict[str, Any]:
    """Shares are in percent. A question that failed has None for its prediction, and scores nothing."""

    def scores(name: str) -> dict[str, Any]:
        pairs = [
            (q.answers or (), getattr(p, name, None)) for q, p in zip(questions, predictions, strict=True)
        ]
        parts = {
            "yes_no": [pair for pair in pairs if any(reply.is_label for reply in pair[0])],
            "extractive": [pair for pair in pairs if pair[0] and not any(r.is_label for r in pair[0])],
            "conditional": [pair for pair in pairs if is_conditional(pair[0])],
        }
        return _part(pairs) | {part: {"cases": len(own), **_part(own)} for part, own in parts.items()}

    counts = {"cases": len(questions), "failed": sum(p is None for p in predictions)}
    others = {name: scores(name) for name in ("without_threshold", "pipeline")}
    return {"format": 1, **counts, **scores("final"), **others}


def _part(pairs: Sequence[tuple[Replies, Replies | None]]) -> dict[str, Any]:
    official = mean_scores(pairs)
    shares = asdict(official) if official else {}
    shares["condition_precision"], shares["condition_recall"] = condition_scores(pairs)
    return {name: None if share is None else round(100 * share, 1) for name, share in shares.items()}
