"""Answers labelled cases through the ordinary pipeline, keeping what each side said by itself."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from neurosym.core.answer import Answer, Output
from neurosym.core.case import Case, Example
from neurosym.core.errors import ModelError, NeurosymError
from neurosym.core.graph import Fact
from neurosym.core.reading import SoftReading
from neurosym.core.rulebook import Rulebook, conditions
from neurosym.datasets.metrics import count_matches
from neurosym.experiments.outcomes import SIDES, Guess, Outcome
from neurosym.pipeline import Reasoner, conclude


@dataclass(frozen=True)
class Answered:
    example: Example
    # None for a case that failed.
    answer: Answer | None
    outcome: Outcome

    @property
    def differs(self) -> bool:
        return self.answer is not None and (
            self.outcome.agree is False or len({guess.label for guess in self.outcome.guesses.values()}) > 1
        )


class Comparer(Reasoner):
    """An answer holds only the final confidence, so this keeps the reading that it came from."""

    _read_last: tuple[Rulebook, SoftReading, list[Fact]] | None = None

    def _interpret(self, case: Case) -> tuple[Rulebook, SoftReading, list[Fact]]:
        self._read_last = super()._interpret(case)
        return self._read_last

    def compare(
        self, examples: Iterable[Example], sizes: Mapping[str, int] | None, report: Callable[[str], None]
    ) -> list[Answered]:
        """`sizes` gives each rule text's number of conditions. Without it, the answer's tree is counted."""
        found = []
        for number, example in enumerate(examples, 1):
            case = example.case
            try:
                answer, guesses = self._sides(example)
            except ModelError:
                raise
            except NeurosymError as error:
                report(f"error: case {number if case.id is None else case.id}: {error}")
                answer, guesses = None, dict.fromkeys(SIDES, Guess(None))
            own = len(list(answer.tree.conditions())) if answer and answer.tree else 0
            outcome = Outcome(
                case.rules.absolute() if isinstance(case.rules, Path) else case.rules,
                own if sizes is None else sizes.get(str(case.rules), 0),
                example.decision,
                None if example.to_check is None else len(example.to_check),
                guesses,
                answer.agree if answer else None,
            )
            found.append(Answered(example, answer, outcome))
        return found

    def _sides(self, example: Example) -> tuple[Answer, dict[str, Guess]]:
        self._read_last = None
        answer = self._answer(example.case)
        texts = {c.id: c.text for c in answer.tree.conditions()} if answer.tree else {}

        def guess(output: Output, confidence: float) -> Guess:
            asked = [texts.get(key, key) for key in output.to_check]
            return Guess(
                output.decision, confidence, len(asked), count_matches(example.to_check or (), asked)
            )

        # Where the neural reasoner did not run, as for an irrelevant question, the sides share the answer.
        final = guess(Output(answer.decision, tuple(c.id for c in answer.to_check)), answer.confidence)
        guesses = dict.fromkeys(SIDES, final)
        if self._read_last and answer.neural and answer.symbolic:
            rulebook, reading, facts = self._read_last
            assert reading.result is not None and reading.neural is not None
            # A side may ask about a condition that the final tree has dropped.
            texts = {c.id: c.text for c in conditions(reading.result.rule)} | texts
            alone = conclude(example.case, rulebook, replace(reading, neural=None), facts, max_explanations=0)
            sure = reading.relevance * reading.neural.decisions[answer.neural.decision]
            guesses |= {
                "neural": guess(answer.neural, sure),
                "symbolic": guess(answer.symbolic, alone.confidence),
            }
        return answer, guesses
