import pytest
import torch

from neurosym import InputError, ModelError, Reasoner
from neurosym.core.case import Case
from neurosym.core.reading import Thresholds
from neurosym.datasets import scenes
from neurosym.models.devices import choose_device, cpu_has_bf16
from neurosym.models.entailment import EntailmentModule
from neurosym.models.linear import IntegerLinear, has_integer_products
from neurosym.models.treasoner import TReasoner

# The longest reaches the distances that DeBERTa puts in buckets.
PAIRS = [(f"i live in {place} " * n, "i have a car") for n in (1, 30, 3, 50) for place in ("wales", "leeds")]


def frozen(folder, monkeypatch, bf16=False):
    monkeypatch.setattr("neurosym.models.tuned.cpu_has_bf16", lambda: bf16)
    module = EntailmentModule(folder, need_nli=False)
    module.freeze()
    return module


@torch.no_grad()
@pytest.mark.parametrize("onednn", [True, False])
def test_the_packed_encoder_is_the_networks_own_function(tiny_nli, monkeypatch, onednn):
    if not onednn:
        monkeypatch.setattr(torch.ops, "mkldnn", None, raising=False)
    plain, packed = EntailmentModule(tiny_nli), frozen(tiny_nli, monkeypatch)
    assert packed.arithmetic == "float32 packed"
    torch.testing.assert_close(packed(PAIRS), plain(PAIRS), atol=1e-4, rtol=0)
    texts = ["i " * 600, "i live", ""]
    for layer in (0, 1, -1):
        torch.testing.assert_close(packed.tokens(texts, layer), plain.tokens(texts, layer), atol=1e-4, rtol=0)


@pytest.mark.parametrize("bf16", sorted({False, cpu_has_bf16()}))
def test_a_pair_is_judged_the_same_in_any_batch(tiny_nli, monkeypatch, bf16):
    module = frozen(tiny_nli, monkeypatch, bf16)
    alone = torch.cat([module([pair])[0] for pair in PAIRS])
    torch.testing.assert_close(module(PAIRS)[0], alone, atol=1e-6, rtol=0)


@pytest.mark.skipif(not has_integer_products(), reason="this CPU has no kernel for 8-bit products")
class TestQuantised:
    @torch.no_grad()
    def test_a_channel_that_is_always_large_costs_no_precision(self):
        torch.manual_seed(0)
        layer, x = torch.nn.Linear(64, 32), torch.randn(40, 64)
        x[:, 3] += 500
        quantised = IntegerLinear(layer)
        torch.testing.assert_close(quantised(x), layer(x), atol=0.05, rtol=0)
        assert quantised(x[:1]).equal(quantised(x)[:1])

    def test_only_a_pair_near_a_threshold_is_read_again_in_floats(self, tiny_nli, monkeypatch):
        exact = frozen(tiny_nli, monkeypatch)(PAIRS)[0]
        entailed, contradicted, _ = exact[0].softmax(-1).tolist()
        far, near = EntailmentModule(tiny_nli), EntailmentModule(tiny_nli)
        far.freeze(Thresholds(0.9999, 0.9999))
        near.freeze(Thresholds(entailed, contradicted))
        assert not far(PAIRS)[0][0].equal(exact[0])
        torch.testing.assert_close(far(PAIRS)[0], exact, atol=0.2, rtol=0)
        torch.testing.assert_close(near(PAIRS)[0][0], exact[0], atol=1e-6, rtol=0)

    def test_the_default_model_settles_what_the_untuned_one_does(self, default):
        pairs = [(pair.scenario, pair.statement) for pair in list(scenes.load())[::150]]
        tuned = default._model
        assert "int8" in tuned.arithmetic
        found, plain = (model.entailment.judge(pairs) for model in (tuned, TReasoner.load()))
        assert [tuned.thresholds.value(*p[:2]) for p in found] == [
            tuned.thresholds.value(*p[:2]) for p in plain
        ]


def test_other_encoders_and_the_untuned_path_run_through_transformers(tiny_encoder, tiny_nli, monkeypatch):
    assert frozen(tiny_encoder, monkeypatch).arithmetic == "float32 cpu"
    monkeypatch.setenv("NEUROSYM_UNTUNED", "1")
    assert frozen(tiny_nli, monkeypatch).arithmetic == "float32 cpu"


def test_cases_answered_together_keep_their_answers_and_their_errors(tiny_nli):
    rules = "You can get the grant if you rent and you have a car."
    cases = [
        Case(rules, "Can I get the grant?", scenario) for scenario in ("I rent.", "I own a car.", "I am 9.")
    ]
    cases.insert(2, Case(rules, "Can I get the grant?", facts={"nonsense": True}))
    together = Reasoner.load(tiny_nli)._answer_many(cases)
    assert isinstance(together.pop(2), InputError)
    reasoner = Reasoner.load(tiny_nli)
    alone = [reasoner._answer(case) for case in reversed(cases) if not case.facts]
    assert [answer.to_dict() for answer in together] == [answer.to_dict() for answer in reversed(alone)]


def test_a_device_is_chosen_or_refused(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert choose_device() == "cpu"
    with pytest.raises(ModelError, match="has none"):
        choose_device("cuda")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    assert [choose_device(name) for name in (None, "cpu", "cuda:1")] == ["cuda", "cpu", "cuda:1"]
    with pytest.raises(ModelError, match="has 2"):
        choose_device("cuda:2")
    with pytest.raises(InputError, match="gpu"):
        Reasoner.load(device="gpu")
