"""What a reply says on its face: yes, no, "don't know" or a value. It needs no model and no dictionary."""

import re
from dataclasses import dataclass
from typing import Literal

from neurosym.conversation.wording import words_of
from neurosym.grammar import lexicon as lx
from neurosym.grammar.quantities.phrases import scan

Stance = Literal["yes", "no", "unknown", "inapplicable"]

_UNKNOWN = frozenset(
    """do not know|not know|dunno|idk|dk|not sure|unsure|not certain|no idea|have no idea|no clue|have no clue
    |unknown|not known|skip|pass|can not remember|do not remember|can not say|can not tell|rather not say
    |would rather not say|prefer not to say""".replace("\n    ", "").split("|")
)
_INAPPLICABLE = frozenset({"n/a", "na", "not applicable", "does not apply"})
_POLITE = frozenset("please thanks sorry afraid honestly oh well um er actually".split())
_SUBJECTS = frozenset("i we he she it they that this there".split())
_PRESENT = frozenset("am is are do does have has can".split())
_SURELY = frozenset("definitely certainly absolutely course right".split())
_PADDING = frozenset("of at all yet really".split())
_VAGUE = frozenset(
    "sometimes partly almost nearly sort kind ish guess suppose think but except depends".split()
)
# What may stand around a value without changing what it is a value of.
_AROUND = frozenset("i my we our it its is they are that was the a of in on exactly only just now".split())
_OPENING = re.compile(r"\s*[,;:!—–]\s*|\.(?:\s+|$)|\s+-\s+|\s+(?=(?:and|but)\b)", re.IGNORECASE)


@dataclass(frozen=True)
class Gist:
    """A reply's opening stance, if it has one, and the words that follow."""

    stance: Stance | None
    rest: str
    # The stance was, or came with, an echo such as "I don't".
    echoed: bool = False
    # It says both, as in "no, I do".
    torn: bool = False


def gist(reply: str, question: str) -> Gist:
    stances: list[Stance] = []
    echoed, rest = False, reply.strip()
    while rest:
        part, *after = _OPENING.split(rest, maxsplit=1)
        words = [low for low in words_of(part) if low not in _POLITE | {"and"}]
        if not words and (after or stances):
            rest = "".join(after)
        elif found := _stance(words, question):
            stances.append(found)
            echoed |= found in ("yes", "no") and words[0] not in lx.YES_ANSWERS | lx.NO_ANSWERS
            rest = "".join(after)
        elif (lead := _leading(words)) and words_of(part)[0] == words[0]:
            stances.append(lead)
            rest = re.sub(r"^\W*\w+\W*?(?:\s+|$|/)", "", rest, count=1)
        else:
            break
    return Gist(next(iter(stances), None), rest, echoed, len(set(stances)) > 1)


def _stance(words: list[str], question: str) -> Stance | None:
    bare = " ".join(low for low in words if low not in _SUBJECTS | {"am", "really", "d"})
    if bare in _UNKNOWN or bare in _INAPPLICABLE:
        return "unknown" if bare in _UNKNOWN else "inapplicable"
    if len(words) == 1 and words[0] in lx.YES_ANSWERS | lx.NO_ANSWERS:
        return "yes" if words[0] in lx.YES_ANSWERS else "no"
    # "I did" is a yes to "Did you...?", and none to "Do you...?".
    verbs = _PRESENT | ({*words_of(question)[:1]} & lx.AUXILIARIES)
    verbs |= {"was"} if "were" in verbs else set()
    said = set(words) - _SUBJECTS - _PADDING
    if said and said <= verbs | _SURELY | {"not", "never", "true", "correct"}:
        return "no" if said & {"not", "never"} else "yes"
    return None


def _leading(words: list[str]) -> Stance | None:
    """The "no" of "no I sold it", but not that of "no one else" or "no more than 3"."""
    if len(words) > 1 and words[0] in ("yes", "yeah", "yep", "yup"):
        return "yes"
    if (
        len(words) > 1
        and words[0] in ("no", "nope", "nah")
        and words[1] in _SUBJECTS | lx.POSSESSIVES | {"not"}
    ):
        return "no"
    return None


def is_hedged(text: str) -> bool:
    """Whether words after a yes or no put it in doubt."""
    words = words_of(text)
    padded = f" {' '.join(words)} "
    hedged = any(f" {' '.join(hedge)} " in padded for hedge in lx.HEDGES | lx.FORMERLY)
    return hedged or bool(_VAGUE.intersection(words)) or text.endswith("?")


def value_in(reply: str, context: str) -> str | None:
    """The one value in "70" or "I earn £300 a week", if the other words only repeat those of `context`."""
    found = scan(reply)
    if len(found.phrases) != 1 or reply.endswith("?"):
        return None
    (amount,) = found.phrases
    start = found.span(amount)[0]
    end = found.tokens[max((amount.stop - 1 + len(amount.counted), *amount.period_at))].end
    start -= reply[:start].strip() == "-"
    repeated = set(words_of(context)) - lx.NEGATIONS
    allowed = _AROUND | _POLITE | repeated | ({"am"} if "are" in repeated else set())
    return reply[start:end] if set(words_of(f"{reply[:start]} {reply[end:]}")) <= allowed else None


def own_age_in(reply: str) -> str | None:
    """The age in "I'm 70", or the date in "I was born on 5 April 1951", whatever the question was."""
    words = [low for low in words_of(reply) if low not in _POLITE]
    if words[:3] == ["i", "was", "born"]:
        return value_in(reply, "born")
    value = value_in(reply, "am") if words[:2] == ["i", "am"] else None
    return value if value and (scan(value).phrases[0].age or not scan(value).phrases[0].unit) else None
