"""Marks the words of a sentence that are never cues: those in brackets, asides and limits."""

from dataclasses import replace

from neurosym.grammar import lexicon as lx
from neurosym.grammar.clauses import find_verb
from neurosym.grammar.quantities import protected_spans
from neurosym.grammar.words import Words, is_number, low_at, phrase_at

_ENUMERATORS = frozenset({*"abcdefgh123456789", "i", "ii", "iii", "iv", "v", "vi"})


def protect(words: Words, text: str) -> Words:
    """Fix the words that are never cues, and drop inline enumerators such as "(b)"."""
    if not words:
        return words
    offset = words[0].start
    spans = [(offset + start, offset + end) for start, end in protected_spans(text[offset : words[-1].end])]
    result: Words = []
    depth, aside, i = 0, False, 0
    unbracket = False
    # The end of an aside between dashes.
    paired_until = -1
    while i < len(words):
        word, lows = words[i], [w.low for w in words[i : i + 3]]
        before = result[-1].low if result else ":"
        if (
            len(lows) == 3
            and lows[::2] == ["(", ")"]
            and lows[1] in _ENUMERATORS
            and before not in lx.CITED_THINGS
        ):
            i += 3
            continue
        if (size := phrase_at(words, i, lx.IDLE)) and before in {",", ":"}:
            i += size + (low_at(words, i + size) == ",")
            continue
        if word.low == "," and depth == 0 and (end := _interjection_end(words, i)):
            i = end
            continue
        if word.low == "-" and depth == 0 and i > paired_until:
            paired_until = next((j for j in range(i + 2, min(len(words), i + 12)) if words[j].low == "-"), -1)
            if paired_until < 0 and lows[1:2] and lows[1] in lx.CONJUNCTIONS:
                word = replace(word, low=",")
        if lows[:2] == ["provided", ","] and lows[2:] == ["however"]:
            # The lawyer's "provided, however, that" starts a sentence of its own.
            result += [replace(word, low=";"), words[i + 2]]
            i += 3 + sum(later.low in {",", "that"} for later in words[i + 3 : i + 5])
            continue
        if word.low == ":" and before in lx.MODALS and words[i + 1 :]:
            i += 1
            continue
        if word.low == "plus" and (before in lx.DETERMINERS or (word.text == "Plus" and before != ":")):
            word = replace(word, fixed=True)
        if word.low == "nor" and result and any(earlier.low in {"not", "never"} for earlier in result):
            word = replace(word, low="or")
        if word.low == "if" and depth == 0 and _ends_variant(result):
            word = replace(word, low="and")
        if word.low == "(" and depth == 0 and (phrase_at(words, i + 1, lx.UNLESS) or lows[1:2] == ["if"]):
            unbracket = lows[2:] not in (["any"], ["applicable"], ["needed"], ["required"])
            if unbracket:
                i += 1
                continue
        if word.low == ")" and unbracket and depth == 0:
            unbracket, i = False, i + 1
            continue
        depth += word.low == "(" and any(later.low == ")" for later in words[i:])
        inside = any(start < word.end and word.start < end for start, end in spans)
        if depth == 0 and i > paired_until and not inside:
            aside = _opens_aside(words, i) or (aside and not _closes_aside(words, i))
        result.append(replace(word, fixed=True) if depth or aside or inside or i <= paired_until else word)
        depth = max(0, depth - (word.low == ")"))
        i += 1
    return result


def _interjection_end(words: Words, comma: int) -> int:
    """Where the sentence goes on after ", whether or not they work,", or 0."""
    if not phrase_at(words, comma + 1, lx.INTERJECTIONS):
        return 0
    end = next((i + 1 for i in range(comma + 2, min(len(words), comma + 12)) if words[i].low == ","), 0)
    resumes = low_at(words, end) not in lx.CONJUNCTIONS.keys() | lx.PRONOUNS - {"anyone"}
    return end if end and (resumes or words[comma - 1].low in {"if", "or"}) else 0


def _ends_variant(words: Words) -> bool:
    """After "30 hours, or 16 hours", an "if" belongs to the second amount alone."""
    start = next((i for i in range(len(words) - 1, 1, -1) if words[i].low == "or" and not words[i].fixed), 0)
    variant = words[start + 1 :]
    numbered = all(any(is_number(word.low) for word in side) for side in (words[:start], variant))
    return numbered and len(variant) < 9 and words[start - 1].low == "," and find_verb(variant) is None


def _opens_aside(words: Words, i: int) -> bool:
    if i == 0:
        return False
    if words[i].low == "-":
        rest = words[i + 1 :]
        return bool(rest) and rest[0].low not in lx.CONJUNCTIONS and words[i - 1].low not in {"if", "either"}
    if words[i].low == "," and words[i + 1 :] and words[i + 1].low in lx.AFTERTHOUGHTS:
        return [word.low for word in words[i + 2 : i + 3]] != ["long"]
    if words[i].low == "," and low_at(words, i + 1) == "like":
        return True
    return bool(phrase_at(words, i + (words[i].low == ","), lx.ASIDES))


def _closes_aside(words: Words, i: int) -> bool:
    if phrase_at(words, i, lx.UNLESS) or words[i].low == ";":
        return True
    if phrase_at(words, i, lx.IF):
        return words[i - 1].low not in lx.NOT_BEFORE_IF | {"example", "instance"}
    if words[i].low != "," and words[i].low not in lx.CONJUNCTIONS:
        return False
    rest = words[i + 1 + (words[i].low == "," and low_at(words, i + 1) in lx.CONJUNCTIONS) :]
    return bool(rest) and (rest[0].low in lx.PRONOUNS or rest[0].low in lx.AUXILIARIES)
