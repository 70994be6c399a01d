from neurosym.datasets.sharc import Branch, Tree
from neurosym.training.alignment import align, from_tree, labels
from neurosym.training.readings import cue_reading


def labelled(text, root):
    reading = cue_reading(text)[1]
    alignment = align(*reading, from_tree(Tree("t", text, "Can I?", root, {})))
    gold = labels(*reading, [alignment], complete=False)
    return alignment, {
        (candidate.cue, candidate.text): choice.type for candidate, choice in gold.choices.items()
    }


def test_a_tree_corrects_a_type_and_says_nothing_of_items_that_it_skips():
    text = "You qualify if:\n- you rent\n- you own a boat\n- you vote"
    alignment, types = labelled(text, Branch("Do you rent?", True, Branch("Do you own a boat?", True, False)))
    assert alignment.exact and not alignment.negated
    assert [kind for (cue, _), kind in types.items() if cue == "if"] == ["any"]
    assert {text: kind for (cue, text), kind in types.items() if cue == "item"} == {
        "you rent": "required",
        "you own a boat": "required",
    }


def test_a_follow_up_may_ask_the_opposite_of_its_condition():
    alignment, _ = labelled(
        "You do not pay if you do not own a boat.", Branch("Do you own a boat?", True, False)
    )
    assert alignment.exact and alignment.negated
    assert alignment.decide({"Do you own a boat?": True}) is True and alignment.decide({}) is None
