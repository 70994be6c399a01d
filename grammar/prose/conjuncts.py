"""Decides which conjunctions join conditions, and gives each side the words that it leaves out."""

from dataclasses import dataclass, replace
from typing import Literal

from neurosym.grammar import lexicon as lx
from neurosym.grammar.clauses import (
    find_verb,
    is_clause,
    is_likely_verb,
    is_negation,
    skip_adverbs,
    starts_with_verb,
    verb_group_end,
)
from neurosym.grammar.words import Words, borrow, classes, is_number, is_plural, lemma, trim, verb_forms

Kind = Literal["CLAUSE", "VERB", "PHRASE"]
_TAILS = lx.PREPOSITIONS | lx.RELATIVES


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
            found.append(conjunct)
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
    if len(pieces) != 2 or [word.low for word in pieces[0].words] != ["you"] or not pieces[1].conjunction:
        return []
    second = pieces[1].words
    verb = 2 if len(second) > 3 and is_likely_verb(second[2].low) else find_verb(second)
    if not verb or second[0].low != "your":
        return []
    tag = f"{pieces[1].conjunction.upper()}_CLAUSE"
    negative = any(is_negation(word) for word in second[verb:])
    return [Conjunct("", borrow("you") + second[verb:]), Conjunct(tag, second, loose=negative)]


def _conjunct(left: Words, piece: _Piece, later: list[_Piece], closing: _Piece | None) -> Conjunct | None:
    right = trim(piece.words)
    verb = _nearest_verb(left)
    conjunction = closing.conjunction if closing else "and"
    if not right:
        # A list follows: "if you are 18 and:".
        return Conjunct(f"{conjunction.upper()}_COMMA", []) if piece.conjunction else None
    if verb is None:
        return None
    if right[0].low in {"who", "whose"} and right[1:] and piece.conjunction:
        subject = borrow("your") if right[0].low == "whose" else borrow("you")
        if not any(word.low in {"who", "whose"} for word in left):
            return Conjunct(_tag(conjunction, "CLAUSE", piece, closing), subject + right[1:])
    complete = verb_group_end(left, verb) < len(left) or left[-1].low not in lx.AUXILIARIES
    if complete and _is_clause(right, later):
        return Conjunct(_tag(conjunction, "CLAUSE", piece, closing), right)
    if closing is None and not (starts_with_verb(right) and right[0].low in lx.AUXILIARIES):
        return None
    if complete and (prefix := _verb_prefix(left, verb, right, conjunction)) is not None:
        negative = any(is_negation(word) for word in prefix[verb:])
        return Conjunct(_tag(conjunction, "VERB", piece, closing), borrow(prefix) + right, negative)
    start, loose = _phrase_start(left, verb, right, conjunction)
    # Deep in a long clause, there is no telling what the phrase stands beside.
    loose = (
        loose
        or any(word.low in _TAILS and not word.fixed for word in left[start + 4 :])
        and start > verb + 3
        or right[0].low == "that"
    )
    loose = loose or start > verb + 8 and not left[start - 1].borrowed and not right[0].text.istitle()
    prefix = [word for word in left[:start] if word.low not in {"either", "both"}]
    if right[0].low in {"not", "never"}:
        prefix = [word for word in prefix if not is_negation(word)]
    negative = any(is_negation(word) or (word.low in {"no", "without"} and not word.fixed) for word in prefix)
    tag = _tag(conjunction, "PHRASE", piece, closing)
    return Conjunct(tag, borrow(prefix) + right, negative, loose)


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


def _is_clause(right: Words, later: list[_Piece]) -> bool:
    right = right[right[0].low == "either" :]
    if not right or right[0].low in lx.RELATIVES or right[0].low in lx.PREPOSITIONS - {"at"}:
        return False
    if is_clause(right):
        return True
    # The subject itself may be joined: "and your spouse or partner is ill".
    if later and right[0].low in lx.POSSESSIVES | {"the"} and later[0].words and not later[0].mark:
        following = later[0].words
        bare = following[0].low not in lx.DETERMINERS | lx.PRONOUNS and not starts_with_verb(following)
        return bare and is_clause(right + following)
    return False


def _verb_prefix(left: Words, verb: int, right: Words, conjunction: str) -> Words | None:
    """The subject and auxiliaries that `right` shares, if it is a predicate."""
    first = skip_adverbs(right, 0)
    if not starts_with_verb(right):
        return None
    low = right[first].low
    forms = verb_forms(low)
    relative = next(
        (
            i
            for i in range(len(left) - 2, verb, -1)
            if left[i].low in lx.RELATIVES and not left[i].fixed and starts_with_verb(left[i + 1 :])
        ),
        None,
    )
    if (
        relative is not None
        and _agree(left[relative + 1].low, low)
        and (conjunction == "or" or not _agree(left[verb].low, low))
    ):
        verb = relative + 1
    end = verb_group_end(left, verb)
    group = [i for i in range(verb, end) if left[i].low in lx.AUXILIARIES or left[i].low in lx.BE]
    modal = next((i for i in group if left[i].low in lx.MODALS or left[i].low in lx.DO and end > i + 1), None)
    if low not in lx.AUXILIARIES and low not in lx.BE:
        following = right[first + 1].low if first + 1 < len(right) else ""
        # "Own or rent a home" shares its object; "a job or work experience" joins nouns.
        if (
            end == len(left)
            and following
            and not left[-1].low.endswith("ed")
            or _joins_nouns(left, low, following)
        ):
            return None
        if end == len(left) and following in lx.DETERMINERS:
            return None
    shared: int | None = None
    if (
        modal is not None
        and "VB" in forms
        and low not in lx.MODALS
        and (conjunction == "or" or left[modal].low not in lx.DO)
    ):
        shared = modal
    elif low in lx.AUXILIARIES:
        shared = None
    elif forms & {"VBN", "VBG"} and not forms & {"VB", "VBZ"} or low == "been":
        be = [i for i in group if left[i].low in lx.BE]
        have = [i for i in group if left[i].low in lx.HAVE and i + 1 < end]
        transitive = (
            right[first + 1 :][:1] != [] and right[first + 1].low in lx.DETERMINERS and "VBG" not in forms
        )
        active = (
            conjunction == "and"
            and lemma(low) in lx.COMMON_VERBS
            and left[verb].low in {"was", "were"}
            and end == verb + 1
        )
        if active:
            return left[:verb]
        options = have if low == "been" or transitive else be or have
        if "VBG" in forms and (not be or any(verb_forms(word.low) == {"VBG"} for word in left[end:])):
            return None
        if not options and (left[verb].low in lx.AUXILIARIES and not transitive):
            return None
        shared = options[-1] if options else None
    elif not _agree(left[verb].low, low):
        return None
    if shared is None:
        return [word for word in left[:verb] if word.low not in {"either", "both", "never"}]
    prefix = left[: skip_adverbs(left, shared + 1)]
    keep_negation = conjunction == "or" and first == 0
    return [w for w in prefix if w.low not in {"either", "both"} and (keep_negation or not is_negation(w))]


def _agree(left: str, right: str) -> bool:
    def singular(low: str) -> bool | None:
        if low in lx.MODALS or "VBD" in verb_forms(low):
            return None
        return "VBZ" in verb_forms(low)

    return None in (singular(left), singular(right)) or singular(left) == singular(right)


def _joins_nouns(left: Words, low: str, following: str) -> bool:
    if "NOUN" not in classes(low) or low.endswith("ing"):
        return False
    if not is_likely_verb(low):
        return following not in lx.DETERMINERS
    opens_object = following in lx.DETERMINERS | lx.PREPOSITIONS | lx.COMPARATIVES or is_number(
        following or " "
    )
    adverb = "ADV" in classes(following) or following.endswith("-time") or is_plural(following)
    return not (opens_object or adverb) and "NOUN" in classes(left[-1].low) and following == ""


def _phrase_start(left: Words, verb: int, right: Words, conjunction: str) -> tuple[int, bool]:
    """Where the phrase that `right` stands beside starts in `left`, and whether that is only a guess."""
    end = min(verb_group_end(left, verb), len(left))
    copula = next((i for i in range(end - 1, verb - 1, -1) if left[i].low in lx.BE), None)
    free = [i for i in range(end, len(left)) if not _in_brackets(left, i)]
    own = next((i for i, word in enumerate(left) if not word.borrowed), 0)
    first = right[skip_adverbs(right, 0) % len(right)].low
    tail = any(word.low in _TAILS and not word.fixed for word in right[1:])
    # The tail of "a spouse or a child of a veteran" belongs to both sides.
    shared_tail = tail and not any(left[i].low in _TAILS or left[i].fixed for i in free)

    def last(lows: frozenset[str] | set[str]) -> int | None:
        return next((i for i in reversed(free) if left[i].low in lows), None)

    if (
        either := next((i for i, word in enumerate(left) if word.low in {"either", "both"}), None)
    ) is not None:
        return either, False
    if own > verb and own < len(left) and _parallel(left[own].low, first):
        return own, shared_tail and (first not in lx.PREPOSITIONS)
    if copula is not None and (first in lx.COMPARATIVES or first == "not") and last({first}) is None:
        return copula + 1, False
    if first in lx.PREPOSITIONS:
        start = last({first})
        if start is None and copula is not None:
            return copula + 1, False
        return (start if start is not None else last(lx.PREPOSITIONS) or end), start is None
    if first in lx.DETERMINERS or first in lx.COMPARATIVES or is_number(first):
        if end < len(left) and (
            left[end].low in lx.DETERMINERS or left[end].low in lx.COMPARATIVES or is_number(left[end].low)
        ):
            return end, shared_tail and conjunction == "or"
        if copula is not None and first in {"a", "an"} and last({"a", "an"}) is None:
            return copula + 1, False
        start = last(lx.DETERMINERS)
        return (
            start if start is not None else (last(lx.PREPOSITIONS) or end - 1) + 1
        ), shared_tail or start is None
    adjective = "ADJ" in classes(first) or bool(verb_forms(first) & {"VBN", "VBG"}) or "-" in first
    short = len(left) - end <= 1 or any(word.fixed for word in left[end:])
    if (
        copula is not None
        and adjective
        and (len(right) == 1 or right[1].low in lx.PREPOSITIONS)
        and not right[0].text.istitle()
    ):
        return copula + 1, not (
            short or len(right) == 1 and "NOUN" not in classes(first) or conjunction == "and"
        ) or shared_tail and conjunction == "or"
    start = max(end, (last(lx.PREPOSITIONS | lx.DETERMINERS | {"'s"}) or 0) + 1)
    names = conjunction == "or" and right[0].text[0].isupper() and left[-1].text[0].isupper() and not tail
    balanced = conjunction == "or" and len(left) - start == len(right) and not tail
    return min(start, len(left)), not (names or balanced)


def _parallel(left: str, right: str) -> bool:
    return any(left in kind and right in kind for kind in (lx.DETERMINERS, lx.PREPOSITIONS, lx.COMPARATIVES))


def _in_brackets(words: Words, i: int) -> bool:
    return sum((word.low == "(") - (word.low == ")") for word in words[: i + 1]) > 0
