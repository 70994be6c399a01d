from dataclasses import replace

import pytest

from neurosym.core.case import Case, Turn
from neurosym.core.gap import GAP_FEATURES
from neurosym.core.graph import Fact
from neurosym.core.reading import NeuralReading, SoftReading, State
from neurosym.core.rulebook import Condition, Group, Result
from neurosym.decide import decide
from neurosym.gaps import find_gap, short_passage
from neurosym.grammar.files import parse_document

TEXT = "You get the grant if you rent and are a carer.\n\nThe grant is also open to retired lifeboat crew."
RESULT = Result(
    "grant", "You get the grant", Group("all", (Condition("rent", "you rent"), Condition("carer", "a carer")))
)
CREW = Turn("Are you retired lifeboat crew?", "Yes")


def gap(*turns, states=None, text=TEXT):
    case = Case(text, "Can I get the grant?", history=turns)
    return find_gap(case, RESULT, False, states or {}, short_passage(parse_document(text, "")))


def test_a_turn_about_unread_words_is_a_stray_with_those_words():
    found = gap(CREW)
    (stray,) = found.strays
    assert (stray.condition.text, stray.condition.line, stray.said) == ("retired lifeboat crew", 3, True)
    assert len(found.features) == GAP_FEATURES


def test_other_turns_are_no_strays():
    rents = {"rent": State(0.9, 0.0, 0.1, True, "history", "Do you rent? Yes")}
    assert gap(Turn("Do you rent?", "Yes"), states=rents) is None
    assert gap(Turn("Do you keep bees?", "Yes")) is None
    assert gap(replace(CREW, answer="I don't know")) is None
    assert gap(CREW, text=TEXT + "\n\nOur office is by the harbour." * 40) is None


def test_the_order_of_the_turns_makes_no_difference():
    other = Turn("Is the grant open?", "No")
    assert gap(CREW, other) == gap(other, CREW)


def answer(turn, decisions, **options):
    neural = NeuralReading(
        dict(zip(("yes", "no", "inquire"), decisions, strict=True)), {}, 1.0, gap(turn).strays
    )
    return decide(SoftReading(RESULT, neural=neural), **options)


@pytest.mark.parametrize("said", ["Yes", "No"])
@pytest.mark.parametrize(("wanted", "kind"), [("yes", "any"), ("no", "all")])
def test_a_stray_joins_the_tree_that_proves_the_neural_decision(said, wanted, kind):
    found = answer(replace(CREW, answer=said), (0.8, 0.1, 0.1) if wanted == "yes" else (0.1, 0.8, 0.1))
    assert (found.decision, found.symbolic.decision, found.agree) == (wanted, "inquire", False)
    assert (found.tree.kind, found.tree.value) == (kind, wanted == "yes")
    assert [(c.kind, c.text) for c in found.changes] == [("added", "retired lifeboat crew")]
    assert list(found.tree.conditions())[-1].value == (said == "Yes")


def test_a_stray_decides_nothing_on_a_narrow_margin_or_beside_facts():
    assert answer(CREW, (0.42, 0.18, 0.4)).decision == "inquire"
    assert answer(CREW, (0.8, 0.1, 0.1), facts=[Fact("rent", "rent=no", {"rent": False})]).decision == "no"
