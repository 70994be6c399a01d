"""Nested rules in varied prose, with scenarios, gold readings and labels from the solver."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

from neurosym.core.case import Case, Example, Turn
from neurosym.core.errors import InputError
from neurosym.core.rulebook import conditions
from neurosym.datasets.amounts import instantiate
from neurosym.datasets.documents import thing, write
from neurosym.datasets.english import capital, question, speak, to_first
from neurosym.datasets.entries import GENERAL, Bank, Entry, Outcome, Split, independent, load
from neurosym.datasets.generated import Generated, solve
from neurosym.datasets.people import draw_speaker
from neurosym.datasets.scenarios import Fact, draw_fact, tell
from neurosym.datasets.shapes import Rule, Shaper, draw_values

_IRRELEVANT_SHARE = 0.1
_HISTORY_SHARE = 0.25
_SIZES = (1, 2, 2, 3, 3, 3, 4, 4, 5, 5, 6, 7, 8)


def generate(count: int, seed: int, split: Split = "train") -> Iterator[Generated]:
    """Yield cases, each on a document of its own. The two splits share no condition and no result."""
    if count < 0:
        raise InputError(f"The number of cases cannot be negative, but it is {count}.")
    bank = load(split)
    names = (f"nested-{split}-{seed}-{number}" for number in range(count))
    return (_case(name, bank, Random(name)) for name in names)


def _case(name: str, bank: Bank, rng: Random) -> Generated:
    domain = rng.choice(bank.outcomes).domain
    outcomes = [outcome for outcome in bank.outcomes if outcome.domain == domain]
    rng.shuffle(outcomes)
    sizes = [rng.choice(_SIZES) for _ in range(rng.choices((1, 2, 3), (6, 3, 1))[0])]
    entries = {entry.id: entry for entry in _independent_entries(bank, domain, sum(sizes) + 3, rng)}
    shaper = Shaper(list(entries.values()), rng)
    rules: list[Rule] = []
    for outcome, size in zip(outcomes, sizes, strict=False):
        if shaper.unused:
            rules.append(shaper.rule(outcome, min(size, len(shaper.unused))))
    text, rulebook = write(rules, rng)

    asked = rng.randrange(len(rules))
    everything = {c.id: c for c in conditions(*(result.rule for result in rulebook.results))}
    values: dict[str, bool | None] = {key: rng.choice((True, False, *[None] * 8)) for key in everything}
    values |= draw_values(rules[asked].node, rng.choice((True, False, None)), rng)
    if rng.random() < _IRRELEVANT_SHARE:
        result, negated = None, False
        absent = [ask for outcome in outcomes[len(rules) : len(rules) + 1] for ask in outcome.asks[:1]]
        asking = rng.choice([*rules[asked].outcome.unanswered, *absent])
    else:
        result = rulebook.results[asked]
        asking, negated = _question(rules[asked].outcome, rng)

    in_play = [condition.id for condition in conditions(rules[asked].node)]
    answered = []
    if rng.random() < _HISTORY_SHARE:
        answered = [key for key in in_play if values[key] is not None and rng.random() < 0.6]
        rng.shuffle(answered)
    states = {key: None if key in answered else value for key, value in values.items()}
    facts = [_fact(entries[key], value, key in in_play, rng) for key, value in states.items()]
    facts += [draw_fact(entry, rng.random() < 0.5, rng) for entry in shaper.unused[:2] if rng.random() < 0.2]
    speaker = draw_speaker(domain, rng)
    case = Case(
        text,
        capital(speak(asking, speaker.voice)),
        tell(facts, speaker, rng),
        _turns(answered, entries, values),
        id=name,
    )
    answer = solve(result, negated, values)
    open_ids = [condition.id for condition in answer.to_check]
    example = Example(
        case,
        answer.decision,
        to_check=tuple(everything[key].text for key in open_ids),
        evidence=_turns([key for key, value in states.items() if value is not None], entries, values),
        follow_up=capital(question(entries[open_ids[0]].text)) if open_ids else None,
    )
    return Generated(example, rulebook, result, negated, states)


def _independent_entries(bank: Bank, domain: str, count: int, rng: Random) -> list[Entry]:
    def wanted(entry: Entry) -> bool:
        return entry.domain == domain or (entry.domain == GENERAL and rng.random() < 0.3)

    pool = [entry for entry in bank.entries if wanted(entry)]
    pool += [instantiate(quantity, rng) for quantity in bank.quantities if wanted(quantity.entry)]
    rng.shuffle(pool)
    chosen: list[Entry] = []
    for entry in pool:
        if len(chosen) < count and all(independent(entry, other) for other in chosen):
            chosen.append(entry)
    return chosen


def _question(outcome: Outcome, rng: Random) -> tuple[str, bool]:
    """A first-person question, and whether its answer is yes when the outcome does not hold."""
    plain = [question(outcome.text)]
    opposite = list(outcome.asks_opposite)
    if granted := thing(outcome):
        plain += [
            f"{verb} {granted}?" for verb in ("are you eligible for", "do you qualify for", "will you get")
        ]
        opposite.append(f"{rng.choice(('are you ineligible for', 'are you excluded from'))} {granted}?")
    wordings = rng.choices((plain, outcome.asks, opposite, outcome.asks_detail), (35, 35, 20, 10))[0]
    return to_first(rng.choice(wordings)), wordings is opposite


def _fact(entry: Entry, value: bool | None, in_play: bool, rng: Random) -> Fact:
    if value is None and rng.random() < (0.6 if in_play else 0.95):
        return Fact(entry, None, "absent")
    return draw_fact(entry, value, rng)


def _turns(
    keys: Sequence[str], entries: Mapping[str, Entry], values: Mapping[str, bool | None]
) -> tuple[Turn, ...]:
    return tuple(Turn(capital(question(entries[key].text)), "Yes" if values[key] else "No") for key in keys)
