import re
from fractions import Fraction
from random import Random

from neurosym.datasets.amounts import instantiate
from neurosym.datasets.entries import load


def holds(limit, value):
    if limit.low is not None:
        return value > limit.low if limit.low_strict else value >= limit.low
    return value < limit.high if limit.high_strict else value <= limit.high


def test_stated_values_lie_on_the_side_of_their_label():
    rng, checked = Random(0), 0
    for quantity in load().quantities * 20:
        entry = instantiate(quantity, rng)
        for value in (True, False):
            for sentence in entry.sentences(value):
                if found := re.search(r"(\d[\d,]*)(k\b)?", sentence):
                    number = Fraction(found[1].replace(",", "")) * (1000 if found[2] else 1)
                    assert holds(entry.limit, number) is value, (entry.text, sentence)
                    checked += 1
    assert checked > 3000


def test_a_remark_settles_every_limit():
    quantity = next(q for q in load().quantities if "I'm teetotal" in q.below)
    for seed in range(20):
        entry = instantiate(quantity, Random(seed))
        assert "I'm teetotal" in entry.sentences(entry.limit.high is not None)
