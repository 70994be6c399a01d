"""Decides which conjunctions join conditions, and gives each side the words that it leaves out."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from neurosym.grammar import lexicon as lx
from neurosym.grammar.clauses import (
    find_verb,
    is_adverb,
    is_clause,
    is_likely_verb,
    is_negation,
    starts_with_verb,
    verb_group_end,
)
from neurosym.grammar.prose.compounds import described_person
from neurosym.grammar.prose.ellipsis import phrase_prefix, predicate_prefix
from neurosym.grammar.prose.fragments import noun_phrases
from neurosym.grammar.words import Words, borrow, is_number, is_person, is_plural, trim, verb_forms

Kind = Literal["CLAUSE", "VERB", "PHRASE"]


@dataclass(frozen=True)
class Conjunct:
    # The terminal of prose.lark that stands before it; empty for the first.
    tag: str
    # Whole, with borrowed words in front.
    words: Words
    # "Not A or B" shares its "not", and so means "not A and not B".
    shares_negation: bool = False
    # The conjunction may only join two nouns within one condition.
    loose: bool = False


@dataclass(frozen=True)
class _Piece:
    # "and", "or", or "" after a bare comma.
    conjunction: str
    # The comma or semicolon before it.
    mark: str
    gap: Words
    words: Words


def conjuncts(words: Words) -> list[Conjunct]:
    pieces = _cut(words)
    if shared := _shared_predicate(pieces):
        return shared
    found = [Conjunct("", pieces[0].words)]
    either = False
    for n, piece in enumerate(pieces[1:], start=1):
        left = found[-1].words
        closing = next((later for later in pieces[n:] if later.conjunction), None)
        conjunct = _conjunct(left, piece, pieces[n + 1 :], closing)
        # The reach of "either A, B or C" ends at the next "and", or at a comma after its "or".
        either = either or any(word.low == "either" for word in left)
        closed = piece.mark == "," and found[-1].tag == "OR_PHRASE" and bool(pieces[n - 1].conjunction)
        if conjunct is None:
            loose = found[-1].tag.endswith("PHRASE") or found[-1].loose
            found[-1] = replace(found[-1], words=left + piece.gap + piece.words, loose=loose)
        elif either and conjunct.tag.startswith("OR") and piece.mark != ";" and not closed:
            found.append(replace(conjunct, tag="OR_PHRASE"))
        else:
            # "A and B, or C and D": a comma that ends no series sets off all that is on either side.
            wide = piece.mark == "," and piece.conjunction and (n == 1 or bool(pieces[n - 1].conjunction))
            found.append(replace(conjunct, tag=conjunct.tag.replace("PHRASE", "COMMA")) if wide else conjunct)
            either = False
    return found


def _cut(words: Words) -> list[_Piece]:
    pieces = [_Piece("", "", [], [])]
    for word in words:
        breaks = (
            not word.fixed and not word.borrowed and (word.low in lx.CONJUNCTIONS or word.low in {",", ";"})
        )
        last = pieces[-1]
        if not breaks or (len(pieces) == 1 and not last.words):
            last.words.append(word)
            continue
        if last.words:
            last = _Piece("", "", [], [])
            pieces.append(last)
        conjunction = lx.CONJUNCTIONS.get(word.low, last.conjunction)
        pieces[-1] = _Piece(
            conjunction, last.mark if word.low in lx.CONJUNCTIONS else word.low, [*last.gap, word], []
        )
    return pieces


def _shared_predicate(pieces: list[_Piece]) -> list[Conjunct]:
    """ "You or your partner get X" is two conditions."""
    if len(pieces) != 2 or [word.low for word in pieces[0].words] != ["you"] or pieces[1].conjunction != "or":
        return []
    second = pieces[1].words
    verb = 2 if len(second) > 3 and is_likely_verb(second[2].low) else find_verb(second)
    if not verb or second[0].low != "your":
        return []
    negative = any(is_negation(word) for word in second[verb:])
    return [Conjunct("", borrow("you") + second[verb:]), Conjunct("OR_CLAUSE", second, loose=negative)]


def _conjunct(left: Words, piece: _Piece, later: list[_Piece], closing: _Piece | None) -> Conjunct | None:
    right = trim(piece.words)
    verb = _nearest_verb(left)
    conjunction = closing.conjunction if closing else "and"
    if not right:
        # A list follows: "if you are 18 and:".
        return Conjunct(f"{conjunction.upper()}_COMMA", []) if piece.conjunction else None
    if verb is None or _is_one_expression(left, piece, right):
        return None
    first = right[0].low
    if (
        first in {"who", "whose"}
        and right[1:]
        and piece.conjunction
        and not {"who", "whose"} & {w.low for w in left}
    ):
        subject = borrow("your" if first == "whose" else "you")
        return Conjunct(_tag(conjunction, "CLAUSE", piece, closing), subject + right[1:])
    if first == "that" and piece.conjunction and right[1:] and right[1].low in {"you", "your", "the"}:
        return Conjunct(_tag(conjunction, "CLAUSE", piece, closing), right[1:])
    complete = left[-1].low not in lx.AUXILIARIES or verb_group_end(left, verb) < len(left)
    if complete and _is_clause(right, later, conjunction):
        return Conjunct(_tag(conjunction, "CLAUSE", piece, closing), right)
    if closing is None and first not in lx.AUXILIARIES:
        return None
    if complete and (prefix := predicate_prefix(left, verb, right, conjunction)) is not None:
        negative = any(is_negation(word) for word in prefix[verb:])
        tag = _tag(conjunction, "VERB", piece, closing)
        loose = (not piece.mark or len(right) == 1) and _in_infinitive(left, prefix, right)
        return Conjunct(tag, borrow(prefix) + right, negative, loose)
    prefix, loose = phrase_prefix(left, verb, right, conjunction)
    # A noun after "proof that you earn enough to pay the rent and" belongs to the last verb, not the first.
    skipped = left[len(prefix) :]
    loose = loose or (
        not piece.mark and any(a.low == "that" and b.low in lx.PRONOUNS for a, b in pairwise(skipped))
    )
    negative = any(is_negation(word) or (word.low in {"no", "without"} and not word.fixed) for word in prefix)
    tag = _tag(conjunction, "PHRASE", piece, closing)
    return Conjunct(tag, borrow(prefix) + right, negative, loose)


def _in_infinitive(left: Words, prefix: Words, right: Words) -> bool:
    """Whether the right may go on from a "to": "money to live on and pay the fees"."""
    own = left[len(prefix) + 1 :]
    infinitive = any(
        a.low == "to" and is_likely_verb(b.low) and "VB" in verb_forms(b.low) for a, b in pairwise(own)
    )
    return infinitive and right[0].low not in lx.AUXILIARIES | lx.BE and "VB" in verb_forms(right[0].low)


def _is_one_expression(left: Words, piece: _Piece, right: Words) -> bool:
    """Such as "his or her", or the name in "the Health and Safety Act"."""
    before = left[-1]
    if (before.low, right[0].low) in lx.PAIRS or (
        before.low in {"at", "on"} and right[0].low in lx.PREPOSITIONS
    ):
        return True
    if before.low.endswith("ly") and right[0].low.endswith("ly") and not piece.mark:
        return is_adverb(before.low) and is_adverb(right[0].low)
    # "Citizens or residents who ..." share their "who".
    if (
        is_person(before.low)
        and not piece.mark
        and right[0].low not in lx.DETERMINERS
        and is_plural(before.low)
    ):
        phrase = noun_phrases(right)[0]
        if (
            phrase.person
            and phrase.modifier
            and phrase.restricts
            and described_person(left + piece.gap + right)
        ):
            return True
    marks = [word.low for word in left if word.low in {"between", "and"} and not word.fixed]
    if piece.conjunction == "and" and marks[-1:] == ["between"] and not is_clause(right):
        return before.low not in {"you", "them", "us"}
    # "Level 7 or above", and "you are in or have left care", whose left side waits for the right's end.
    if piece.conjunction == "or" and (
        (right[0].low in lx.BOUNDS and not _opens_amount(right))
        or before.low in {"in", "of", "to", "for", "with"}
    ):
        return True
    named = len(right) > 1 and all(word.text.istitle() for word in (before, *right[:2]))
    return named and piece.conjunction == "and" and not piece.mark and not is_clause(right)


def _opens_amount(words: Words) -> bool:
    return len(words) > 1 and (
        is_number(words[1].low)
        or words[1].low in lx.DETERMINERS - {"that"}
        or words[1].low == "than"
        or words[1].text.istitle()
    )


def _nearest_verb(left: Words) -> int | None:
    """In "it was cancelled because you were ill or injured", the "or" is within the reason."""
    start = next((i + 1 for i in range(len(left) - 1, 0, -1) if left[i].low == "because"), 0)
    verb = find_verb(left[start:])
    return find_verb(left) if verb is None else start + verb


def _tag(conjunction: str, kind: Kind, piece: _Piece, closing: _Piece | None) -> str:
    level: str = kind
    if piece.mark == ";":
        level = "SENTENCE"
    elif kind != "PHRASE" and (piece.mark or (closing is not None and closing.mark)):
        level = "COMMA"
    return f"{conjunction.upper()}_{level}"


def _is_clause(right: Words, later: list[_Piece], conjunction: str) -> bool:
    dash = next((i for i, word in enumerate(right) if word.low == "-" and word.fixed), len(right))
    right = right[right[0].low == "either" : dash]
    if not right or right[0].low in lx.RELATIVES or right[0].low in lx.PREPOSITIONS - {"at"}:
        return False
    inflected = any(verb_forms(word.low) & {"VBZ", "VBD"} for word in right[2:-1])
    if len(right) > 2 and verb_forms(right[0].low) == {"VBG"} and right[1].low in {"made", "caused", "led"}:
        return True
    if is_clause(right) or (conjunction == "and" and right[0].low in lx.POSSESSIVES and inflected):
        return True
    # The subject itself may be joined: "and your spouse or partner is ill".
    if later and right[0].low in lx.POSSESSIVES | {"the"} and later[0].words and not later[0].mark:
        following = later[0].words
        bare = following[0].low not in lx.DETERMINERS | lx.PRONOUNS and not starts_with_verb(following)
        return bare and is_clause(right + following)
    return False
