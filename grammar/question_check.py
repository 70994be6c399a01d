"""Checks that a yes to a question means exactly that its condition holds.

The question must have the statement's words in the statement's order, apart from the few changes that are
known to be safe. So the check needs no model, and also recognises our own questions in a history.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal

from neurosym.core.person import Person
from neurosym.core.rulebook import Condition
from neurosym.grammar import lexicon as lx
from neurosym.grammar.clauses import is_likely_verb
from neurosym.grammar.follow_ups import SUPPORTED, addressed, as_question, is_denial, unframed
from neurosym.grammar.topics import lemmas
from neurosym.grammar.words import Words, is_number, is_person, lemma, low_at, phrase_at, tokenize, verb_forms

Fault = Literal["form", "number", "name", "comparison", "polarity", "dropped", "added", "grammar"]

_IDLE = lx.ARTICLES | frozenset(",.;:()\"'") | {"also", "either"}
# Words that mean the same.
_SAME = {"receive": "get", "receives": "gets", "receiving": "getting", "whom": "who", "which": "that"}
# What these introduce illustrates or names a thing. Any other aside may define it, and must stay.
_ILLUSTRATING = frozenset(
    tuple(phrase.split())
    for phrase in """for example|for instance|e.g.|eg|such as|like|called|also called|sometimes called
    |known as|also known as""".split("|")
)
_COMPARING = (lx.COMPARATIVES | lx.BOUNDS | frozenset("<>≤≥=")) - {"no", "aged"} | {
    "than", "least", "most", "within", "before", "after", "until", "since",
}  # fmt: skip
_LEAD_WORDS = frozenset(
    {
        "is",
        "are",
        "was",
        "were",
        "have",
        "you",
        "your",
        "this",
        "it",
        "there",
        "they",
        "for",
        "in",
        "to",
        "about",
    }
)
_PLACING = frozenset({"in", "inside", "within", "outside", "at"})
_LONGEST_LEAD = 5


def lacks_subject(condition: Condition) -> bool:
    """Whether it is a bare phrase, to which the grammar could add only "it is"."""
    return condition.before.lower() == "it is"


def leaves_a_choice(condition: Condition, person: Person) -> bool:
    """For a plain clause the check accepts little but the grammar's own question."""
    stated = addressed(condition.statement, person)
    framed = unframed(tokenize(as_question(condition.statement, person))) is not None and not is_denial(
        stated
    )
    return framed or lacks_subject(condition) or _without_illustrations(stated) != stated


def find_fault(question: str, condition: Condition, person: Person, context: str | None) -> Fault | None:
    """In place of a bare phrase's "it is", a question may use words of `context`: any, if it is None."""
    asked, stated = tokenize(question), addressed(condition.statement, person)
    if low_at(asked, len(asked) - 1) != "?" or not stated:
        return "form"
    framed = unframed(asked[:-1])
    keys = _keys(asked[:-1] if framed is None else framed)
    versions = [stated, _without_illustrations(stated)]
    if framed is not None:
        same = any(keys == _keys(version) for version in versions)
        if same and unframed(tokenize(as_question(condition.statement, person))) is None:
            return "form"
    elif not any(_opens_clause(asked, i) for i in range(len(asked))):
        return "form"
    else:
        same = any(_inverts(keys, _keys(version)) for version in versions) or (
            lacks_subject(condition)
            and any(_leads_to(keys, _keys(version[2:]), context) for version in versions)
        )
        if same and is_denial(stated):
            return "polarity"
    names = _names(versions[1], condition)
    if same:
        return None if names <= {word.text for word in asked} else "name"
    stated_keys, essential = map(_keys, versions)
    return _difference(keys, stated_keys, essential, {name.lower() for name in names})


def asked_about(question: str, conditions: Sequence[Condition], person: Person) -> list[Condition]:
    """The conditions that a question is our own wording of, so that a yes means that they hold."""
    question, people = question.strip(), dict.fromkeys((person, Person()))
    rewritten = [
        c for c in conditions if any(as_question(c.statement, p).lower() == question.lower() for p in people)
    ]
    if rewritten:
        return rewritten
    checked = [c for c in conditions if any(find_fault(question, c, p, None) is None for p in people)]
    # "Is it severe hearing loss?" also ends with the phrase "hearing loss", so the longest phrase is meant.
    whole = [c for c in checked if not lacks_subject(c)]
    return whole or sorted(checked, key=lambda c: len(c.text))[-1:]


def _opens_clause(words: Words, i: int) -> bool:
    return words[i].low in lx.AUXILIARIES and (i == 0 or words[i - 1].low == ",")


def _keys(words: Words) -> list[str]:
    return [_SAME.get(word.low, word.low) for word in words if word.low not in _IDLE]


def _names(words: Words, condition: Condition) -> set[str]:
    """An item's first word has a capital whether it is a name or not."""
    opening = {part.split()[0] for part in (condition.before, condition.text) if part.split()}
    return {
        word.text
        for word in words
        if word.text != word.text.lower() and not (word.text in opening and word.text.istitle())
    }


def _without_illustrations(words: Words) -> Words:
    kept: Words = []
    i = 0
    while i < len(words):
        low, rest = words[i].low, [word.low for word in words[i + 1 :]]
        illustrates = phrase_at(words, i + 1, _ILLUSTRATING)
        if low == "(" and ")" in rest:
            size = rest.index(")")
            abbreviation = size == 1 and words[i + 1].text.isupper() and _abbreviates(rest[0], kept)
            if abbreviation or rest[0] == "see" or (illustrates and not _restricts(rest[:size])):
                i += size + 2
                continue
        # After a further comma or an "and", the condition itself may go on.
        last = not {",", "and"} & set(rest[illustrates + 1 :])
        if low in {",", "-"} and illustrates and last and not _restricts(rest):
            break
        kept.append(words[i])
        i += 1
    return kept


def _abbreviates(letters: str, before: Words) -> bool:
    return len(letters) > 1 and any(word.low[0] == letters[0] for word in before[-len(letters) - 2 :])


def _restricts(lows: list[str]) -> bool:
    limiting = lx.NEGATIONS | lx.AUXILIARIES | _COMPARING | {"if", "unless", "except", "only", "but"}
    return any(low in limiting for low in lows)


def _inverts(asked: list[str], stated: list[str]) -> bool:
    """Whether the words are the same, but for a "do" or an auxiliary that now precedes its subject."""
    return any(
        len(words) == len(stated) and _agree(words, stated, supports)
        for words, supports in _uninverted(asked, stated)
    )


def _uninverted(asked: list[str], stated: list[str]) -> Iterator[tuple[list[str], set[str]]]:
    """Each way of putting the auxiliary back, with the forms of "do" that were taken out."""
    supports, words = set(), list(asked)
    # "... and are you over 62?"
    for i in range(len(words) - 3, 1, -1):
        again = words[i - 1] in lx.CONJUNCTIONS and words[i] in lx.AUXILIARIES and words[i + 1] in lx.PRONOUNS
        if again and words[i + 1] in words[:i]:
            if words[i] in lx.DO:
                supports.add(words[i])
            del words[i + (words[i] not in lx.DO) : i + 2]
    # The auxiliary stands where the two first differ: at the start, or after an opening phrase.
    at = next((i for i, (a, b) in enumerate(zip(words, stated, strict=False)) if a != b), len(words))
    if at == len(words) or words[at] not in lx.AUXILIARIES:
        return
    auxiliary = words.pop(at)
    if auxiliary in lx.DO:
        yield words, supports | {auxiliary}
    for i in range(at + 1, len(words) + 1):
        yield [*words[:i], auxiliary, *words[i:]], supports


def _agree(asked: list[str], stated: list[str], supports: set[str]) -> bool:
    """After "does" or "did" some verb must lose its ending, and so must one that is joined to it."""
    pairs = list(zip(asked, stated, strict=True))
    tags = {SUPPORTED[support] for support in supports & SUPPORTED.keys()}
    if any(all(a != lemma(b) or tag not in verb_forms(b) for a, b in pairs) for tag in tags):
        return False
    if "does" in supports and any(
        before in lx.CONJUNCTIONS and "VBZ" in verb_forms(low) and is_likely_verb(low)
        for before, low in pairwise(asked)
    ):
        return False
    # "You or your partner receives" becomes "Do you or your partner receive".
    tags |= {"VBZ"} if "do" in supports and "you" in asked[:1] else set()
    return all(a == b or (a == lemma(b) and bool(tags & verb_forms(b))) for a, b in pairs)


def _leads_to(asked: list[str], phrase: list[str], context: str | None) -> bool:
    size = len(asked) - len(phrase)
    if not 1 < size <= _LONGEST_LEAD:
        return False
    opening = "".join(phrase[:1])
    # The "for" of "Is it for Pension Credit?" is a guess, unless a word of the result calls for it.
    if asked[size - 1] in lx.PREPOSITIONS and (
        opening in lx.PREPOSITIONS or set(asked[:size]) <= _LEAD_WORDS
    ):
        return False
    # Only a person or a place can follow a bare "are you".
    if asked[:size] == ["are", "you"] and not (opening in _PLACING or any(map(is_person, phrase))):
        return False
    offered = lemmas(context or "")

    def allowed(low: str) -> bool:
        # "Can you claim for glasses?" asks for the result, not for the condition.
        telling = lemma(low) in lx.GRANTING | lx.DENYING or low in lx.MODALS | lx.NEGATIONS | _COMPARING
        borrowed = (context is None or bool(lemmas(low) & offered)) and not telling and not is_number(low)
        return low in _LEAD_WORDS | lx.DO or borrowed

    same = all(lemma(a, "NOUN") == lemma(b, "NOUN") for a, b in zip(asked[size:], phrase, strict=True))
    return same and all(map(allowed, asked[:size]))


def _difference(asked: list[str], stated: list[str], essential: list[str], names: set[str]) -> Fault:
    """The gravest kind of change."""

    def count(keys: list[str]) -> Counter[str]:
        return Counter(key if key in names else lemma(key) for key in keys if key not in lx.DO)

    added, dropped = count(asked) - count(stated), count(essential) - count(asked)
    changed = added.keys() | dropped.keys()
    if any(map(is_number, changed)):
        return "number"
    if changed & lx.NEGATIONS:
        return "polarity"
    if changed & _COMPARING:
        return "comparison"
    if changed & names:
        return "name"
    return "dropped" if dropped else "added" if added else "grammar"
