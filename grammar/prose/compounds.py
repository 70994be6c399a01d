"""Statements that hold two conditions with no conjunction between them."""

from dataclasses import replace

from neurosym.grammar import lexicon as lx
from neurosym.grammar.clauses import find_verb, is_clause, is_negation
from neurosym.grammar.prose.fragments import names_person, noun_phrases
from neurosym.grammar.words import Words, borrow, is_number, is_person, low_at, trim, verb_forms


def described_person(words: Words) -> tuple[Words, Words] | None:
    """ "You are a student who works nights", or "aged 18 to 24 with a licence", as two statements."""
    verb = find_verb(words)
    if verb is None:
        return None
    end = next((i + 1 for i in range(verb, min(len(words), verb + 4)) if words[i].low in lx.BE), len(words))
    if end == len(words) or any(is_negation(word) for word in words[: end + 1]):
        return None
    subject = words[:verb] if verb and words[0].low not in {"you", "it"} else borrow("you")
    if names_person(words[:verb]) and words[0].low not in lx.POSSESSIVES:
        subject = borrow("you")
    phrases = noun_phrases(words[end:])
    last = phrases[-1]
    if last.person and last.modifier and not any(phrase.modifier for phrase in phrases[:-1]):
        size = next(i for i, word in enumerate(words) if word is last.core[-1]) + 1
        opener = words[size].low
        own = len(phrases) > 1 and last.core[0].low in lx.DETERMINERS
        # The "who" of "the child of a veteran who died" is somebody else.
        other = words[end].low in lx.POSSESSIVES | {"the"} or any(w.low == "of" for w in last.core)
        if (
            not own
            and not other
            and (opener in {"who", "whose", "aged", "with"} or verb_forms(opener) & {"VBN", "VBG"})
        ):
            modifier = borrow(subject) + last.modifier[1:] if last.modifier[0].low == "you" else last.modifier
            return words[:size], modifier
    for i in range(end + 1, len(words) - 1):
        if words[i].low != "with" or words[i].fixed or words[0].low in {"it", "there"}:
            continue
        aged = words[i - 1].fixed and any(is_number(word.low) for word in words[end:i]) and i - end < 8
        measured = any(word.fixed and is_number(word.low) for word in words[i : i + 7])
        measured = (
            measured
            and not verb_forms(words[i - 1].low) & {"VBN", "VBG"}
            and not is_person(low_at(words, i + 2))
        )
        if (aged or measured) and subject[0].low == "you":
            return trim(words[:i]), borrow("you have") + words[i + 1 :]
    return None


def bracketed_variant(words: Words) -> tuple[Words, Words, Words] | None:
    """The usual limit, the one in brackets after it, and the case that the second is for."""
    lows = [word.low for word in words]
    if "(" not in lows or lows[-1] != ")":
        return None
    opening = len(lows) - 1 - lows[::-1].index("(")
    cue = next((i for i in range(opening, len(lows)) if lows[i] in {"if", "for"}), 0)
    number = next((i for i in range(opening - 1, 0, -1) if is_number(lows[i])), 0)
    variant = words[opening + 1 + (lows[opening + 1] == "or") : cue]
    if not cue or not number or not any(is_number(word.low) for word in variant[:4]) or len(variant) > 7:
        return None
    case = [
        replace(word, fixed=word.fixed and _in_limit(words, i)) for i, word in enumerate(words) if cue < i
    ][:-1]
    if lows[cue] == "for":
        case = borrow("you are") + case if names_person(case) else []
    if not is_clause(case):
        return None
    while number and is_number(lows[number - 1]):
        number -= 1
    if not is_number(variant[0].low):
        while number > 1 and words[number - 1].fixed and lows[number - 1] not in lx.AUXILIARIES:
            number -= 1
    bare = all(is_number(word.low) for word in variant)
    rest = [word for word in words[number:opening] if not is_number(word.low)] if bare else []
    return words[:opening], borrow(words[:number]) + variant + borrow(rest), case


def _in_limit(words: Words, i: int) -> bool:
    """Out of its brackets, only the "or" of "18 or over" stays fixed."""
    return words[i].low == "or" and low_at(words, i + 1) in lx.BOUNDS | {"under"}
