"""Turns a condition into a yes or no question, and such a question back into a statement."""

from neurosym.grammar import lexicon as lx
from neurosym.grammar.clauses import find_verb, skip_adverbs
from neurosym.grammar.pronouns import for_person
from neurosym.grammar.statements import YOU, plain_form
from neurosym.grammar.words import (
    Words,
    borrow,
    inflect,
    lemma,
    spell,
    tokenize,
    trim,
    verb_forms,
)


def as_question(statement: str) -> str:
    """
    >>> as_question("you live in Wales")
    'Do you live in Wales?'
    """
    words = for_person(plain_form(statement, asides=True), YOU)
    verb = find_verb(words)
    if not verb:
        return f"Is this so: {spell(words)}?"
    low = words[verb].low
    subject = _lower_first(words[:verb])
    following = skip_adverbs(words, verb + 1)
    perfect = (
        following < len(words)
        and "VBN" in verb_forms(words[following].low)
        and "VB" not in verb_forms(words[following].low)
    )
    if (
        low in lx.AUXILIARIES
        and (low not in lx.HAVE or perfect)
        and (low not in lx.DO or following > verb + 1)
    ):
        return f"{low.capitalize()} {spell(subject + words[verb + 1 :])}?"
    forms = verb_forms(low)
    support = "Does" if "VBZ" in forms else "Did" if "VBD" in forms and "VB" not in forms else "Do"
    return f"{support} {spell(subject + borrow(lemma(low)) + words[verb + 1 :])}?"


def from_question(question: str) -> str:
    """
    >>> from_question("Do you live in Wales?")
    'you live in Wales'
    """
    words = [word for word in trim(tokenize(question)) if word.low != "?"]
    if len(words) < 3 or words[0].low not in lx.AUXILIARIES:
        return spell(words)
    auxiliary, end = words[0].low, _subject_end(words)
    subject, rest = words[1:end], words[end:]
    verb = skip_adverbs(rest, 0)
    if auxiliary in lx.DO and verb < len(rest) and not any(word.low == "not" for word in rest[:verb]):
        tag = {"does": "VBZ", "did": "VBD"}.get(auxiliary)
        return spell(
            subject
            + rest[:verb]
            + borrow(inflect(rest[verb].low, tag) if tag else rest[verb].low)
            + rest[verb + 1 :]
        )
    return spell(subject + borrow(auxiliary) + rest)


def _subject_end(words: Words) -> int:
    """In a question that opens with its auxiliary."""
    if words[1].low in lx.PRONOUNS:
        joined = words[2].low in {"or", "and"} and len(words) > 5 and words[3].low in lx.POSSESSIVES
        return 5 if joined else 2
    if words[1].low in {"this", "that"} and (
        words[2].low in lx.DETERMINERS | lx.PREPOSITIONS or len(words) == 3
    ):
        return 2
    wanted = {"VBN", "VBG"} if words[0].low in lx.BE | lx.HAVE else {"VB"}
    first = 3 if words[1].low in lx.DETERMINERS else 2
    for i in range(first, len(words)):
        low = words[i].low
        if words[i - 1].low in lx.DETERMINERS | lx.PREPOSITIONS | {"'s"} or low == "of":
            continue
        opens = words[0].low in lx.BE and low in lx.DETERMINERS | lx.PREPOSITIONS | lx.COMPARATIVES | {
            "eligible",
            "exempt",
        }
        if (
            opens
            or low == "not"
            or (verb_forms(low) & wanted and (wanted != {"VB"} or lemma(low) in lx.COMMON_VERBS | lx.BE))
        ):
            return i
    return min(first, len(words) - 1) if len(words) > 4 else len(words) - 1


def _lower_first(words: Words) -> Words:
    first = words[0]
    return borrow(first.low) + words[1:] if first.low in lx.PRONOUNS | lx.DETERMINERS else words
