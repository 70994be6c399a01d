import json

import pytest

from neurosym.core.case import Turn
from neurosym.core.errors import InputError
from neurosym.datasets import sharc

ROW = {
    "utterance_id": "u1",
    "snippet": "You get it if you rent.",
    "question": "Do I get it?",
    "answer": "Yes",
}


def saved(tmp_path, value):
    path = tmp_path / "data.json"
    path.write_text(value if isinstance(value, str) else json.dumps(value), encoding="utf-8")
    return path


def test_the_official_faults_are_taken(tmp_path):
    history = [{"followup_question": "Do you rent?", "followup_answer": "noe"}]
    evidence = [{"follow_up_question": "Are you 70?", "follow_up_answer": "yes "}]
    rows = [ROW | {"history": history, "evidence": evidence}, ROW | {"answer": "Do you rent?"}]
    first, second = sharc.read_examples(saved(tmp_path, rows))
    assert (first.case.id, first.decision, first.to_check) == ("u1", "yes", ())
    assert first.case.history == (Turn("Do you rent?", "No"),)
    assert first.evidence == (Turn("Are you 70?", "Yes"),)
    assert (second.decision, second.follow_up, second.evidence) == ("inquire", "Do you rent?", None)


def test_prediction_needs_no_labels(tmp_path):
    path = saved(tmp_path, json.dumps({key: value for key, value in ROW.items() if key != "answer"}))
    assert [case.question for case in sharc.read_cases(path)] == ["Do I get it?"]
    assert sharc.read_examples(path, require_labels=False)[0].to_check is None
    with pytest.raises(InputError, match='line 1: "answer"'):
        sharc.read_examples(path)


def test_a_file_may_exceed_the_limit_for_documents(tmp_path):
    assert len(sharc.read_examples(saved(tmp_path, [ROW | {"scenario": "x" * 6000}] * 1000))) == 1000


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ('[{"a":\n', "line 1, column 7"),
        ("[" * 100_000, "nested too deeply"),
        ([3], "entry 1: expected a JSON object"),
        ([ROW | {"snippet": 3}], '"snippet" must be text'),
        ([ROW | {"history": "no"}], "expected a list"),
        ([ROW | {"history": [{}]}], "follow_up_question"),
    ],
    ids=range(7),
)
def test_bad_files(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        sharc.read_examples(saved(tmp_path, content))


def test_trees(tmp_path):
    tree = {"ask": "Rent?", "yes": "Yes", "no": {"ask": "Old?", "yes": "Yes", "no": "No"}}
    (found,) = sharc.read_trees(
        saved(tmp_path, {"t": ROW | {"tree": tree, "spans": {"Rent?": ["you rent"]}}})
    )
    assert found.root == sharc.Branch("Rent?", True, sharc.Branch("Old?", True, False))
    assert found.spans == {"Rent?": ("you rent",)}
    with pytest.raises(InputError, match="tree t: each node"):
        sharc.read_trees(saved(tmp_path, {"t": ROW | {"tree": {"ask": "Rent?"}}}))


def test_the_split_takes_a_fifth_and_ignores_layout():
    texts = [f"Scheme {n} pays {n + 1} if {n + 2} apply." for n in range(1000)]
    assert 160 < sum(map(sharc.is_validation, texts)) < 240
    assert all(
        sharc.is_validation(text) == sharc.is_validation(f"# Title\n\n* {text.upper()}") for text in texts
    )


def test_predictions():
    assert sharc.prediction("u", "no", "Rent?") == {"utterance_id": "u", "answer": "No"}
    assert sharc.prediction("u", "inquire", "Rent?")["answer"] == "Rent?"
    assert sharc.prediction("u", "conflict", "yes")["answer"].endswith("?")
