import json
import subprocess
import sys
from pathlib import Path

import pytest

from neurosym import InputError, ModelError, Reasoner
from neurosym.cli.main import main

EXAMPLES = Path(__file__).parents[2] / "examples"
TOLL = "rules 1\nresult free: You do not have to pay the toll\n  bus: You drive a bus"


def test_a_rules_file_with_facts_and_a_question_loads_neither_torch_nor_spacy():
    program = f"""
import sys, neurosym
ask = neurosym.Reasoner.load().ask
questions = ["", "Do I have to pay?", "Am I exempt?", "When does the library open its garden?"]
print([ask({TOLL!r}, q, facts={{"bus": True}}).decision for q in questions])
print(sorted({{"torch", "spacy"}} & set(sys.modules)))
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == "['yes', 'no', 'yes', 'irrelevant']\n[]"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"rules": 5}, "Path or rule text"),
        ({"scenario": 5}, "scenario must be text"),
        ({"scenario": "x" * 100_001}, "limit is 100,000"),
        ({"history": ["yes"]}, "Each turn"),
        ({"facts": {"buss": True}, "scenario": "I drive."}, "Did you mean bus"),
        ({"result": "fre"}, "free"),
        ({"as_of": "soon"}, "as_of"),
    ],
)
def test_bad_arguments_are_named_before_a_model_is_needed(arguments, message):
    with pytest.raises(InputError, match=message):
        Reasoner.load("./nowhere").ask(**{"rules": TOLL} | arguments)


def test_a_missing_model_is_a_model_error():
    with pytest.raises(ModelError, match="does not exist"):
        Reasoner.load("./nowhere").ask(TOLL, scenario="I drive a bus.")


def test_a_plain_nli_model_gives_no_neural_side_and_facts_beat_answers(tiny_nli):
    history = [{"question": "Do you rent?", "answer": "no"}]
    ask = Reasoner.load(tiny_nli).ask
    assert ask("You get it if you rent.", "Do I get it?", history=history).decision == "no"
    answer = ask("You get it if you rent.", "Do I get it?", history=history, facts={"rent": True})
    assert (answer.decision, answer.neural, answer.agree) == ("yes", None, None)


def test_a_relevant_passage_that_is_no_rule_is_one_opaque_condition(tiny_nli):
    ask = Reasoner.load(tiny_nli).ask
    text = "Mooring permits follow the harbour custom."
    answer = ask(text, "Can I get a mooring permit?", "I have a boat.")
    assert answer.decision == "inquire" and any("could not be read" in w for w in answer.warnings)
    assert ask(text, "Can I get a mooring permit?", facts={answer.to_check[0].id: False}).decision == "no"
    assert ask(text, "How do I renew my passport?").decision == "irrelevant"


def test_sharc_is_predicted_and_scored_in_its_own_format(tiny_nli, tmp_path, capsys):
    base = {
        "snippet": "You can get it if you rent.",
        "question": "Can I get it?",
        "scenario": "",
        "history": [],
    }
    told = [{"follow_up_question": "Do you rent?", "follow_up_answer": "Yes"}]
    rows = [
        base | {"utterance_id": "a", "answer": "Do you rent?"},
        base | {"utterance_id": "b", "answer": "No", "history": told},
    ]
    (path := tmp_path / "dev.json").write_text(json.dumps(rows))
    common = [str(path), "--dataset", "sharc", "--model", str(tiny_nli)]
    assert main(["predict", *common, "-o", str(tmp_path / "out.json")]) == 0
    assert json.loads((tmp_path / "out.json").read_text()) == [
        {"utterance_id": "a", "answer": "Do you rent?"},
        {"utterance_id": "b", "answer": "Yes"},
    ]
    assert main(["evaluate", *common, "--json"]) == 0
    scores = json.loads(capsys.readouterr().out)
    assert (scores["micro"], scores["macro"], scores["bleu_4"], scores["bleu_cases"]) == (
        50.0,
        50.0,
        100.0,
        1,
    )


def test_a_scenario_that_is_not_english_is_warned_of(tiny_nli):
    scenario = "Je suis locataire et je vis dans une maison avec des enfants."
    answer = Reasoner.load(tiny_nli).ask("You get it if you rent.", "Do I get it?", scenario)
    assert any("English" in warning for warning in answer.warnings)
