"""Whether a question asks for a span, and of what kind."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from neurosym.grammar.answers import lexicon as ax
from neurosym.grammar.answers.keywords import mentions, words
from neurosym.grammar.answers.values import Kind
from neurosym.grammar.quantities.lexicon import is_content

_UNITS = frozenset({"minutes", "hours", "days", "nights", "weeks", "months", "years", "working", "calendar"})
_SUM: Mapping[Kind, float] = {"money": 1.0, "share": 0.9, "measure": 0.5, "duration": 0.3}
_SPELL: Mapping[Kind, float] = {"duration": 1.0, "deadline": 0.9, "date": 0.3}
_MOMENT: Mapping[Kind, float] = {"date": 1.0, "deadline": 1.0, "duration": 0.7}
_ANY: Mapping[Kind, float] = {"money": 0.6, "share": 0.6, "measure": 0.6, "duration": 0.4, "count": 0.3}
_BY_ADJECTIVE: Mapping[str, Mapping[Kind, float]] = {
    "long": _SPELL,
    "often": {"duration": 0.6},
    "old": {"age": 1.0, "duration": 0.5},
    **dict.fromkeys(("soon", "quickly", "early", "late"), _MOMENT),
    "far": {"measure": 1.0, "duration": 0.8, "deadline": 0.8},
    **dict.fromkeys(("big", "large", "high", "heavy", "tall", "wide"), _ANY),
}
_DEMANDING = (
    ax.CEILINGS | ax.FLOORS | {"need", "must", "should", "require", "qualify", "eligible", "deadline"}
)
_FOCUS_END = re.compile(r"[?;]|,? (?:if|when|given|considering|now that|since|because|as I|seeing)\b(?= )")
_TO_YOU = {"i": "you", "me": "you", "my": "your", "am": "are", "mine": "yours", "myself": "yourself"}


@dataclass(frozen=True)
class Asked:
    # How well each kind of value would answer, from 0 to 1.
    kinds: Mapping[Kind, float]
    # Whether the answer must be a figure, so that other words will not do.
    figure: bool = False
    # Whether it may be asking what is demanded, such as an income limit, and not what is given.
    demand: bool = False
    # Whether it asks for several things, such as the documents to send.
    listed: bool = False
    # Whether it comes after a yes or no question, as in "Can I get it, and how much?".
    second: bool = False
    # The question proper, without what it takes as given.
    focus: str = ""


def asked(question: str) -> Asked | None:
    """None for a question that yes, no or the condition tree answers.

    >>> asked("If I rent, how long must I wait?").kinds["duration"], asked("When I retire, can I claim?")
    (1.0, None)
    """
    question = question.strip()
    starts = (match.start(match.lastgroup or 0) for match in ax.QUESTION.finditer(question))
    start = next((at for at in starts if not ax.NO_QUESTION.match(question, at)), None)
    if start is None or ax.FOR_CRITERIA.match(question, start):
        return None
    second = bool(ax.YES_OR_NO.search(question[:start].rstrip("? ")))
    if second and not ax.AND_ALSO.search(question, 0, start):
        return None
    focus = _FOCUS_END.split(question[start:])[0] if words(question[start:])[1:] else question
    focus = question if second else focus
    found = _by_opening(focus, *[*words(question[start:]), "", ""])
    listed = not found.figure and bool(ax.FOR_LIST.match(question, start))
    demand = bool(mentions(question, _DEMANDING)) or "have to" in question
    return replace(found, focus=focus, demand=demand, listed=listed, second=second)


def _by_opening(question: str, word: str, following: str, *rest: str) -> Asked:
    if word == "when":
        return Asked(_MOMENT)
    if word == "how":
        return _how(following, rest)
    if word not in ("what", "which"):
        return Asked({})
    if "form" in (following, *rest[:3]):
        return Asked({"form": 0.6})
    if "age" in (following, *rest[:3]):
        return Asked(_BY_ADJECTIVE["old"], True)
    if following in ("percentage", "proportion", "share"):
        return Asked({"share": 1.0}, True)
    opening = " ".join([following, *rest[:5]])
    if mentions(opening, frozenset({"deadline", "date"})):
        return Asked(_MOMENT, True)
    timed = bool(mentions(opening, ax.TIMES))
    if mentions(question, ax.SUMS - {"get", "give", "receive"}):
        return Asked({**_SUM, "measure": 0.7, "duration": 1.0 if timed else 0.3})
    if timed:
        return Asked(_SPELL)
    if mentions(question, ax.CEILINGS | ax.FLOORS):
        return Asked({**_SUM, "measure": 0.8, "duration": 0.6, "count": 0.6, "age": 0.5})
    return Asked(_ANY if mentions(question, ax.MEASURES) else {})


def _how(following: str, rest: Sequence[str]) -> Asked:
    if following == "many":
        return Asked(_SPELL if rest[0] in _UNITS else {"count": 1.0, "measure": 0.5, "duration": 0.3}, True)
    if following != "much":
        return Asked(_BY_ADJECTIVE.get(following, {}), following in _BY_ADJECTIVE)
    noun = " ".join(rest[: next(i for i, word in enumerate(rest) if not is_content(word))][-1:])
    if mentions(noun, ax.TIMES):
        return Asked(_SPELL if noun in ("time", "notice") else {"duration": 1.0, "money": 0.1}, True)
    timed = mentions(" ".join(rest), ax.TIMES) and not mentions(" ".join(rest), ax.PAYING | {"pay", "paid"})
    return Asked({**_SUM, "duration": 0.8} if timed else _SUM, True)


def addressed(question: str) -> str:
    """The question as documents would put it, since a span reader does not take "I" for their "you"."""
    return re.sub(r"\b(?:I|me|my|am|mine|myself)\b(?!['’])", lambda m: _TO_YOU[m[0].lower()], question)
