import pytest

from neurosym.core.errors import InputError
from neurosym.datasets.entries import independent, load


def entry(text):
    return next(entry for entry in load().entries if entry.text == text)


def test_every_condition_has_three_true_three_false_and_two_near_sentences():
    assert len(load().entries) > 400
    for found in load().entries:
        assert (len(found.true), len(found.false), len(found.near)) == (3, 3, 2), found.text
        assert len({*found.true, *found.false, *found.near}) == 8, found.text


def test_ids_are_unique():
    bank = load()
    ids = [item.id for item in (*bank.entries, *bank.outcomes, *(q.entry for q in bank.quantities))]
    assert len(ids) == len(set(ids))


@pytest.mark.parametrize("part", ["entries", "quantities", "outcomes"])
def test_the_splits_partition_the_bank(part):
    train, validation, whole = (set(getattr(load(split), part)) for split in ("train", "validation", None))
    assert train | validation == whole
    assert not train & validation
    assert 0.1 < len(validation) / len(whole) < 0.25


def test_an_unknown_split_is_refused():
    with pytest.raises(InputError, match="'test'"):
        load("test")


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("you own your home", "you are a council tenant", False),
        ("you are married", "your partner is working", False),
        ("you have children", "you shared your PIN", False),  # "my son knows my PIN"
        ("you have asthma", "you have asthma", False),
        ("you have asthma", "you take a statin", True),
    ],
)
def test_independence(first, second, expected):
    assert independent(entry(first), entry(second)) is expected
    assert independent(entry(second), entry(first)) is expected
