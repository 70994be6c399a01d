"""Pick the mention that is very likely a limit's quantity, though it leaves out some of the rule's words.

People omit context and add detail, and neither changes the subject. A mention is about something else when it
has a word of its own where the quantity would be named: "my office is 9 miles from home" is not the school.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile, pairwise, takewhile

from neurosym.core.units import COUNT, DATE, dimension, is_currency, split_period
from neurosym.grammar.quantities import lexicon
from neurosym.grammar.quantities.claims import Claim
from neurosym.grammar.quantities.lexicon import THINGS, is_content, related, sense, stem, suggests
from neurosym.grammar.quantities.mentions import Mention
from neurosym.grammar.quantities.target import Target

_LIKELY = 0.88
_PERSONS = frozenset({"i", "we", "you", "he", "she"})
_FEES = frozenset({"fee", "charge", "deposit", "voucher", "discount", "refund", "fine"})
_OPENERS = lexicon.DETERMINERS | lexicon.POSSESSIVES


def likely_claim(claims: Sequence[Claim], target: Target) -> Claim | None:
    """Give the one claim whose words fit the statement, or None if none or several do."""
    if target.is_age or target.is_birth or target.window or target.denies:
        return None
    if target.anchor is not None and not target.is_recency:
        return None
    fitting = [claim for claim in claims if _fits(claim.mention, target, alone=len(claims) == 1)]
    return replace(fitting[0], probe="", probability=_LIKELY) if len(fitting) == 1 else None


def _fits(mention: Mention, target: Target, *, alone: bool) -> bool:
    if mention.negated or _interrupted(mention, target):
        return False
    if alone and _is_price(mention, target):
        return True
    before = _subject(mention) + mention.before
    said = [*before, *mention.after]
    asked = [word for word in target.words if sense(word) in target.keys]
    missing = {word for word in asked if not any(_stands_for(other, word) for other in said)}
    if missing & _essential(mention, target) or _other_body(before, target, missing):
        return False
    if len(missing) == len({*asked}) and not any(related(a, b) for a in said for b in target.words):
        bare = "it" in [word for word in before if word.isalpha() and word not in lexicon.LINKS][
            :1
        ] and is_about(mention, target.words)
        if not alone or not bare:
            return False
    elif "it" in before[:2] and not is_about(mention, target.words):
        return False
    # "£20,000 for the house" is not what the house is worth.
    named = mention.money or any(_stands_for(a, b) for a in before for b in asked) or "it" in before
    if is_currency(target.limit.unit) and not named:
        return False
    return not _names_another(before, mention, target, missing) and not _goes_on(mention, target, asked)


def _is_price(mention: Mention, target: Target) -> bool:
    """ "A phone case worth €35" or "a €480 lens" is what "the goods" are worth."""
    if not is_currency(target.limit.unit) or not {*target.words} <= lexicon.GOODS | lexicon.PRICING:
        return False
    priced = {"worth", "value", "valued"} & {*mention.before} or (
        mention.previous in ("a", "an") and mention.after
    )
    costs = lexicon.MONEY.get(stem(mention.money), "cost") == "cost"
    return bool(priced and costs and {*target.words} & lexicon.GOODS) and not _FEES & {*mention.after[:3]}


def _stands_for(said: str, asked: str) -> bool:
    return related(said, asked) or suggests(said, asked)


def _essential(mention: Mention, target: Target) -> set[str]:
    """The statement's words that cannot go unsaid: its event, its place, and what narrows or is counted."""
    words = {word for word in target.before if lexicon.is_participle(word)}
    words |= lexicon.NARROWING & {*target.words}
    if "here" not in mention.before + mention.after:
        # "I have belonged for two years" can only be to the Plan, but one can have worked in any country.
        placed = not {"to", "of"} & {*target.before} or not any(word in mention.before for word in words)
        words |= {word for word in target.words if sense(word) in target.names and placed}
    if split_period(target.limit.unit)[0] == COUNT:
        words |= {*target.statement.phrase.counted[-1:]}
    if target.after[:1] in (["of"], ["'"]) and not target.anchor:
        words |= {*list(takewhile(is_content, target.after[1:]))[-1:]}
    if target.is_recency or target.limit.unit == DATE:
        # A heart attack is not heart surgery, so the noun that names the event is needed.
        words |= {word for word in target.words[-1:] if word in target.before}
    return words


def _other_body(before: list[str], target: Target, missing: set[str]) -> bool:
    """Whether one of the two measures a person and the other a thing: "I weigh 80 kg" is not the bag."""
    if dimension(target.limit.unit) not in ("mass", "length"):
        return False
    if _PERSONS & {*target.before[:1]}:
        return "it" in before and bool({"weigh", "height"} & target.keys)
    return bool(_PERSONS & {*before}) and bool(missing & {*target.words[:1]})


def _interrupted(mention: Mention, target: Target) -> bool:
    """Whether a length of time may not be the one that is asked for, having ended or not begun."""
    if dimension(target.limit.unit) != "time" or target.is_recency:
        return False
    story, dated = mention.story, mention.phrase.ago or mention.phrase.unit == DATE
    if dated:
        starts = [
            word
            for word in mention.before
            if stem(word) in lexicon.STARTING - {stem("become"), stem("became")}
        ]
        # "The symptoms began" is how long there have been symptoms, whatever they are.
        own = any(related(a, b) for a in mention.before[1:2] for b in target.words)
        own &= all(lexicon.PHASES.get(stem(word)) == "start" for word in starts)
        agreed = own or all(any(_stands_for(word, other) for other in target.words) for word in starts)
        if not target.is_running or not agreed:
            return True
    elif mention.previous in ("in", "within") or mention.after[:2] == ["from", "now"]:
        return True
    if target.is_running and _PERSONS & {*target.before[:1]}:
        # "The company started 10 years ago" is the company's time.
        opening = [word for word in mention.before if word.isalpha() and word not in lexicon.LINKS][:2]
        if _OPENERS & {*opening[:1]} and (
            THINGS.get(opening[-1]) == "business" or opening[-1] in lexicon.PEOPLE
        ):
            return True
    return target.is_running and any(
        stem(token.word) in lexicon.ENDING
        and not lexicon.NEGATIONS & {*story.words(max(index - 3, 0), index)}
        for index, token in enumerate(story.scan.tokens)
    )


def _subject(mention: Mention) -> list[str]:
    """The noun phrase that "which is 5 miles off" or ", 5 miles off" is said of."""
    story, clause = mention.story, mention.clause
    if clause.first <= story.sentence(clause).start or any(
        is_content(word) or word in lexicon.PRONOUNS for word in mention.before
    ):
        return []
    earlier = story.clause_at(clause.first - 1)
    if earlier.stop - earlier.first == 1 and earlier.first:
        earlier = story.clause_at(earlier.first - 1)
    words = story.words(earlier.first, earlier.stop)
    if "which" in mention.before:
        return words[-len(list(takewhile(is_content, reversed(words)))) - 1 :]
    subject = list(takewhile(lambda word: word not in lexicon.COPULAS, words))
    if any(map(is_content, subject)):
        return subject
    return [] if any(map(is_content, mention.after)) else words


def is_about(mention: Mention, words: Sequence[str]) -> bool:
    """Whether an "it" before the mention can stand for one of these words, as it can if nothing is named."""
    story, clause = mention.story, mention.clause
    for earlier in reversed([other for other in story.clauses if other.stop <= clause.first][-6:]):
        phrase = list(dropwhile(lambda w: w not in _OPENERS, story.words(earlier.first, earlier.stop)))
        nouns = list(takewhile(is_content, phrase[1:]))
        if nouns and not {*nouns} & {*lexicon.PEOPLE, *lexicon.DESCRIPTIONS}:
            return any(_stands_for(noun, word) for noun in nouns for word in words)
    return True


def _is_known(word: str, mention: Mention, target: Target) -> bool:
    """Whether a word of the mention's says nothing that the statement does not."""
    if target.is_sought and word in lexicon.WISHING | {"doing"}:
        return True
    if not is_content(word) or word in mention.story.names or word in lexicon.ROLES:
        return True
    if any(_stands_for(word, other) for other in target.words):
        return True
    if word in ("off", "away"):
        return dimension(target.limit.unit) == "length"
    plain = word in lexicon.LIGHT or word in lexicon.OCCASIONS or word in lexicon.PLAIN
    return plain and word not in lexicon.NARROWING


def _proper_names(mention: Mention) -> set[str]:
    """The names of places and firms in the clause. An abbreviation such as "LDL" may be a measure."""
    story, clause = mention.story, mention.clause
    names: set[str] = set()
    for index in range(clause.first, clause.stop):
        earlier = story.word(index - 1)
        placed = earlier in names or earlier in lexicon.PREPOSITIONS | _OPENERS
        if placed and story.is_name(index) and story.text(index, index + 1).istitle():
            names.add(story.word(index))
    return names


def _names_another(before: list[str], mention: Mention, target: Target, missing: set[str]) -> bool:
    """Whether the words that lead up to the amount say that it is something else."""
    names = _proper_names(mention)
    for index, word in enumerate(before):
        if word in names or _is_known(word, mention, target):
            continue
        if word in lexicon.NARROWING or word in lexicon.PEOPLE:
            return True
        # "our nearest school" only describes the school, unless the statement describes it otherwise.
        opening = list(dropwhile(is_content, reversed(before[:index])))
        rest = list(takewhile(is_content, before[index + 1 :]))
        heads = [other for other in target.words if any(_stands_for(noun, other) for noun in rest)]
        describing = [one for one, other in pairwise(target.words) if other in heads]
        agreed = all(any(related(other, one) for other in before) for one in describing)
        if heads and agreed and opening and opening[0] in _OPENERS:
            continue
        # "bought the jacket" only supplies the object that the statement leaves out.
        verb = opening[1] if len(opening) > 1 and opening[0] in _OPENERS else ""
        acted = any(related(verb, other) for other in target.words)
        if missing or not acted or mention.previous == "of":
            return True
    return False


def _goes_on(mention: Mention, target: Target, asked: list[str]) -> bool:
    """Whether the words after the amount say that it is something else, as in "2 weeks in advance"."""
    names = _proper_names(mention)
    after = list(takewhile(lambda word: word not in ("without", "rather", "instead"), mention.after))
    if {"before", "after", "until"} & {*after} - {*target.before, *target.after}:
        return True
    spare = [word for word in after if word not in names and not _is_known(word, mention, target)]
    if not spare:
        return False
    # What comes straight after the amount names it, while a later phrase only says where or why.
    naming = takewhile(lambda word: word not in lexicon.PREPOSITIONS - {"of"}, after)
    if {*spare} & {*naming} or lexicon.NARROWING & {*spare}:
        return True
    said = mention.lead + after
    direct = all(any(related(other, word) for other in said) for word in asked)
    things = all(word in THINGS for word in spare) and not any(word in THINGS for word in asked)
    covered = all(any(_stands_for(other, word) for other in said) for word in asked)
    return not direct and not (covered and things)
