"""Makes whole statements of list items and noun phrases."""

from dataclasses import dataclass, replace

from neurosym.grammar import lexicon as lx
from neurosym.grammar.clauses import find_verb, is_clause, skip_adverbs, starts_with_verb
from neurosym.grammar.words import (
    Words,
    borrow,
    classes,
    is_number,
    is_person,
    is_plural,
    lemma,
    low_at,
    phrase_at,
    trim,
    verb_forms,
)

_SUBORDINATORS = frozenset({"because", "that", "when", "since", "after", "before", "while"})
_STATES = frozenset({"age", "aged", "able", "unable", "willing", "unwilling", "male", "female", "resident"})
_NOT_MODIFIERS = lx.DETERMINERS | {
    "only",
    "successful",
    "qualified",
    "eligible",
    "qualifying",
    "most",
    "other",
    "following",
    "potential",
    "prospective",
    "else",
    "nobody",
    "anybody",
}


def complete(item: Words, stem: Words) -> Words:
    """Put before a list item the words that it leaves to its lead-in."""
    if not item:
        return item
    first = item[min(skip_adverbs(item, 0), len(item) - 1)].low
    if stem and stem[-1].low in _SUBORDINATORS:
        return borrow(stem) + item
    verb = find_verb(stem) if stem else None
    bare_stem = bool(stem) and verb is None
    surely_clause = first in lx.PRONOUNS - {"someone", "anyone"} or (
        is_clause(item) and item[find_verb(item) or 0].low in lx.AUXILIARIES
    )
    if surely_clause or ((not stem or bare_stem) and is_clause(item)):
        return item
    if not stem and first == "your" and any(lemma(word.low) in lx.STATIVE_VERBS for word in item[3:-1]):
        return item
    if len(stem) > 2 and stem[-1].low == first and first in {"have", "be"}:
        return borrow(stem[:-1]) + item
    if bare_stem and (starts_with_verb(item) or verb_forms(first)):
        return borrow(stem) + item
    if stem and stem[0].low == "it" and stem[0].end == 0 and (is_clause(item) or first in lx.BE):
        return complete(item, [])
    if stem and not bare_stem:
        finite = first in lx.AUXILIARIES and not any(word.low in lx.MODALS | lx.DO | {"to"} for word in stem)
        return borrow(stem[:verb] if finite or first in lx.MODALS else stem) + item
    return borrow(_supplied(item, first)) + item


def _supplied(item: Words, first: str) -> str:
    forms = verb_forms(first)
    if first in lx.AUXILIARIES or first in lx.BE:
        return "you"
    if first in _STATES or first in lx.COMPARATIVES - {"no", "at"} or first in lx.PREPOSITIONS - {"at"}:
        return "you are"
    if any(word.low in {"old", "age", "older"} for word in item[:7]) or names_person(item):
        return "you are"
    following = item[skip_adverbs(item, 0) + 1 :][:1]
    modifies_noun = (
        bool(following) and "NOUN" in classes(following[0].low) and lemma(first) not in lx.COMMON_VERBS
    )
    modifies_noun = modifies_noun or (
        bool(following)
        and not classes(following[0].low)
        and following[0].low.isalpha()
        and following[0].low not in lx.DETERMINERS | lx.PREPOSITIONS | lx.CONJUNCTIONS.keys()
        and lemma(first) not in lx.COMMON_VERBS
    )
    modifies_noun = modifies_noun or first in {"known", "suspected"}
    if following and following[0].low in lx.DETERMINERS:
        modifies_noun = False
        if "VBD" in forms and lemma(first) not in {"offer", "give", "refuse", "award", "grant"}:
            return "you"
    if (forms & {"VBG"} and not modifies_noun) or (forms & {"VBG"} and item[0].low != first):
        return "you are"
    if first.endswith("ed") and following and following[0].low in lx.ARTICLES and not forms:
        return "you"
    if "VBN" in forms and "VB" not in forms and not modifies_noun:
        active = (
            lemma(first) in lx.COMMON_VERBS - {"register", "require", "cover", "involve"} and "VBD" in forms
        )
        return "you" if active else "you are"
    if starts_with_verb(item) and not modifies_noun:
        return "you"
    ends = not following or following[0].low in lx.CONJUNCTIONS.keys() | lx.PREPOSITIONS | {",", "("}
    adjective = "ADJ" in classes(first) or first.endswith(("-time", "ed", "ing"))
    return "you are" if (adjective and ends) or item[0].low == "not" else "you have"


@dataclass(frozen=True)
class NounPhrase:
    # "night staff", and the statements that the modifiers after it make: "[you] work at weekends".
    core: Words
    modifier: Words
    person: bool

    @property
    def restricts(self) -> bool:
        """Whether the noun says more than "whoever applies"."""
        words = [word for word in self.core if word.low not in _NOT_MODIFIERS]
        # The age in "children under 12" says all that "children" does.
        aged = any(word.fixed and is_number(word.low) for word in self.modifier[:6])
        if (
            self.modifier
            and len(words) == 1
            and lemma(words[0].low, "NOUN") in {"business", "company", "family"}
        ):
            return False
        if not self.person or (
            aged and len(words) == 1 and lemma(words[0].low, "NOUN") in {"child", "adult", "senior"}
        ):
            return False
        return any(not is_person(word.low, lx.ADDRESSEES) and word.low not in {"of", "'s"} for word in words)

    @property
    def being(self) -> Words:
        core = self.core
        while len(core) > 1 and core[0].low in {"only", "all", "any", "every", "each", "no", "most"}:
            core = core[1:]
        return borrow("you are" if self.person else "it is") + core


def names_person(words: Words) -> bool:
    end = _core_end(words)
    core = [word.low for word in words[:end] if word.low not in {"else", "only"}]
    return low_at(words, end) == "who" or any(is_person(low) or low == "nobody" for low in core[-1:])


def noun_phrases(words: Words) -> list[NounPhrase]:
    """ "People on a low income, seniors and veterans" is three phrases."""
    groups: list[Words] = [[]]
    for i, word in enumerate(words):
        joins = not word.fixed and (word.low == "," or word.low in lx.CONJUNCTIONS)
        rest = words[i + 1 :]
        rest = rest[1:] if rest and rest[0].low in {"to", "for"} else rest
        rest = rest[
            : next((j for j, w in enumerate(rest) if w.low == "," or w.low in lx.CONJUNCTIONS), len(rest))
        ]
        relative = any(w.low in lx.RELATIVES for w in groups[-1])
        relative = relative and not (len(groups) > 1 and "," in (word.low, words[i - 1].low))
        fresh = (
            bool(rest)
            and not starts_with_verb(rest)
            and rest[0].low not in lx.RELATIVES
            and names_person(rest)
        )
        if (
            joins
            and fresh
            and names_person(groups[-1])
            and (not relative or any(w.low == "who" for w in rest))
        ):
            groups.append([])
        else:
            groups[-1].append(word)
    groups = [trim(group[1:] if group and group[0].low in {"to", "for"} else group) for group in groups]
    groups = [trim(group[:-1]) if group and group[-1].low in lx.CONJUNCTIONS else group for group in groups]
    return [_noun_phrase(group) for group in groups if group] or [NounPhrase(words, [], False)]


def _core_end(words: Words) -> int:
    for i in range(1, len(words)):
        low, before = words[i].low, words[i - 1].low
        if low in lx.CONJUNCTIONS and low_at(words, i + 1) in {"to", "for"}:
            return i
        if low == "aged" and not any(is_number(word.low) for word in words[i : i + 4]):
            continue
        if low in lx.RELATIVES | lx.PREPOSITIONS | lx.PRONOUNS or low in {"aged", ",", "(", "worth"}:
            return i
        limits = words[i].fixed and not words[i - 1].fixed and low in lx.COMPARATIVES | lx.BOUNDS
        if limits and before not in lx.DETERMINERS and "NOUN" in classes(before):
            return i
        noun = is_person(before) or (
            is_plural(before) or low_at(words, skip_adverbs(words, i + 1)) in lx.PREPOSITIONS | lx.ARTICLES
        )
        if (
            noun
            and before not in lx.DETERMINERS
            and verb_forms(low) & {"VBN", "VBG"}
            and "VB" not in verb_forms(low)
        ):
            return i
        if (is_person(before) or is_plural(before)) and (
            low in lx.COMPARATIVES or is_number(low) or low in {"not", "currently"}
        ):
            return i
    return len(words)


def _noun_phrase(words: Words) -> NounPhrase:
    end = _core_end(words)
    # "Claims of at most $500" are those that are so much.
    limit = {word.low for word in words[end : end + 7] if word.fixed}
    measured = low_at(words, end) == "of" and bool(limit & (lx.BOUNDS | lx.COMPARATIVES - {"up"}))
    if low_at(words, end) == "of" and not measured:
        end += _core_end(words[end:])
    core, rest = words[:end], trim(words[end + measured :])
    person = names_person(words)
    if (
        not rest
        or rest[0].low == "("
        or rest[0].low in lx.PRONOUNS
        or (rest[0].fixed and phrase_at(rest, 0, lx.ASIDES))
    ):
        return NounPhrase(core, [], person)
    first = rest[0].low
    # The question is about one of the "orders over $75", though a relative clause needs its plural.
    noun = core[-1].low if first in lx.RELATIVES or first == "with" else lemma(core[-1].low, "NOUN")
    subject = "you" if person else f"the {noun}"
    be = "are" if person else "was" if "VBN" in verb_forms(first) else "is"
    if first == "whose":
        modifier = borrow("your" if person else "its") + rest[1:]
    elif first in lx.RELATIVES:
        modifier = (
            rest[1:]
            if is_clause(rest[1:]) and rest[1].low in lx.PRONOUNS | lx.DETERMINERS
            else borrow(subject) + rest[1:]
        )
    elif first == "having":
        modifier = borrow(f"{subject} {'have' if person else 'has'}") + rest[1:]
    elif first in {"with", "without"}:
        modifier = borrow(f"{subject} {'have' if first == 'with' else 'do not have'}") + rest[1:]
    else:
        modifier = borrow(f"{subject} {be}") + rest
    # "People on a low income who rent" has two modifiers.
    again = "who" if person else "that"
    who = next((i for i, word in enumerate(modifier) if word.low == again and i > 2), None)
    if (
        (person or (who and modifier[who - 1].fixed))
        and first not in lx.RELATIVES
        and who
        and not is_person(modifier[who - 1].low)
        and modifier[who - 1].low not in lx.CONJUNCTIONS
    ):
        modifier = [*modifier[:who], replace(modifier[who], low="and"), *modifier[who + 1 :]]
    return NounPhrase(core, modifier, person)


def split_kinds(words: Words) -> list[Words]:
    """The things in a series, up to the first whose own phrase or clause could take the rest."""
    kinds: list[Words] = [[]]
    for i, word in enumerate(words):
        tailed = _core_end(kinds[-1]) < len(kinds[-1])
        repeats = bool(kinds[-1]) and low_at(words, i + 1) == kinds[-1][0].low
        paired = (low_at(words, i - 1), low_at(words, i + 1)) in lx.PAIRS
        generic = len(kinds[-1]) == 1 and lemma(kinds[-1][0].low, "NOUN") in lx.CLAIMS
        if (
            word.low in {"and", "or", ","}
            and not (word.fixed or paired or generic)
            and (not tailed or repeats)
        ):
            kinds.append([])
        else:
            kinds[-1].append(word)
    return [kind for kind in kinds if kind] or [words]
