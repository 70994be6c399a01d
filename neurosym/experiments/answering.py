"""Answers labelled cases through the ordinary pipeline, keeping what each side said by itself."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from neurosym.core.answer import Answer, Output
from neurosym.core.case import Example
from neurosym.core.errors import ModelError, NeurosymError
from neurosym.core.rulebook import walk
from neurosym.datasets.metrics import count_matches
from neurosym.experiments.outcomes import SIDES, Guess, Outcome
from neurosym.pipeline import Reasoner, conclude


@dataclass(frozen=True)
class Answered:
    example: Example
    # None for a case that failed. Its follow-up question is worded only if the sides differ.
    answer: Answer | None
    outcome: Outcome

    @property
    def differs(self) -> bool:
        return self.answer is not None and _differ(self.answer, self.outcome.guesses)


def answer_all(
    reasoner: Reasoner,
    examples: Iterable[Example],
    sizes: Mapping[str, int] | None,
    report: Callable[[str], None],
) -> list[Answered]:
    """`sizes` gives each rule text's number of conditions. Without it, the answer's tree is counted."""
    found = []
    for number, example in enumerate(examples, 1):
        case = example.case
        try:
            answer, guesses = _sides(reasoner, example)
        except ModelError:
            raise
        except NeurosymError as error:
            report(f"error: case {number if case.id is None else case.id}: {error}")
            answer, guesses = None, dict.fromkeys(SIDES, Guess(None))
        own = len(list(answer.tree.conditions())) if answer and answer.tree else 0
        outcome = Outcome(
            case.rules.resolve() if answer and isinstance(case.rules, Path) else case.rules,
            own if sizes is None else sizes.get(str(case.rules), 0),
            example.decision,
            None if example.to_check is None else len(example.to_check),
            guesses,
            answer.agree if answer else None,
        )
        found.append(Answered(example, answer, outcome))
    return found


def _sides(reasoner: Reasoner, example: Example) -> tuple[Answer, dict[str, Guess]]:
    """An answer holds only the final confidence, so each side's own comes from the reading."""
    case = example.case
    prepared = reasoner._prepare(case)
    rulebook, reading, facts = reasoner._interpret(case, prepared)
    # Wording a follow-up question is slow, and only the answers that differ are shown.
    unworded = {name: value for name, value in prepared.options.items() if name != "phrase"}
    answer = conclude(case, rulebook, reading, facts, **unworded)
    # A side may ask about a condition that the final tree has dropped.
    texts = {node.id: node.text for node in walk(reading.result.rule)} if reading.result else {}
    texts |= {condition.id: condition.text for condition in answer.to_check}

    def guess(output: Output, confidence: float) -> Guess:
        asked = [texts.get(key, key) for key in output.to_check]
        return Guess(output.decision, confidence, len(asked), count_matches(example.to_check or (), asked))

    # Where the neural reasoner did not run, as for an irrelevant question, the sides share the answer.
    final = guess(Output(answer.decision, tuple(c.id for c in answer.to_check)), answer.confidence)
    guesses = dict.fromkeys(SIDES, final)
    if reading.neural and answer.neural and answer.symbolic:
        sure = reading.relevance * reading.neural.decisions[answer.neural.decision]
        alone = conclude(case, rulebook, replace(reading, neural=None), facts, max_explanations=0)
        guesses["neural"] = guess(answer.neural, sure)
        guesses["symbolic"] = guess(answer.symbolic, alone.confidence)
    if _differ(answer, guesses):
        answer = conclude(case, rulebook, reading, facts, **prepared.options)
    return answer, guesses


def _differ(answer: Answer, guesses: Mapping[str, Guess]) -> bool:
    return answer.agree is False or len({guess.label for guess in guesses.values()}) > 1
