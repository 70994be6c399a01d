import json
import re
import tomllib
from pathlib import Path

import pytest

from neurosym.experiments.design import read_study
from neurosym.models.entailment import EntailmentModule
from neurosym.training.recipe import read_recipe

RECIPES = Path(__file__).parents[3] / "recipes"
CONDNLI = """
format = 1
kind = "condnli"
precision = "fp32"
[model]
backbone = "{backbone}"
retriever = "{backbone}"
reasoning_width = 16
reasoning_layers = 1
[[stage]]
name = "all"
train = ["entailment", "reasoner"]
steps = 2
batch_size = 2
data = [{{ source = "condnli", count = 4 }}]
[[study.variant]]
name = "paper"
model = {{ adapted_layers = 1, rank = 2, encoder_layers = 1 }}
[[study.variant]]
name = "pairs"
model = {{ input = "pairs" }}
stage.all = {{ steps = 3 }}
[[study.test]]
name = "long"
source = "condnli"
count = 5
conditions = 9
min_conditions = 9
"""
SHARC = """
format = 1
precision = "fp32"
[model]
backbone = "{backbone}"
reasoning_width = 16
reasoning_layers = 1
[[stage]]
train = ["reasoner"]
steps = 2
data = [{{ source = "formulas", count = 4 }}]
[study]
seeds = [1, 2]
[[study.test]]
name = "sharc"
source = "sharc"
path = "sharc.json"
trees = "trees.json"
"""


def save(template, backbone):
    Path("study.toml").write_text(template.format(backbone=backbone.as_posix()))


def test_each_variant_is_trained_and_tested(cli, tiny_nli):
    save(CONDNLI, tiny_nli)
    run = cli("study", "study.toml", "-o", "out")
    assert run.status == 0 and run.out == Path("out/table.md").read_text()
    assert "step 2 of 2" in run.err and "step 3 of 3" in run.err
    rows = json.loads(Path("out/summary.json").read_text())["rows"]
    assert [(row["variant"], row["test"], row["cases"]) for row in rows] == [
        ("paper", "long", 5),
        ("pairs", "long", 5),
    ]
    own = json.loads(Path("out/pairs/seed-0/long/summary.json").read_text())
    assert own["neural"]["accuracy"] == rows[1]["neural"]["accuracy"]
    assert [row["conditions"] for row in own["by_conditions"]] == ["7-10"]


def test_a_rerun_gives_the_same_figures_without_the_encoder(cli, tiny_nli, monkeypatch):
    asked = {"snippet": "You can get a pass if you rent.", "question": "Can I get a pass?"}
    utterance = {"utterance_id": "u", **asked, "scenario": "I live here.", "answer": "Do you rent?"}
    Path("sharc.json").write_text(json.dumps([utterance]))
    tree = {**asked, "tree": {"ask": "Do you rent?", "yes": "Yes", "no": "No"}}
    Path("trees.json").write_text(json.dumps({"t": tree}))
    save(SHARC, tiny_nli)
    first = cli("study", "study.toml", "-o", "first", "--cache", "shared")
    monkeypatch.setattr(EntailmentModule, "run", None)
    second = cli("study", "study.toml", "-o", "second", "--cache", "shared")
    assert first.status == second.status == 0 and first.out == second.out and "±" in first.out
    assert Path("second/model/seed-2/sharc/differences.jsonl").exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[[study.", "[[other.", "no [study] table"),
        ('name = "pairs"', 'name = "../up"', "a name of its own"),
        ('name = "pairs"', 'name = "paper"', "a name of its own"),
        ("stage.all", "stage.some", "no setting 'some'"),
        ('input = "pairs"', 'input = "both"', "paper or pairs"),
        ("count = 5", "count = 0", "count must be above 0"),
        ("count = 5", 'path = "{{data}}/x"', "--data"),
        ("min_conditions = 9", "min_conditions = 10", "not 10 to 9"),
        ("\nconditions = 9", "\nconditions = 900", "fewer than 512"),
    ],
)
def test_a_faulty_study_is_explained_before_training(cli, tiny_nli, old, new, message):
    save(CONDNLI.replace(old, new), tiny_nli)
    run = cli("study", "study.toml", "-o", "out")
    assert run.status == 2 and message in run.err and not Path("out/paper").exists()


@pytest.mark.parametrize("path", sorted(RECIPES.rglob("*.toml")), ids=lambda p: str(p.relative_to(RECIPES)))
def test_every_recipe_can_be_read(path, tmp_path):
    text = path.read_text(encoding="utf-8")
    for name in re.findall(r'"\{data\}/([^"]+)"', text):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    if "study" in tomllib.loads(text):
        assert read_study(path, tmp_path).tests
    else:
        assert read_recipe(path, tmp_path).stages
    assert text.startswith("# NOT RUN") == (path.parent.name == "paper")
