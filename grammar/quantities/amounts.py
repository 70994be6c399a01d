"""Judge whether a mention of money, a time, a count, a date or a measure is about a limit's quantity."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from fractions import Fraction
from itertools import pairwise

from neurosym.core.interval import Interval
from neurosym.core.units import COUNT, DATE, dimension, is_currency, scale, split_period
from neurosym.grammar.quantities import lexicon
from neurosym.grammar.quantities.arithmetic import (
    Amount,
    Measurement,
    compare,
    elapsed,
    show,
)
from neurosym.grammar.quantities.claims import ALL_WORDS, NO_WORDS, SOME_WORDS, Claim
from neurosym.grammar.quantities.clauses import SELF, Story
from neurosym.grammar.quantities.conversion import as_date, period_nearby
from neurosym.grammar.quantities.lexicon import MONEY, PEOPLE, THINGS, is_content, sense, stem
from neurosym.grammar.quantities.mentions import Mention
from neurosym.grammar.quantities.target import Target, same_person

_OWED = {"debt", "loan", "mortgage"}
_LATER = ("after", "later", "afterwards", "of", "from", "following")


def claim_for(mention: Mention, amount: Amount, target: Target, as_of: date) -> Claim | None:
    """None if the words show that the mention is about something else, or is not stated as true."""
    planned = "will" in target.before or target.limit.unit == DATE or "notice" in target.after
    unreal = mention.unreal and not (target.is_sought and mention.is_wish)
    planned |= target.is_sought and not {"back", "next"} & {*mention.before}
    if unreal or mention.former or (mention.future and not planned) or _opposed(mention, target):
        return None
    if _has_ended(mention, target):
        return None
    if _is_lack(mention, target):
        return Claim(mention, amount, probability=0.93)
    if mention.is_change and not lexicon.CHANGES & {*map(stem, target.before), *map(stem, target.after)}:
        return None
    if mention.negated and not target.denies:
        opposite = amount.interval.complement()
        if opposite is None:
            return None
        amount = amount.then(opposite, amount.unit, " denied")
    claim = Claim(mention, amount, target.saying(_wording(mention, target)), NO_WORDS)
    judged = _money(claim, target) if is_currency(target.limit.unit) else _other(claim, target)
    return _in_window(judged, target, as_of) if judged else None


def _has_ended(mention: Mention, target: Target) -> bool:
    """Whether a time that would run to today is cut short: "I was hired in 2019 and left in 2020"."""
    story = mention.story
    if (
        target.is_recency
        or target.limit.unit == DATE
        or not (mention.phrase.ago or mention.phrase.unit == DATE)
    ):
        return False
    later = story.words(mention.clause.stop, story.sentence(mention.clause).stop)
    return mention.phrase.form != "range" and any(
        stem(word) in lexicon.ENDING and one in ("and", "but", "then") for one, word in pairwise(later)
    )


def _is_lack(mention: Mention, target: Target) -> bool:
    """Whether "no power for two days" is how long "the power was off"."""
    lacking = mention.before[-3:-2] in (["no"], ["without"]) and mention.previous == "for"
    named = lacking and sense(mention.before[-2]) in target.keys and same_owner(mention, target)
    return named and bool(lexicon.LACKING & {*target.before}) and dimension(target.limit.unit) == "time"


def _other(claim: Claim, target: Target) -> Claim | None:
    mention = claim.mention
    if not same_owner(mention, target) or _elsewhere(mention, target):
        return None
    head = split_period(target.limit.unit)[0]
    if head == COUNT:
        return _count(claim, target)
    if head != DATE and dimension(head) not in ("time", "working_days") and _is_labelled(mention, target):
        return _certain(claim)
    # "a 3 year contract" is the length of the contract.
    attributive = mention.previous in ("a", "an") and head != DATE and is_content(mention.following)
    if target.limit.unit == "hours/week" and _is_working_week(mention, target):
        return _certain(claim)
    named = mention.senses & target.keys or any(lexicon.suggests(mention.following, w) for w in target.words)
    if attributive and not named:
        return None
    if target.is_ahead and not target.is_recency and mention.is_offset:
        if not mention.is_ahead and mention.phrase.form != "relative":
            return None
        if mention.is_ahead and _is_warning(mention, target):
            return _certain(claim)
    if target.limit.unit == "hours" and target.anchor is None:
        return _hours(claim, target)
    if (
        target.anchor is not None
        and _is_delay(mention, target)
        and (not target.is_recency or mention.following == "before")
    ):
        return _certain(claim)
    return _by_overlap(claim, target)


def _is_working_week(mention: Mention, target: Target) -> bool:
    """Whether both speak of working hours and of nothing else, as "I'm on a 16-hour contract" does."""
    words = [word for word in mention.lead + mention.after if says_more(word, mention.story)]
    said = {sense(word) for word in words}
    stated = bool(said) or mention.phrase.form == "product" or mention.previous in ("do", "does")
    return bool(target.keys) and stated and not mention.negated and target.keys | said <= lexicon.WORKING


def _is_warning(mention: Mention, target: Target) -> bool:
    """Whether the words plainly give how early the act was: "I cancelled a week ahead"."""
    acts = {sense(word) for word in target.before if is_content(word)} & target.keys
    acts = {"tell", "ask", "request"} if "notice" in target.after else acts
    event = [word for word in mention.after[1:] if says_more(word, mention.story) and word != "advance"]
    agreed = (not event or shares_word(event, target.after)) and not {"was", "were"} & {*mention.before}
    return bool(acts & {*map(sense, mention.before[:3])}) and agreed and not mention.negated


def _is_labelled(mention: Mention, target: Target) -> bool:
    """Whether a measurement comes with its name, in full, in part or by its initials: "LVEF 55%"."""
    if mention.label & target.keys and target.keys <= mention.senses | {stem("score"), "count", "blood"}:
        return True
    name = [word for word in target.before if is_content(word) and sense(word) in target.keys]
    if len(name) > 2 and stem("".join(word[0] for word in name)) in mention.label:
        return True
    spelled = "".join(word[0] for word in mention.before if is_content(word))
    if any(len(word) > 2 and spelled.endswith(word) for word in name):
        return True
    if target.names & mention.label and mention.label <= target.keys:
        return True
    paired = {word for pair in lexicon.OPPOSITES for word in pair} & {*name}
    return len(name) > 2 and not paired and {*map(sense, name[-2:])} <= mention.label


def _in_window(claim: Claim, target: Target, as_of: date) -> Claim | None:
    """A total over part of the statement's window is a lower bound, and one over more an upper bound."""
    if target.window is None:
        return claim
    story, clause = claim.mention.story, claim.mention.clause
    window = target.window.interval.times(scale(target.window.unit)[1])
    values = claim.amount.interval
    for phrase in story.phrases(clause):
        if when := as_date(Mention(story, phrase), as_of):
            ago = phrase.interval.times(scale(phrase.unit)[1])
            if phrase.form == "window" and ago == window:
                return claim
            if phrase.form == "window" and not ago.within(window):
                return _part(claim, Interval(None, values.high, high_strict=values.high_strict))
            days = elapsed(when.interval, Interval.point(as_of.toordinal()), "days")
            inside = phrase.form == "window" or (days is not None and days.within(window))
            return _part(claim, Interval(values.low, None, values.low_strict)) if inside else None
    return replace(claim, probe=target.saying(claim.mention.wording), threshold=NO_WORDS)


def _certain(claim: Claim) -> Claim:
    return replace(claim, probe="")


def _by_overlap(claim: Claim, target: Target) -> Claim | None:
    """Ask for less of the probe as the words agree more, and for nothing if they agree exactly."""
    mention, keys = claim.mention, target.keys
    if "abroad" in keys & mention.senses and "outside" not in mention.lead + mention.after:
        keys -= target.names  # "abroad" is "outside the UK"
    words = mention.lead + mention.after
    kinds = {sense(word): stem(THINGS[word]) for word in words if word in THINGS}
    senses = mention.senses | {*kinds.values()}
    spare = {sense(word) for word in words if says_more(word, mention.story)} - keys
    exact = bool(keys) and keys <= senses and all(kinds.get(word) in keys for word in spare)
    if exact and (mention.negated or not target.denies):
        return _certain(claim)
    if mention.negated and not target.denies:
        return None
    return replace(
        claim,
        threshold=ALL_WORDS
        if keys <= senses
        else SOME_WORDS
        if keys & senses or _akin(mention, target)
        else NO_WORDS,
    )


def _akin(mention: Mention, target: Target) -> bool:
    """Whether the two share a word, or a root as "employ" and "employees" do."""
    roots = {word[:6] for word in target.before + target.after if is_content(word)}
    return bool(mention.senses & target.keys) or any(
        word[:6] in roots for word in mention.lead + mention.after
    )


def says_more(word: str, story: Story) -> bool:
    known = word in lexicon.OCCASIONS or word in lexicon.LIGHT or word in story.names or word in lexicon.ROLES
    return is_content(word) and not known


def _wording(mention: Mention, target: Target) -> str:
    """The mention's own words, fitted to the place of the limit in the statement."""
    phrase, words = mention.phrase, mention.wording
    if phrase.form in ("product", "rough"):
        words = show(Interval.point(phrase.interval.low or phrase.interval.high or 0), phrase.unit)
    if phrase.ago and phrase.form in ("point", "rough") and not words.endswith("ago"):
        words += " ago"
    if phrase.unit == DATE and phrase.form == "point":
        lasting = target.limit.unit != DATE and not target.is_recency
        link = "since" if lasting else "on" if phrase.interval.is_point else "in"
        words = f"{link} {words}"
    if target.is_recency and not phrase.ago and phrase.unit != DATE:
        return f"{words} ago"
    return words if target.is_recency or target.limit.unit == DATE else words.removesuffix(" ago")


def same_owner(mention: Mention, target: Target) -> bool:
    labelled = mention.previous == ":" and sense(mention.clause.owner) in target.keys  # Children: 4
    if labelled or same_person(mention.clause.owner, target.owner):
        return True
    # "The death" is whoever's the scenario says it is.
    if target.before[:1] == ["the"] and target.is_recency and sense(target.before[1]) in mention.senses:
        return target.before[1] not in lexicon.RECORD
    # "The school" is nobody's in particular, so it may be that of a child or of a "he" who is never named.
    if target.before[:1] == ["the"] and target.owner == SELF and not is_currency(target.limit.unit):
        owner = mention.clause.owner
        if dimension(target.limit.unit) == "length" and (owner == "person" or PEOPLE.get(owner) == "child"):
            return True
    # "The doctor signed me off for 6 weeks" is about me too.
    story = mention.story
    objects = [
        i for i in range(mention.clause.first + 2, mention.phrase.first) if story.word(i) in ("me", "him")
    ]
    return target.owner == SELF and any(story.refers_to(index) == SELF for index in objects)


def _opposed(mention: Mention, target: Target) -> bool:
    said, asked = {*mention.lead, *mention.after} | mention.senses, {*target.before, *target.after}
    if target.before[-2:] == ["free", "for"] and "free" not in said:
        return not mention.negated and not {"quit", "stopped", "gave", "last"} & {*mention.lead}
    for pair in lexicon.OPPOSITES:
        for one, other in (pair, pair[::-1]):
            if one in asked and other not in asked and other in said and one not in said:
                return True
    return False


def _elsewhere(mention: Mention, target: Target) -> bool:
    """Whether the clause names another place: "lived in France" says nothing of Norvane."""
    story, clause = mention.story, mention.clause
    places = [
        i
        for i in range(clause.first, clause.stop)
        if story.is_name(i) and {"in", "to", "at"} & {story.word(i - 1), story.word(i - 2)}
    ]
    return bool(target.names and places) and not target.names & mention.senses


def _money(claim: Claim, target: Target) -> Claim | None:
    mention = claim.mention
    kind, wanted = (MONEY.get(stem(word), "") for word in (mention.money, target.money))
    if kind and wanted and kind != wanted and not {kind, wanted} <= _OWED:
        return None
    if stem(mention.money) in lexicon.BUYING and lexicon.SERVICES & {*target.words}:
        return None
    if wanted in _OWED and target.is_sought and _is_wish_to_borrow(mention) and same_owner(mention, target):
        return _certain(claim) if len(target.keys) == 1 and "/" not in mention.phrase.unit else claim
    words = {*mention.lead, *mention.after}
    # Arrears of rent, help towards it and an instalment of a loan are not the rent or the loan.
    apart = {"payment", "repay", "repayment", "instalment"} if wanted in _OWED else {"owe", "owes", "towards"}
    if wanted and apart & words and not apart & {*target.before, *target.after}:
        return None
    shared = bool(
        lexicon.HOUSEHOLD & words
        or {"we", "our", "us"} & {*mention.lead}
        or {"and", "i"} <= {*mention.before[1:]}
    )
    household = bool(lexicon.HOUSEHOLD & {*target.before, *target.after}) or (
        "partner" in target.keys and target.owner == SELF
    )
    own = same_owner(mention, target)
    member = PEOPLE.get(mention.clause.owner)
    if not own and not (household and (member == "partner" or (member == "child" and "family" in words))):
        return None
    keys = target.keys - {sense(target.money)} - ({"household", "partner"} if household else set())
    unearned = lexicon.UNEARNED & words - {*target.before, *target.after}
    if unearned and wanted == "income" and stem(target.money) != "incom" and stem(mention.money) != "earn":
        return None
    if not kind and wanted == "income" and mention.phrase.form == "product" and "jobs" in mention.wording:
        kind = wanted
    if not kind or kind != wanted:
        return _by_overlap(claim, target)
    values = claim.amount.interval
    benefit = mention.money in unearned
    if target.money in lexicon.UNEARNED and stem(target.money) != stem(mention.money):
        return None
    whole = bool({"only", "sole", "total", "income", "alone"} & words)
    if household and ({"each", "both"} & {*mention.before} or mention.following == "each") and shared:
        if {"we", "i"} & {*mention.before} and mention.phrase.form != "product":
            claim = replace(claim, amount=claim.amount.then(values.times(2), claim.amount.unit, " × 2"))
    elif (household and not shared and not _lives_alone(mention.story)) or (benefit and not whole):
        claim = _part(claim, Interval(values.low, None, values.low_strict))
    elif not household and shared and kind == "income" and not _speaks_for_household(mention, target):
        claim = _part(claim, Interval(None, values.high, high_strict=values.high_strict))
    missing = {key for key in keys - mention.senses if MONEY.get(key) != wanted}
    return replace(claim, threshold=SOME_WORDS) if missing else _certain(claim)


def _is_wish_to_borrow(mention: Mention) -> bool:
    """Whether the clause only asks for the sum: "I need £8,000 for a car"."""
    spare = {*filter(is_content, mention.lead)} - lexicon.WISHING
    return mention.is_wish and all(MONEY.get(stem(word)) == "loan" for word in spare)


def _speaks_for_household(mention: Mention, target: Target) -> bool:
    """Whether "our income" answers a limit on plain "income": nobody else is named who could have a share."""
    personal = {"own", "personal", "individual", "my"} & {*target.before}
    others = any(token.word in PEOPLE for token in mention.story.scan.tokens)
    return target.money == mention.money == "income" and not personal and not others


def _lives_alone(story: Story) -> bool:
    return any(
        phrase in story.scan.text.lower() for phrase in ("live alone", "lives alone", "live on my own")
    )


def _part(claim: Claim, interval: Interval) -> Claim:
    return replace(
        claim, amount=claim.amount.then(interval, claim.amount.unit, ", so the quantity"), partial=True
    )


def _count(claim: Claim, target: Target) -> Claim | None:
    mention = claim.mention
    counted, wanted = mention.phrase.counted, target.statement.phrase.counted
    if _is_group_size(mention, target):
        return _certain(claim)
    nouns = {sense(word) for word in counted} or mention.label
    if not nouns & ({sense(word) for word in wanted} or target.keys):
        if not counted and mention.phrase.unit != COUNT and not mention.senses & target.keys:
            return None
        verbs = target.keys - {sense(word) for word in wanted}
        same_verb = [mention.previous] == target.before[-1:] and lexicon.is_participle(mention.previous)
        if not counted and same_verb and mention.senses <= target.keys:
            return _certain(claim)  # I scored 22
        if not counted and verbs and verbs == mention.senses and split_period(mention.phrase.unit)[1]:
            return _certain(claim)  # I smoke 15 a day
        return replace(claim, threshold=SOME_WORDS if _akin(mention, target) else NO_WORDS)
    # Two sons are at least two children.
    sexed = lexicon.MALE | lexicon.FEMALE
    if any(word.removesuffix("s") in sexed and word not in wanted for word in counted):
        claim = _part(claim, Interval(claim.amount.interval.low))
    said = {sense(word) for word in mention.lead + mention.after if says_more(word, mention.story)}
    narrowed = {word for word in target.words if word in lexicon.NARROWING or lexicon.is_participle(word)}
    same_things = counted and {*map(sense, wanted)} <= nouns and not narrowed and not mention.negated
    # "Three children at home" is how many "children live in the home".
    if same_things and said - nouns and said - nouns <= target.keys:
        return _certain(claim)
    return _by_overlap(claim, target)


def _is_group_size(mention: Mention, target: Target) -> bool:
    """Whether the number is that of "a family of five" or "three of us at home"."""
    if mention.previous == "of" and not mention.phrase.counted:
        nouns = [word for word in mention.before if is_content(word)]
    elif mention.after[:2] == ["of", "us"] and "there" in mention.before:
        nouns = [word for word in mention.after if is_content(word)][-1:] or ["group"]
    else:
        return False
    groups = [lexicon.GROUPS[noun] for noun in nouns if noun in lexicon.GROUPS]
    kinds = target.keys - {sense("people"), sense("person")}
    stated = bool(kinds) and len(nouns) == 1 and not mention.negated
    return stated and any(target.keys <= group for group in groups)


def _hours(claim: Claim, target: Target) -> Claim | None:
    """Keep a week's hours and a day's hours apart, which an NLI model does not."""
    mention, limit = claim.mention, target.limit
    weekly = period_nearby(mention) == "week" or mention.phrase.unit == "hours/week"
    if target.keys == {"work"} and (limit.low or limit.high or 0) > 24:
        if not weekly and (claim.amount.interval.high or 0) <= 24:
            return None
        if weekly and mention.before[-1:] in (["did"], ["do"], ["does"], ["done"]):
            return _certain(claim)
    elif weekly and not target.keys & mention.senses:
        return None
    return _by_overlap(claim, target)


def _is_delay(mention: Mention, target: Target) -> bool:
    """Whether the words plainly give the time until the statement's action: "told you 3 days later"."""
    marked = (
        mention.following in _LATER
        or mention.phrase.form == "relative"
        or mention.wording.startswith("within")
        # "Within a week of the visit" can be on either side of it.
        or (
            mention.following == "before"
            and target.after[:1] == ["of"]
            and shares_word(mention.after, target.after)
        )
    )
    action = {sense(word) for word in target.before if is_content(word)} & target.keys
    since = {sense(word) for word in mention.after if is_content(word)} - {"later", "afterward", "happen"}
    told_another = any(word in PEOPLE and sense(word) not in target.keys for word in mention.before[2:])
    # What happened may be named anywhere, but the act and whom it is to must be in the clause.
    required = {key for key in action if key == "tell" or "tell" not in action}
    required = required - lexicon.FILING or required
    if "it" in mention.before:
        required = {key for key in required if key not in THINGS} or required
    if "tell" in action:
        verb = next(index for index, word in enumerate(target.before) if sense(word) == "tell")
        required |= {sense(word) for word in target.before[verb:] if is_content(word)} & target.keys - {
            "steal"
        }
    agreed = not since or bool(since & (target.keys | (target.anchor or set())))
    agreed |= any(lexicon.suggests(one, other) for one in mention.after for other in target.after)
    return marked and bool(required) and required <= mention.senses and agreed and not told_another


def shares_word(said: Sequence[str], asked: Sequence[str]) -> bool:
    return any(lexicon.related(one, other) for one in said for other in asked)


def nothing_at_all(target: Target, story: Story) -> Measurement | None:
    """Read "no savings" or "has never smoked" as zero, or as a time ago that is beyond any limit."""
    if target.limit.unit == DATE or target.is_age or target.anchor is not None or target.denies:
        return None
    counted = target.limit.unit.startswith(COUNT) or is_currency(target.limit.unit)
    if not counted and dimension(split_period(target.limit.unit)[0]) != "time":
        return None
    denied: list[str] = []
    for clause in story.clauses:
        words = story.words(clause.first, clause.stop)
        denied = ["no", *words[1:]] if words[:1] == ["or"] and denied[:1] == ["no"] else _denied(words)
        numbered = len(words) < clause.stop - clause.first
        said = {sense(word) for word in denied if says_more(word, story)}
        if numbered or clause.owner != target.owner or not said - target.names or not said <= target.keys:
            continue
        # "No job" says nothing of the years worked, but "no cough" rules out "a cough" of any length.
        if counted or {"never", "ever", "any"} & {*denied} or {"a", "an"} & {*target.before}:
            never = Interval(Fraction(10**6)) if target.is_recency else Interval.point(0)
            amount = Amount(never, target.limit.unit, "never" if target.is_recency else "none")
            value, arithmetic = compare(amount, target.limit)
            return Measurement(value, 0.9, f'"{story.text(clause.first, clause.stop)}": {arithmetic}')
    return None


def _denied(words: list[str]) -> list[str]:
    """Give a clause from its "no" or "never" on. "Does not have a" and "not ... any" count as "no"."""
    if lexicon.UNREAL & {*words}:
        return []
    for index, word in enumerate(words):
        if word in ("no", "never"):
            return words[index:]
        if word == "not" and words[index + 1 : index + 2] in (["have"], ["had"], ["got"]):
            return (
                ["no", *words[index + 3 :]]
                if words[index + 2 : index + 3] in (["a"], ["an"], ["any"])
                else []
            )
    return []
