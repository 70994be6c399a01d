"""Trains a tiny fusion-in-decoder model on four questions, and uses it in each command."""

import json

import pytest

from neurosym.cli.main import main
from neurosym.datasets.conditionalqa.splits import is_validation
from neurosym.models.spans import load_span_reader

CONDITION = "<li>you have a car & a van</li>"
CONTENTS = ["<h2>Pass</h2>", "<p>You can get a pass if:</p>", CONDITION, "<p>It costs 7 a day.</p>"]
QUESTIONS = [("Can I get a pass?", [["yes", [CONDITION]]]), ("How much do I pay?", [["7 a day", []]])]
RECIPE = """
format = 1
kind = "conditionalqa"
precision = "fp32"
[model]
backbone = "{backbone}"
rank = 4
reasoning_width = 16
reasoning_layers = 1
[[stage]]
name = "cues"
train = ["reasoner"]
steps = 5
batch_size = 2
data = [{{ source = "conditionalqa", task = "conditions", {files} }}]
[[stage]]
name = "joint"
train = ["network", "reasoner", "multi"]
steps = 40
batch_size = 2
learning_rate = 0.02
data = [{{ source = "conditionalqa", {files} }}]
[[calibration]]
source = "conditionalqa"
path = "questions.json"
documents = "documents.json"
"""


def write(path, value):
    path.write_text(json.dumps(value), encoding="utf-8")
    return str(path)


@pytest.fixture(scope="module")
def folder(tmp_path_factory, tiny_t5):
    folder = tmp_path_factory.mktemp("conditionalqa")
    urls = [next(u for n in range(99) if is_validation(u := f"page-{n}") == side) for side in (False, True)]
    write(folder / "documents.json", [{"url": url, "title": "Passes", "contents": CONTENTS} for url in urls])
    rows = [
        {"url": url, "scenario": "I am 70.", "question": asked, "answers": answers, "evidences": CONTENTS[1:]}
        for url in urls
        for asked, answers in QUESTIONS
    ]
    write(folder / "questions.json", [{"id": f"q{n}", **row} for n, row in enumerate(rows)])
    files = 'path = "questions.json", documents = "documents.json"'
    (folder / "recipe.toml").write_text(RECIPE.format(backbone=tiny_t5, files=files))
    assert main(["train", str(folder / "recipe.toml"), "-o", str(folder / "model")]) == 0
    return folder


@pytest.fixture
def options(folder, tiny_nli):
    return [
        "--dataset",
        "conditionalqa",
        "--documents",
        str(folder / "documents.json"),
        "--model",
        str(tiny_nli),
    ]


def test_the_three_losses_are_learnt_together(folder):
    rows = [json.loads(line) for line in (folder / "model" / "metrics.jsonl").read_text().splitlines()]
    losses = {key.rpartition(" ")[2]: value for key, value in rows[-1].items() if ":" in key}
    assert set(losses) == {"label", "condition", "decode"}
    assert max(losses.values()) < 0.5


def test_the_trained_folder_is_a_span_reader(folder):
    span, *_ = load_span_reader(folder / "model")("How much do I pay?", "I am 70.", ["It costs 7 a day."])
    assert "It costs 7 a day."[span.start : span.end] == "7 a day"


def test_predict_takes_unlabelled_questions_and_goes_on_past_a_missing_page(
    folder, options, tmp_path, capsys, monkeypatch
):
    # Nothing of the pipeline's answer is written, so it must not be run.
    monkeypatch.delattr("neurosym.pipeline.Reasoner._answer")
    rows = json.loads((folder / "questions.json").read_text())[:2]
    rows = [{key: row[key] for key in ("id", "url", "question", "scenario")} for row in rows]
    questions = write(tmp_path / "test.json", [{"id": "lost", "url": "gone", "question": "Can I?"}, *rows])
    out = tmp_path / "out.json"
    assert main(["predict", questions, *options, "--span-model", str(folder / "model"), "-o", str(out)]) == 1
    assert "none with the url gone" in capsys.readouterr().err
    assert json.loads(out.read_text()) == [
        {"id": "lost", "answers": []},
        *({"id": f"q{n}", "answers": answers} for n, (_, answers) in enumerate(QUESTIONS)),
    ]


def test_evaluate_gives_the_official_scores_beside_the_pipelines(folder, options, capsys):
    command = ["evaluate", str(folder / "questions.json"), *options, "--span-model", str(folder / "model")]
    assert main([*command, "--validation", "--json"]) == 0
    scores = json.loads(capsys.readouterr().out)
    assert (scores["cases"], scores["f1_with_conditions"], scores["condition_recall"]) == (2, 100, 100)
    assert scores["conditional"]["cases"] == scores["extractive"]["cases"] == 1
    assert scores["without_threshold"]["em"] == 100
    assert set(scores["pipeline"]) == set(scores["without_threshold"])


def test_compare_takes_the_data_set(folder, options, tmp_path):
    assert main(["compare", str(folder / "questions.json"), *options, "-o", str(tmp_path)]) == 0
    assert json.loads((tmp_path / "summary.json").read_text())["cases"] == 4


def test_the_documents_are_needed_and_never_written_over(folder, options, capsys):
    questions, documents = str(folder / "questions.json"), str(folder / "documents.json")
    assert main(["evaluate", questions, "--dataset", "conditionalqa"]) == 2
    assert "--documents" in capsys.readouterr().err
    assert main(["predict", questions, *options, "-o", documents]) == 2
    assert "also the input" in capsys.readouterr().err
