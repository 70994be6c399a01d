import pytest

from neurosym.core.case import Case, Example, Turn
from neurosym.core.errors import InputError
from neurosym.datasets.sharc import Branch, Tree
from neurosym.experiments.gold_sets import count_conditions, with_gold_sets

# A and (B or C), or else D.
TREE = Tree(
    "t",
    "Rules",
    "Can I?",
    Branch("A?", Branch("B?", True, Branch("C?", True, False)), Branch("D?", True, False)),
    {},
)


def asked(follow_up, history=(), evidence=(), rules="Rules"):
    case = Case(rules, "Can I?", history=tuple(Turn(*turn) for turn in history))
    return Example(
        case, "inquire" if follow_up else "yes", None, tuple(Turn(*t) for t in evidence), follow_up
    )


@pytest.mark.parametrize(
    ("example", "gold"),
    [
        (asked("A?"), {"A?", "B?", "C?", "D?"}),
        (asked("B?", history=[("a ?", "Yes")]), {"B?", "C?"}),
        (asked("A?", evidence=[("B?", "Yes")]), {"A?", "D?"}),
        (asked(None, history=[("A?", "No"), ("D?", "Yes")]), set()),
    ],
)
def test_the_set_is_what_the_tree_can_still_reach(example, gold):
    (labelled,) = with_gold_sets([example], [TREE])
    assert sorted(labelled.to_check) == sorted(gold)


def test_a_question_that_cannot_change_the_answer_is_gold_only_where_the_label_asks_it():
    idle = Branch("B?", Branch("C?", True, False), Branch("C?", True, False))
    tree = Tree("t", "Rules", "Can I?", Branch("A?", idle, Branch("D?", False, False)), {})
    first, second = with_gold_sets([asked("A?"), asked("D?", [("A?", "No")])], [tree])
    assert (first.to_check, second.to_check) == (("A?", "C?"), ("D?",))


def test_an_utterance_without_a_tree_gets_no_set():
    stray = asked("E?", rules="Other rules")
    assert with_gold_sets([asked("A?"), stray], [TREE])[1].to_check is None
    with pytest.raises(InputError, match="None of the follow-up trees"):
        with_gold_sets([stray], [TREE])


def test_conditions_are_the_different_follow_ups_on_a_rule_text():
    examples = [asked("A?"), asked("E?", [("F?", "No")], rules="Other"), asked("f?", rules="Other")]
    assert count_conditions(examples, [TREE]) == {"Rules": 4, "Other": 2}
