"""Clauses that point at conditions instead of stating one."""

from neurosym.grammar import lexicon as lx
from neurosym.grammar.prose.lists import find_quantifier
from neurosym.grammar.topics import topic
from neurosym.grammar.words import (
    Words,
    lemma,
)


def is_citation(lemmas: list[str]) -> bool:
    """Whether the conditions are set out somewhere else, or nowhere yet."""
    found = set(lemmas)
    if found & {"tbc", "tbd", "tba"} or (
        "to be" in " ".join(lemmas) and found & {"confirm", "determine", "announce"}
    ):
        return True
    cites = bool(lemmas) and lemmas[0] in lx.CITING_VERBS | {"as", "per"}
    elsewhere = found & (lx.CITED_THINGS - {"part", "rule"})
    plural = bool(found & {"criterion", "criteria", "requirement", "condition"}) and not topic(
        " ".join(low for low in found - lx.REFERRING if len(low) > 2)
    )
    return bool(elsewhere) and (cites or plural)


def is_pointer(words: Words) -> bool:
    """ "You meet the requirements below" sets no condition of its own."""
    lemmas = {lemma(word.low, "NOUN") for word in words}
    verbs = {lemma(word.low) for word in words}
    if lemmas == {"so"}:
        return True
    if not lemmas & lx.CRITERIA_NOUNS and not lemmas & {"following", "these"}:
        return False
    quantifier = find_quantifier(words)
    if (
        quantifier is not None
        and quantifier.of_criteria
        and ((verbs & lx.MEETING_VERBS and lemmas & lx.CRITERIA_NOUNS) or quantifier.joiner != "open")
    ):
        return True
    return bool(verbs & {"meet", "satisfy", "fulfil"}) and bool(
        lemmas & {"eligibility", "inclusion", "certain", "criterion", "criteria"}
    )
