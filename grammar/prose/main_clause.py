"""Finds the conditions that a main clause holds in its noun phrases, with no cue word to mark them."""

from dataclasses import replace

from neurosym.core.outline import Candidate
from neurosym.grammar import lexicon as lx
from neurosym.grammar.clauses import starts_with_verb, verb_group_end
from neurosym.grammar.prose.candidates import Listing, Reader
from neurosym.grammar.prose.fragments import names_person, noun_phrases
from neurosym.grammar.prose.lists import find_quantifier
from neurosym.grammar.topics import lemmas, topic
from neurosym.grammar.words import (
    Word,
    Words,
    borrow,
    classes,
    inflect,
    is_number,
    is_person,
    is_plural,
    lemma,
    phrase_at,
    spell,
    trim,
    verb_forms,
)

_TO = frozenset({"to", "for", "by", "from"})
_PHRASE_OPENERS = frozenset(
    {"for", "to", "in", "on", "with", "by", "from", "through", "within", "after", "during", "until"}
)


def named_conditions(
    reader: Reader, main: Words, subject: Words, listing: Listing | None
) -> tuple[str, list[Candidate]]:
    """The conditions that hide in a main clause's noun phrases, and the head without them."""
    head, found = main, []
    if (narrowed := _narrowed_subject(reader, subject, main[len(subject) :])) is not None:
        head, candidate = narrowed
        found.append(candidate)
    start = len(head) - len(main) + len(subject) + 1
    if (
        narrowed := _beneficiary(reader, head, start, listing)
        or _narrowed_object(reader, head, start, listing)
    ) is not None:
        head, candidate = narrowed
        found.append(candidate)
    return spell(head), found


def _narrowed_subject(reader: Reader, subject: Words, predicate: Words) -> tuple[Words, Candidate] | None:
    """ "Staff who work nights get ...", "Homes built before 1975 qualify", "Guide dogs are exempt"."""
    unnamed = (lx.PRONOUNS - {"anyone", "someone", "everyone"}) | {"this", "these", "that", "nothing"}
    if not subject or subject[0].low in unnamed or find_quantifier(subject):
        return None
    phrases = noun_phrases(subject)
    first = phrases[0]
    if first.person and subject[0].low not in lx.POSSESSIVES - {"our"}:
        if not any(phrase.restricts or phrase.modifier for phrase in phrases):
            return None
        return borrow("Nobody" if subject[0].low == "no" else "You") + _plural_verb(predicate), reader.nouns(
            subject
        )
    opener = subject[len(first.core)] if first.modifier else None
    if opener is not None and _restricts(opener):
        return first.core + predicate, reader.nouns(subject)
    said = spell(predicate)
    picks = lemmas(said) & {"exempt", "eligible", "qualify"} or (
        lemmas(said) & {"cover", "exclude"} and not topic(said)
    )
    if (
        subject[0].low in lx.DETERMINERS
        or not picks
        or not (is_plural(subject[0].low) or is_plural(subject[-1].low) or not topic(said))
    ):
        return None
    # In "charities and schools are exempt", being either will do.
    kinds: list[Words] = [[]]
    for word in subject:
        if word.low in {"and", "or", ","} and not word.fixed:
            kinds.append([])
        else:
            kinds[-1].append(word)
    parts = tuple(
        reader.plain(borrow("you are" if names_person(kind) else "it is") + kind, "part")
        for kind in kinds
        if kind
    )
    return borrow("They") + predicate, reader.plain(borrow("it is") + subject, "noun", "or", parts)


def _restricts(opener: Word) -> bool:
    """Whether what follows a thing's name picks some out, as "built before" does and "of" does not."""
    if opener.low in {",", "including"}:
        return False
    return (
        opener.fixed
        or opener.low in lx.RELATIVES | {"with", "without"}
        or bool(verb_forms(opener.low) & {"VBN", "VBG"})
    )


def _beneficiary(
    reader: Reader, main: Words, start: int, listing: Listing | None
) -> tuple[Words, Candidate] | None:
    """ "It is open to staff who ...", "We cannot help anyone who ..."."""
    for i in range(max(1, start), len(main)):
        before = main[i - 1].low
        if main[i].fixed or not (
            before in _TO or (verb_forms(before) and before not in lx.AUXILIARIES | lx.BE)
        ):
            continue
        phrase = main[i:]
        phrase = trim(phrase[: _aside_start(phrase)])
        if (
            not phrase
            or not names_person(phrase)
            or (starts_with_verb(phrase) and not is_plural(phrase[0].low))
        ):
            continue
        cared_for = before == "for" and lemma(main[i - 2].low) == "care"
        if phrase[0].low in lx.POSSESSIVES - {"our"} | lx.PREPOSITIONS or cared_for:
            continue
        first = noun_phrases(phrase)[0]
        if (
            any(word.low in lx.PRONOUNS - {"anyone", "someone", "everyone"} for word in first.core)
            or len(first.core) > 5
        ):
            continue
        if (
            (before in _TO and first.modifier)
            or (phrase[len(first.core) :][:1] and phrase[len(first.core)].low in {"who", "whose"})
            or (before in _TO and any(is_plural(word.low) for word in first.core))
        ):
            if (
                listing is not None
                and find_quantifier(phrase)
                and not any(w.low in lx.RELATIVES for w in phrase)
            ):
                return main[:i] + borrow("you"), reader.clause(
                    borrow("any of these"), "who", Listing(listing.items, borrow("you are"))
                )
            return main[:i] + borrow("you"), reader.nouns(phrase, listing)
    return None


def _narrowed_object(
    reader: Reader, main: Words, start: int, listing: Listing | None
) -> tuple[Words, Candidate] | None:
    """ "You pay it on a vehicle that is registered here", "It covers machines bought after 2021"."""
    for i in range(start + 1, len(main) - 2):
        low, noun = main[i].low, main[i - 1].low
        limited = any(word.fixed and is_number(word.low) for word in main[i : i + 5])
        if low in {"within", "after"} and limited and lemma(noun) not in {"take", "use"}:
            return main[:i], reader.clause(borrow("it is") + main[i:], "who")
        if low in {"on", "upon"} and limited and verb_forms(main[i + 1].low) == {"VBG"}:
            done = borrow(f"you have {inflect(lemma(main[i + 1].low), 'VBN')}")
            return main[:i], reader.clause(done + main[i + 2 :], "who")
        if "NOUN" not in classes(noun) or noun in lx.AUXILIARIES | lx.BE or main[i - 1].fixed:
            continue
        if low in {"that", "which"} and starts_with_verb(main[i + 1 :]):
            return main[:i], reader.clause(borrow(f"the {noun}") + main[i + 1 :], "who", listing)
        if limited and "VBN" in verb_forms(low) and "VB" not in verb_forms(low) and is_plural(noun):
            return main[:i], reader.clause(borrow(f"the {lemma(noun, 'NOUN')} was") + main[i:], "who")
    return None


def _aside_start(words: Words) -> int:
    return next((i for i in range(1, len(words)) if phrase_at(words, i, lx.ASIDES)), len(words))


def _plural_verb(predicate: Words) -> Words:
    if not predicate:
        return predicate
    low = predicate[0].low
    plural = {"is": "are", "was": "were"}.get(low) or (lemma(low) if low.endswith("s") else low)
    return borrow(plural) + predicate[1:]


def listed_things(reader: Reader, main: Words, verb: int | None, listing: Listing) -> Candidate:
    """The list after "The following staff are eligible:" or "We do not cover:"."""
    people = verb is not None and find_quantifier(main[:verb]) and any(is_person(w.low) for w in main[:verb])
    stem = f"it is {main[-1].low}" if main and main[-1].low in lx.PREPOSITIONS - {"as"} else "it is"
    return reader.clause([], "phrase", Listing(listing.items, borrow("you are" if people else stem)))


def limiting_phrases(reader: Reader, main: Words, verb: int | None) -> list[Candidate]:
    """Stretches of a main clause that may limit it, though no cue says so."""
    if verb is None:
        return []
    end = verb_group_end(main, verb)
    found = []
    if main[0].low not in lx.PRONOUNS | {"this"} and not names_person(main[:verb]):
        found.append(reader.clause(borrow("it is") + main[:verb], "phrase"))
    starts = [
        i
        for i in range(end, len(main) - 1)
        if i == end or (main[i].low in _PHRASE_OPENERS and not main[i].fixed)
    ]
    found += [reader.clause(borrow("it is") + main[i:], "phrase") for i in starts[:3]]
    return [replace(candidate, cue="phrase") for candidate in found]
