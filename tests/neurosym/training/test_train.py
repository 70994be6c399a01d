import json
import shutil
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from neurosym import InputError, ModelError, Reasoner
from neurosym.cli.main import main
from neurosym.models.training import loop
from neurosym.models.treasoner import TReasoner
from neurosym.training.kinds.treasoner import KIND
from neurosym.training.recipe import read_recipe
from neurosym.training.run import train

EXAMPLES = Path(__file__).parents[3] / "examples"


@pytest.fixture(scope="module")
def recipe(tmp_path_factory, tiny_recipe):
    folder = tmp_path_factory.mktemp("recipe")
    rules = "You can get it if you rent and you have a car."
    cases = [("I rent. I have a car.", "yes"), ("I have no car.", "no"), ("I rent.", "inquire")]
    rows = [
        {"rules_text": rules, "question": "Can I get it?", "scenario": s, "decision": d} for s, d in cases
    ]
    (folder / "cases.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (folder / "recipe.toml").write_text(tiny_recipe(precision="fp32", joint_steps=9))
    return folder / "recipe.toml"


@pytest.fixture(scope="module")
def trained(recipe, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    assert main(["train", str(recipe), "-o", str(folder)]) == 0
    return folder


def test_a_trained_folder_answers_with_both_sides(trained):
    answer = Reasoner.load(trained).ask(EXAMPLES / "grant.md", "Can I get the grant?", "I am a student.")
    assert answer.neural is not None and answer.symbolic is not None
    assert answer.agree == (not answer.disagreements)
    rows = [json.loads(line) for line in (trained / "metrics.jsonl").read_text().splitlines()]
    assert {(row["stage"], row["split"]) for row in rows} == {
        (a, b) for a in ("words", "joint") for b in ("train", "validation")
    }


def test_a_stopped_run_resumes_to_the_same_model(recipe, trained, tmp_path, monkeypatch):
    write = loop.write_checkpoint

    def stop(folder, checkpoint):
        if len(checkpoint.stages) == 2 and checkpoint.step == 6:
            raise KeyboardInterrupt
        write(folder, checkpoint)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(loop, "write_checkpoint", stop)
        train(read_recipe(recipe), tmp_path, print)
    said = []
    train(read_recipe(recipe), tmp_path, said.append)
    assert "Resuming stage joint after step 3." in said
    for name in ("treasoner.safetensors", "treasoner.json", "metrics.jsonl"):
        assert (tmp_path / name).read_bytes() == (trained / name).read_bytes(), name


def test_merged_adapters_equal_the_trained_ones(recipe, trained):
    model = KIND.build(read_recipe(recipe).model).eval()
    model.adapt()
    pairs = [("i rent", "i have a car")]
    before = model.entailment(pairs)[0]
    model.load_state_dict(load_file(trained / "treasoner.safetensors"), strict=False)
    after = model.entailment(pairs)[0]
    assert not torch.allclose(before, after, atol=1e-5)
    assert torch.allclose(TReasoner.load(trained).entailment(pairs)[0], after, atol=1e-5)


def test_a_changed_recipe_does_not_resume(recipe, trained, capsys):
    assert main(["train", str(recipe), "-o", str(trained), "--seed", "9"]) == 2
    assert "other settings or data" in capsys.readouterr().err


def further(recipe, trained, head):
    path = recipe.with_name("further.toml")
    path.write_text(
        f'format = 1\nprecision = "fp32"\nstart = "{trained.as_posix()}"\n{head}\n'
        '[[stage]]\ntrain = ["reasoner"]\nsteps = 2\ndata = [{ source = "formulas", count = 4 }]'
    )
    return read_recipe(path)


def test_a_start_keeps_the_parts_that_are_not_trained_again(recipe, trained, tmp_path):
    train(further(recipe, trained, 'fresh = ["reasoner"]\n[model]\nreasoning_width = 8'), tmp_path, print)
    before, after = (load_file(folder / "treasoner.safetensors") for folder in (trained, tmp_path))
    kept = [name for name in before if not name.startswith("reasoner")]
    assert any(".lora_B." in name and before[name].any() for name in kept)
    assert all(before[name].equal(after[name]) for name in kept)
    assert set(TReasoner.load(tmp_path).config.trained) == set(TReasoner.load(trained).config.trained)


def test_a_start_of_other_sizes_is_refused(recipe, trained, tmp_path):
    with pytest.raises(ModelError, match='fresh = \\["reasoner"\\]'):
        train(further(recipe, trained, "[model]\nreasoning_width = 8"), tmp_path, print)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [("treasoner.json", '{"format": 2}', "format is 2"), ("treasoner.safetensors", "x", "damaged")],
)
def test_a_model_that_cannot_be_read_is_named(trained, tmp_path, name, content, message):
    shutil.copytree(trained, tmp_path, dirs_exist_ok=True)
    (tmp_path / name).write_text(content)
    with pytest.raises(ModelError, match=message):
        TReasoner.load(tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "", "format = 1"),
        ("steps = 6", "steps = 0", "steps must be above 0"),
        ("steps = 6", "step = 6", "no setting 'step'"),
        ("rank = 2", 'rank = "two"', "rank cannot be 'two'"),
        ('"bank"', '"wiki"', "source must be one of"),
        ('"cases.jsonl" }', '"{data}/x" }', "--data"),
        ("format = 1", 'format = 1\nkind = "gpt"', "kind must be one of"),
        ("format = 1", 'format = 1\nstart = "nowhere"', "holds no trained model"),
        ('"bank",', '"bank", depth = 2,', "no setting 'depth'"),
        ("[model]", "[model", "line 4"),
    ],
)
def test_a_faulty_recipe_is_explained(recipe, old, new, message):
    faulty = recipe.with_name("faulty.toml")
    faulty.write_text(recipe.read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        read_recipe(faulty)
