"""Puts one person in place of the "you" or "the applicant" of a rule, and makes the verb agree."""

from neurosym.core.person import Person
from neurosym.grammar import lexicon as lx
from neurosym.grammar.clauses import is_adverb, skip_adverbs
from neurosym.grammar.words import (
    Word,
    Words,
    borrow,
    inflect,
    is_person,
    lemma,
    verb_forms,
)

_OBJECTS = {"my": "me", "your": "you", "his": "him", "her": "her"}


def agree(verb: str, number: str) -> str:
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
                or (
                    words[i - 1].low not in lx.BE
                    and not any(is_person(w.low, lx.PEOPLE - lx.ADDRESSEES) for w in words[:3])
                )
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
    if i and words[i - 1].low in lx.BE:
        return 0
    opens = i == 0 or words[i - 1].low == ","
    named = (
        not opens
        and words[min(i + noun, len(words) - 1)].text.istitle()
        and following not in lx.AUXILIARIES | {"'s"}
    )
    return (
        noun + 1
        if not named and ((opens and is_subject) or (lows[0] == "the" and (is_subject or not following)))
        else 0
    )


def for_person(words: Words, person: Person) -> Words:
    # A "you" in front may come from a lead-in, before an item that says "their".
    addressed = any(word.low in {"you", "your"} for word in words[1:]) or [w.low for w in words[:1]] == [
        "your"
    ]
    number = {"i": "first", "you": "plural", "they": "plural", "we": "plural"}.get(
        person.subject.lower(), "third"
    )
    pronoun = {"his": "he", "her": "she"}.get(person.possessive, person.subject)
    result: Words = []
    named = after_subject = False
    i = 0
    while i < len(words):
        word = words[i]
        size = _reference(words, i, addressed)
        if not size:
            if after_subject and not is_adverb(word.low):
                after_subject = False
                if verb_forms(word.low) or word.low in lx.BE:
                    word = borrow(agree(word.low, number))[0]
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
            text, after_subject = pronoun if named else person.subject, True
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
