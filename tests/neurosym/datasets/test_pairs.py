import re
from collections import Counter

import pytest

from neurosym.core.errors import InputError
from neurosym.datasets import pairs
from neurosym.datasets.entries import load


@pytest.fixture(scope="module")
def sample():
    return list(pairs.generate(1200, 0, "validation"))


def test_the_seed_fixes_the_pairs(sample):
    assert list(pairs.generate(30, 0, "validation")) == sample[:30]
    assert list(pairs.generate(30, 1, "validation")) != sample[:30]


def test_values_are_balanced(sample):
    assert all(360 < count < 440 for count in Counter(pair.value for pair in sample).values())


def test_scenarios_are_short_and_free_of_markup(sample):
    for pair in sample:
        assert 0 < len(pair.scenario.split()) < 50
        assert not re.search("[~{}|]", pair.scenario + pair.statement)
        assert not re.search(r"\byour?\b", pair.statement)


def test_a_named_subject_is_named_in_the_scenario(sample):
    named = [(m[0], p) for p in sample if (m := re.match(r"Dad|Mr \w+|The patient|My client", p.statement))]
    assert len(named) > 30
    for name, pair in named:
        assert name.lower() in pair.scenario.lower(), pair


def test_one_pass_judges_every_sentence(monkeypatch):
    monkeypatch.setattr(pairs, "_pair", lambda fact, entries, rng: fact)
    wanted = {
        (e.text, v, s) for e in load("train").entries for v in (True, False, None) for s in e.sentences(v)
    }
    seen = Counter()
    for fact in pairs.generate(7000, 0):
        seen[fact.entry.text, fact.value, fact.sentence] += 1
        if len(seen) >= len(wanted) and wanted <= seen.keys():
            break
    assert {seen[key] for key in wanted} == {1}


def test_bad_arguments_are_refused_at_once():
    with pytest.raises(InputError, match="negative"):
        pairs.generate(-1, 0)
    with pytest.raises(InputError, match="split"):
        pairs.generate(1, 0, "dev")
