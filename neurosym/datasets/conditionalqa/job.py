"""The data set's questions as a job for `neurosym.bulk`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from neurosym.bulk import Job, Task, guarded
from neurosym.core.answer import Answer
from neurosym.core.case import Case
from neurosym.datasets.conditionalqa.adapter import Adapter, Prediction
from neurosym.datasets.conditionalqa.conventions import pipeline_replies
from neurosym.datasets.conditionalqa.files import Question
from neurosym.pipeline import Reasoner
from neurosym.readings import on_disk


def as_task(question: Question, case: Case) -> Task:
    """Raises InputError if the question's page is missing."""
    question.document  # noqa: B018
    return Task(case, question)


@dataclass
class QuestionJob(Job):
    """Gives each question's Prediction."""

    # A question on a whole page takes many times as long as another case.
    chunk_size: int = 8

    @cached_property
    def _adapter(self) -> Adapter:
        return Adapter(self.model, self.span_model, self.device)

    @cached_property
    def reasoner(self) -> Reasoner:
        return on_disk(self._adapter._reasoner)

    def run(self, tasks: Sequence[Task]) -> list[Any]:
        if self._adapter._folder is None:
            return super().run(tasks)
        # The data set's own model fills a batch with one question's passages.
        return [guarded(self._adapter.predict, task.source, task.case) for task in tasks]

    def finish(self, task: Task, answer: Answer) -> Prediction:
        replies = pipeline_replies(task.source.document, answer)
        return Prediction(replies, replies, replies)
