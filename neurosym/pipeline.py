"""The way of one question, from a document to an answer."""

from __future__ import annotations

import os
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from difflib import get_close_matches
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from neurosym.arguments import check_case, make_case
from neurosym.calibration import calibrate
from neurosym.core.answer import Answer
from neurosym.core.case import Case, FactValue
from neurosym.core.document import Source
from neurosym.core.errors import InputError
from neurosym.core.graph import Fact
from neurosym.core.quantity import constraints
from neurosym.core.reading import SoftReading, State
from neurosym.core.rulebook import Result, Rulebook, conditions, walk
from neurosym.decide import decide
from neurosym.decode import fact_states
from neurosym.facts import fact_evidence, resolve_facts
from neurosym.grammar.files import parse_document, read_text, text_hash
from neurosym.grammar.plain import asks_opposite, is_foreign, simple_question
from neurosym.grammar.rules_file import is_rules, parse_rules, source_warning, write_rules

if TYPE_CHECKING:
    from neurosym.models.treasoner import TReasoner

_CACHED_DOCUMENTS = 64


class Reasoner:
    """Answers questions about rules. It keeps its model and its recent readings, so make one and reuse it.

    >>> rules = "rules 1\\nresult pass: You get a pass\\n  aged: You are 66 or over"
    >>> Reasoner.load().ask(rules, facts={"age": 70}).decision
    'yes'
    """

    def __init__(self, model: str | os.PathLike[str] | None = None) -> None:
        self._model_name = model if model is None or isinstance(model, str) else Path(model)
        self._readings: OrderedDict[tuple[str, str], tuple[Rulebook, bool]] = OrderedDict()

    @classmethod
    def load(cls, model: str | os.PathLike[str] | None = None) -> Reasoner:
        """`model` is a folder written by `neurosym train`, or an NLI model's hub name or folder.

        It is fetched and loaded when first needed.
        """
        return cls(model)

    @classmethod
    def _around(cls, model: TReasoner) -> Reasoner:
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
        from neurosym.models.config import locate_model

        locate_model(self._model_name)
        from neurosym.models.treasoner import TReasoner

        return TReasoner.load(self._model_name)

    def _rulebook(self, rules: Path | str) -> Rulebook:
        return self._read(rules)[0]

    def _read(self, rules: Path | str) -> tuple[Rulebook, bool]:
        """The reading, and whether it was a .rules file already."""
        name, text = (str(rules), read_text(rules)) if isinstance(rules, Path) else ("", rules)
        key = (name, text_hash(text))
        if key not in self._readings:
            if is_rules(text, name):
                self._readings[key] = parse_rules(text, name), True
            else:
                document, model = parse_document(text, name), self._model
                from neurosym.documents import read_document

                self._readings[key] = (
                    replace(read_document(document, model), source=Source(name or None, key[1])),
                    False,
                )
            if len(self._readings) > _CACHED_DOCUMENTS:
                self._readings.popitem(last=False)
        self._readings.move_to_end(key)
        rulebook, written = self._readings[key]
        if written and isinstance(rules, Path) and (changed := source_warning(rulebook, rules)):
            rulebook = replace(rulebook, warnings=(*rulebook.warnings, changed))
        return rulebook, written

    def _answer(self, case: Case) -> Answer:
        check_case(case)
        rulebook, written = self._read(case.rules)
        named = _named_result(case, rulebook)
        if written and named is not None and not case.scenario.strip() and not case.history:
            facts = resolve_facts(rulebook, case.facts, case.as_of)
            reading = _without_model(case, named, _given(case, rulebook, facts))
            return conclude(case, rulebook, reading, facts, phrase=lambda c: simple_question(c.statement))
        rulebook, reading, facts = self._interpret(case)
        from neurosym.grammar.follow_ups import as_question

        scale = partial(calibrate, self._model.config.calibration)
        return conclude(
            case, rulebook, reading, facts, phrase=lambda c: as_question(c.statement), calibrate=scale
        )

    def _interpret(self, case: Case) -> tuple[Rulebook, SoftReading, list[Fact]]:
        rulebook = self._rulebook(case.rules)
        named = _named_result(case, rulebook)
        # A mistyped name is refused before a model is loaded. A passage gets its name from the question.
        resolve_facts(
            rulebook, {k: v for k, v in case.facts.items() if not str(k).startswith("unread_")}, case.as_of
        )
        model = self._model
        from neurosym.interpret import find_goal, read_case

        goal = find_goal(case, rulebook, named if case.result or not case.question else None, model)
        if goal.result is not None and not any(goal.result is result for result in rulebook.results):
            rulebook = replace(rulebook, results=(*rulebook.results, goal.result))
        facts = resolve_facts(rulebook, case.facts, case.as_of)
        return rulebook, read_case(case, goal, _given(case, rulebook, facts), model), facts


def _named_result(case: Case, rulebook: Rulebook) -> Result | None:
    """The result that the case names, or the only one."""
    names = [result.id for result in rulebook.results]
    if case.result is not None:
        if case.result not in names:
            nearest = get_close_matches(case.result, names) or names[:10]
            raise InputError(
                f"The rules have no result named {case.result!r}. "
                f"Their results include: {', '.join(nearest) or 'none'}."
            )
        return rulebook.results[names.index(case.result)]
    if len(names) != 1 and not case.question.strip():
        choice = f", or name one of their results: {', '.join(names[:10])}" if names else ""
        raise InputError(f"These rules have {len(names)} results. Give a question{choice}.")
    return rulebook.results[0] if len(names) == 1 else None


def _given(case: Case, rulebook: Rulebook, facts: Sequence[Fact]) -> dict[str, State]:
    arithmetic = fact_evidence(rulebook, case.facts, case.as_of)
    return {
        key: replace(state, evidence=arithmetic.get(key, state.evidence))
        for key, state in fact_states(facts).items()
    }


def _without_model(case: Case, result: Result, given: Mapping[str, State]) -> SoftReading:
    if not case.question.strip():
        return SoftReading(result, states=given)
    wording = " ".join(
        [result.id.replace("_", " "), result.topic, result.text, *(node.text for node in walk(result.rule))]
    )
    if case.result is None and is_foreign(case.question, wording):
        return SoftReading(None, relevance=0.85)
    return SoftReading(result, asks_opposite(case.question, result.text), states=given)


def conclude(
    case: Case, rulebook: Rulebook, reading: SoftReading, facts: Sequence[Fact], **options: Any
) -> Answer:
    return decide(
        replace(reading, warnings=(*rulebook.warnings, *reading.warnings)),
        constraints=constraints(conditions(*(result.rule for result in rulebook.results))),
        facts=facts,
        rulebook=rulebook,
        assume_no_exclusions=case.assume_no_exclusions,
        **options,
    )
