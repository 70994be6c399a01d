"""Scenario and statement pairs, for teaching an NLI model to judge one condition."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from random import Random

from neurosym.core.errors import InputError
from neurosym.datasets.amounts import instantiate
from neurosym.datasets.english import capital, clause, negated, speak, to_first
from neurosym.datasets.entries import GENERAL, Entry, Split, independent, load
from neurosym.datasets.people import draw_speaker
from neurosym.datasets.scenarios import Fact, can_deny, draw_fact, list_head, tell

MAX_WORDS = 49
MAX_SENTENCES = 4
_VALUES = (True, False, None)
# For each sentence of the bank that settles a condition, this many more pairs use forms, lists and the like.
_MADE_SHARE = 0.3
_DENIED_SHARE = 0.12


@dataclass(frozen=True)
class Pair:
    scenario: str
    statement: str
    # None when the scenario leaves the statement unknown.
    value: bool | None


def generate(count: int, seed: int, split: Split = "train") -> Iterator[Pair]:
    """Yield pairs, about a third with each value. Each pass judges every sentence of the split once."""
    if count < 0:
        raise InputError(f"The number of pairs cannot be negative, but it is {count}.")
    load(split)
    return islice(_passes(split, Random(f"pairs {seed}")), count)


def _passes(split: Split, rng: Random) -> Iterator[Pair]:
    bank = load(split)
    while True:
        entries = [*bank.entries, *(instantiate(quantity, rng) for quantity in bank.quantities)]
        for fact in _plan(entries, rng):
            yield _pair(fact, entries, rng)


def _plan(entries: list[Entry], rng: Random) -> list[Fact]:
    facts = {
        value: [Fact(entry, value, "bank", text) for entry in entries for text in entry.sentences(value)]
        for value in _VALUES
    }
    size = round(max(map(len, facts.values())) * (1 + _MADE_SHARE))
    for value, chosen in facts.items():
        while len(chosen) < size:
            fact = draw_fact(rng.choice(entries), value, rng, without=("bank",))
            if fact.manner != "bank":
                chosen.append(fact)
        rng.shuffle(chosen)
    return [fact for three in zip(*facts.values(), strict=True) for fact in rng.sample(three, 3)]


def _pair(fact: Fact, entries: list[Entry], rng: Random) -> Pair:
    entry = fact.entry
    speaker = draw_speaker(entry.domain, rng)
    others = _companions(fact, entries, rng)
    while True:
        scenario = tell(
            [fact, *others], speaker, rng, chatter=0.15 if others or fact.manner != "absent" else 1
        )
        sentences = len(re.findall(r"\.(?: |$)", scenario))
        if scenario and len(scenario.split()) <= MAX_WORDS and sentences <= MAX_SENTENCES:
            break
        others, speaker = others[:-1], replace(speaker, terse=False)
    text, value, parts = entry.text, fact.value, clause(entry.text)
    if parts and can_deny(entry) and rng.random() < _DENIED_SHARE:
        text, value = " ".join(negated(parts)), None if value is None else not value
    return Pair(scenario, capital(speak(to_first(text), speaker.voice)) + ".", value)


def _companions(fact: Fact, entries: list[Entry], rng: Random) -> list[Fact]:
    """Facts about other conditions, none of which bears on this one."""
    wanted = rng.choices((0, 1, 2, 3), (25, 38, 27, 10))[0]
    domains = (fact.entry.domain, GENERAL) if rng.random() < 0.5 else (fact.entry.domain,)
    pool = [entry for entry in entries if entry.domain in domains]
    # A list must often be there when it does not matter, or its presence would give the value away.
    head = list_head(fact.entry) if fact.manner in ("list", "absent") else None
    if head:
        pool, wanted = [entry for entry in pool if list_head(entry) == head], rng.choice((1, 2, 2))
    elif fact.manner == "absent":
        wanted = max(wanted, 1)
    chosen: list[Fact] = []
    for entry in rng.sample(pool, len(pool)):
        if len(chosen) == wanted:
            break
        if all(independent(entry, other.entry) for other in (fact, *chosen)):
            if head:
                chosen.append(Fact(entry, rng.random() < (0.7 if fact.value else 0.25), "list"))
            elif fact.manner == "form" and rng.random() < 0.7:
                chosen.append(draw_fact(entry, rng.random() < 0.5, rng, without=("bank", "plain", "list")))
            else:
                chosen.append(draw_fact(entry, rng.choice(_VALUES), rng, without=("absent",)))
    return chosen
