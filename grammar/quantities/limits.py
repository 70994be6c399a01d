"""Read a condition as a limit on one named quantity."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import lru_cache
from hashlib import sha256

from neurosym.core.interval import Interval
from neurosym.core.quantity import AGED_PEOPLE, Limit
from neurosym.core.units import COUNT, DATE, dimension, is_currency, split_period
from neurosym.grammar.quantities import lexicon
from neurosym.grammar.quantities.clauses import TITLES
from neurosym.grammar.quantities.lexicon import CLOCK, PEOPLE, THINGS, is_content, sense, stem
from neurosym.grammar.quantities.phrases import Phrase, Scan, scan

# Longer names end in a hash of the rest, since cutting them could make two quantities one.
_NAME_WORDS = 6
# Function words that change which quantity is meant.
_TELLING = lexicon.NEGATIONS | {
    "before",
    "after",
    "outside",
    "out",
    "or",
    "since",
    "until",
    "each",
    "every",
    "between",
    "together",
}
_PLAIN_NAMES = {"earn": "earnings", "weigh": "weight", "tall": "height", "born": "birth", "ow": "owed"}
_EMPTY_VERBS = frozenset(
    map(stem, ("get", "receive", "reach", "attain", "turn", "last", "measure", "fall", "go"))
)
_SEXES = ("man", "men", "male", "males", "woman", "women", "female", "females")
_EITHER_SEX = ({"he", "she"}, {"him", "her"}, {"his", "her"})
_INDEFINITE = ("a", "an", "any", "no", "one")


@dataclass(frozen=True)
class Statement:
    """A condition with a limit, and how its words gave that limit."""

    scan: Scan
    phrase: Phrase
    limit: Limit
    # The token of a "not" that turned the phrase round.
    negation: int | None
    # The tokens outside the phrase that say what is measured.
    about: tuple[int, ...]
    # For an age: whose it is, as a key of PEOPLE or a noun. Empty for the person's own.
    holder: str = ""
    # Whether any one of several people or things can meet the limit, as in "a child under 5".
    any_one: bool = False


def find_limit(statement: str) -> Limit | None:
    """Give the limit that a whole statement amounts to, or None if it is not exactly one limit.

    >>> limit = find_limit("you don't earn more than £200 a week")
    >>> limit.quantity, limit.unit, limit.high
    ('earnings', 'GBP/week', Fraction(200, 1))
    """
    read = read_statement(statement)
    return read.limit if read else None


@lru_cache(maxsize=256)
def read_statement(text: str, names: frozenset[str] = frozenset()) -> Statement | None:
    """`names` are further words for the person that the statement is about."""
    found = scan(_as_time_ago(scan(text)))
    phrase = _limit_phrase(found)
    if phrase is None or phrase.vague or phrase.yearless or _has_alternative(found, phrase):
        return None
    negation = _negation(found, phrase)
    interval = phrase.interval if negation is None else phrase.interval.complement()
    if interval is None:
        return None
    about = _about(found, phrase, negation, names)
    unit, period = split_period(phrase.unit)
    for index in about:
        token = found.tokens[index]
        describes = token.kind == "PERIODIC" and (index < phrase.first or is_currency(unit))
        if describes and not period and unit not in (COUNT, DATE, CLOCK) and not phrase.age:
            period, about = token.value, tuple(other for other in about if other != index)
    phrase = replace(phrase, unit=f"{unit}/{period}" if period else unit)
    holder, any_one = "", False
    if _is_age(found, phrase, about):
        phrase = replace(phrase, age=True, unit="years" if phrase.unit in ("", COUNT) else phrase.unit)
        name, holder, any_one = _age_name(found, phrase, about)
    else:
        name = _name(found, phrase, about)
        inner = (token.word.split()[0] for token in found.tokens[phrase.first : phrase.stop])
        name += [part for word in inner if word in lexicon.QUALIFIERS for part in (word, unit)]
    if not name:
        return None
    limit = Limit(
        _identifier(name), phrase.unit, interval.low, interval.high, interval.low_strict, interval.high_strict
    )
    return Statement(found, phrase, limit, negation, about, holder, any_one)


def _as_time_ago(found: Scan) -> str:
    """Reword "7 years have passed since the conviction" as "the conviction was at least 7 years ago"."""
    words = [token.word for token in found.tokens]
    if "since" not in words[:-1] or not found.phrases:
        return found.text
    phrase, since = found.phrases[0], words.index("since")
    if dimension(phrase.unit) != "time" or phrase.ago or phrase.age or phrase.stop > since:
        return found.text
    around = {*words[: phrase.first], *words[phrase.stop : since]}
    frame = (
        lexicon.COPULAS | lexicon.PASSING | {"it", "a", "period", "of", "has", "have", "had", "must", "by"}
    )
    if not around or not around <= frame:
        return found.text
    event = found.text[found.tokens[since + 1].start :].rstrip(". ")
    rest = words[since + 1 : len(words) - (words[-1] == ".")] or [""]
    verb = rest[0] in lexicon.PRONOUNS or lexicon.COPULAS & {*rest} or lexicon.is_participle(rest[-1])
    least = "at least " * (phrase.form == "point")
    return f"{event}{'' if verb else ' was'} {least}{found.wording(phrase)} ago"


def _limit_phrase(found: Scan) -> Phrase | None:
    """Choose the one phrase that limits something. Others may only say when or over what time."""
    phrases = [phrase for phrase in found.phrases if not _counts_conditions(found, phrase)]
    # A time of day is the limit only if the day does not matter, as it does in "by 5pm the day before".
    if any(phrase.unit != CLOCK for phrase in phrases) or any(
        token.word.removesuffix("s") in {"day", "date", "weekday", *lexicon.WEEKDAYS}
        for token in found.tokens
    ):
        phrases = [phrase for phrase in phrases if phrase.unit != CLOCK]
    windows = [phrase for phrase in phrases if phrase.form == "window"]
    bounds = [phrase for phrase in phrases if phrase.form in ("bound", "both", "range")]
    if not bounds:
        bounds = [
            limit for phrase in phrases if phrase.form == "point" and (limit := _implied(found, phrase))
        ]
    if len(bounds) > 1:
        # "at least 2 falls within 6 months" limits the falls.
        bounds[1:] = [b for b in bounds[1:] if bounds[0].unit != COUNT or found.word(b.first) != "within"]
    if len(bounds) == 2 and found.word(bounds[0].first) == "within" and found.word(bounds[0].stop) == "of":
        # In "within a year of a posting of 31 days or more", the second only describes the event.
        between = {found.word(index) for index in range(bounds[0].stop, bounds[1].first)}
        if found.word(bounds[1].first - 1) in ("of", "lasting") and not between & lexicon.LINKS:
            del bounds[1]
    if not bounds and any(phrase.form == "point" and phrase.unit != DATE for phrase in phrases):
        return None
    chosen = bounds or windows
    return chosen[0] if len(chosen) == 1 else None


def _counts_conditions(found: Scan, phrase: Phrase) -> bool:
    following = [found.word(phrase.stop + offset) for offset in range(3)]
    return (
        not phrase.unit
        and following[0] == "of"
        and (not following[1].isalpha() or bool({"these", "following"} & {*following}))
    )


def _implied(found: Scan, phrase: Phrase) -> Phrase | None:
    """Read an amount with no word of comparison, such as "8 weeks' notice", as the limit that it implies."""
    words = [token.word for token in found.tokens]
    before = words[: phrase.first]
    if phrase.unit == DATE:
        return phrase if "born" in before and before[-1] in ("in", "on") else None
    value = phrase.interval.low
    if value is None or phrase.ago or phrase.unit == CLOCK:
        return None
    if found.word(phrase.first) == "exactly":
        return phrase
    for token in found.tokens[: phrase.first]:
        if token.word in ("minimum", "maximum"):
            return replace(
                phrase, interval=Interval.compare(">=" if token.word == "minimum" else "<=", value)
            )
    at_least = replace(phrase, interval=Interval(value))
    if phrase.age or not phrase.unit:
        if {"reach", "attain", "turn"} & set(map(stem, before[-2:])):
            return replace(at_least, age=True) if value < 130 else None
        stated = found.word(phrase.first - 1) in lexicon.COPULAS or found.word(phrase.first) == "aged"
        return phrase if stated and (phrase.age or found.word(phrase.first - 2) in lexicon.PRONOUNS) else None
    timed = dimension(split_period(phrase.unit)[0]) in ("time", "working_days")
    if found.word(phrase.first - 1) in ("in", "after", "every", "first", "next", "last", "the", "a", "any"):
        return None
    if timed and found.word(phrase.first - 1) == "for" and {"have", "has", "had", "been"} & set(before):
        return at_least
    accrues = any(stem(word) in lexicon.ACCRUING for word in " ".join(words).split())
    return at_least if accrues and (timed or (phrase.unit == COUNT and value > 1)) else None


def _has_alternative(found: Scan, phrase: Phrase) -> bool:
    """Whether the statement can hold without the limit, as "disabled or over 65" can."""
    inside = {index for other in found.phrases for index in range(other.first, other.stop)}
    for index, token in enumerate(found.tokens):
        if token.word in ("unless", "except", "whichever") or (token.word == "if" and index > phrase.first):
            return True
        if token.word != "or" or index in inside:
            continue
        following = found.word(index + 1)
        if {found.word(index - 1), following} in _EITHER_SEX:
            continue
        if following in lexicon.COPULAS | lexicon.AUXILIARIES | lexicon.PRONOUNS or index in (
            phrase.stop,
            phrase.first - 1,
        ):
            return True
        if index > phrase.first and found.word(index - 1) == ",":
            return True
        # Two nouns or two verbs may share the limit, but not a verb that comes after a whole clause.
        earlier = [other.word for other in found.tokens[:index]]
        verb = stem(following) in lexicon.MONEY or stem(following) in lexicon.ACCRUING
        if index < phrase.first and verb and lexicon.COPULAS & set(earlier) and not following.endswith("ing"):
            return True
    return False


def _negation(found: Scan, phrase: Phrase) -> int | None:
    """Find a "not" that denies the limit, and not something else in the statement."""
    for index in range(phrase.first - 1, -1, -1):
        word = found.word(index)
        if word in lexicon.NEGATIONS:
            between = [token.word for token in found.tokens[index + 1 : phrase.first]]
            # "has not smoked for at least 6 months" measures the time without smoking.
            if (
                between[-1:] == ["for"]
                and phrase.interval.low is not None
                and (
                    not phrase.interval.low_strict
                    or word in ("unable", "without", "cannot")
                    or "able" in between
                )
            ):
                return None
            relative = {"who", "that", "which"} & {found.word(index - 1), found.word(index - 2)}
            if (relative or word == "without") and lexicon.COPULAS & set(between[1:]):
                return None
            return index
        if word in ("and", "but", "because", "if", "when", "while", ";", ")"):
            break
    return None


def _about(found: Scan, phrase: Phrase, negation: int | None, names: frozenset[str]) -> tuple[int, ...]:
    about: list[int] = []
    for index, token in enumerate(found.tokens):
        word = token.word
        if phrase.first <= index < phrase.stop or index in phrase.period_at or index == negation:
            continue
        noun = index > phrase.first or phrase.ago or found.word(index - 1) in lexicon.DETERMINERS
        if word in names or word in ("minimum", "maximum") or (stem(word) in _EMPTY_VERBS and not noun):
            continue
        following = found.word(index + 1)
        # "the person you care for" is somebody else, and so is "someone" in "you care for someone".
        own = following not in lexicon.PRONOUNS - {"who"} and following != "being"
        own &= found.word(index - 2) != "been"  # "has been a member" says what is timed
        if word in lexicon.ROLES and not about and index < phrase.first and own:
            continue
        if word in TITLES and following in names:
            continue
        if word == "or" and {found.word(index - 1), following} in _EITHER_SEX:
            continue
        if (is_content(word) and token.kind != "CMP") or word in _TELLING:
            about.append(index)
    return tuple(about)


def _is_age(found: Scan, phrase: Phrase, about: tuple[int, ...]) -> bool:
    if phrase.age:
        return True
    if (
        phrase.ago
        or phrase.form == "window"
        or (phrase.unit not in ("", COUNT) and dimension(phrase.unit) != "time")
    ):
        return False
    tokens = found.tokens
    if any(tokens[index].kind == "AGE" and index < phrase.first for index in about):
        return phrase.unit != COUNT
    if tokens[phrase.first].word.endswith(("older than", "younger than")) or tokens[
        phrase.stop - 1
    ].word.endswith(("older", "younger")):
        return True
    ends = [end for end in (phrase.interval.low, phrase.interval.high) if end is not None]
    if (
        phrase.unit not in ("", "years", "months")
        or max(ends) > 120
        or found.word(phrase.stop) in ("of", "'")
    ):
        return False
    if phrase.unit and (
        is_content(found.word(phrase.stop)) or found.word(phrase.stop) in lexicon.PREPOSITIONS - {"at", "on"}
    ):
        return False
    # The limit must be said of a person: "you are over 60", "children under 5", or "over 60" alone.
    index = phrase.first - 1
    while index >= 0 and not is_content(found.word(index)) and found.word(index) not in lexicon.PRONOUNS:
        linked = found.word(index + 1) in lexicon.COPULAS | {"to"}
        if found.word(index) in ("for", "have", "has", "had", "with", "of", "in") and not linked:
            return found.word(index) == "of" and _is_person(found.word(index - 1))
        index -= 1
    if index < 0:
        return not phrase.unit or (phrase.unit == "years" and max(ends) >= 16)
    word = found.word(index)
    if found.word(phrase.first) == "within":
        return False
    if word in lexicon.PRONOUNS:
        return word != "it" and any(
            token.word in lexicon.COPULAS for token in tokens[max(index - 1, 0) : phrase.first]
        )
    copula = any(token.word in lexicon.COPULAS for token in tokens[index + 1 : phrase.first])
    cared = word in ("care", "after") or found.word(index + 1) == "for"
    named = index not in about and stem(word) not in ("last", "measur", "get", "receiv")
    return _is_person(word) or named or (copula and cared)


def _is_person(word: str) -> bool:
    return word in PEOPLE or word in lexicon.ROLES or word in lexicon.DESCRIPTIONS


def _age_name(found: Scan, phrase: Phrase, about: tuple[int, ...]) -> tuple[list[str], str, bool]:
    kept = [
        i
        for i in about
        if found.tokens[i].kind not in ("AGE", "OLD") and found.word(i) not in ("adults", "years")
    ]
    words = [found.word(index) for index in kept]
    rest = [word for word in words if word not in lexicon.OCCASIONS and word not in ("adult", "or")]
    sexes = [word for word in rest if word in _SEXES]
    if not rest or (len(sexes) == 2 and all(word in _SEXES or word in lexicon.ROLES for word in rest)):
        return ["age"], "", False
    bounds = re.findall(r"\w+", found.wording(phrase).lower())
    before = [index for index in kept if index < phrase.first]
    people = [index for index in before if found.word(index) in PEOPLE or found.word(index) in lexicon.ROLES]
    people = people or [i for i in kept if found.word(i) in PEOPLE and i == phrase.stop]
    if (
        people
        and "or" in map(found.word, before)
        and found.word(0) in lexicon.PRONOUNS
        and found.word(1) == "or"
    ):
        return ["age", "either", *rest, *bounds], PEOPLE.get(found.word(people[-1]), "person"), True
    if people:
        index = people[-1]
        holder = PEOPLE.get(found.word(index), "person")
        rest = [found.word(other) for other in kept if other != index]
        previous = {found.word(index - 1), found.word(index - 2)}
        indefinite = bool(previous & {*_INDEFINITE, "have", "has", "with"}) or found.word(index) == "children"
        any_one = indefinite and not previous & {*lexicon.POSSESSIVES, "the", "all"}
        noun = (
            holder
            if holder == "partner" or found.word(index) == "children"
            else found.word(index).removesuffix("s")
        )
        name = [noun, *([] if noun in AGED_PEOPLE else [holder]), "age", *rest]
        if not any_one:
            return name, holder, False
        # "a child under 5" limits the youngest, and does not rule out "a child over 12".
        if phrase.interval.low is None or phrase.interval.high is None:
            return ["youngest" if phrase.interval.low is None else "oldest", *name], holder, True
        return [*name, *bounds], holder, True
    subject = found.word(0) in lexicon.PRONOUNS - {"it"} or (
        before and before[0] > 1 and found.word(1) in lexicon.ROLES
    )
    things = [word for word in map(found.word, before) if word in THINGS]
    described = any(word in lexicon.DESCRIPTIONS for word in words)
    owned = (
        bool(before)
        and found.word(before[0] - 1) in ("a", "an")
        and found.word(before[0] - 2) in ("have", "has")
    )
    owned &= found.word(phrase.first - 2) in ("that", "which") or phrase.first - 1 in before
    if things or (before and (owned or not subject) and not described) or found.word(0) == "it":
        noun = things[-1] if things else found.word(before[-1]) if before else "item"
        # "when it was stolen" only says when the age is taken, so it is kept apart from what the thing is.
        name = [*map(found.word, before or ()), *([] if before else [noun]), "age"]
        later = [found.word(index) for index in kept if index >= phrase.stop]
        dated = found.word(phrase.stop) in ("when", "at", "on")
        return name + ([] if dated and len(later) < 2 else later), noun, False
    if before or not {"when", "at", "on"} & {found.word(phrase.stop)}:
        # "a man over 65" says more than an age, so no other condition may share its quantity.
        return ["age", *words, *bounds], "", False
    return ["age", "when", *words], "", False


def _name(found: Scan, phrase: Phrase, about: tuple[int, ...]) -> list[str]:
    words = ["past" if found.tokens[index].kind == "PAST" else found.word(index) for index in about]
    words = [_PLAIN_NAMES.get(stem(word), word) for word in words]
    words = list(dict.fromkeys(words))
    if phrase.unit == DATE:
        if [sense(word) for word in words if word != "date"] == ["born"]:
            return ["birth", "date"]
        return words or ["date"]
    if phrase.unit == CLOCK:
        return [*(word for word in words if word != "time"), "time"]
    if phrase.ago:
        return ["time", "since", *words] if words else []
    if is_currency(phrase.unit) and words in (["make"], ["paid"], ["makes"]):
        return ["earnings"]
    head, period = split_period(phrase.unit)
    if dimension(head) in ("time", "working_days") and words:
        if period or (head == "hours" and sense(words[0]) == "work"):
            return [head, *("worked" if stem(word) == "work" else word for word in words if word != head)]
        if found.word(phrase.first) == "within":
            return ["time", "until", *words]
        if found.word(phrase.first - 1) == "for":
            return ["time", *words]
    return words


def _identifier(words: list[str]) -> str:
    plain = unicodedata.normalize("NFKD", " ".join(words))
    parts = re.findall("[a-z0-9]+", plain.encode("ascii", "ignore").decode())
    if len(parts) > _NAME_WORDS or not parts:
        parts = [*parts[: _NAME_WORDS - 1], sha256(plain.encode(errors="replace")).hexdigest()[:6]]
    return "_".join(parts if parts[0][0].isalpha() else ["number", *parts])
