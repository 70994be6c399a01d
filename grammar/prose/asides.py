"""Marks the words of a sentence that are never cues: those in brackets, asides and limits."""

from dataclasses import replace

from neurosym.grammar import lexicon as lx
from neurosym.grammar.quantities import protected_spans
from neurosym.grammar.words import Words, low_at, phrase_at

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
        if word.low == "-" and depth == 0 and i > paired_until:
            paired_until = next((j for j in range(i + 2, min(len(words), i + 12)) if words[j].low == "-"), -1)
            if paired_until < 0 and lows[1:2] and lows[1] in lx.CONJUNCTIONS:
                word = replace(word, low=",")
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


def _opens_aside(words: Words, i: int) -> bool:
    if i == 0:
        return False
    if words[i].low == "-":
        rest = words[i + 1 :]
        return bool(rest) and rest[0].low not in lx.CONJUNCTIONS and words[i - 1].low not in {"if", "either"}
    if words[i].low == "," and words[i + 1 :] and words[i + 1].low in lx.AFTERTHOUGHTS:
        return [word.low for word in words[i + 2 : i + 3]] != ["long"]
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
