"""The word lists in terminals.toml and words.toml, loaded for look-up."""

import tomllib
from functools import lru_cache
from os.path import commonprefix
from pathlib import Path
from typing import Any

# The unit of a time of day. Its values are hours since midnight.
CLOCK = "clock"

_ENDINGS = (("ies", "y"), ("ied", "y"), ("ings", ""), ("ing", ""), ("ed", ""), ("ss", "ss"), ("s", ""))


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))


def _terminals() -> dict[tuple[str, ...], dict[str, str]]:
    found: dict[tuple[str, ...], dict[str, str]] = {}
    for terminal, values in _load("terminals.toml").items():
        for value, wordings in values.items():
            for wording in wordings.split("|"):
                kinds = found.setdefault(tuple(wording.split()), {})
                kinds[value if terminal == "PLAIN" else terminal] = value
    return found


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """Cut off regular endings, so that "lives", "lived" and "living" match. The result need not be a word."""
    for ending, rest in _ENDINGS:
        if word.endswith(ending) and len(word) - len(ending) >= (2 if ending == "ed" else 3):
            word = word.removesuffix(ending) + rest
            break
    word = word.removesuffix("e") if len(word) > 2 else word
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] else word


_WORDS = _load("words.toml")


def _class(name: str) -> frozenset[str]:
    return frozenset(_WORDS["classes"][name].split())


def _by_stem(table: str) -> dict[str, str]:
    return {stem(word): name for name, words in _WORDS[table].items() for word in words.split()}


def _by_noun(table: str) -> dict[str, str]:
    # Stemming would confuse "car" with "care" and "mat" with "mate".
    return {
        word + s: name for name, words in _WORDS[table].items() for word in words.split() for s in ("", "s")
    }


# By wording, the terminals that it can be and its value as each.
TERMINALS = _terminals()
NUMBERS = {word: value for value, word in enumerate(_WORDS["numbers"]["small"].split())} | {
    word: 20 + 10 * index for index, word in enumerate(_WORDS["numbers"]["tens"].split())
}
MULTIPLIERS: dict[str, int] = _WORDS["multipliers"]
ALIASES = {name: others.split() for name, others in _WORDS["aliases"].items()}
PEOPLE = _by_noun("people")
THINGS = _by_noun("things")
MONEY = _by_stem("money")
_SYNONYMS = _by_stem("synonyms")

LABELS = _class("labels")
CITATIONS = _class("citations")
COMPOUNDS = _class("compounds")
UNIT_ADJECTIVES = _class("unit_adjectives")
DETERMINERS = _class("determiners")
POSSESSIVES = _class("possessives")
PRONOUNS = _class("pronouns")
COPULAS = _class("copulas")
AUXILIARIES = _class("auxiliaries")
PREPOSITIONS = _class("prepositions")
NEGATIONS = _class("negations")
LINKS = _class("links")
FILLERS = _class("fillers")
OCCASIONS = _class("occasions")
APPOINTMENTS = _class("appointments")
ROLES = _class("roles") | {role + "s" for role in _class("roles")}
DESCRIPTIONS = _class("descriptions") | {"men", "women", "adults", "males", "females"}
UNREAL = _class("unreal")
FUTURE = _class("future")
FORMER = _class("former")
CORRECTIONS = _class("corrections")
ADDITIONS = _class("additions")
UNEARNED = _class("unearned")
LIFE_EVENTS = _class("life_events")
QUALIFIERS = _class("qualifiers")
LIGHT = _class("light")
PLAIN = _class("plain")
NARROWING = _class("narrowing")
_PARTICIPLES = _class("participles")
WEAK_MONEY = _class("weak_money")
MALE = _class("male")
FEMALE = _class("female")
HOUSEHOLD = _class("household")
AFTER_AGE = _class("after_age")
OPPOSITES = [tuple(pair.split(":")) for pair in sorted(_class("opposites"))]
ACCRUING = frozenset(map(stem, _class("accruing")))
CHANGES = frozenset(map(stem, _class("changes")))
STARTING = frozenset(map(stem, _class("starting")))
ENDING = frozenset(map(stem, _class("ending")))
MAKING = frozenset(map(stem, _class("making")))
GOODS, PRICING = _class("goods"), _class("pricing")
BUYING = frozenset(map(stem, _class("buying")))
MISSPELLINGS = {
    slip: word
    for word in _class("respelled")
    for i in range(1, len(word) - 1)
    for slip in (word[:i] + word[i + 1 :], word[:i] + word[i + 1] + word[i] + word[i + 2 :])
}
FUNCTION_WORDS = (
    DETERMINERS | POSSESSIVES | PRONOUNS | COPULAS | AUXILIARIES | PREPOSITIONS | NEGATIONS | LINKS
)


def is_content(word: str) -> bool:
    return word[:1].isalnum() and word not in FUNCTION_WORDS and word not in FILLERS


def sense(word: str) -> str:
    """A key that a word shares with its inflections and synonyms."""
    return _SYNONYMS.get(stem(word)) or PEOPLE.get(word) or stem(word)


PASSING, STINTS, WEEKDAYS = _class("passing"), _class("stints"), _class("weekdays")
TIMING, EXPIRY, PENDING = _class("timing"), _class("expiry"), _class("pending")
WISHING, SERVICES, LACKING = _class("wishing"), _class("services"), _class("lacking")
RECORD = _class("record")
WORKING, REQUESTS, SOUGHT, FILING = (
    frozenset(map(sense, _class(name))) for name in ("working", "requests", "sought", "filing")
)
ORDINALS = {word: number for number, word in enumerate(_WORDS["classes"]["ordinals"].split(), 1)}
PHASES = _by_stem("phases")
ONSETS = {
    frozenset(map(sense, state.split())): [wording.split() for wording in wordings.split("|")]
    for states, wordings in _WORDS["onsets"].items()
    for state in states.split("|")
}
GROUPS = {
    noun: frozenset(map(sense, words.split()))
    for nouns, words in _WORDS["groups"].items()
    for noun in nouns.split()
}


def is_participle(word: str) -> bool:
    return word in _PARTICIPLES or (word.endswith("ed") and not word.endswith("eed") and len(word) > 3)


@lru_cache(maxsize=8192)
def related(said: str, asked: str) -> bool:
    """Whether a scenario's word is a statement's word, or a form, a kind or an abbreviation of it.

    >>> related("treated", "treatment"), related("suitcase", "bags"), related("acct", "account")
    (True, True, True)
    """
    if not is_content(said) or not is_content(asked):
        return False
    if sense(said) == sense(asked) or (
        said in THINGS and THINGS[said] == THINGS.get(asked) and _is_kind(asked)
    ):
        return True
    one, other = stem(said), stem(asked)
    if said in PEOPLE or asked in PEOPLE:
        return False
    if len(commonprefix([one, other])) >= max(5, min(len(one), len(other)) - 1):
        return True
    letters = iter(asked)
    clipped = len(said) > 2 and not {*said[1:]} & {*"aeiouy"} and (said[0], said[-1]) == (asked[0], asked[-1])
    return clipped and all(letter in letters for letter in said)


def _is_kind(noun: str) -> bool:
    return noun.removesuffix("s") in (THINGS[noun], "home", "baggage", "luggage", "vessel", "package")


_CUES = {
    (sense(said), sense(asked))
    for words, cues in _WORDS["cues"].items()
    for asked in words.split()
    for said in cues.split()
}


def suggests(said: str, asked: str) -> bool:
    """Whether a scenario's word is a sign of a statement's, as "joined" is of "service"."""
    return (sense(said), sense(asked)) in _CUES
