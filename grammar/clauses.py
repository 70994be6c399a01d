"""Where a clause's subject ends and its verb stands."""

from neurosym.grammar import lexicon as lx
from neurosym.grammar.words import (
    Word,
    Words,
    classes,
    is_number,
    is_person,
    is_plural,
    lemma,
    low_at,
    verb_forms,
)

_NO_VERB_AFTER = (
    (lx.DETERMINERS - {"this", "these", "that"}) | lx.PREPOSITIONS | {"'s", "'", ",", *lx.CONJUNCTIONS}
)
_OBJECT_OPENERS = lx.DETERMINERS | lx.PREPOSITIONS | lx.COMPARATIVES | {"us", "them", "it", "you"}


def is_adverb(low: str) -> bool:
    return low in lx.ADVERBS or (low.endswith("ly") and classes(low) == {"ADV"})


def skip_adverbs(words: Words, index: int) -> int:
    while index < len(words) and is_adverb(words[index].low):
        index += 1
    return index


def is_likely_verb(low: str) -> bool:
    return bool(verb_forms(low)) and (lemma(low) in lx.COMMON_VERBS or classes(low) == {"VERB"})


def starts_with_verb(words: Words) -> bool:
    """Whether this is a predicate that lacks its subject, such as "have two children"."""
    i = skip_adverbs(words, 0)
    if i == len(words):
        return False
    low = words[i].low
    if low in lx.AUXILIARIES or low in lx.BE:
        return not (low == "may" and words[i + 1 :] and is_number(words[i + 1].low))
    following = low_at(words, i + 1)
    if not verb_forms(low) or following == "of" or following in lx.AUXILIARIES or low == "aged":
        return False
    return classes(low) == {"VERB"} or following in lx.DETERMINERS - {"that"} or is_likely_verb(low)


def _is_finite(words: Words, i: int) -> bool:
    low = words[i].low
    earlier = reversed(words[max(0, i - 4) : i])
    before = next((word.low for word in earlier if not is_adverb(word.low) or word.fixed), "")
    if i and words[i - 1].fixed and low_at(words, i - 2) == "or" and low not in lx.AUXILIARIES:
        # The limit in "aged 55 or over becomes" is whole.
        return lemma(low) in lx.RESULT_VERBS and bool(verb_forms(low) & {"VB", "VBZ"})
    following = low_at(words, i + 1)
    if low in lx.AUXILIARIES:
        month = low == "may" and (is_number(following) or before in lx.PREPOSITIONS)
        return not month and before not in lx.DETERMINERS - {"this", "these", "that", "all"} | {"to"}
    forms = verb_forms(low) - {"VBG"}
    if not forms or not before or before in _NO_VERB_AFTER or low == "aged":
        return False
    if before in lx.PRONOUNS or before in lx.RELATIVES - {"whose"}:
        return True
    if not is_likely_verb(low) or following == "of" or following in lx.AUXILIARIES or is_number(before):
        return False
    if "VBZ" in forms:
        return not is_plural(before) and (
            classes(low) == {"VERB"}
            or (is_person(before) and (i > 1 or following not in {"", ":"}))
            or (
                lemma(low) in lx.RESULT_VERBS
                and i <= 3
                and words[0].low in lx.DETERMINERS
                and following != ""
            )
            or (following != "" and (following in _OBJECT_OPENERS or is_number(following)))
        )
    if "VBD" in forms:
        if is_plural(before) and words[0].low not in lx.POSSESSIVES | {"the"}:
            return following in lx.DETERMINERS
        if following in {"us", "you"} or (i == 1 and following == "more"):
            return True
        return following != "by" and (words[0].low in lx.DETERMINERS or following in lx.DETERMINERS)
    return "VB" in forms and (is_plural(before) or before in {"following", "these"})


def find_verb(words: Words) -> int | None:
    """The index of the main finite verb, passing over clauses inside the subject."""
    pending = 0
    found: list[int] = []
    i = 0
    while i < len(words):
        word = words[i]
        if (word.fixed and word.low not in lx.AUXILIARIES) or _bracketed(words, i):
            pass
        elif i and _opens_relative(words, i):
            if found:
                break
            pending += 1
        elif _is_finite(words, i) or (pending and _continues_relative(words, i)):
            if pending:
                pending -= 1
            elif (
                i
                and not words[i - 1].fixed
                and words[i - 1].low in lx.CONJUNCTIONS.keys() | ({","} if _in_series(words, i) else set())
            ):
                if found:
                    break
            else:
                found.append(i)
                # In "loans made after May are ...", "made" only looked finite.
                if word.low in lx.AUXILIARIES or words[i - 1].low in lx.PRONOUNS or len(found) > 1:
                    break
            i = verb_group_end(words, i) - 1
        elif found and (word.low in lx.CONJUNCTIONS or word.low in {"when", "because", "before", ",", ";"}):
            break
        i += 1
    if len(found) > 1 and words[found[1]].low in lx.AUXILIARIES:
        return found[1]
    if found and "VBN" in verb_forms(low := words[found[0]].low) and low not in lx.AUXILIARIES:
        # In "a home used for work attracts relief" too.
        noun = words[0].low not in lx.PRONOUNS | lx.POSSESSIVES and "VB" not in verb_forms(low)
        if noun and (hidden := _hidden_verb(words)) and words[hidden - 1].low not in lx.CONJUNCTIONS:
            return max(hidden, found[0])
    return found[0] if found else _hidden_verb(words)


def _hidden_verb(words: Words) -> int | None:
    """The "qualify" of "orders over $75 qualify", which follows no plain subject."""
    for i in range(2, len(words) - 1):
        low, before = words[i].low, words[i - 1].low
        free = (
            not words[i].fixed and before not in _NO_VERB_AFTER | lx.RELATIVES | lx.PRONOUNS | lx.AUXILIARIES
        )
        if (
            free
            and lemma(low) in lx.RESULT_VERBS
            and verb_forms(low) & {"VB", "VBZ"}
            and words[i + 1].low != "of"
        ):
            plural = any(is_plural(word.low) for word in words[: min(i, 3)])
            if plural == ("VB" in verb_forms(low)) or words[0].low in {"anyone", "everyone"}:
                return i
    return None


def _in_series(words: Words, i: int) -> bool:
    """Whether the verb after a comma is the middle one of "who rent, own or share ... can"."""
    relative = next((j for j in range(i) if words[j].low in lx.RELATIVES), None)
    if not relative or words[relative - 1].low == ",":
        return False
    return any(
        word.low in lx.CONJUNCTIONS and starts_with_verb(words[j + 1 :])
        for j, word in enumerate(words)
        if j > i
    )


def _bracketed(words: Words, i: int) -> bool:
    return words[i].fixed and next((w.low for w in reversed(words[:i]) if w.low in {"(", ")"}), "") == "("


def _opens_relative(words: Words, i: int) -> bool:
    low, before = words[i].low, words[i - 1].low
    if low in lx.RELATIVES:
        return before not in lx.PREPOSITIONS or low != "that"
    # "The home you buy" has no "that".
    return (
        low in {"you", "they", "we", "he", "she"}
        and before not in lx.RELATIVES | lx.ADVERBS | lx.CONJUNCTIONS.keys() | {","}
        and i + 1 < len(words)
        and _is_finite(words, i + 1)
    )


def _continues_relative(words: Words, i: int) -> bool:
    return (
        i > 1 and words[i - 2].low == "whose" and is_likely_verb(words[i].low) and not is_plural(words[i].low)
    )


def verb_group_end(words: Words, verb: int) -> int:
    """The index after a chain such as "must not have been convicted"."""
    i = verb
    while words[i].low in lx.AUXILIARIES or words[i].low in lx.BE:
        following = skip_adverbs(words, i + 1)
        wanted = {"VBN", "VBG"} if words[i].low in lx.BE else {"VBN"} if words[i].low in lx.HAVE else {"VB"}
        if following == len(words) or not verb_forms(words[following].low) & wanted:
            return following
        i = following
    return i + 1


def is_clause(words: Words) -> bool:
    """Whether these words have both a subject and a finite verb."""
    if not words or words[0].low in lx.MODALS - {"may", "will"}:
        return False
    if starts_with_verb(words) and not any(word.low in lx.AUXILIARIES for word in words[1:3]):
        return False
    return words[0].low in lx.PRONOUNS - {"someone", "anyone"} or skip_adverbs(words, 0) < (
        find_verb(words) or 0
    )


def is_negation(word: Word) -> bool:
    return word.low in {"not", "never"} and not word.fixed
