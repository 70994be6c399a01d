"""One case, read once, and answered again each time that more is known."""

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

from neurosym.answers.picking import SpanReading
from neurosym.conversation.steps import Told, said
from neurosym.conversation.wording import Phrase, twins
from neurosym.core.answer import Answer
from neurosym.core.case import Case, FactValue
from neurosym.core.reading import Problem, SoftReading, State
from neurosym.core.rulebook import Condition, Group, Result
from neurosym.facts import FactNames
from neurosym.given import given_facts
from neurosym.grammar.files import read_text, text_hash
from neurosym.pipeline import Reasoner, conclude


def digest(rules: Path | str) -> str:
    return text_hash(read_text(rules) if isinstance(rules, Path) else rules)


def _model_name(name: str | Path | None) -> str | None:
    return None if name is None else os.path.abspath(name) if os.path.isdir(name) else str(name)


class Consultation:
    def __init__(self, reasoner: Reasoner, case: Case) -> None:
        self._reasoner = reasoner
        self.digest = digest(case.rules)
        prepared = reasoner._prepare(case)
        # The scenario is read without the facts, since a correction may take one back.
        bare = replace(case, facts={})
        self._rulebook, self._reading, _ = reasoner._interpret(bare, prepared)
        self._goal = prepared.goal
        self._problem: Problem | None = None
        if self._goal is not None and self._reading.neural is not None:
            from neurosym.interpret import pose

            self._problem = pose(bare, self._goal, {}, reasoner._model)
        self.phrase: Phrase = cache(prepared.options["phrase"])
        self._options = {**prepared.options, "phrase": self.phrase}
        self.case = replace(case, rules=case.rules.absolute()) if isinstance(case.rules, Path) else case
        self.names = FactNames(self._rulebook)
        self.conditions = {key: node for key, node in self.names.nodes.items() if isinstance(node, Condition)}
        self._twins = twins(self.conditions.values())

    @property
    def about_speaker(self) -> bool:
        """Whether "I" in a reply is the person whom the question is about."""
        return self._goal is None or "i" in self._goal.person.names

    @property
    def models(self) -> tuple[str | None, str | None]:
        """The names of the model and the span model, valid from any folder."""
        return _model_name(self._reasoner._model_name), _model_name(self._reasoner._span_model_name)

    def settled_by(self, name: str, value: FactValue) -> dict[str, State]:
        """The states that one fact gives."""
        return given_facts(replace(self.case, facts={name: value}), self._rulebook)[1]

    def with_twins(self, states: Mapping[str, State]) -> dict[str, State]:
        """Add the states of conditions that only repeat or deny these."""
        found = {}
        for key, state in states.items():
            sure = max(state.entailed, state.contradicted)
            for twin, opposite in self._twins.get(key, ()):
                found[twin] = (
                    state if state.value is None else said(state.value != opposite, state.evidence, sure)
                )
        return {**found, **states}

    def answer(self, told: Told) -> Answer:
        case = replace(self.case, facts=told.facts)
        facts, given = given_facts(case, self._rulebook)
        reading = self._updated({**told.states, **self.with_twins(given)})
        answer = conclude(case, self._rulebook, reading, facts, **self._options)
        return answer if self._goal is None else self._reasoner._wording.with_warnings(answer)

    def read(self, sentence: str) -> dict[str, State]:
        """The conditions that a sentence settles by itself. Only this can need the encoder."""
        reading = self._reading
        rules = [reading.result.rule] if reading.result else []
        rules += reading.schedule.rules if isinstance(reading, SpanReading) else []
        if not rules:
            return {}
        model = self._reasoner._model
        from neurosym.evidence import gather
        from neurosym.grammar.persons import find_person

        person = find_person(self.case.question, f"{self.case.scenario}\n{sentence}".strip(), self._rulebook)
        case, joint = replace(self.case, scenario=sentence), Result("", "", Group("any", tuple(rules)))
        found = gather(case, joint, person, (), model.entailment.judge, model.thresholds)
        return {key: state for key, state in found.states.items() if state.value is not None}

    def _updated(self, newer: Mapping[str, State]) -> SoftReading:
        """The reasoning module runs again, on the embeddings that the encoder has kept."""
        reading = replace(self._reading, states={**self._reading.states, **newer})
        if self._problem is None:
            return reading
        from neurosym.models.goal import flatten

        first = self._problem.evidence
        pairs = {key: pair for key, pair in first.pairs.items() if key not in newer}
        problem = replace(
            self._problem, evidence=replace(first, states={**first.states, **newer}, pairs=pairs)
        )
        slots = flatten(problem)
        assert slots is not None
        return replace(reading, neural=self._reasoner._model.reason(problem, slots)[1])
