from dataclasses import replace

from neurosym.core.context import RELATIONS, Context, ContextLesson, ContextReading, Premise, Stated
from neurosym.datasets import condnli
from neurosym.experiments.contexts import compare_context
from neurosym.experiments.outcomes import SIDES


def perfect(lesson):
    states = [
        [x == "entailed", x == "contradicted", x not in ("entailed", "contradicted")]
        for x in lesson.conditions
    ]
    relations = [[float(own == relation) for relation in RELATIONS] for own in lesson.relations]
    labels = {x: float(x == lesson.label) for x in ("entailed", "contradicted", "neutral", "irrelevant")}
    return ContextReading(states, relations, labels, [float(x == "to_check") for x in lesson.conditions])


def test_a_perfect_reading_gives_the_gold_labels_on_every_side():
    for example in condnli.generate(100, 0, conditions=12):
        outcome = compare_context(example.lesson, perfect(example.lesson), 1.0)
        assert outcome.agree and all(map(outcome.is_right, SIDES))
        assert all(guess.offered == guess.matched == outcome.wanted for guess in outcome.guesses.values())


def test_the_surer_side_gives_the_final_label():
    context = Context((Premise((Stated("A", False),), "U", "all"),), ("a",), "u")
    lesson = ContextLesson(context, "entailed", ("entailed",), ("entailment",))
    reading = replace(perfect(lesson), labels={"entailed": 0.9, "contradicted": 0.1})
    for state, final in (([0.4, 0.6, 0.0], "entailed"), ([0.01, 0.99, 0.0], "contradicted")):
        outcome = compare_context(lesson, replace(reading, states=[state]), 1.0)
        assert [outcome.guesses[side].label for side in SIDES] == ["entailed", "contradicted", final]
        assert outcome.agree is False
