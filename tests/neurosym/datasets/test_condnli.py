import json

import pytest

from neurosym.core.errors import InputError
from neurosym.datasets import condnli


def saved(tmp_path, count):
    labels = ("entailment", "contradiction", "neutral", "-")
    rows = [
        {
            "sentence1": f"It 's p{n} .",
            "sentence2": f"{labels[n % 4]} {n}",
            "gold_label": labels[n % 4],
            "tokenized": True,
        }
        for n in range(count)
    ]
    path = tmp_path / "nli.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    return path


def solved_from_letters(example):
    asked = example.question.split()[-1].upper()
    premise = next((premise for premise in example.context if premise.result == asked), None)
    if premise is None or example.question.startswith("maybe"):
        return "neutral" if premise else "irrelevant", ()
    facts = {fact.split()[-1].upper(): not fact.startswith("not") for fact in example.facts}
    known = [
        facts[c.split()[-1]] != c.startswith("not") for c in premise.conditions if c.split()[-1] in facts
    ]
    waiting = tuple(c for c in premise.conditions if c.split()[-1] not in facts)
    settling = premise.type == "any"
    holds, waiting = (settling, ()) if settling in known else (bool(waiting) or not settling, waiting)
    return "entailed" if holds != example.question.startswith("not") else "contradicted", waiting


def test_labels_follow_from_the_paper_inputs():
    examples = list(condnli.generate(300, 0))
    assert all((e.label, e.unsatisfied) == solved_from_letters(e) for e in examples)
    assert {e.label for e in examples} == {"entailed", "contradicted", "neutral", "irrelevant"}
    assert {e.generated.example.decision for e in examples} == {"yes", "no", "inquire", "irrelevant"}


def test_the_number_of_conditions():
    assert {len(e.generated.states) for e in condnli.generate(100, 0)} == {1, 2, 3, 4, 5, 6}
    assert {len(e.generated.states) for e in condnli.generate(5, 0, conditions=45, min_conditions=45)} == {45}


def test_all_seeds_share_the_fixed_templates():
    examples = [example for seed in (0, 1) for example in condnli.generate(40, seed, templates=5)]
    assert len({(e.context, frozenset(e.facts), e.question) for e in examples}) == 5


def test_the_nli_form_fills_the_same_templates(tmp_path):
    for letters, words in zip(
        condnli.generate(50, 3), condnli.generate(50, 3, nli=saved(tmp_path, 200)), strict=True
    ):
        assert (words.label, words.generated.states) == (letters.label, letters.generated.states)
        for fact in words.facts:
            relation, number = fact.split()
            found = [
                c for premise in words.context for c in premise.conditions if c.endswith(f"It's p{number}.")
            ]
            assert len(found) == 1
            assert relation != "neutral"
        assert sum(f.startswith("contra") for f in words.facts) == sum(
            f.startswith("not") for f in letters.facts
        )


def test_bad_input(tmp_path):
    with pytest.raises(InputError, match="1 or more"):
        condnli.generate(1, 0, conditions=0)
    with pytest.raises(InputError, match="labelled neutral"):
        condnli.generate(1, 0, nli=saved(tmp_path, 2))
    with pytest.raises(InputError, match="too few"):
        list(condnli.generate(1, 0, min_conditions=6, nli=saved(tmp_path, 4)))
    with pytest.raises(InputError, match="fewer than 100"):
        condnli.generate(1, 0, conditions=1, templates=100)
