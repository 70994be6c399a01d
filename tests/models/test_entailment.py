import json
import shutil

import pytest
import torch

from neurosym import InputError, ModelError
from neurosym.models import backbone
from neurosym.models.entailment import EntailmentModule
from neurosym.models.treasoner import TReasoner

PAIRS = [("i live in wales " * n, "i have a car") for n in (1, 30, 3, 50)]


@torch.no_grad()
def test_batched_and_narrowed_logits_are_the_networks_own_in_our_order(tiny_nli):
    tokenizer, network, _ = backbone.load(tiny_nli, need_nli=True)
    alone = torch.cat([network(**tokenizer(*pair, return_tensors="pt")).logits for pair in PAIRS])
    assert torch.allclose(EntailmentModule(tiny_nli)(PAIRS)[0], alone[:, [2, 0, 1]], atol=1e-4)


def test_a_pair_that_is_too_long_is_refused_but_a_long_text_is_read_in_pieces(tiny_nli):
    module = EntailmentModule(tiny_nli)
    with pytest.raises(InputError, match="512 tokens"):
        module.judge([("i " * 600, "i")])
    ((starts, vectors),) = module.tokens(["i " * 600])
    assert starts.tolist() == list(range(0, 1200, 2)) and len(vectors) == 600


def test_labels_that_name_nothing_are_refused(tiny_nli, tmp_path):
    shutil.copytree(tiny_nli, tmp_path, dirs_exist_ok=True)
    config = json.loads((tmp_path / "config.json").read_text())
    config |= {"id2label": {str(i): f"LABEL_{i}" for i in range(3)}, "label2id": None}
    (tmp_path / "config.json").write_text(json.dumps(config))
    with pytest.raises(ModelError, match="LABEL_0"):
        TReasoner.load(tmp_path)


@pytest.mark.parametrize(
    ("fault", "message"), [("pickle", "Pickled"), ("cut", "could not be loaded"), ("gone", "config.json")]
)
def test_a_folder_that_cannot_be_used_is_named(tiny_nli, tmp_path, fault, message):
    shutil.copytree(tiny_nli, tmp_path, dirs_exist_ok=True)
    weights = tmp_path / "model.safetensors"
    if fault == "pickle":
        weights.rename(tmp_path / "pytorch_model.bin")
    elif fault == "cut":
        weights.write_bytes(weights.read_bytes()[:100])
    else:
        (tmp_path / "config.json").unlink()
    with pytest.raises(ModelError, match=message):
        TReasoner.load(tmp_path)


def test_a_hub_that_cannot_be_reached_is_a_clear_error(monkeypatch):
    def unreachable(*_, **__):
        raise ConnectionError

    monkeypatch.setattr("huggingface_hub.get_hf_file_metadata", unreachable)
    with pytest.raises(ModelError, match="could not be downloaded"):
        backbone.locate("example/not-in-the-cache")


def test_many_items_share_their_batches_and_keep_their_results(tiny_nli):
    module = EntailmentModule(tiny_nli)

    def work(word):
        try:
            return [module.judge([(word, hypothesis)])[0][0] for hypothesis in ("i am", "i live")]
        except InputError:
            return []

    words = ["ab", "cd", "ef"]
    alone = list(map(work, words))
    module.forget()
    calls = []
    module.network.register_forward_hook(lambda *_: calls.append(1))
    for found, expected in zip(module.together(work, words), alone, strict=True):
        assert found == pytest.approx(expected, abs=1e-4)
    assert len(calls) == 2
    assert list(map(len, module.together(work, ["gh", "a " * 600, "ij"]))) == [2, 0, 2]
