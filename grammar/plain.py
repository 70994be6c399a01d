"""What can be said of a sentence with no dictionary, which is all that answering from facts needs."""

import re
from functools import lru_cache

from neurosym.grammar import lexicon as lx
from neurosym.grammar.idioms import plainly

_DEPENDENT = frozenset(
    {
        "because",
        "although",
        "but",
        "since",
        "so",
        "if",
        "unless",
        "who",
        "which",
        "that",
        "even",
        "regardless",
        "(",
    }
)
# After these, "no" and "not" deny nothing: "no more than", "at no cost".
_IDIOMS = frozenset({"more", "less", "later", "fewer", "only", "matter", "cost", "extra"})


def _words(text: str) -> list[str]:
    text = re.sub(r"n['’]t\b", " not", text.lower().replace("cannot", "can not").replace("no-", "no_"))
    text = re.sub(r"\b(ca|wo) not", lambda match: "can not" if match[1] == "ca" else "will not", text)
    return re.findall(r"\w+|\(| - ", plainly(text))


def _bases(word: str) -> set[str]:
    bases = {word, *(word.removesuffix(suffix) for suffix in ("s", "d", "ed", "ing"))}
    return bases | {word[:-3] + "y"} if word.endswith(("ied", "ies")) else bases


@lru_cache(maxsize=20_000)
def is_negative(text: str) -> bool:
    """Whether its main clause says that something does not hold. "Exempt" and "refused" count as a "not"."""
    words = _words(text)
    for i in range(2, len(words)):
        if (words[i] in _DEPENDENT or words[i] == " - ") and any(
            w in lx.AUXILIARIES or _bases(w) & lx.GRANTING for w in words[:i]
        ):
            words = words[:i]
            break
    negations = denials = False
    padded = ["", *words, "", ""]
    for before, word, following, then in zip(padded, words, padded[2:], padded[3:], strict=False):
        idiom = following in _IDIOMS or then == "than" or (before == "or" and not following)
        negations |= word in lx.NEGATIONS and not idiom
        denials |= bool(_bases(word) & lx.DENYING) or (word == "free" and following == "from")
    return negations != denials


def asks_opposite(question: str, result: str) -> bool:
    """Whether the answer to the question is yes when the result does not hold."""
    asked, stated = set(_words(question)), set(_words(result))
    paying = {"pay", "charge", "charged"}
    if "free of" in question.lower() and asked & stated & lx.CHARGES and "free" not in stated:
        return is_negative(question) == is_negative(result)
    # "Do I have to pay?" is the opposite of "entry is free".
    free = ("free" in stated - asked and asked & paying) or ("free" in asked - stated and stated & paying)
    if (
        (asked - stated) & {"waiver", "exemption"}
        and not is_negative(result)
        and not stated & (paying | {"must", "need"})
    ):
        return False
    return (is_negative(question) != is_negative(result)) != bool(free and not is_negative(result))


def is_foreign(question: str, rules: str) -> bool:
    """Whether a question names several things, and the rules none of them."""
    common = (
        lx.GENERAL
        | lx.PEOPLE
        | lx.AUXILIARIES
        | lx.QUESTION_WORDS
        | lx.DETERMINERS
        | lx.PREPOSITIONS
        | lx.PRONOUNS
        | lx.ADVERBS
    )
    asked = {word[:4] for word in _words(question) if len(word) > 3 and not _bases(word) & common}
    return len(asked) > 1 and not asked & {word[:4] for word in _words(rules)}


def simple_question(statement: str) -> str:
    """
    >>> simple_question("Your savings are low")
    'Are your savings low?'
    """
    words = statement.rstrip(".?;, ").split()
    if [word.lower() for word in words[:2]] == ["you", "must"] and words[2:] and words[2] != "not":
        words = ["you", {"be": "are"}.get(words[2], words[2]), *words[3:]]
    lows = [word.lower() for word in words]
    subject = lows[:1] if lows[:1] and lows[0] in lx.PRONOUNS | lx.DETERMINERS else words[:1]
    verb = next((i for i, low in enumerate(lows[:5]) if low in lx.AUXILIARIES - {"must", "should"}), 0)
    after = next((low for low in lows[verb + 1 :] if low not in lx.ADVERBS), "")
    perfect = after.endswith(("ed", "en", "had", "paid", "made", "lost", "held"))
    if (
        verb
        and (lows[0] != "you" or verb == 1)
        and (lows[verb] not in lx.HAVE or perfect)
        and not set(lows[:verb]) & lx.RELATIVES
    ):
        return f"{lows[verb].capitalize()} {' '.join([*subject, *words[1:verb], *words[verb + 1 :]])}?"
    if lows[:1] == ["you"] and len(lows) > 1 and lows[1] in lx.COMMON_VERBS:
        return f"Do you {' '.join(words[1:])}?"
    return f"Is this true: {' '.join(words)}?"
