"""Turns a condition into a yes or no question, and such a question back into a statement."""

from dataclasses import replace
from functools import lru_cache

from neurosym.core.person import Person
from neurosym.grammar import lexicon as lx
from neurosym.grammar.clauses import find_verb, is_likely_verb, skip_adverbs
from neurosym.grammar.pronouns import agree, for_person
from neurosym.grammar.statements import YOU, affirm, plain_form
from neurosym.grammar.words import (
    Words,
    borrow,
    classes,
    inflect,
    lemma,
    low_at,
    phrase_at,
    spell,
    tokenize,
    trim,
    verb_forms,
)

# The form of the verb that each "do" stands for.
SUPPORTED = {"does": "VBZ", "did": "VBD"}
# A question that opens like this has a statement's word order.
_FRAMES = frozenset(
    {("is", "it", "true", "that"), ("does", "this", "apply", ":"), ("is", "this", "true", ":")}
)
_SPEAKER = Person()
_LONGEST_OPENING = 25
_SECOND_PERSON = {"i": "you", "me": "you", "my": "your", "our": "your", "myself": "yourself"}
_SUBORDINATORS = lx.RELATIVES | {"if", "when", "where", "while", "because", "unless", "until", "("}
_OPENING_PHRASES = lx.PREPOSITIONS | {"when", "while", "once", "according"}


@lru_cache(maxsize=20_000)
def as_question(statement: str, person: Person = _SPEAKER) -> str:
    """A yes to the question means that the statement holds of the person whom the scenario is about.

    >>> as_question("you live in Wales", Person("My employee", "her", frozenset({"employee"})))
    'Does your employee live in Wales?'
    """
    words = addressed(statement, person)
    start = _clause_start(words)
    verb = find_verb(words[start:])
    if not verb:
        return f"Does this apply: {written(words)}?"
    # People answer "Do you not own a car?" with no whether they own one or not.
    if is_denial(words[start:]) or (not start and words[0].low in _OPENING_PHRASES and verb > 4):
        return f"Is it true that {written(words)}?"
    opening = [*trim(words[:start]), *borrow(",")] if start else []
    text = written(opening + _inverted(words[start:], verb))
    return f"{text[0].upper()}{text[1:]}?"


def addressed(statement: str, person: Person = _SPEAKER) -> Words:
    """The statement as it is said to whoever asked."""
    words = plain_form(statement, asides=True)
    if low_at(words, 0) in {"i", "my"}:
        words = [
            borrow(_SECOND_PERSON[word.low])[0] if word.low in _SECOND_PERSON else word for word in words
        ]
    lows = {word.low for word in words}
    # In "the employee has worked for you", the rule tells the two apart itself.
    apart = lows & {"you", "your"} and person.subject.lower().rpartition(" ")[2] in lows
    first, space, rest = person.subject.partition(" ")
    if person.possessive == "my" or apart:
        person = YOU
    elif first.lower() in _SECOND_PERSON:
        person = replace(person, subject=f"your{space}{rest}")
    words = for_person(words, person)
    cased = [replace(w, text=w.low) if _has_item_capital(words, i) else w for i, w in enumerate(words)]
    return tokenize(written(cased))


def _has_item_capital(words: Words, i: int) -> bool:
    """Whether a word has a capital only because it opened a sentence or a list item."""
    word = words[i]
    common = word.low in lx.PRONOUNS | lx.DETERMINERS | lx.PREPOSITIONS or word.low in lx.NUMBERS
    if not (common and word.text.istitle()) or word.low == "i":
        return False
    return i == 0 or (
        words[i - 1].low in lx.AUXILIARIES | lx.BE | lx.PREPOSITIONS | lx.PRONOUNS
        and i + 1 < len(words)
        and (word.low in lx.ARTICLES | lx.POSSESSIVES or words[i + 1].text.islower())
    )


def written(words: Words) -> str:
    """As `spell`, with dashes and brackets set as they were."""
    kept = [replace(word, low=word.text) if word.text in {"—", "--"} else word for word in words]
    return spell(kept).replace("( ", "(")


def is_denial(words: Words) -> bool:
    """Whether a clause's main verb or its subject is negated."""
    subject = low_at(words, 0) in lx.NEGATIONS and low_at(words, 2) != "than"
    limit = any(word.low == "no" and low_at(words, i + 2) == "than" for i, word in enumerate(words[:8]))
    return subject or (affirm(spell(words))[1] and not limit)


def _clause_start(words: Words) -> int:
    """Where the main clause starts, after an opening phrase such as "on the day of the claim"."""
    if low_at(words, 0) not in _OPENING_PHRASES:
        return 0
    starts = [
        i
        for i in range(2, min(len(words) - 1, _LONGEST_OPENING))
        if words[i].low in lx.PRONOUNS | lx.DETERMINERS
        and words[i - 1].low not in lx.PREPOSITIONS | lx.DETERMINERS | lx.CONJUNCTIONS.keys()
        and not verb_forms(words[i - 1].low) & {"VBG", "VBN"}
        and find_verb(words[i:])
    ]
    return min(starts, key=lambda i: (words[i - 1].low != ",", words[i].low not in lx.PRONOUNS, i), default=0)


def _inverted(words: Words, verb: int) -> Words:
    subject, predicate = words[:verb], words[verb:]
    opener, rest = _fronted(predicate)
    joined = _next_predicate(rest, opener[0].low)
    if joined is None:
        return opener + subject + rest
    other, more = _fronted(rest[joined:])
    if other[0].low == opener[0].low and other[0].low in lx.DO:
        return opener + subject + rest[:joined] + more
    again = subject if len(subject) == 1 and subject[0].low in lx.PRONOUNS else None
    if again is None:
        return borrow("is it true that") + words
    if other[0].low in lx.BE | lx.HAVE | lx.DO and again[0].low == "you":
        other = borrow({"does": "do"}.get(other[0].low) or agree(other[0].low, "plural"))
    return opener + subject + rest[:joined] + other + borrow(again) + more


def _fronted(predicate: Words) -> tuple[Words, Words]:
    """The auxiliary that opens the question, and the predicate without it."""
    low, following = predicate[0].low, skip_adverbs(predicate, 1)
    forms = verb_forms(low_at(predicate, following))
    perfect = "VBN" in forms and "VB" not in forms
    if low in lx.AUXILIARIES and (low not in lx.HAVE or perfect) and (low not in lx.DO or following > 1):
        return borrow(low), predicate[1:]
    own = verb_forms(low)
    support = "does" if "VBZ" in own else "did" if "VBD" in own and "VB" not in own else "do"
    return borrow(support), borrow(lemma(low)) + predicate[1:]


def _next_predicate(rest: Words, opener: str) -> int | None:
    """Where a second verb of the same subject stands, as in "have retired and are over 62"."""
    for i in range(1, len(rest) - 1):
        low = rest[i].low
        if low in _SUBORDINATORS or low in lx.PRONOUNS:
            break
        alike = SUPPORTED.get(opener) in verb_forms(low) and is_likely_verb(low)
        alike = alike and rest[i + 1].low != "by" and rest[0].low not in lx.HAVE
        # After "are able to read", an "and write" belongs to the "to".
        present = (
            opener in lx.BE | lx.HAVE
            and verb_forms(low) & {"VB", "VBN"} == {"VB"}
            and (classes(low) == {"VERB"} or (is_likely_verb(low) and rest[i + 1].low in lx.DETERMINERS))
            and all(word.low != "to" for word in rest[:i])
        )
        joined = rest[i - 1].low in {"and", "or", "but"} and rest[i].text.islower()
        if joined and (low in lx.AUXILIARIES or alike or present):
            return i
    return None


def unframed(words: Words) -> Words | None:
    """The statement in a question such as "Is it true that you do not smoke?"."""
    size = phrase_at(words, 0, _FRAMES)
    return words[size:] if size else None


def from_question(question: str) -> str:
    """
    >>> from_question("Do you live in Wales?")
    'you live in Wales'
    """
    words = [word for word in trim(tokenize(question)) if word.low != "?"]
    if statement := unframed(words):
        return spell(statement)
    if len(words) < 3 or words[0].low not in lx.AUXILIARIES:
        return spell(words)
    auxiliary, end = words[0].low, _subject_end(words)
    subject, rest = words[1:end], words[end:]
    verb = skip_adverbs(rest, 0)
    if auxiliary in lx.DO and verb < len(rest) and not any(word.low == "not" for word in rest[:verb]):
        tag = SUPPORTED.get(auxiliary)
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
