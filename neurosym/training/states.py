"""Lessons on the state of one condition."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from neurosym.core.case import Example
from neurosym.core.lessons import StateLesson
from neurosym.core.person import Person
from neurosym.datasets import pairs
from neurosym.datasets.condnli import read_multinli
from neurosym.datasets.entries import Split
from neurosym.grammar.follow_ups import from_question
from neurosym.grammar.statements import about, affirm
from neurosym.history import yes_or_no

# The grammar leaves a conjunction unsplit where it is unsure, so some statements have two halves.
_JOINED_SHARE = 0.08
_LONGEST = 70


def from_bank(count: int, seed: int, split: Split) -> Iterator[StateLesson]:
    rng = Random(seed)
    earlier: pairs.Pair | None = None
    for pair in pairs.generate(count, seed, split):
        simple = (
            pair.statement.startswith("I ")
            and not affirm(pair.statement)[1]
            and len(pair.scenario.split()) < 25
        )
        if simple and earlier is not None and rng.random() < 3 * _JOINED_SHARE:
            yield _joined(earlier, pair, rng.choice(("or", "or", "and")))
        else:
            yield StateLesson((pair.scenario, pair.statement), pair.value)
        earlier = pair if simple else earlier


def _joined(first: pairs.Pair, second: pairs.Pair, conjunction: str) -> StateLesson:
    left, right = first.statement.rstrip(".").split(), second.statement.split()
    shared = 2 if left[1] == right[1] else 1
    decisive = conjunction == "or"
    values = (first.value, second.value)
    value = decisive if decisive in values else None if None in values else not decisive
    return StateLesson(
        (f"{first.scenario} {second.scenario}", " ".join([*left, conjunction, *right[shared:]])), value
    )


def from_multinli(path: Path) -> Iterator[StateLesson]:
    for relation, found in read_multinli(path).items():
        value = {"entailment": True, "contradiction": False}.get(relation)
        yield from (
            StateLesson(pair, value) for pair in found if len(" ".join(pair).split()) <= _LONGEST // 2
        )


def follow_ups(examples: Sequence[Example]) -> dict[tuple[str, str], list[str]]:
    """By rule text and question, every follow-up question that some example asks."""
    asked: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for example in examples:
        turns = (*example.case.history, *(example.evidence or ()))
        questions = [turn.question for turn in turns] + ([example.follow_up] if example.follow_up else [])
        asked[str(example.case.rules), example.case.question].update(dict.fromkeys(questions))
    return {key: list(questions) for key, questions in asked.items()}


def from_sharc(examples: Sequence[Example], seed: int) -> Iterator[StateLesson]:
    """A scenario settles its evidence, and leaves its rule's other follow-up questions open."""
    rng, asked = Random(seed), follow_ups(examples)
    for example in examples:
        case = example.case
        if not case.scenario or example.evidence is None or len(case.scenario.split()) > _LONGEST:
            continue
        values = {turn.question: yes_or_no(turn.answer) for turn in example.evidence}
        others = [q for q in asked[str(case.rules), case.question] if q not in values]
        # Most scenarios have no evidence, and are about something else altogether.
        if others and (values or rng.random() < 0.4):
            values[rng.choice(others)] = None
        for question, value in values.items():
            hypothesis, flipped = affirm(about(from_question(question), Person()))
            yield StateLesson((case.scenario, hypothesis), value if value is None else value != flipped)
