import sqlite3
from contextlib import closing

import pytest
import torch

from neurosym.core.errors import InputError
from neurosym.models import adapters
from neurosym.models.cache import OutputCache
from neurosym.models.entailment import EntailmentModule

PAIRS = [("i rent", "i have a car"), ("you are", "not"), ("i rent", "i have a car")]


@pytest.fixture
def cache(tmp_path):
    with closing(OutputCache(tmp_path / "outputs")) as cache:
        yield cache


def test_a_second_model_with_the_same_weights_does_not_run_its_network(tiny_nli, cache, monkeypatch):
    first, second = EntailmentModule(tiny_nli), EntailmentModule(tiny_nli)
    plain = first(PAIRS)
    cache.attach(first)
    cache.attach(second)
    fresh = [*first(PAIRS), *first.tokens(["i rent"], 1)[0]]
    monkeypatch.setattr(second, "run", None)
    assert all(map(torch.equal, fresh, [*second(PAIRS), *second.tokens(["i rent"], 1)[0]]))
    assert all(torch.allclose(a, b, atol=0.02) for a, b in zip(plain, fresh, strict=False))


def test_adapters_are_trained_past_the_cache_and_change_its_keys(tiny_nli, cache):
    module = EntailmentModule(tiny_nli)
    adapters.inject(module.network, 1, 2)
    cache.attach(module)
    assert module(PAIRS)[1].requires_grad
    before = module.requires_grad_(False)(PAIRS)[0]
    for name, parameter in module.named_parameters():
        parameter += 0.3 * (".lora_" in name)
    module.forget()
    assert not torch.allclose(before, module(PAIRS)[0], atol=1e-3)


def test_another_file_is_refused_and_left_alone(cache, tmp_path):
    (notes := tmp_path / "notes").write_text("Not a database, but longer than its header would be. " * 9)
    with closing(sqlite3.connect(cache.path)) as newer:
        newer.execute("pragma user_version = 2")
    for path in (notes, cache.path):
        before = path.read_bytes()
        with pytest.raises(InputError, match="cannot be used"):
            OutputCache(path)
        assert path.read_bytes() == before
