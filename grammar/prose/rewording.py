"""Puts a main clause in plain words, before it is read for what it grants or denies."""

from dataclasses import replace

from neurosym.grammar import lexicon as lx
from neurosym.grammar.clauses import find_verb, skip_adverbs
from neurosym.grammar.idioms import idioms
from neurosym.grammar.topics import benefits, names_criteria
from neurosym.grammar.words import (
    Words,
    borrow,
    is_person,
    is_plural,
    lemma,
    low_at,
    spell,
    tokenize,
    verb_forms,
)


def with_decider(words: Words) -> Words:
    """Staff who are told to "accept anyone who ..." or "do not approve ..." are the "we" of a rule."""
    start = int(low_at(words, 0) == "please")
    verb = skip_adverbs(words, start + (low_at(words, start) == "do"))
    first, following = low_at(words, verb), low_at(words, verb + 1)
    if first == "turn" and following in {"away", "down"}:
        first, following = "refuse", low_at(words, verb + 2)
    governs = following in lx.DETERMINERS | {"anyone", "if", "only", "when", "where", "them"} or (
        is_plural(following) and is_person(following) and low_at(words, verb + 2) not in lx.AUXILIARIES
    )
    if first not in lx.RULINGS or not governs:
        return words
    return [*borrow("We"), replace(words[start], text=words[start].low), *words[start + 1 :]]


def reworded(main: Words) -> Words:
    main = _as_demand(with_decider(main))
    lows = " ".join(word.low for word in main)
    for start, end, plain in idioms(lows):
        first, stop = lows.count(" ", 0, start), lows.count(" ", 0, end) + 1
        if stop <= len(main) and not main[first].fixed:
            span = main[first].start, main[stop - 1].end
            put = [replace(word, start=span[0], end=span[1]) for word in borrow(plain)]
            main = [*main[:first], *put, *main[stop:]]
    return main


def answered(heading: str) -> str:
    """What the "yes" of "Yes, if ..." says, under a heading that asks."""
    words = tokenize(heading)
    if low_at(words, len(words) - 1) != "?" or words[0].low not in lx.AUXILIARIES:
        return ""
    if low_at(words, 1) not in {"i", "we"}:
        return "You are eligible" if names_criteria(heading) else ""
    rest = ("your" if word.low in {"my", "our"} else word.text for word in words[2:-1])
    return " ".join(["You", {"am": "are"}.get(words[0].low, words[0].low), *rest])


def _as_demand(main: Words) -> Words:
    """ "You cannot be bankrupt" says that you must not be, unlike "you cannot be paid"."""
    colon = next((i for i, word in enumerate(main[:5]) if word.low == ":"), 0)
    if colon and low_at(main, colon + 1) == "you" and find_verb(main[:colon]) is None:
        main = main[colon + 1 :]
    modal = find_verb(main) or 0
    if low_at(main, modal) in {"can", "may"} and low_at(main, modal + 1) == "not":
        bound = [word.low for word in main[modal + 2 : modal + 4]]
        if bound[:1] == ["exceed"] or (bound[:1] == ["be"] and lx.COMPARATIVES & {*bound}):
            return [*main[:modal], replace(main[modal], low="must"), *main[modal + 1 :]]
    if [word.low for word in main[:3]] != ["you", "can", "not"]:
        return main
    verb = skip_adverbs(main, 3)
    low, following = low_at(main, verb), low_at(main, skip_adverbs(main, verb + 1))
    done = "VBN" in verb_forms(following)
    state = low == "be" and bool(following) and (not done or "VB" in verb_forms(following))
    state = state and lemma(following) not in lx.GRANTING and not benefits(spell(main[verb:]))
    if state or (low == "have" and done):
        return [main[0], replace(main[1], low="must"), *main[2:]]
    return main
