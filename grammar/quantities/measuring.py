"""Settle one limit from a scenario."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date

from neurosym.core.interval import Interval
from neurosym.core.person import Person
from neurosym.core.quantity import Limit
from neurosym.core.units import COUNT, DATE, dimension, is_currency, scale, split_period
from neurosym.grammar.quantities import lexicon
from neurosym.grammar.quantities.ages import could_be_age, person_claims, thing_claims
from neurosym.grammar.quantities.amounts import claim_for, nothing_at_all
from neurosym.grammar.quantities.arithmetic import Amount, Measurement, compare
from neurosym.grammar.quantities.claims import ALL_WORDS, SOME_WORDS, Claim
from neurosym.grammar.quantities.clock import length_claims, time_claims
from neurosym.grammar.quantities.conversion import convert
from neurosym.grammar.quantities.lexicon import CLOCK
from neurosym.grammar.quantities.likely import likely_claim
from neurosym.grammar.quantities.mentions import Mention, read_scenario
from neurosym.grammar.quantities.products import combined
from neurosym.grammar.quantities.target import Target, read_target
from neurosym.grammar.quantities.timing import (
    deadline_claims,
    gap_claims,
    onset_claims,
    remaining_claims,
    since_claims,
)

Entails = Callable[[Sequence[tuple[str, str]]], Sequence[float]]

_MOST_PROBES = 6
# One child over 5 does not quite prove that there is none under 5.
_NO_OTHERS = 0.8


def measure(
    statement: str, limit: Limit, scenario: str, *, person: Person, as_of: date, entails: Entails
) -> Measurement:
    """Find the value that the scenario gives the limit's quantity, and compare the two.

    `statement` is the condition, said of the scenario's person. `entails` gives the probability of entailment
    for (premise, hypothesis) pairs. It is called at most once, and only to learn what a number is about.
    """
    story, mentions = read_scenario(scenario, person)
    target = read_target(statement, limit, person)
    if target is None:
        return Measurement(defer=not mentions)
    found = combined(mentions, target)
    claims, numeric = _claims(target, found, as_of)
    confirmed = _confirmed(claims, limit, entails)
    if not confirmed and (likely := likely_claim(claims, target)):
        confirmed = [likely]
    confirmed = confirmed or [*onset_claims(target, found, as_of), *deadline_claims(target, found, as_of)]
    if confirmed:
        return _verdict(confirmed, target, found, as_of)
    # Only a number shows that there is more than so much of something.
    sized = dimension(split_period(limit.unit)[0]) in ("volume", "area") and limit.low is not None
    return nothing_at_all(target, story) or Measurement(defer=not numeric and not sized)


def _claims(target: Target, found: Sequence[Mention], as_of: date) -> tuple[list[Claim], bool]:
    """Give what the mentions may say of the quantity, and whether any is even of a kind that could."""
    if target.is_age or target.is_birth:
        of_thing = target.is_age and target.statement.holder not in ("", *lexicon.PEOPLE.values())
        of_thing &= not {"began", "start", "onset", "diagnose"} & target.keys
        claims = list((thing_claims if of_thing else person_claims)(target, found, as_of))
        return claims, bool(claims) or any(could_be_age(m) or _is_bare(m) for m in found)
    if target.limit.unit == CLOCK:
        return list(time_claims(target, found)), any(mention.phrase.unit == CLOCK for mention in found)
    if target.is_remaining:
        return list(remaining_claims(target, found, as_of)), bool(found)
    claims, numeric = list(length_claims(target, found)), False
    for mention in found:
        if amount := convert(mention, target, found, as_of):
            numeric = True
            claims += filter(None, [claim_for(mention, amount, target, as_of)])
        else:
            numeric |= _looks_alike(mention, target)
    return [*claims, *gap_claims(target, found, as_of), *since_claims(target, found, as_of)], numeric


def _is_bare(mention: Mention) -> bool:
    return not mention.phrase.unit and mention.previous in lexicon.COPULAS


def _looks_alike(mention: Mention, target: Target) -> bool:
    """Whether a model could take the mention for the quantity, though the two cannot be compared."""
    unit, wanted = (split_period(unit)[0] for unit in (mention.phrase.unit, target.limit.unit))
    if mention.is_age:
        return False
    if unit == CLOCK:
        return wanted in ("hours", "minutes")
    if is_currency(unit):
        return is_currency(wanted)
    if unit == DATE or mention.phrase.ago:
        return (wanted == DATE or dimension(wanted) == "time") and bool(mention.senses & target.keys)
    return dimension(unit) == dimension(wanted) or bool(mention.label & target.keys)


def _confirmed(claims: list[Claim], limit: Limit, entails: Entails) -> list[Claim]:
    """Keep the claims that need no probe, and those whose probe the scenario entails."""
    claims = [
        replace(claim, probe="")
        if claim.probe_only_to_meet and compare(claim.amount, limit)[0] is False
        else claim
        for claim in claims
    ]
    doubtful = sorted((claim for claim in claims if claim.probe), key=lambda claim: claim.threshold)
    if any(not claim.probe and not claim.partial for claim in claims):
        # The quantity has been found, so only a mention in the same words can be a rival to it.
        doubtful = [claim for claim in doubtful if claim.mention.corrects or claim.threshold < 0.5]
    doubtful = doubtful[:_MOST_PROBES]
    if len(claims) == 1 and doubtful and doubtful[0].threshold == SOME_WORDS:
        # With no rival, a mention that shares a word with the condition needs less from its probe.
        claims = doubtful = [replace(doubtful[0], threshold=ALL_WORDS)]
    pairs = [(claim.mention.story.passage(claim.mention.clause), claim.probe) for claim in doubtful]
    scores = dict(zip(map(id, doubtful), entails(pairs), strict=True)) if pairs else {}
    return [
        replace(claim, probability=min(claim.probability, 0.75 + scores[id(claim)] / 5))
        if claim.probe
        else claim
        for claim in claims
        if not claim.probe or scores.get(id(claim), 0.0) >= claim.threshold
    ]


def _verdict(claims: list[Claim], target: Target, found: Sequence[Mention], as_of: date) -> Measurement:
    limit = target.limit
    if target.witness is None and claims[-1].mention.corrects and not claims[-1].partial:
        claims = claims[-1:]
    outcomes = [_outcome(claim, limit) for claim in claims]
    evidence = "; ".join(dict.fromkeys(outcome.evidence for outcome in outcomes))
    if target.witness is not None:
        if proof := next((outcome for outcome in outcomes if outcome.value is target.witness), None):
            return proof
        if any(outcome.value is None for outcome in outcomes) or _some_unmentioned(claims, target, found):
            return Measurement(evidence=evidence)
        return Measurement(not target.witness, _NO_OTHERS, evidence)
    # A part or a bound that settles nothing is no rival to a value that does.
    telling = [
        o for o, claim in zip(outcomes, claims, strict=True) if o.value is not None or not claim.partial
    ]
    if total := _total(claims, target, found, as_of):
        value, arithmetic = compare(total, limit, calendar_slack=True)
        evidence += f"; together {arithmetic}"
        added = len(claims) > 1 and all(claim.mention.adds for claim in claims[1:])
        added |= len(claims) == 1 and _is_weekly_hours(target)
        if value is not None and (added or all(claim.partial for claim in claims)):
            return Measurement(value, 0.9, evidence)
        telling.append(Measurement(value, 0.9))
    if len({outcome.value for outcome in telling}) != 1 or telling[0].value is None:
        return Measurement(evidence=evidence)
    return Measurement(telling[0].value, min(outcome.probability for outcome in telling), evidence)


def _outcome(claim: Claim, limit: Limit) -> Measurement:
    value, arithmetic = compare(claim.amount, limit, calendar_slack=True)
    mention = claim.mention
    first, stop = (
        max(mention.clause.first, mention.phrase.first - 20),
        min(mention.clause.stop, mention.phrase.stop + 20),
    )
    return Measurement(value, claim.probability, f'"{mention.story.text(first, stop)}": {arithmetic}')


def _some_unmentioned(claims: list[Claim], target: Target, found: Sequence[Mention]) -> bool:
    """Whether somebody who could meet the limit has no age given: "three children, and one is 12"."""
    if target.statement.limit.quantity.startswith("age_either"):
        return len({claim.mention.holder for claim in claims}) < 2
    kind = target.statement.holder
    counts = [m.phrase.interval.low or 0 for m in found if kind in map(lexicon.PEOPLE.get, m.phrase.counted)]
    ranked = {claim.mention.holder for claim in claims} & {"eldest", "oldest", "youngest"}
    if any(target.limit.quantity.startswith(rank.replace("eldest", "oldest")) for rank in ranked):
        return False
    return (bool(ranked) and len(claims) < 2) or max(counts, default=0) > len(claims)


def _total(claims: list[Claim], target: Target, found: Sequence[Mention], as_of: date) -> Amount | None:
    """Add up amounts that may be parts of the quantity, such as two accounts, or a wage plus tips."""
    head = split_period(target.limit.unit)[0]
    if target.is_age or target.is_recency or target.anchor is not None:
        return None
    if not is_currency(head) and head != COUNT and dimension(head) != "time":
        return None
    parts = {claim.mention: claim.amount for claim in claims}
    sentences = {claim.mention.clause.sentence + later for claim in claims for later in (0, 1)}
    for mention in found:
        near = mention.clause.sentence in sentences
        if (
            mention not in parts
            and near
            and mention.adds
            and mention.clause.owner == claims[0].mention.clause.owner
        ):
            amount = convert(mention, target, found, as_of)
            claim = claim_for(mention, amount, target, as_of) if amount else None
            more_work = _is_weekly_hours(target) and mention.following != "of"
            # "and 18 months in Spain" goes on to something else, unless it is money of the same kind.
            if amount and claim and (not mention.continues or mention.money or more_work):
                parts[mention] = amount
    sizes = [
        amount.interval.times(scale(amount.unit)[1] / scale(target.limit.unit)[1])
        for amount in parts.values()
    ]
    restated = len({amount.unit for amount in parts.values()}) > 1 and not any(
        lexicon.ADDITIONS & {*m.before} for m in parts
    )
    if len(parts) < 2 or (
        restated and head != COUNT and len({m.clause.owner for m in parts}) == 1 and _close(sizes)
    ):
        return None
    if len(set(sizes)) == 1 and len({(m.clause.owner, m.senses, m.phrase.counted) for m in parts}) == 1:
        return None
    steps = " + ".join(mention.wording for mention in parts)
    return Amount(sizes[0], target.limit.unit, steps).then(sum(sizes[1:], sizes[0]), target.limit.unit)


def _is_weekly_hours(target: Target) -> bool:
    return target.limit.unit == "hours/week" and target.keys <= lexicon.WORKING


def _close(sizes: list[Interval]) -> bool:
    """Whether amounts are one amount said twice, as in "£2,000 a month, or £24,000 a year"."""
    ends = [size.low or size.high or 0 for size in sizes]
    return max(ends) * 9 <= min(ends) * 10
