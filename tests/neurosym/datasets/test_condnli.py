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


def solved_from_letters(context):
    facts = {fact.split()[-1].upper(): not fact.startswith("not") for fact in context.facts}
    label, labels = "irrelevant", []
    for premise in context.premises:
        known = [facts[c.text] != c.negated if c.text in facts else None for c in premise.conditions]
        unknown = "not_mentioned"
        if premise.result == context.question.split()[-1].upper():
            label = "neutral"
            if not context.question.startswith("maybe"):
                settling = premise.type == "any"
                holds = settling if settling in known else None in known or not settling
                label = "entailed" if holds != context.question.startswith("not") else "contradicted"
                unknown = "implied" if settling in known else "to_check"
        labels += [{True: "entailed", False: "contradicted", None: unknown}[value] for value in known]
    return label, tuple(labels)


def test_labels_follow_from_the_paper_inputs():
    examples = list(condnli.generate(300, 0))
    lessons = [example.lesson for example in examples]
    assert all((x.label, x.conditions) == solved_from_letters(x.context) for x in lessons)
    assert {x.label for x in lessons} == {"entailed", "contradicted", "neutral", "irrelevant"}
    assert len({label for x in lessons for label in x.conditions}) == 5
    assert {e.generated.example.decision for e in examples} == {"yes", "no", "inquire", "irrelevant"}


def test_short_examples_use_every_letter_of_long_ones():
    assert len({name for e in condnli.generate(100, 0) for name in e.generated.states}) == 20


def test_pools_share_no_premise(tmp_path):
    pairs = condnli.read_multinli(saved(tmp_path, 400))
    train, held = (condnli.pool(pairs, split) for split in ("train", "validation"))
    for relation, found in pairs.items():
        assert held[relation] and sorted([*train[relation], *held[relation]]) == sorted(found)
    assert [len(found) for found in condnli.pool(pairs, "train", 30).values()] == [10, 10, 10]


def test_the_number_of_conditions():
    assert {len(e.generated.states) for e in condnli.generate(100, 0)} == {1, 2, 3, 4, 5, 6}
    assert {len(e.generated.states) for e in condnli.generate(5, 0, conditions=45, min_conditions=45)} == {45}


def test_all_seeds_share_the_fixed_templates():
    examples = [example for seed in (0, 1) for example in condnli.generate(40, seed, templates=5)]
    contexts = [example.lesson.context for example in examples]
    assert len({(c.premises, frozenset(c.facts), c.question) for c in contexts}) == 5


def test_the_nli_form_fills_the_same_templates(tmp_path):
    for letters, words in zip(
        condnli.generate(50, 3), condnli.generate(50, 3, nli=saved(tmp_path, 200)), strict=True
    ):
        assert (words.lesson.label, words.lesson.conditions) == (
            letters.lesson.label,
            letters.lesson.conditions,
        )
        context = words.lesson.context
        for fact in context.facts:
            relation, number = fact.split()
            assert [stated.text for _, stated in context.conditions].count(f"It's p{number}.") == 1
            assert relation != "neutral"
        assert sum(f.startswith("contra") for f in context.facts) == sum(
            f.startswith("not") for f in letters.lesson.context.facts
        )


def test_bad_input(tmp_path):
    with pytest.raises(InputError, match="1 or more"):
        condnli.generate(1, 0, conditions=0)
    with pytest.raises(InputError, match="labelled neutral"):
        condnli.generate(1, 0, nli=saved(tmp_path, 2))
    with pytest.raises(InputError, match="too few"):
        list(condnli.generate(1, 0, min_conditions=6, nli=saved(tmp_path, 4)))
