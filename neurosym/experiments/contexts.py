"""The three sides on CondNLI, in the paper's labels. The solver and the cross-check are the pipeline's."""

from collections.abc import Collection

from neurosym.core.answer import Answer
from neurosym.core.context import RELATIONS, Context, ContextLesson, ContextReading, Relation, paper_label
from neurosym.core.reading import NeuralReading, SoftReading, State
from neurosym.core.rulebook import Condition, Group, Result
from neurosym.decide import decide
from neurosym.experiments.outcomes import Guess, Outcome


def compare_context(lesson: ContextLesson, reading: ContextReading, neural_weight: float) -> Outcome:
    gold = {n for n, label in enumerate(lesson.conditions) if label == "to_check"}
    label = max(reading.labels, key=reading.labels.__getitem__)
    said = {"neural": (label, reading.labels[label], {n for n, p in enumerate(reading.to_check) if p > 0.5})}
    chance, at, relation = _asked_about(reading)
    for side, weight in (("symbolic", None), ("final", neural_weight)):
        answer = Answer("irrelevant", 1.0)
        if relation in ("entailment", "contradiction"):
            answer = _solve(lesson.context, reading, at, relation == "contradiction", weight)
        asked = {int(condition.id) for condition in answer.to_check}
        said[side] = (paper_label(relation, answer.decision), chance * answer.confidence, asked)
    return Outcome(
        lesson.context.premises,
        len(lesson.conditions),
        lesson.label,
        len(gold),
        {
            side: Guess(name, sure, len(asked), len(asked & gold))
            for side, (name, sure, asked) in said.items()
        },
        said["neural"][::2] == said["symbolic"][::2],
    )


def _asked_about(reading: ContextReading) -> tuple[float, int, Relation | None]:
    """The most probable premise and relation, given that the question is about one premise at most."""
    options: list[tuple[float, int, Relation | None]] = [(1.0, 0, None)]
    for at, (*related, unrelated) in enumerate(reading.relations):
        options += [(p / max(unrelated, 1e-12), at, r) for p, r in zip(related, RELATIONS, strict=False)]
    odds, at, relation = max(options, key=lambda option: option[0])
    return odds / sum(option[0] for option in options), at, relation


def _solve(context: Context, reading: ContextReading, at: int, negated: bool, weight: float | None) -> Answer:
    """With no `weight`, the solver decides from the states alone."""
    own = {n: stated for n, (place, stated) in enumerate(context.conditions) if place == at}
    premise = context.premises[at]
    rule = Group(premise.type, tuple(Condition(str(n), str(stated)) for n, stated in own.items()))
    states = {}
    for n in own:
        entailed, contradicted, unknown = chances = reading.states[n]
        value = (True, False, None)[chances.index(max(chances))]
        states[str(n)] = State(entailed, contradicted, unknown, value, "scenario")
    neural = None if weight is None else _neural(reading, own, weight)
    soft = SoftReading(Result("result", premise.result, rule), negated, states=states, neural=neural)
    return decide(soft, max_explanations=0)


def _neural(reading: ContextReading, own: Collection[int], weight: float) -> NeuralReading:
    """The paper has no label for an open answer. An answer is open when it has a condition to check."""
    is_open = max(reading.to_check[n] for n in own)
    yes, no = reading.labels["entailed"], reading.labels["contradicted"]
    says_yes = yes / (yes + no) if yes + no else 0.5
    decisions = {"yes": says_yes * (1 - is_open), "no": (1 - says_yes) * (1 - is_open), "inquire": is_open}
    return NeuralReading(decisions, {str(n): reading.to_check[n] for n in own}, weight)
