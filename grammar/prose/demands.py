"""The ways of saying "you must", put in that one way."""

from neurosym.grammar import lexicon as lx
from neurosym.grammar.clauses import find_verb, is_clause, skip_adverbs, verb_group_end
from neurosym.grammar.prose.fragments import names_person
from neurosym.grammar.prose.lists import find_quantifier
from neurosym.grammar.topics import benefits
from neurosym.grammar.words import Words, borrow, is_number, lemma, low_at, phrase_at, spell


def find_must(words: Words) -> int | None:
    """Where the verb of a demand starts."""
    verb = find_verb(words)
    # "You may need a licence for:" says when one is needed.
    if low_at(words, verb or 0) in {"may", "might"} and "need" in {
        word.low for word in words[: (verb or 0) + 3]
    }:
        return None
    for i in range(verb or 0, min(len(words), (verb or 0) + 4)):
        needs = words[i].low in {"need", "needs"} and i and not words[i].text.istitle()
        if phrase_at(words, i, lx.MUST) or needs:
            grants = words[i].low == "shall" and any(
                lemma(w.low) in lx.GRANTING | lx.DENYING or w.low in {"paid", "become", "apply"}
                for w in words[i : i + 4]
            )
            # "An application must be refused" and "the Registrar must grant" bind whoever decides.
            ruling = lemma(low_at(words, i + 1 + (low_at(words, i + 1) == "be")))
            decided = ruling in {"refuse", "reject", "decline", "deny", "grant", "issue"}
            grants = grants or (decided and words[0].low != "you" and low_at(words, i + 3) != "by")
            return None if grants else verb if verb is not None else i
    return None


def having(words: Words) -> Words:
    """To need a licence for something is to have to have one."""
    need = next((i for i, word in enumerate(words[:5]) if word.low in {"need", "needs"}), 0)
    if not need or low_at(words, need + 1) == "to" or words[need - 1].low == "not":
        return words
    subject = [word for word in words[:need] if word.low != "will"]
    return borrow(subject) + borrow("must have") + words[need + 1 :]


def restated(main: Words) -> tuple[Words, Words] | None:
    """What a demand with no "must" is for, which may be unsaid, and what it demands."""
    verb = find_verb(main)
    if not verb:
        return None
    subject, end = main[:verb], verb_group_end(main, verb)
    lows = [word.low for word in main]
    said = {lemma(low, "NOUN") for low in lows[:9]} | {lemma(low) for low in lows[:9]}
    if said & lx.NEGATIONS - {"no"} or lows[0] == "no":
        return None
    # "It is required that", "a further condition is that".
    that = next((i for i, low in enumerate(lows[:9]) if low == "that"), 0)
    before = {form for low in lows[:that] for form in (lemma(low), lemma(low, "NOUN"))}
    demanding = "be" in before and before & {"require", "requirement", "condition", "necessary", "essential"}
    asking = "we" in before and (before & {"require", "insist"} or ("ask" in before and that > 2))
    if (demanding or asking) and is_clause(main[that + 1 :]):
        return [], main[that + 1 :]
    active = lemma(lows[end - 1]) in {"require", "expect"} and not set(lows[verb:end]) & lx.BE
    to = next((i for i in range(end + 1, min(end + 5, len(main))) if lows[i] == "to"), 0)
    if active and to and (lows[end] == "you" or names_person(main[end:to])):
        return [], borrow("you must") + main[to + 1 :]
    if active and verb < 6 and lemma(lows[end - 1]) == "require" and not names_person(subject):
        needed = borrow("you meet" if find_quantifier(main) else "you have") + main[end:]
        plain = not any(word.low in {"to", "that"} for word in needed[:5])
        return ([] if lows[0] in lx.PRONOUNS else subject, needed) if plain else None
    if lows[verb] not in lx.BE:
        return None
    rest = [word for word in main[verb + 1 :] if word.low not in lx.ADVERBS]
    if low_at(rest, 0) in {"contingent", "conditional", "dependent"} and low_at(rest, 1) in {"on", "upon"}:
        return subject, borrow("you have") + rest[2:]
    if [word.low for word in rest[:2]] == ["subject", "to"] and {
        lemma(w.low, "NOUN") for w in rest
    } & lx.PROOFS:
        return subject, borrow("you have") + rest[2:]
    if len(rest) == 1 and rest[0].low in {"required", "needed", "essential", "mandatory", "compulsory"}:
        return [], borrow("you have") + subject
    bounds = {"minimum", "maximum"} & set(lows[:verb]) and not benefits(spell(subject))
    return ([], main) if bounds and any(map(is_number, lows[verb:])) else None


def demands_state(main: Words) -> bool:
    """Whether it demands that something be so, as against that something be done."""
    for i in range(len(main)):
        if size := phrase_at(main, i, lx.MUST):
            verb = low_at(main, skip_adverbs(main, i + size))
            return lemma(verb) in lx.STATIVE_VERBS - lx.CHORES - {"get"} or not verb
    return False
