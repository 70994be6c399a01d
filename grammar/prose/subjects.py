"""Finds the condition that a main clause holds in its subject, with no cue word to mark it."""

from dataclasses import replace

from neurosym.core.outline import Candidate
from neurosym.grammar import lexicon as lx
from neurosym.grammar.prose.candidates import Reader
from neurosym.grammar.prose.fragments import names_person, noun_phrases
from neurosym.grammar.prose.lists import find_quantifier
from neurosym.grammar.topics import benefits, lemmas, topic
from neurosym.grammar.words import (
    Word,
    Words,
    borrow,
    inflect,
    is_plural,
    lemma,
    low_at,
    spell,
    verb_forms,
)

_WHOEVER = frozenset({"anyone", "someone", "everyone", "anybody", "nobody"})
# What is said of a kind of thing, when being of that kind is a condition.
_PICKING = frozenset({"exempt", "eligible", "ineligible", "qualify", "entitle", "attract"})
_ADMITTING = frozenset({"cover", "exclude", "accept", "reimburse", "refund", "fund", "reject", "refuse"})


def narrowed_subject(reader: Reader, subject: Words, predicate: Words) -> tuple[Words, Candidate] | None:
    """ "Staff who work nights get ...", "Homes built before 1975 qualify", "Guide dogs are exempt".

    It gives the clause as it would be said of those who meet the condition, and the condition.
    """
    unnamed = (lx.PRONOUNS - _WHOEVER) | {"this", "these", "that", "nothing"}
    if not subject or subject[0].low in unnamed or find_quantifier(subject):
        return None
    if subject[0].low == "our" and lemma(subject[-1].low, "NOUN") in lx.OFFICIALS:
        return None
    denied = subject[0].low in {"no", "neither", "nobody"}
    if subject[0].low == "neither":
        subject = [replace(word, low="or") if word.low == "nor" else word for word in subject[1:]] or subject
    phrases = noun_phrases(subject)
    first = phrases[0]
    if first.person and subject[0].low not in lx.POSSESSIVES - {"our"}:
        if not any(phrase.restricts or phrase.modifier for phrase in phrases):
            return None
        return borrow("Nobody" if denied else "You") + _plural_verb(predicate), reader.nouns(subject)
    if verb_forms(subject[0].low) != {"VBG"} and _bars(predicate) and not benefits(spell(subject)):
        return borrow("It") + predicate, reader.plain(borrow("you have") + subject, "who")
    opener = subject[len(first.core)] if first.modifier else None
    if opener is not None and opener.low in {"from", "by"} and names_person(subject[len(first.core) + 1 :]):
        return first.core + predicate, reader.nouns(subject[len(first.core) + 1 :])
    if opener is not None and (restricts(opener) or any(w.fixed for w in first.modifier[3:4])):
        return first.core + predicate, reader.nouns(subject)
    said = spell(predicate)
    if verb_forms(subject[0].low) == {"VBG"} and "you" in lemmas(said) and lemmas(said) & lx.DENYING:
        done = borrow(f"you {inflect(lemma(subject[0].low), 'VBP')}") + subject[1:]
        return borrow("It") + predicate, reader.clause(done, "who")
    picks = lemmas(said) & _PICKING or (lemmas(said) & _ADMITTING and not topic(said))
    picks = picks or (lemmas(said) >= {"do", "not"} and lemmas(said) & {"get", "receive", "earn"})
    if (
        subject[0].low in lx.DETERMINERS - {"a", "an", "any"}
        or not picks
        or (subject[0].low in lx.DETERMINERS and len(subject) < 3)
        or not (is_plural(subject[0].low) or is_plural(subject[-1].low) or not topic(said))
    ):
        return None
    being = "you are" if "entitle" in lemmas(said) else "it is"
    return borrow("Nothing" if denied else "They") + predicate, reader.kinds(subject, being, "noun")


def _bars(predicate: Words) -> bool:
    said = lemmas(spell(predicate))
    return "you" in said and bool(said & {"exclude", "disqualify"})


def restricts(opener: Word) -> bool:
    """Whether what follows a thing's name picks some out, as "built before" does and "of" does not."""
    if opener.low in {",", "including", "(", "such"}:
        return False
    return (
        opener.fixed
        or opener.low in lx.RELATIVES | {"with", "without", "worth"}
        or bool(verb_forms(opener.low) & {"VBN", "VBG"})
    )


def _plural_verb(predicate: Words) -> Words:
    low = low_at(predicate, 0)
    plural = {"is": "are", "was": "were"}.get(low) or (lemma(low) if low.endswith("s") else low)
    return borrow(plural) + predicate[1:]
