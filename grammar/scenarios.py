"""The parts of a scenario that can settle a condition, in windows short enough for a model."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from neurosym.core.person import Person
from neurosym.grammar import lexicon as lx
from neurosym.grammar.clauses import find_verb, is_clause
from neurosym.grammar.quantities.lexicon import THINGS
from neurosym.grammar.statements import affirm
from neurosym.grammar.topics import lemmas
from neurosym.grammar.words import (
    Words,
    is_plural,
    lemma,
    low_at,
    phrase_at,
    spell,
    split_sentences,
    tokenize,
    trim,
    verb_forms,
)

# NLI models were trained on a sentence or two, and miss facts in much longer premises.
WINDOW_WORDS = 60
_JOINERS = frozenset({"and", "but", "although", "though", "so", "while", "whereas"})
_DENIAL_ENDS = _JOINERS | {";", "-", "because", "just", "only"}
_OTHERS = frozenset().union(*lx.RELATIONS.values()) | {
    "colleague",
    "parent",
    "spouse",
    "girlfriend",
    "boyfriend",
    "roommate",
    "coworker",
    "ex",
}
_OTHERS -= {"man", "woman", "mr", "mrs", "ms"}


@dataclass(frozen=True)
class _Clause:
    text: str
    # Whether it ends its sentence.
    closes: bool
    hedged: bool
    former: bool
    other_person: bool


def sentences(scenario: str, statement: str, person: Person) -> list[str]:
    """The scenario without what is hedged, over or said of others, unless the condition asks for that."""
    asked = lemmas(statement)
    words = tokenize(statement)
    verb = find_verb(words)
    past = (
        verb is not None
        and any("VBN" in verb_forms(w.low) and "VB" not in verb_forms(w.low) for w in words[verb : verb + 3])
        and words[verb].low not in {"am", "is", "are"}
    )
    plans, history = bool(asked & lx.INTENTIONS), past or bool(asked & lx.EVER)
    kin = bool(asked & (lx.KIN | _OTHERS) - person.names) or not asked & (person.names | {person.possessive})
    kin = kin or ("care" in asked and "home" not in asked)
    kept: list[str] = []
    pieces: list[str] = []
    for clause in _clauses(scenario, person):
        if not (
            (clause.hedged and not plans)
            or (clause.former and not history)
            or (clause.other_person and not kin)
        ):
            pieces.append(clause.text)
        if clause.closes and pieces:
            text = " ".join(pieces).rstrip(",;")
            kept.append(text if text[-1] in ".?!" else f"{text}.")
            pieces = []
    return list(dict.fromkeys(kept))


@lru_cache(maxsize=256)
def denied(sentence: str) -> tuple[str, ...]:
    """What a sentence says is not so.

    >>> denied("I am 80 and I have never served in the army, so I get no pension.")
    ('I have served in the army.', 'I get pension.')
    """
    found = []
    for clause in _split(tokenize(sentence)):
        clause = clause[clause[0].low in _JOINERS :]
        verb = find_verb(clause) or 0
        end = next((i for i in range(verb, len(clause)) if clause[i].low in _DENIAL_ENDS), len(clause))
        said = spell(word for word in trim(clause[:end]) if word.low not in {"any", "ever"})
        affirmed, negative = affirm(said)
        if negative and verb and clause[verb].low not in lx.MODALS:
            found.append(f"{affirmed}.")
    return tuple(found)


def with_own_nouns(statement: str, scenario: str) -> str:
    """
    >>> with_own_nouns("I own the property.", "I own my condo.")
    'I own the condo.'
    """
    told = {word.low for word in tokenize(scenario)}
    words = tokenize(statement)
    for before, word in reversed(list(pairwise(words))):
        kinds = {noun for noun in told if THINGS.get(noun) == word.low and not is_plural(noun)}
        kinds.discard(word.low)
        if before.low == "the" and len(kinds) == 1:
            statement = f"{statement[: word.start]}{kinds.pop()}{statement[word.end :]}"
    return statement


def windows(parts: list[str]) -> list[str]:
    """Runs of sentences. Each starts with the last of the one before, to which a pronoun may point."""
    runs: list[list[str]] = [[]]
    for part in parts:
        size = sum(len(text.split()) for text in runs[-1])
        if runs[-1] and size + len(part.split()) > WINDOW_WORDS:
            runs.append(
                runs[-1][-1:] if len(runs[-1]) > 1 and len(runs[-1][-1].split()) < WINDOW_WORDS // 2 else []
            )
        runs[-1].append(part)
    return [" ".join(run) for run in runs if run]


@lru_cache(maxsize=8)
def _clauses(scenario: str, person: Person) -> tuple[_Clause, ...]:
    clauses: list[_Clause] = []
    other = False
    for line in map(_answered, _lines(scenario)):
        for sentence in split_sentences(tokenize(line)):
            parts = _split(sentence)
            for part in parts:
                other = _is_other_person(part, person, other)
                hedged = any(_hedges(part, i) for i in range(len(part))) or part[-1].low == "?"
                former = any(
                    phrase_at(part, i, lx.FORMERLY) and part[i - 1].low not in lx.BE | {"only", "ever", "not"}
                    for i in range(len(part))
                )
                former = former and not {word.low for word in part} & {"still", "but", "longer", "anymore"}
                closes = part is parts[-1] or len(sentence) > WINDOW_WORDS
                clauses.append(_Clause(line[part[0].start : part[-1].end], closes, hedged, former, other))
    return tuple(clauses)


def _answered(line: str) -> str:
    """A form's "Smoker? N" is an answer, not a question."""
    words = tokenize(line)
    for i in range(len(words) - 2, -1, -1):
        answer = words[i + 1]
        alone = low_at(words, i + 2) in {"", ".", ",", ";"} or words[i + 2].text.istitle()
        if words[i].low in {"?", ":"} and answer.low.rstrip(".") in {"y", "n", "yes", "no"} and alone:
            said = ("Yes" if answer.low[0] == "y" else "No") + "." * answer.low.endswith(".")
            line = f"{line[: words[i].start]}: {said}{line[answer.end :]}"
    return line


def _lines(scenario: str) -> list[str]:
    """A line of notes or of a form stands alone, but a wrapped line goes on."""
    lines: list[str] = []
    for line in filter(None, (" ".join(line.split()).lstrip("-*• ") for line in scenario.splitlines())):
        if lines and (
            (line[0].islower() and ":" not in line) or (len(lines[-1]) > 60 and lines[-1][-1] not in ".?!")
        ):
            lines[-1] += " " + line
        else:
            lines.append(line)
    return lines


def _split(sentence: Words) -> list[Words]:
    parts: list[Words] = [[]]
    for i, word in enumerate(sentence):
        joins = word.low in _JOINERS
        after_mark = i > 0 and sentence[i - 1].low in {",", ";"}
        rest = sentence[i + joins : i + joins + 12]
        opens = bool(rest) and rest[0].low in lx.PRONOUNS | lx.POSSESSIVES and is_clause(rest)
        bare = bool(rest) and joins and rest[0].low in {"might", "may", "used", "now"}
        # "My wife and I live here" is one clause.
        whole = find_verb(parts[-1]) is not None if joins and (opens or bare) else after_mark
        if parts[-1] and (
            ((joins or after_mark) and (opens or bare) and whole and parts[-1][-1].low not in lx.CONJUNCTIONS)
            or (after_mark and sentence[i - 1].low == ";")
            or len(parts[-1]) >= WINDOW_WORDS
        ):
            parts.append([])
        parts[-1].append(word)
    return parts


def _hedges(words: Words, i: int) -> bool:
    if words[i].low == "may":
        return (
            words[i].text == "may"
            and words[i - 1].low not in lx.PREPOSITIONS
            and not words[i - 1].low[0].isdigit()
        )
    # A hedge late in a clause, as in "I rent a flat and want to move", leaves what came before it standing.
    return (
        bool(phrase_at(words, i, lx.HEDGES))
        and i < 6
        and not any(word.low in {"and", ",", "because"} for word in words[1:i])
    )


def _is_other_person(words: Words, person: Person, before: bool) -> bool:
    lows = [word.low for word in words if word.low not in _JOINERS or word is not words[0]]
    if not lows:
        return before
    if (
        lows[0] in {"he", "she", "his", "her", "they"}
        and lows[0] not in person.names
        and person.possessive != lows[0]
    ):
        return before and not {"me", "my", "us", "our"} & set(lows)
    if lows[0] not in lx.POSSESSIVES | {"a"} and lows[0] not in {"dad", "mum", "mom"}:
        return False
    noun = next((i for i, low in enumerate(lows[:3]) if lemma(low, "NOUN") in _OTHERS), None)
    if noun is None or lows[noun] in person.names:
        return False
    # "My sister and I", and "my sister pays my fees", are about the speaker too.
    own = (
        {"i", "me", "we", "us", "my", "our"}
        if person.subject == "I"
        else person.names | {"him", "her", "his"}
    )
    return not own & set(lows[noun + 1 :])
