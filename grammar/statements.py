"""Turns a condition into a plain statement about the scenario's person.

An NLI model is twice as accurate on "I am a veteran." as on "Are you a veteran?".
"""

from dataclasses import replace
from functools import lru_cache

from neurosym.core.person import Person
from neurosym.grammar import lexicon as lx
from neurosym.grammar.clauses import find_verb, is_adverb, skip_adverbs
from neurosym.grammar.words import (
    Word,
    Words,
    borrow,
    classes,
    inflect,
    is_person,
    is_plural,
    lemma,
    phrase_at,
    spell,
    tokenize,
    trim,
    verb_forms,
)

YOU = Person("you", "your", frozenset({"you"}))
_OBJECTS = {"my": "me", "your": "you", "his": "him", "her": "her"}


@lru_cache(maxsize=20_000)
def about(statement: str, person: Person) -> str:
    """
    >>> about("the applicant must have their own car", Person("She", "her"))
    'She has her own car.'
    """
    text = spell(_for_person(_plain(statement), person))
    return f"{text[:1].upper()}{text[1:]}."


@lru_cache(maxsize=20_000)
def canonical(statement: str) -> str:
    """The same text for "you must be 18" and "The applicant is 18"."""
    return spell(_for_person(_plain(statement, asides=True), YOU)).lower()


@lru_cache(maxsize=20_000)
def affirm(statement: str) -> tuple[str, bool]:
    """The statement without the "not" of its main verb, and whether it had one.

    NLI models take a negative hypothesis for a contradiction even where the premise is silent.
    """
    words = tokenize(statement)
    verb = find_verb(words)
    if verb is None:
        return statement, False
    start = verb - 1 if verb and words[verb - 1].low == "never" else verb
    for i in range(start, min(len(words) - 1, verb + 3)):
        low, following = words[i].low, words[i + 1].low
        if following in {"more", "less", "fewer", "later", "earlier", "only"} or any(
            w.low == "but" for w in words
        ):
            break
        if low == "no" and following == "longer" or low not in {"not", "never", "no", "neither"}:
            continue
        rest = [replace(w, text="or", low="or") if w.low == "nor" else w for w in words[i + 1 :]]
        before = words[:i]
        if before and before[-1].low in lx.DO and low != "no":
            tag = {"does": "VBZ", "did": "VBD"}.get(before[-1].low)
            rest = borrow(inflect(rest[0].low, tag)) + rest[1:] if tag else rest
            before = before[:-1]
        return spell(before + [w for w in rest if w.low != "yet"]), True
    return statement, False


def as_question(statement: str) -> str:
    """
    >>> as_question("you live in Wales")
    'Do you live in Wales?'
    """
    words = _for_person(_plain(statement, asides=True), YOU)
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
            or verb_forms(low) & wanted
            and (wanted != {"VB"} or lemma(low) in lx.COMMON_VERBS | lx.BE)
        ):
            return i
    return min(first, len(words) - 1) if len(words) > 4 else len(words) - 1


def _lower_first(words: Words) -> Words:
    first = words[0]
    return borrow(first.low) + words[1:] if first.low in lx.PRONOUNS | lx.DETERMINERS else words


def _plain(statement: str, asides: bool = False) -> Words:
    """Without "must", and with a defined term replaced by its meaning."""
    words = trim(tokenize(statement))
    letters = [word for word in words if word.text.isalpha() and len(word.text) > 1]
    if sum(word.text.isupper() for word in letters) * 2 > len(letters):
        words = [replace(word, text=word.low) for word in words]
    words = _substitute_gloss(words)
    if not asides:
        words = _without_asides(words)
    for i in range(1, min(len(words) - 1, 5)):
        if (
            words[i].text.istitle()
            and words[i + 1].text.islower()
            and classes(words[i].low) | ({words[i].low} & lx.DETERMINERS)
        ):
            if words[i - 1].low in lx.AUXILIARIES | lx.PRONOUNS | lx.BE:
                words[i] = replace(words[i], text=words[i].low)
    for i in range(1, len(words)):
        size = phrase_at(words, i, lx.MUST)
        if not size or words[i - 1].low in lx.DO | {"not"} or any(w.low in lx.RELATIVES for w in words[:i]):
            continue
        subject = [word for word in words[:i] if word.low not in {"will", "also", "usually", "normally"}]
        rest = [word for word in words[i + size :] if word.low not in {"also", "usually", "normally"}]
        verb = skip_adverbs(rest, 0)
        if verb >= len(rest) or not subject:
            break
        plural = subject[-1].low in {"you", "they", "we"} or is_plural(_head_noun(subject))
        base = rest[verb].low
        negative = any(word.low == "not" for word in rest[:verb])
        perfect = (
            base == "have"
            and rest[verb + 1 :]
            and "VBN" in verb_forms(rest[skip_adverbs(rest, verb + 1) % len(rest)].low)
        )
        if base == "be" or perfect:
            return (
                subject
                + borrow(_agree(base, "plural" if plural else "third"))
                + rest[:verb]
                + rest[verb + 1 :]
            )
        if negative:
            return subject + borrow("do" if plural else "does") + rest
        return (
            subject + rest[:verb] + borrow(_agree(base, "plural" if plural else "third")) + rest[verb + 1 :]
        )
    return words


def _head_noun(subject: Words) -> str:
    end = next(
        (i for i, word in enumerate(subject) if i and word.low in lx.PREPOSITIONS | lx.PRONOUNS), len(subject)
    )
    return subject[end - 1].low


def _substitute_gloss(words: Words) -> Words:
    """ "A close relative died (close relative: your parent or child)" becomes "your parent or child died"."""
    lows = [word.low for word in words]
    if lows[-1:] != [")"] or "(" not in lows or ":" not in lows:
        return words
    colon = len(lows) - 1 - lows[::-1].index(":")
    opening = max((i for i in range(colon) if lows[i] == "("), default=0)
    term = lows[opening + 1 : colon]
    for i in range(opening):
        if term and lows[i : i + len(term)] == term:
            start = i - (i > 0 and lows[i - 1] in lx.DETERMINERS)
            return words[:start] + words[colon + 1 : -1] + words[i + len(term) : opening]
    return words


def _without_asides(words: Words) -> Words:
    """Drop cross-references and explanations, which no scenario entails."""
    kept: Words = []
    i = 0
    while i < len(words):
        lows = [word.low for word in words[i : i + 2]]
        if lows[0] == "(" and (end := next((j for j in range(i, len(words)) if words[j].low == ")"), None)):
            if lows[1:] not in (["or"], ["and"]):
                i = end + 1
                continue
        concedes = lows[0] in {"even", "regardless", "irrespective", "whether"} and phrase_at(
            words, i, lx.ASIDES
        )
        explains = lows[0] == "-" and len(words) - i > 3 and not words[i + 1].low[0].isdigit()
        if len(kept) > 2 and (concedes or explains or lows == ["for", "example"]):
            break
        kept.append(words[i])
        i += 1
    return trim(kept)


def _agree(verb: str, number: str) -> str:
    """`number` is "first", "third" or "plural"."""
    if verb in {"was", "were"}:
        return "were" if number == "plural" else "was"
    if verb in {"be", "am", "is", "are"}:
        return {"first": "am", "third": "is", "plural": "are"}[number]
    forms = verb_forms(verb)
    if verb in lx.MODALS or not forms & {"VB", "VBZ", "VBP"}:
        return verb
    return inflect(lemma(verb), "VBZ") if number == "third" else lemma(verb)


def _reference(words: Words, i: int, addressed: bool) -> int:
    """How many words at `i` stand for the person whom the rule is about."""
    lows = [word.low for word in words[i : i + 4]] + ["", "", ""]
    if lows[:3] in (["he", "or", "she"], ["his", "or", "her"]):
        return 3
    if lows[0] in {"you", "your", "yours", "yourself", "he/she", "his/her", "s/he"}:
        return 1
    if lows[0] in {"they", "their", "he", "she", "his", "her", "themselves"}:
        return int(
            not addressed
            and (
                i == 0
                or words[i - 1].low not in lx.BE
                and not any(is_person(w.low, lx.PEOPLE - lx.ADDRESSEES) for w in words[:3])
            )
        )
    noun = int(lows[0] in {"the", "a", "an", "each", "all", "this"})
    if (
        addressed
        or not is_person(lows[noun], lx.ADDRESSEES)
        or lows[noun] in {"household", "someone", "anyone"}
    ):
        return 0
    following = lows[noun + 1]
    is_subject = following in lx.AUXILIARIES | lx.ADVERBS | {"'s", "'"} or bool(verb_forms(following))
    opens = i == 0 or words[i - 1].low == ","
    named = (
        not opens
        and words[min(i + noun, len(words) - 1)].text.istitle()
        and following not in lx.AUXILIARIES | {"'s"}
    )
    return (
        noun + 1
        if not named and (opens and is_subject or lows[0] == "the" and (is_subject or not following))
        else 0
    )


def _for_person(words: Words, person: Person) -> Words:
    # A "you" in front may come from a lead-in, before an item that says "their".
    addressed = any(word.low in {"you", "your"} for word in words[1:]) or [w.low for w in words[:1]] == [
        "your"
    ]
    number = {"i": "first", "you": "plural", "they": "plural", "we": "plural"}.get(
        person.subject.lower(), "third"
    )
    pronoun = {"his": "he", "her": "she"}.get(person.possessive, person.subject)
    result: Words = []
    named = agree = False
    i = 0
    while i < len(words):
        word = words[i]
        size = _reference(words, i, addressed)
        if not size:
            if agree and not is_adverb(word.low):
                word, agree = (
                    borrow(_agree(word.low, number))[0]
                    if verb_forms(word.low) or word.low in lx.BE
                    else word,
                    False,
                )
            elif word.low in {"us", "we", "our"} and number == "first" and word.text != "US":
                word = borrow({"us": "you", "we": "you", "our": "your"}[word.low])[0]
            result.append(word)
            i += 1
            continue
        last = words[i + size - 1].low
        i += size
        genitive = i < len(words) and words[i].low in {"'s", "'"}
        i += genitive
        following = words[min(skip_adverbs(words, i), len(words) - 1)].low
        if genitive or last in {"your", "their", "his", "her", "his/her"}:
            by_name = not named and number == "third" and person.subject.lower() not in {"he", "she"}
            text = f"{person.subject}'s" if by_name else person.possessive
        elif last in {"yourself", "themselves"}:
            text = {"my": "myself", "your": "yourself", "his": "himself", "her": "herself"}.get(
                person.possessive, "themselves"
            )
        elif last == "yours":
            text = {"my": "mine", "his": "his"}.get(person.possessive, person.possessive + "s")
        elif not result or (
            i < len(words)
            and result[-1].low not in {"to", "for", "with", "by", "of"}
            and (following in lx.AUXILIARIES or verb_forms(following))
        ):
            text, agree = pronoun if named else person.subject, True
        else:
            text = _OBJECTS.get(person.possessive, "them")
        result += borrow(
            text
            if not result or text == "I" or text.split()[0].lower() not in lx.PRONOUNS | lx.DETERMINERS
            else text[0].lower() + text[1:]
        )
        named = True
    return _singular_complement(result)


def _singular_complement(words: Words) -> Words:
    """ "I am veterans" becomes "I am a veteran"."""
    be = next(
        (i for i, word in enumerate(words[:4]) if word.low in {"am", "is", "are"} and word.borrowed), None
    )
    if be is None:
        return words
    for i in range(be + 1, min(len(words), be + 6)):
        low = words[i].low
        if low in lx.DETERMINERS | lx.PREPOSITIONS | lx.CONJUNCTIONS.keys() or verb_forms(low) & {"VBG"}:
            break
        if (
            is_person(low)
            and low not in {"staff", "personnel", "resident"}
            and not (words[i + 1 :] and is_person(words[i + 1].low))
        ):
            noun = "person" if low == "people" else lemma(low, "NOUN")
            start = skip_adverbs(words, be + 1)
            article = (
                "an"
                if words[start].low[0] in "aeiou"
                and not words[start].low.startswith(("uk", "us", "uni", "eu"))
                else "a"
            )
            return [
                *words[:start],
                Word(article, article),
                *words[start:i],
                Word(noun, noun),
                *words[i + 1 :],
            ]
    return words
