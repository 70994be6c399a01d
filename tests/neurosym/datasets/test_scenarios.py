from random import Random

from neurosym.datasets.english import Voice
from neurosym.datasets.entries import load
from neurosym.datasets.people import Speaker, transferable
from neurosym.datasets.scenarios import Fact, manners, tell

ENTRIES = {entry.text: entry for entry in load().entries}
ASTHMA, EPILEPSY = ENTRIES["you have asthma"], ENTRIES["you have epilepsy"]


def told(facts, speaker):
    return {tell(facts, speaker, Random(seed), chatter=0) for seed in range(30)}


def test_one_negation_covers_a_list():
    assert told([Fact(ASTHMA, False, "list"), Fact(EPILEPSY, False, "list")], Speaker(Voice())) == {
        "I have no asthma or epilepsy.",
        "I have neither asthma nor epilepsy.",
        "I don't have asthma or epilepsy.",
    }


def test_a_doubt_never_spreads_over_another_fact():
    facts = [Fact(ASTHMA, None, "hedge"), Fact(EPILEPSY, True, "plain")]
    assert all("I have epilepsy." in text for text in told(facts, Speaker(Voice())))


def test_the_person_is_named_again_after_someone_else():
    facts = [Fact(ASTHMA, None, "other"), Fact(EPILEPSY, True, "plain")]
    texts = [text for text in told(facts, Speaker(Voice("Dad", "he"))) if text.endswith("has epilepsy.")]
    assert texts
    assert all(text.endswith("Dad has epilepsy.") for text in texts)


def test_only_a_passing_state_is_left_unknown_by_the_past():
    assert "past" in manners(ENTRIES["you smoke"], None)
    assert "past" not in manners(ENTRIES["you have a history of stroke"], None)


def test_a_fact_that_only_one_person_can_have_is_not_given_to_another():
    assert transferable(ASTHMA)
    assert not transferable(ENTRIES["you were driving at the time"])
