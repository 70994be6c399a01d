"""The way of one question, from a document to an answer."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from neurosym.answers.goals import unconditional, with_answers
from neurosym.answers.picking import SpanReading, pick
from neurosym.arguments import check_case, make_case
from neurosym.calibration import calibrate
from neurosym.core.answer import Answer
from neurosym.core.case import Case, FactValue
from neurosym.core.errors import ModelError
from neurosym.core.graph import Fact
from neurosym.core.quantity import constraints
from neurosym.core.reading import SoftReading
from neurosym.core.rulebook import Rulebook, conditions
from neurosym.core.spans import SpanReader
from neurosym.decide import decide
from neurosym.facts import without_unread
from neurosym.given import given_facts, named_result, plain_reading
from neurosym.grammar.answers.asked import asked
from neurosym.grammar.plain import simple_question
from neurosym.grammar.rules_file import write_rules
from neurosym.models.devices import check_device, choose_device
from neurosym.pages import with_pages
from neurosym.readings import Readings

if TYPE_CHECKING:
    from neurosym.interpret import Goal
    from neurosym.models.treasoner import TReasoner
    from neurosym.wording import Wording

Name = str | os.PathLike[str] | None


@dataclass(frozen=True)
class Prepared:
    """All that depends on the rules and the question, before any condition is read."""

    rulebook: Rulebook
    # What is asked for. Its states are only those that the question itself settles.
    reading: SoftReading
    # None where no model is needed.
    goal: Goal | None
    # The keywords for `conclude`.
    options: Mapping[str, Any]


class Reasoner:
    """Answers questions about rules. It keeps its model and its recent readings, so make one and reuse it.

    >>> rules = "rules 1\\nresult pass: You get a pass\\n  aged: You are 66 or over"
    >>> Reasoner.load().ask(rules, facts={"age": 70}).decision
    'yes'
    """

    def __init__(self, model: Name = None, span_model: Name = None, device: str | None = None) -> None:
        check_device(device)
        self._device = device
        self._model_name, self._span_model_name = (
            name if name is None or isinstance(name, str) else Path(name) for name in (model, span_model)
        )
        self._readings = Readings(lambda: self._model)

    @classmethod
    def load(cls, model: Name = None, span_model: Name = None, device: str | None = None) -> Reasoner:
        """`model` is a folder written by `neurosym train`, or an NLI model's hub name or folder.

        `span_model` names another reader for answers that are not yes or no. Each is loaded when needed.
        `device` is "cpu", "cuda" or "cuda:N". By default it is CUDA where there is one.
        """
        return cls(model, span_model, device)

    @classmethod
    def _around(cls, model: TReasoner) -> Self:
        reasoner = cls()
        reasoner._model = model
        return reasoner

    def ask(
        self,
        rules: os.PathLike[str] | str,
        question: str = "",
        scenario: str = "",
        *,
        history: Sequence[Mapping[str, str] | tuple[str, str]] = (),
        facts: Mapping[str, FactValue] | None = None,
        result: str | None = None,
        as_of: date | None = None,
        assume_no_exclusions: bool = False,
    ) -> Answer:
        """A `Path` is a file and a `str` is rule text. Raises NeurosymError for input that cannot be used."""
        return self._answer(
            make_case(rules, question, scenario, history, facts, result, as_of, assume_no_exclusions)
        )

    def read(self, rules: os.PathLike[str] | str) -> str:
        """How a document is read, as the text of a .rules file to correct and ask in its place."""
        return write_rules(self._rulebook(make_case(rules).rules))

    @cached_property
    def _model(self) -> TReasoner:
        from neurosym.models.loading import load_reasoner

        return load_reasoner(self._model_name, self._device)

    @cached_property
    def _wording(self) -> Wording:
        from neurosym.wording import Wording

        return Wording(self._model_name, self._device)

    @cached_property
    def _span_reader(self) -> SpanReader:
        from neurosym.models.spans import load_span_reader

        return load_span_reader(self._span_model_name, choose_device(self._device))

    def _rulebook(self, rules: Path | str) -> Rulebook:
        return self._read(rules)[0]

    def _read(self, rules: Path | str) -> tuple[Rulebook, bool]:
        """The reading, and whether it was a .rules file already."""
        return self._readings.get(rules)

    def _read_for(self, case: Case) -> tuple[Rulebook, bool]:
        return self._readings.get(case.rules, case)

    def _answer(self, case: Case, prepared: Prepared | None = None) -> Answer:
        prepared = prepared or self._prepare(case)
        answer = conclude(case, *self._interpret(case, prepared), **prepared.options)
        return answer if prepared.goal is None else self._wording.with_warnings(answer)

    def _answer_many(self, cases: Sequence[Case]) -> list[Answer | Exception]:
        """The cases share the encoder's batches. One that fails gives its error, and costs no other."""
        # A case is started afresh each time that it waits for the encoder.
        prepare = cache(lambda at: self._prepare(cases[at]))

        def attempt(at: int) -> Answer | Exception:
            try:
                return self._answer(cases[at], prepare(at))
            except ModelError:
                raise
            except Exception as error:
                return error

        found: list[Answer | Exception] = []
        for at in range(len(cases)):
            if "_model" in vars(self):
                return [*found, *self._model.entailment.together(attempt, range(at, len(cases)))]
            found.append(attempt(at))
        return found

    def _prepare(self, case: Case) -> Prepared:
        check_case(case)
        rulebook, written = self._read_for(case)
        named, wanted = named_result(case, rulebook), asked(case.question)
        known = named is not None or (wanted is not None and not rulebook.results)
        plain = written and known and not case.scenario.strip() and not case.history
        picked = pick(case, wanted, rulebook, None if plain else self._span_reader) if wanted else None
        if plain:
            options: dict[str, Any] = {"phrase": lambda c: simple_question(c.statement)}
            return Prepared(rulebook, picked or plain_reading(case, named), None, options)
        if picked is None and "_model" not in vars(self):
            # A mistyped name is refused before a model is loaded.
            given_facts(replace(case, facts=without_unread(case.facts)), rulebook)
        model = self._model
        from neurosym.answers.states import span_goal
        from neurosym.interpret import find_goal

        if picked is None:
            goal = find_goal(case, rulebook, named if case.result or not case.question else None, model)
            reading = SoftReading(goal.result, goal.negated, goal.relevance)
        else:
            reading, goal = span_goal(case, rulebook, picked, model)
        options = {
            "phrase": partial(
                self._wording.question, person=goal.person, result=goal.result.text if goal.result else ""
            ),
            "calibrate": partial(calibrate, model.config.calibration),
        }
        return Prepared(_with_goal(rulebook, reading), reading, goal, options)

    def _interpret(
        self, case: Case, prepared: Prepared | None = None
    ) -> tuple[Rulebook, SoftReading, list[Fact]]:
        prepared = prepared or self._prepare(case)
        rulebook, reading, goal = prepared.rulebook, prepared.reading, prepared.goal
        facts, given = given_facts(case, rulebook)
        if goal is None:
            return rulebook, replace(reading, states={**reading.states, **given}), facts
        from neurosym.answers.states import read_answers
        from neurosym.interpret import read_case

        if isinstance(reading, SpanReading):
            return rulebook, read_answers(case, reading, goal, given, self._model), facts
        return rulebook, read_case(case, goal, given, self._model), facts


def _with_goal(rulebook: Rulebook, reading: SoftReading) -> Rulebook:
    """A passage or an answer that only the question brought in has conditions that facts may name."""
    if isinstance(reading, SpanReading):
        return replace(rulebook, schedules=(*rulebook.schedules, reading.schedule))
    if reading.result is None or any(reading.result is result for result in rulebook.results):
        return rulebook
    return replace(rulebook, results=(*rulebook.results, reading.result))


def conclude(
    case: Case, rulebook: Rulebook, reading: SoftReading, facts: Sequence[Fact], **options: Any
) -> Answer:
    # A table's bands can need a clause for each pair, so only those in question are taken.
    named = {fact.name for fact in facts}
    leaves = conditions(
        *(result.rule for result in rulebook.results),
        *(reading.schedule.rules if isinstance(reading, SpanReading) else ()),
        *(condition for condition in conditions(*rulebook.rules) if condition.id in named),
    )
    clauses = constraints(leaves)
    reading = unconditional(replace(reading, warnings=(*rulebook.warnings, *reading.warnings)))
    answer = decide(
        reading,
        constraints=clauses,
        facts=facts,
        rulebook=rulebook,
        assume_no_exclusions=case.assume_no_exclusions,
        **options,
    )
    if isinstance(reading, SpanReading):
        answer = with_answers(answer, reading, facts, clauses, options.get("phrase"))
    return with_pages(answer, rulebook.pages)
