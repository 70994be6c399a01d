"""Find what a scenario says of somebody's or something's age, or of a date of birth."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from neurosym.core.interval import Interval
from neurosym.core.units import DATE
from neurosym.grammar.quantities import lexicon
from neurosym.grammar.quantities.arithmetic import date_before, elapsed, show
from neurosym.grammar.quantities.claims import SOME_WORDS, Claim
from neurosym.grammar.quantities.clauses import SELF
from neurosym.grammar.quantities.conversion import as_date, stated, time_ago
from neurosym.grammar.quantities.lexicon import PEOPLE, THINGS, sense, stem
from neurosym.grammar.quantities.likely import is_about
from neurosym.grammar.quantities.mentions import Mention
from neurosym.grammar.quantities.target import Target, same_person


def could_be_age(mention: Mention) -> bool:
    return mention.is_age or _is_birth(mention)


def _is_birth(mention: Mention) -> bool:
    dated = (mention.phrase.unit == DATE and not mention.phrase.yearless) or mention.phrase.ago
    nearest = [word for word in mention.lead if lexicon.is_content(word)][-3:]
    return dated and "born" in map(sense, nearest) and not {"gave", "give", "given"} & {*mention.lead}


def person_claims(target: Target, found: Sequence[Mention], as_of: date) -> Iterator[Claim]:
    wanted = _wanted(target)
    rest = target.keys - {sense(word) for word in wanted} - {"age", "ag", "old", "born", "adult"}
    if target.limit.quantity == "age":
        rest = frozenset()
    at_event = bool(rest) and target.is_age and _is_at_event(target)
    for mention in found:
        if not could_be_age(mention) or mention.unreal:
            continue
        holder = mention.holder if mention.is_age else mention.clause.owner
        if not any(same_person(holder, who) or (who == "person" and holder in PEOPLE) for who in wanted):
            continue
        if (
            holder != SELF
            and mention.clause.owner not in (SELF, holder)
            and not same_person(mention.clause.owner, holder)
        ):
            continue  # somebody else's child
        claim = _age_claim(mention, target, as_of, at_event)
        if claim and rest:
            wording = mention.wording if mention.is_age else show(claim.amount.interval, claim.amount.unit)
            if not at_event:
                wording = target.story.scan.wording(target.statement.phrase)
            probe = target.saying(wording)
            only_to_meet = not at_event and "person" not in wanted
            if only_to_meet and rest <= {sense(word) for word in mention.lead + mention.after}:
                probe = ""
            claim = replace(claim, probe=probe, threshold=SOME_WORDS, probe_only_to_meet=only_to_meet)
        if claim:
            yield claim


def _wanted(target: Target) -> list[str]:
    """Whose age will do: SELF, or a noun."""
    statement = target.statement
    if target.is_birth:
        return [target.owner]
    if not statement.holder or statement.holder not in PEOPLE.values():
        return [SELF]
    nouns = [word for word in map(target.story.word, statement.about) if PEOPLE.get(word) == statement.holder]
    return (nouns[-1:] or ["person"]) + [SELF] * statement.limit.quantity.startswith("age_either")


def _is_at_event(target: Target) -> bool:
    """Whether the age is taken at some event, as in "you were under 18 when you arrived"."""
    first = target.story.scan.tokens[target.statement.phrase.first]
    return (
        first.kind in ("WHEN", "FROM")
        or target.after[:1] in (["when"], ["at"], ["on"])
        or target.before[-1:] == ["at"]
    )


def _age_claim(mention: Mention, target: Target, as_of: date, at_event: bool) -> Claim | None:
    if not mention.is_age:
        if at_event or mention.negated:
            return None
        amount = as_date(mention, as_of) if target.is_birth else time_ago(mention, target, as_of)
        return Claim(mention, amount) if amount else None
    amount = stated(mention, as_of)
    ages, partial = amount.interval, False
    if mention.negated:
        # "not yet 18" is under 18.
        opposite = (
            Interval(high=ages.low, high_strict=True)
            if "yet" in mention.before + mention.after
            else ages.complement()
        )
        if opposite is None:
            return None
        amount = amount.then(opposite, amount.unit, " denied")
    elif mention.future:
        amount, partial = (
            amount.then(Interval(high=ages.high, high_strict=True), amount.unit, " in future"),
            True,
        )
    elif _is_past(mention) and not at_event:
        amount, partial = (
            amount.then(Interval(ages.low, None, ages.low_strict), amount.unit, " in the past"),
            True,
        )
    if target.is_birth:
        amount = date_before(replace(amount, interval=_inclusive(amount.interval)), as_of, completed=True)
    return Claim(mention, amount, partial=partial)


def _inclusive(ages: Interval) -> Interval:
    whole = ages.completed()
    return Interval(whole.low, None if whole.high is None else whole.high - 1)


def _is_past(mention: Mention) -> bool:
    """Whether this is an age that somebody once was. "Turned 67 last week" is still the present age."""
    clause = mention.clause
    times = [p for p in mention.story.phrases(clause) if p.ago or p.unit == DATE]
    if any(p.unit == "years" or (p.unit == DATE and not p.yearless) for p in times):
        return True
    when = "when" in mention.before or mention.story.word(clause.stop) == "when"
    since = {"since", "until", "from"} & {*mention.before} or (
        mention.previous == "at" and len(mention.before) > 2
    )
    was = {"was", "were"} & {*mention.before[-3:]}
    return bool(
        since
        or (when and not {"am", "is"} & {*mention.before})
        or (was and not times and "birthday" not in mention.after)
    )


def thing_claims(target: Target, found: Sequence[Mention], as_of: date) -> Iterator[Claim]:
    noun = target.statement.holder
    for mention in found:
        if mention.unreal or mention.negated or mention.future:
            continue
        if _is_holder_of_role(mention, noun):
            yield Claim(mention, replace(stated(mention, as_of), unit=mention.phrase.unit or "years"))
            continue
        if mention.is_age:
            holder = mention.holder
            if holder == SELF or holder in PEOPLE or holder in lexicon.DESCRIPTIONS:
                continue
            claim = Claim(mention, stated(mention, as_of))
        elif made := _age_from_origin(mention, target, found, as_of):
            claim = made
            things = [
                word for word in mention.lead + mention.after if word in THINGS or stem(word) == stem(noun)
            ]
            holder = things[0] if things else mention.story.thing_before(mention.phrase.first)
        else:
            continue
        general = THINGS.get(noun) == noun and THINGS.get(holder) == noun
        bare = holder == "it" and (not mention.is_age or is_about(mention, [noun]))
        if stem(holder) == stem(noun) or general or bare:
            yield claim
        elif mention.is_age and (holder not in THINGS or THINGS.get(noun) in (None, THINGS[holder])):
            wording = mention.wording.replace("-", " ")
            yield replace(claim, probe=f"The {noun} is {wording}.", threshold=SOME_WORDS)


def _is_holder_of_role(mention: Mention, noun: str) -> bool:
    """Whether this is the age of whoever the noun stands for: "The host is 44", "I'm 33 and the host"."""
    if noun in THINGS:
        return False
    if not mention.is_age:
        alone = not any(map(lexicon.is_content, mention.after)) and not mention.phrase.unit
        return alone and mention.before[-2:] == [noun, "is"]
    story = mention.story
    for clause in story.clauses if mention.holder == SELF and not _is_past(mention) else ():
        words = story.words(clause.first, clause.stop)
        if words[-1:] == [noun] and clause.owner == SELF and "the" in words:
            opening = words[: words.index("the")]
            if opening[-1:] in (["am"], ["be"]) or (
                opening == ["and"] and clause.first == mention.phrase.stop
            ):
                return True
    return False


def _is_model_year(mention: Mention, target: Target) -> bool:
    """Whether a year is that of "a 2012 Ford" or "my 2019 van"."""
    if THINGS.get(target.statement.holder) != "vehicle" or mention.phrase.unit != DATE:
        return False
    make = mention.story.is_name(mention.phrase.stop) and {"is", "'s", "drive"} & {*mention.before}
    named = make or mention.following in ("model", "plate") or THINGS.get(mention.following) == "vehicle"
    return mention.previous in ("a", *lexicon.POSSESSIVES) and bool(named)


def _age_from_origin(mention: Mention, target: Target, found: Sequence[Mention], as_of: date) -> Claim | None:
    """Count a thing's age from when it was made or bought. One bought second-hand is at least that old."""
    verbs = set(map(stem, mention.lead))
    if _is_model_year(mention, target) or mention.lead[-3:-1] == ["first", "registered"]:
        verbs = {*lexicon.MAKING}
    amount = time_ago(mention, target, as_of) if verbs & (lexicon.MAKING | lexicon.BUYING) else None
    if amount is None or mention.clause.owner != SELF:
        return None
    event = {sense(word) for word in target.after if lexicon.is_content(word)}
    start = as_date(mention, as_of)
    for other in found:
        if (
            start
            and other is not mention
            and other.senses & event
            and other.phrase.unit == DATE
            and not other.phrase.yearless
        ) and (age := elapsed(start.interval, other.phrase.interval, target.limit.unit)):
            amount = start.then(age, target.limit.unit, f" to {other.wording}")
    if {"second", "secondhand", "used", "refurbished"} & {*mention.lead, *mention.after}:
        return Claim(mention, amount.then(Interval(amount.interval.low), amount.unit), partial=True)
    return Claim(mention, amount, probability=0.85 if verbs & lexicon.BUYING else 0.95)
