import pytest

from neurosym.core.case import Case, Example, Turn
from neurosym.core.errors import InputError
from neurosym.datasets.sharc import add_irrelevant, remove_shortcuts


def family(thing, first, second):
    """Every node of the tree for "first or second"."""
    rules, question = f"{thing}: {first} or {second}.", f"Can I get {thing}?"
    paths = [("", "inquire"), ("Y", "yes"), ("N", "inquire"), ("NY", "yes"), ("NN", "no")]
    for path, decision in paths:
        answers = [{"Y": "Yes", "N": "No"}[letter] for letter in path]
        history = tuple(map(Turn, (f"Are you {first}?", f"Are you {second}?"), answers))
        yield Example(Case(rules, question, "Hello.", history), decision, evidence=())


EXAMPLES = [*family("firewood", "old", "ill"), *family("parking", "local", "licensed")]


def decision_from_history(case):
    own = [turn.answer for turn in case.history if turn.question[8:-1] in case.rules]
    return "yes" if "Yes" in own else "no" if len(own) == 2 else "inquire"


def test_irrelevant_questions_come_from_other_rules():
    made = add_irrelevant(EXAMPLES, 4, seed=0)
    assert made[:10] == EXAMPLES
    assert len({example.case.id for example in made[10:]}) == 40
    assert all(e.decision == "irrelevant" and e.case.question[10:-1] not in e.case.rules for e in made[10:])
    assert (
        {bool(e.case.scenario) for e in made[10:]}
        == {bool(e.case.history) for e in made[10:]}
        == {True, False}
    )


def test_irrelevant_questions_need_two_subjects_and_a_sane_share():
    with pytest.raises(InputError, match="different subjects"):
        add_irrelevant(EXAMPLES[:5], 1, seed=0)
    with pytest.raises(InputError, match="0 or more"):
        add_irrelevant(EXAMPLES, float("nan"), seed=0)


def test_labels_still_follow_from_the_changed_histories():
    lengths, last_answers = set(), set()
    for seed in range(50):
        for old, new in zip(EXAMPLES, remove_shortcuts(EXAMPLES, seed), strict=True):
            assert decision_from_history(new.case) == new.decision == old.decision
            lengths.add(len(new.case.history) - len(old.case.history))
            if new.decision == "no":
                last_answers.add(new.case.history[-1].answer)
    assert {-1, 0, 1} <= lengths
    assert last_answers == {"Yes", "No"}


def test_a_bare_irrelevant_question_gets_a_scenario():
    bare = Example(Case(EXAMPLES[0].case.rules, "Can I fish?"), "irrelevant")
    assert remove_shortcuts([*EXAMPLES, bare], 0)[-1].case.scenario == "Hello."
