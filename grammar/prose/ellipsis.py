"""The words that the right side of an "and" or "or" leaves out, and shares with the left."""

from collections.abc import Collection

from neurosym.grammar import lexicon as lx
from neurosym.grammar.clauses import (
    is_likely_verb,
    is_negation,
    skip_adverbs,
    starts_with_verb,
    verb_group_end,
)
from neurosym.grammar.words import Words, classes, is_number, is_person, lemma, low_at, phrase_at, verb_forms

_TAILS = lx.PREPOSITIONS | lx.RELATIVES
_CORRELATIVES = frozenset({"either", "both"})


def predicate_prefix(left: Words, verb: int, right: Words, conjunction: str) -> Words | None:
    """The subject and auxiliaries that `right` shares, if it is a predicate. `verb` is the left's."""
    if not starts_with_verb(right):
        return None
    first = skip_adverbs(right, 0)
    low, following = right[first].low, low_at(right, first + 1)
    verb = _partner(left, verb, low, conjunction)
    end = verb_group_end(left, verb)
    demand = next(((i, size) for i in range(verb, end) if (size := phrase_at(left, i, lx.MUST)) > 1), None)
    if demand and "VB" in verb_forms(low) and low not in lx.MODALS and sum(demand) < len(left):
        # "Has to" is shared as "must" is.
        joins = low not in lx.BE | lx.HAVE and _joins_words(
            left, verb_group_end(left, sum(demand)), low, following
        )
        return None if joins else [word for word in left[: sum(demand)] if word.low not in _CORRELATIVES]
    if low not in lx.AUXILIARIES | lx.BE and _joins_words(left, end, low, following):
        return None
    forms = verb_forms(low)
    modal = next(
        (i for i in range(verb, end) if left[i].low in lx.MODALS or (left[i].low in lx.DO and end > i + 1)),
        None,
    )
    # The left's words up to here are shared.
    shared: int | None = verb
    if (
        modal is not None
        and "VB" in forms
        and low not in lx.MODALS
        and (conjunction == "or" or left[modal].low not in lx.DO)
    ):
        shared = skip_adverbs(left, modal + 1)
    elif low not in lx.AUXILIARIES and (
        low == "been" or (forms & {"VBN", "VBG"} and not forms & {"VB", "VBZ"})
    ):
        shared = _before_participle(left, verb, end, low, following, conjunction)
    elif low not in lx.AUXILIARIES and not _agree(left[verb].low, low):
        shared = None
    if shared is None:
        return None
    # "Do not A or B" shares its "not"; "do not A and B" does not.
    negated = conjunction == "or" and first == 0 and shared > verb
    return [
        word for word in left[:shared] if word.low not in _CORRELATIVES and (negated or not is_negation(word))
    ]


def _partner(left: Words, verb: int, low: str, conjunction: str) -> int:
    """In "you have a child who is ill or is disabled", the second "is" goes with the first."""
    for i in range(len(left) - 2, verb, -1):
        if left[i].low in lx.RELATIVES and not left[i].fixed and starts_with_verb(left[i + 1 :]):
            fits = _agree(left[i + 1].low, low) and (conjunction == "or" or not _agree(left[verb].low, low))
            return i + 1 if fits else verb
    return verb


def _joins_words(left: Words, end: int, low: str, following: str) -> bool:
    """ "Own or rent a home" shares its object, and "a loan or claim" joins nouns."""
    if end == len(left) and following and (following in lx.DETERMINERS or not left[-1].low.endswith("ed")):
        return True
    if all(word.low == "," or "VB" in verb_forms(word.low) for word in left[end - 1 :]) and (
        "," in {word.low for word in left[end:]}
        or (end == len(left) and not following and "VB" in verb_forms(low) and left[end - 2].low in lx.MODALS)
    ):
        return True
    if low.endswith("ing") and not following and "NOUN" in classes(low):
        return any(word.low in lx.PREPOSITIONS for word in left[end:]) and not verb_forms(
            left[end - 1].low
        ) & {"VBG"}
    if "NOUN" not in classes(low) or low.endswith("ing"):
        return False
    if not is_likely_verb(low):
        return following not in lx.DETERMINERS
    return not following and "NOUN" in classes(left[-1].low)


def _before_participle(
    left: Words, verb: int, end: int, low: str, following: str, conjunction: str
) -> int | None:
    be = [i for i in range(verb, end) if left[i].low in lx.BE]
    have = [i for i in range(verb, end - 1) if left[i].low in lx.HAVE]
    ongoing = "VBG" in verb_forms(low)
    # "You were an officer and started in 1990" is not "you were started".
    if (
        conjunction == "and"
        and lemma(low) in lx.COMMON_VERBS
        and left[verb].low in {"was", "were"}
        and end == verb + 1
    ):
        return verb
    if ongoing and (not be or any(verb_forms(word.low) == {"VBG"} for word in left[end:])):
        return None
    transitive = following in lx.DETERMINERS and not ongoing
    if auxiliaries := have if low == "been" or transitive else be or have:
        return skip_adverbs(left, auxiliaries[-1] + 1)
    return verb if transitive or left[verb].low not in lx.AUXILIARIES else None


def _agree(left: str, right: str) -> bool:
    def singular(low: str) -> bool | None:
        return None if low in lx.MODALS or "VBD" in verb_forms(low) else "VBZ" in verb_forms(low)

    return None in (singular(left), singular(right)) or singular(left) == singular(right)


def phrase_prefix(left: Words, verb: int, right: Words, conjunction: str) -> tuple[Words, bool]:
    """What stands before the phrase that `right` is set beside, and whether that is only a guess."""
    start, guess = _phrase_start(left, verb, right, conjunction)
    # Deep in a long clause, there is no telling what the phrase stands beside.
    deep = start > verb + 3 and any(word.low in _TAILS and not word.fixed for word in left[start + 4 :])
    far = start > verb + 8 and not left[start - 1].borrowed and not right[0].text.istitle()
    guess = guess or deep or far or right[0].low == "that"
    if is_number(left[-1].low) and is_number(right[0].low):
        guess = True
    elif (
        guess
        and conjunction == "or"
        and any(word.fixed and is_number(word.low) for word in left[verb:])
        and right[0].low in lx.ARTICLES
    ):
        # Left whole, "24 months or the full period" would be settled by its number alone.
        start, guess = verb_group_end(left, verb), False
    own_negation = right[0].low in {"not", "never"}
    return [
        w for w in left[:start] if w.low not in _CORRELATIVES and not (own_negation and is_negation(w))
    ], guess


def _phrase_start(left: Words, verb: int, right: Words, conjunction: str) -> tuple[int, bool]:
    end = verb_group_end(left, verb)
    after_be = next((i + 1 for i in range(end - 1, verb - 1, -1) if left[i].low in lx.BE), None)
    free = [i for i in range(end, len(left)) if not _in_brackets(left, i)]
    own = next((i for i, word in enumerate(left) if not word.borrowed), 0)
    first = right[skip_adverbs(right, 0) % len(right)].low
    alternative = conjunction == "or"
    tail = any(word.low in _TAILS and not word.fixed for word in right[1:])
    # The tail of "a spouse or a child of a veteran" belongs to both sides.
    shared_tail = tail and not any(left[i].low in _TAILS or left[i].fixed for i in free)
    if low_at(right, 2) == "of" and is_person(left[-1].low) and not is_person(left[-1].low, lx.RELATIONAL):
        shared_tail = False

    def last(lows: Collection[str]) -> int | None:
        return next((i for i in reversed(free) if left[i].low in lows), None)

    if correlative := next((i for i, word in enumerate(left) if word.low in _CORRELATIVES), None):
        return correlative, False
    if own > verb and _parallel(left[own].low, first):
        return own, shared_tail and first not in lx.PREPOSITIONS
    if after_be and first in lx.COMPARATIVES | lx.PREPOSITIONS | {"not"} and last({first}) is None:
        return after_be, False
    if first in lx.PREPOSITIONS and not (right[0].fixed and low_at(right, 1) in {"least", "most"}):
        return last({first}) or last(lx.PREPOSITIONS) or end, last({first}) is None
    if _opens_noun(first):
        if _opens_noun(low_at(left, end)):
            return end, shared_tail and alternative
        if after_be and first in {"a", "an"} and last({"a", "an"}) is None:
            return after_be, False
        determiner = last(lx.DETERMINERS)
        return determiner or (last(lx.PREPOSITIONS) or end - 1) + 1, shared_tail or determiner is None
    adjective = "ADJ" in classes(first) or bool(verb_forms(first) & {"VBN", "VBG"}) or "-" in first
    if after_be and adjective and low_at(right, 1) in lx.PREPOSITIONS | {""} and not right[0].text.istitle():
        short = len(left) - end <= 1 or any(word.fixed for word in left[end:])
        plain = short or (len(right) == 1 and "NOUN" not in classes(first))
        return after_be, alternative and (shared_tail or not plain)
    if own >= end and right[0].text[0].isupper() and left[-1].text[0].isupper() and alternative:
        return own, False
    start = max(end, (last(lx.PREPOSITIONS | lx.DETERMINERS | {"'s"}) or 0) + 1)
    names = any(word.text[0].isupper() for word in right[:3]) and left[-1].text[0].isupper()
    return start, not (alternative and not tail and (names or len(left) - start == len(right)))


def _opens_noun(low: str) -> bool:
    return low in lx.DETERMINERS or low in lx.COMPARATIVES or is_number(low)


def _parallel(left: str, right: str) -> bool:
    return any(left in kind and right in kind for kind in (lx.DETERMINERS, lx.PREPOSITIONS, lx.COMPARATIVES))


def _in_brackets(words: Words, i: int) -> bool:
    return sum((word.low == "(") - (word.low == ")") for word in words[: i + 1]) > 0
