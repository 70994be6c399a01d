"""Splits a sentence at its cue words into a main clause and the clauses that depend on it."""

from dataclasses import dataclass, replace
from itertools import pairwise

from lark import Token, Tree

from neurosym.grammar import lexicon as lx
from neurosym.grammar.clauses import find_verb, is_clause, is_likely_verb, skip_adverbs, starts_with_verb
from neurosym.grammar.plain import is_negative
from neurosym.grammar.prose.fragments import names_person
from neurosym.grammar.prose.lists import find_quantifier
from neurosym.grammar.prose.parser import parse
from neurosym.grammar.words import (
    Words,
    borrow,
    is_number,
    is_person,
    lemma,
    low_at,
    phrase_at,
    spell,
    trim,
    verb_forms,
)

_ADVISED = frozenset({"out", "more", "us", "our", "if", "whether", "how"})
_TIMING = frozenset({"when", "after", "once", "while"})


@dataclass(frozen=True)
class Clause:
    # IF, OR_IF, UNLESS or PURPOSE.
    tag: str
    words: Words
    # Its cue is "when" or "after", which may only tell the time.
    timing: bool = False


@dataclass(frozen=True)
class Sentence:
    main: Words
    clauses: tuple[Clause, ...]
    link: str
    # The "After a year of service," before the main clause.
    preamble: Words


def split_sentence(words: Words, inside: bool = False) -> Sentence:
    """`inside` says that the whole is a condition already, as a list item is."""
    words, link, preamble = _strip_openers(trim(words))
    words = _subject_first(words)
    timed = {later.start for word, later in pairwise(words) if word.low in _TIMING}
    pieces: list[tuple[str, Words]] = []
    while (fronted := _fronted(words)) is not None:
        tag, clause, words = fronted
        pieces += [(tag, []), *_trailing(clause, inside=True), ("THEN", [])]
    pieces += _trailing(words, inside)
    tree = parse([tag for tag, _ in pieces], "sentence")
    assert isinstance(tree, Tree)
    main: Words = []
    for child in tree.children:
        if isinstance(child, Token):
            main = pieces[int(child)][1]
    clauses = []
    for node in tree.iter_subtrees_topdown():
        if node is not tree:
            cue, text = node.children[:2]
            assert isinstance(cue, Token) and isinstance(text, Token)
            own = pieces[int(text)][1]
            clauses.append(Clause(cue.type, own, bool(own) and own[0].start in timed))
    lows = {word.low for word in words if not word.fixed}
    link = link or next((w for w in ("still", "also", "only") if w in {word.low for word in main}), "")
    if (
        not link
        and "only" in lows
        and sum(clause.tag == "IF" for clause in clauses) == 1
        and any(
            a.low == "only" and b.low in {"if", "when", "where"}
            for a, b in zip(words, words[1:], strict=False)
        )
    ):
        link = "only"
    return Sentence(main, tuple(clauses), link, preamble)


def _subject_first(words: Words) -> Words:
    """ "All firms except farms must file" becomes "all firms must file except farms"."""
    for i in range(1, min(len(words), 6)):
        size = phrase_at(words, i, lx.UNLESS) or 2 * ([w.low for w in words[i : i + 2]] == ["other", "than"])
        if size and words[i].low != "unless" and find_verb(words[:i]) is None:
            verb = find_verb(words[i + size :])
            if verb and not any(phrase_at(words, j, lx.IF) for j in range(i, len(words))):
                end = i + size + verb
                return (
                    trim(words[:i])
                    + words[end:]
                    + [replace(words[i], low="except"), *trim(words[i + size : end])]
                )
    return words


def _strip_openers(words: Words) -> tuple[Words, str, Words]:
    link = ""
    preamble: Words = []
    while words:
        first = words[0].low
        size = phrase_at(words, 0, lx.OPENERS)
        comma = next((i for i, word in enumerate(words) if word.low == ","), None)
        if [word.low for word in words[:2]] in (["for", "example"], ["for", "instance"], ["example", ":"]):
            link, words = "example", trim(words[2:])
        elif size:
            link = link or {
                "or": "or",
                "alternatively": "or",
                "failing": "or",
                "and": "and",
                "plus": "and",
            }.get(first, "")
            words = trim(words[size:])
        elif first in lx.PREAMBLES and comma is not None and _is_preamble(words[:comma], words[comma + 1 :]):
            preamble, words = words[:comma], trim(words[comma:])
        elif first == "only" and phrase_at(words, 1, lx.IF):
            link, words = "only", words[1:]
        else:
            break
    return words, link, preamble


def _is_preamble(phrase: Words, rest: Words) -> bool:
    if phrase[0].low == "after" and is_clause(phrase[1:]):
        return False
    if phrase[0].low in {"in", "for", "as", "on"} and (
        phrase_at(phrase, 0, lx.IF | lx.WEAK_IF)
        or (any(w.low == "to" for w in phrase) and phrase[0].low != "as")
    ):
        return False
    if phrase[0].low == "subject" and [word.low for word in phrase[1:2]] != ["to"]:
        return False
    return is_clause(rest) or bool(phrase_at(rest, 0, lx.IF))


def _fronted(words: Words) -> tuple[str, Words, Words] | None:
    """The tag and words of a clause before the main one, and what follows it."""
    if len(words) < 3:
        return None
    lows = [word.low for word in words]
    if size := phrase_at(words, 0, lx.IF) or (is_clause(words[1:]) and phrase_at(words, 0, lx.WEAK_IF)):
        tag = "IF"
    elif size := phrase_at(words, 0, lx.UNLESS):
        tag = "UNLESS"
    elif lows[0] == "should" and (lows[1] in lx.PRONOUNS | lx.DETERMINERS) and "," in lows:
        tag, size = "IF", 1
    elif lows[:3] == ["in", "order", "to"] or lows[:3] in (["before", "you", "can"], ["before", "we", "can"]):
        tag, size = "PURPOSE", 3
    elif lows[0] == "to" and "VB" in verb_forms(lows[skip_adverbs(words, 1) % len(words)]) | _unknown(
        lows[1]
    ):
        tag, size = "PURPOSE", 1
    elif "for" in (lows[0], lows[2 * (lows[1] == "order")]) and "to" in lows[2:10] and "must" in lows:
        tag, size = "PURPOSE", lows.index("to") + 1
    elif (joint := _promise_start(words)) and lows[0] not in lx.ADVISING | lx.STEPS:
        return "IF", borrow("you") + trim(words[:joint]), words[joint + 1 :]
    else:
        return None
    end = _main_start(words, size, tag)
    return tag, trim(words[size:end]), trim(words[end + (lows[end : end + 1] == ["then"]) :])


def _promise_start(words: Words) -> int:
    """The "and" of "Open an account and we will pay you £50", or 0."""
    opens = words[1].low in lx.ARTICLES | {"your", "at"} or words[1].fixed
    if "VB" not in verb_forms(words[0].low) or not opens or words[0].low in lx.AUXILIARIES:
        return 0
    lows = [word.low for word in words]
    promises = ({"you", "we"}, {"will", "can", "could", "get"})
    return next(
        (
            i
            for i in range(2, len(lows) - 3)
            if lows[i] == "and" and lows[i + 1] in promises[0] and lows[i + 2] in promises[1]
        ),
        0,
    )


def _unknown(low: str) -> set[str]:
    return {"VB"} if low.startswith(("re", "enrol", "be")) else set()


def _main_start(words: Words, start: int, tag: str) -> int:
    for i in range(start + 1, len(words)):
        if words[i].low == "then" and not words[i].fixed and words[i - 1].low != "and":
            return i
    commas = [i + 1 for i in range(start, len(words) - 1) if words[i].low in {",", ":"}]
    commas = [i for i in commas if words[i].low not in lx.CONJUNCTIONS and words[i].low not in lx.RELATIVES]
    commas = [
        i for i in commas if not phrase_at(words, i, lx.ASIDES) and words[i].low not in lx.AFTERTHOUGHTS
    ]
    # In "If you are 65, you live here and you rent, you can ...", the main clause has the modal.
    clauses = [i for i in commas if _opens_clause(words[i:])]
    modal = [i for i in clauses if _is_consequence(words[i:])]
    orders = [i for i in commas if starts_with_verb(words[i:]) or words[i].low == "please"]
    advice = [i for i in commas if words[i].low in lx.ADVISING and low_at(words, i + 1) in _ADVISED]
    if advice and advice[0] < min(modal, default=len(words)):
        return advice[0]
    if modal or (clauses and tag == "PURPOSE"):
        return (modal or clauses)[0]
    if clauses or len(orders) == len(commas) == 1:
        return (clauses or orders)[-1]
    for i in range(start + 1, len(words)):
        subject = words[i].low in lx.PRONOUNS or words[i].low in lx.DETERMINERS or is_person(words[i].low)
        joined = words[i - 1].low in lx.CONJUNCTIONS.keys() | lx.RELATIVES | lx.DETERMINERS | lx.PREPOSITIONS
        joined = joined and words[i - 1].text != "A"
        if [word.low for word in words[i : i + 3 : 2]] == ["you", "your"] and words[
            i + 1
        ].low in lx.CONJUNCTIONS:
            if tag == "PURPOSE":
                return i
        elif subject and not joined and not words[i].fixed and _is_consequence(words[i : i + 5]):
            inner = [
                j for j in range(i + 1, i + 3) if words[j:] and words[j].low in lx.PRONOUNS | lx.POSSESSIVES
            ]
            if not inner:
                return i
    if not commas and tag != "PURPOSE":
        bound = (
            lx.CONJUNCTIONS.keys()
            | lx.RELATIVES
            | lx.PREPOSITIONS
            | {"if", "when", "because", "while", "where"}
        )
        subjects = [
            i
            for i in range(start + 2, len(words) - 1)
            if words[i].low == "you"
            and words[i - 1].low not in bound
            and is_likely_verb(low_at(words, skip_adverbs(words, i + 1)))
        ]
        if subjects:
            return subjects[-1]
    return (orders[-1:] or commas[-1:] or [len(words)])[0]


def _opens_clause(words: Words) -> bool:
    comma = next((i for i, word in enumerate(words) if word.low == "," and not word.fixed), len(words))
    return is_clause(words[:comma]) or bool(phrase_at(words, 0, lx.IF | lx.UNLESS))


def _is_consequence(words: Words) -> bool:
    verb = find_verb(words)
    if not verb:
        return False
    group = words[verb : verb + 3]
    return (
        group[0].low in lx.MODALS
        or any(phrase_at(words, i, lx.MUST) or words[i].low == "need" for i in range(verb, verb + len(group)))
        or any(word.low in {"eligible", "entitled", "qualify", "qualifies", "exempt"} for word in group)
    )


def _trailing(words: Words, inside: bool) -> list[tuple[str, Words]]:
    """Tag a stretch of text. `inside` says that it is a condition already."""
    pieces: list[tuple[str, Words]] = []
    start = i = 0
    while i < len(words):
        tag, size = ("", 0) if words[i].fixed or i == 0 else _cue(words, start, i, inside or bool(pieces))
        if not tag:
            i += 1
            continue
        text = trim(words[start:i])
        while text and (text[-1].low in lx.CONJUNCTIONS or text[-1].low in {"only", "either"}):
            tag = "OR_IF" if tag == "IF" and text[-1].low == "or" else tag
            text = trim(text[:-1])
        if text and text[-1].low == "not" and tag == "IF":
            tag, text = "UNLESS", trim(text[:-1])
        pieces += [("TEXT", text), (tag, [])]
        start = i = i + size
    pieces.append(("TEXT", trim(words[start:])))
    return [
        (tag, _with_subject(text) if n and pieces[n - 1][0] in {"IF", "OR_IF", "UNLESS"} else text)
        for n, (tag, text) in enumerate(pieces)
    ]


def _with_subject(words: Words) -> Words:
    """ "If aged over 65" leaves out "you are"."""
    if (
        words
        and not is_clause(words)
        and (words[0].low == "aged" or verb_forms(words[0].low) & {"VBN", "VBG"})
        and not any(w.low in lx.AUXILIARIES for w in words[:4])
    ):
        return borrow("you are") + words
    return words


def _cue(words: Words, start: int, i: int, inside: bool) -> tuple[str, int]:
    before = words[i - 1].low
    if size := phrase_at(words, i, lx.UNLESS):
        return "UNLESS", size
    if (
        words[i].low == "until"
        and not inside
        and is_clause(words[i + 1 :])
        and is_negative(spell(words[start:i]))
    ):
        return "UNLESS", 1
    if [word.low for word in words[i : i + 2]] == ["other", "than"] and (
        before == "," or names_person(words[i + 2 :])
    ):
        return "UNLESS", 2
    if (
        words[i].low == "in"
        and len(words) - i < 8
        and words[-1].low in {"cases", "situations", "circumstances"}
        and find_quantifier(words[i + 1 :])
    ):
        return "IF", 1
    if size := phrase_at(words, i, lx.IF):
        rest = [word.low for word in words[i + size : i + size + 1]]
        idle = rest and rest[0] in {"necessary", "needed", "required", "applicable", "possible", "so"}
        whether = before in lx.NOT_BEFORE_IF
        if before == "out":
            whether = lemma(low_at(words, i - 2)) in {"find", "work", "figure", "check"}
        return ("", 0) if whether or idle else ("IF", size)
    if (size := phrase_at(words, i, lx.WEAK_IF)) and before not in lx.NOT_BEFORE_IF | lx.BE | {"say", "know"}:
        rest_words = words[i + size :]
        if words[i].low == "after" and is_number(low_at(rest_words, 0)):
            return "", 0
        # "A crop that had been cut when the storm struck" has its "when" in the relative clause.
        said = [word.low for word in words[start + (find_verb(words[start:i]) or i) : i]]
        if words[i].low in _TIMING and any(
            a in lx.RELATIVES and b in {"had", "was", "were"} for a, b in pairwise(said)
        ):
            return "", 0
        provided = words[i].low in {"provided", "providing"}
        if provided and before in lx.HAVE | lx.ADVERBS - {"only", "always", "however"}:
            return "", 0
        # "It was new when it was stolen" is one condition.
        if (not inside or provided or before in {"or", "and", "only"}) and find_verb(
            words[start:i]
        ) is not None:
            # A list may follow the cue itself, or the subject after it: "when you:".
            subject = low_at(rest_words, 0) in lx.PRONOUNS | {"the", "your"} and len(rest_words) < 3
            subject = subject and (len(rest_words) == 1 or is_person(rest_words[1].low))
            listed = (subject or not rest_words) and words[i].low not in {"after", "while"}
            opens = (
                bool(rest_words)
                and rest_words[0].low in lx.POSSESSIVES | lx.ARTICLES
                and words[i].low in {"when", "where", "provided"}
            )
            if (
                listed
                or is_clause(rest_words)
                or (opens and any(verb_forms(w.low) for w in rest_words[2:]))
                or (rest_words and rest_words[0].low in {"all", "any", "both", "either"})
            ):
                return "IF", size
    if not inside and any(
        phrase_at(words, j, lx.MUST) or words[j].low in {"need", "needs", "needed", "required"}
        for j in range(i)
    ):
        lows = [word.low for word in words[i : i + 3]]
        if lows in (["in", "order", "to"], ["before", "you", "can"], ["before", "they", "can"]):
            return "PURPOSE", 3
        if (
            lows == ["before", "you", "are"]
            and low_at(words, i + 3) in {"eligible", "entitled"}
            and low_at(words, i + 4) == "to"
        ):
            return "PURPOSE", 5
        verbs = {lemma(low) for low in lows[1:2]} | (set(lows[2:]) if lows[1:2] == ["be"] else set())
        needed = (
            before in {"needed", "required"}
            and not is_person(words[max(0, i - 3)].low)
            and words[0].low not in lx.PRONOUNS
        )
        obliged = before in {
            "able",
            "eligible",
            "entitled",
            "have",
            "need",
            "needs",
            "has",
            "required",
            "unable",
        }
        # "You need a permit to fish", but not "you need enough money to live on".
        permits = lemma(before, "NOUN") in lx.PERMITS and "VB" in verb_forms(low_at(words, i + 1))
        if lows[0] == "to" and (
            needed
            or permits
            or (verbs & (lx.GRANTING | {"apply", "considered", "use", "access"}) and not obliged)
        ):
            return "PURPOSE", 1
    return "", 0
