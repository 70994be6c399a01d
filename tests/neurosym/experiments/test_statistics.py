from neurosym.experiments.outcomes import SIDES, Guess, Outcome
from neurosym.experiments.statistics import summarise


def outcome(rules, gold, said, conditions=1, wanted=None, confidence=1.0, offered=0, matched=0):
    guesses = {s: Guess(x, confidence, offered, matched) for s, x in zip(SIDES, said.split(), strict=True)}
    return Outcome(rules, conditions, gold, wanted, guesses, guesses["neural"] == guesses["symbolic"])


def test_figures_on_a_set_small_enough_to_count():
    summary = summarise(
        [
            outcome("a", "yes", "yes yes yes", 1, wanted=0, offered=1, confidence=0.95),
            outcome("a", "yes", "yes no yes", 2, offered=9, confidence=0.95),
            outcome("b", "yes", "no yes yes", 6, wanted=2, offered=1, matched=1, confidence=0.55),
            outcome("b", "no", "no yes yes", 5, wanted=1, offered=2, matched=1, confidence=0.55),
        ]
    )
    assert [summary[side]["accuracy"] for side in SIDES] == [75, 50, 75]
    assert [summary[side]["macro_accuracy"] for side in SIDES] == [83.3, 33.3, 50]
    assert [summary[side]["right_when_split"] for side in SIDES] == [66.7, 33.3, 66.7]
    assert [summary["final"][f"condition_{x}"] for x in ("precision", "recall", "f1")] == [50, 66.7, 57.1]
    assert (summary["final"]["mean_case_f1"], summary["final"]["calibration_error"]) == (44.4, 5)
    assert (summary["split"], summary["agreement"], summary["gain_over_symbolic"]) == (3, 25, 25)
    rows = [(row["conditions"], row["cases"], row["final"]["accuracy"]) for row in summary["by_conditions"]]
    assert rows == [("1", 1, 100), ("2", 1, 100), ("5-6", 2, 50)]
    assert summary["by_conditions"][2]["final"]["accuracy_interval"] is None


def test_intervals_draw_rule_texts_whole():
    def interval(rules):
        cases = [outcome(rules(n), "yes", "yes yes yes" if n % 2 else "no no no") for n in range(400)]
        return summarise(cases)["final"]["accuracy_interval"]

    low, high = interval(lambda n: n)
    assert 44 < low < 46 and 54 < high < 56
    assert interval(lambda n: n % 2) == [0, 100]
    assert interval(lambda n: "one text") is None


def test_a_failed_case_is_wrong_and_a_side_that_never_ran_has_no_figures():
    sure = Outcome("a", 1, "yes", None, dict.fromkeys(SIDES, Guess("yes", 1.0)), None)
    failed = Outcome("b", 0, "yes", None, dict.fromkeys(SIDES, Guess(None)), None)
    summary = summarise([sure, failed])
    assert (summary["failed"], summary["final"]["accuracy"], summary["final"]["calibration_error"]) == (
        1,
        50,
        0,
    )
    assert summary["neural"]["accuracy"] is summary["agreement"] is summary["final"]["condition_f1"] is None
