"""Words the follow-up question: by T5 where the check accepts its wording, and otherwise by grammar."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from neurosym.core.answer import Answer
from neurosym.core.errors import ModelError
from neurosym.core.person import Person
from neurosym.core.rulebook import Condition
from neurosym.grammar.follow_ups import addressed, as_question, written
from neurosym.grammar.question_check import find_fault, lacks_subject, leaves_a_choice
from neurosym.models.devices import untuned
from neurosym.models.loading import load_questions
from neurosym.models.questions.config import Prompt

if TYPE_CHECKING:
    from neurosym.models.questions.model import QuestionModel

_CACHED_QUESTIONS = 10_000


def prompt_for(condition: Condition, person: Person, result: str) -> Prompt:
    """`result` is the text of the result that was asked for. Only a bare phrase needs it."""
    context = written(addressed(result, person)) if lacks_subject(condition) else ""
    return Prompt(written(addressed(condition.statement, person)), context)


class Wording:
    """Loads T5 when it first has a question to word, and remembers what it wrote for each condition."""

    def __init__(self, model: str | Path | None = None, device: str | None = None) -> None:
        """`model` is what `--model` names. Unless it holds a question model, the shipped one is used."""
        self._name, self._device = model, device
        self._model: QuestionModel | None = None
        # Why the model could not be loaded, once that has been tried.
        self.warnings: tuple[str, ...] = ()
        self.suggest = lru_cache(_CACHED_QUESTIONS)(self._suggest)

    def question(self, condition: Condition, person: Person, result: str) -> str:
        prompt, rewrite = prompt_for(condition, person, result), as_question(condition.statement, person)
        worthwhile = not condition.opaque and (untuned() or leaves_a_choice(condition, person))
        suggested = self.suggest(prompt, rewrite) if worthwhile else None
        if suggested and find_fault(suggested, condition, person, prompt.context) is None:
            return suggested
        return rewrite

    def with_warnings(self, answer: Answer) -> Answer:
        return replace(answer, warnings=(*answer.warnings, *self.warnings)) if answer.follow_up else answer

    def _suggest(self, prompt: Prompt, draft: str) -> str | None:
        if self._model is None and not self.warnings:
            try:
                self._model = load_questions(self._name, self._device)
            except ModelError as error:
                self.warnings = (f"The follow-up question is worded by grammar alone. {error}",)
        return self._model.suggest(prompt, draft) if self._model else None
