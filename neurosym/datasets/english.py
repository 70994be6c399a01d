"""Change the person, polarity and mood of the bank's sentences.

This is no general grammar. It is exact for the bank, where `~` marks a present-tense verb whose subject is
an "I" that does not stand right before it, or one that looks like a past tense, as in "I put~".
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

_WORD = re.compile(r"([A-Za-z]+(?:['-][A-Za-z]+)*~?)")
_MODALS = frozenset(["can", "can't", "cannot", "could", "couldn't", "will", "won't", "would", "wouldn't"])
_MODALS |= {"may", "might", "must", "should", "didn't", "wasn't", "hadn't"}
_BE = frozenset({"am", "is", "are", "was", "were"})
_HAVE = frozenset({"have", "has", "had"})
_AUXILIARIES = _MODALS | _BE | _HAVE | {"do", "did"}
_IRREGULAR = {"am": "is", "have": "has", "do": "does", "don't": "doesn't", "haven't": "hasn't"}
_ADVERBS = frozenset({"never", "always", "often", "still", "just", "also", "now", "sometimes", "already"})
_ADVERBS |= {"ever", "once", "first", "no", "longer"}
_BEFORE_OBJECT = frozenset({"against", "claims", "to", "for", "with"})


@dataclass(frozen=True)
class Voice:
    """How a text calls one person: by `name` at first mention, and by pronouns after it."""

    name: str = "I"
    pronoun: str = "I"

    @property
    def first_person(self) -> bool:
        return self.pronoun == "I"

    @property
    def unnamed(self) -> "Voice":
        return Voice(self.pronoun, self.pronoun)


_PRONOUNS = {
    "she": {"I": "she", "me": "her", "my": "her", "mine": "hers", "myself": "herself"},
    "he": {"I": "he", "me": "him", "my": "his", "mine": "his", "myself": "himself"},
    # Only for a named person who is the subject once, as in "the applicant owns their home".
    "they": {"I": "they", "me": "them", "my": "their", "mine": "theirs", "myself": "themselves"},
}


@dataclass(frozen=True)
class Clause:
    subject: str
    verb: str
    rest: str

    @property
    def has_auxiliary(self) -> bool:
        """Whether "not" follows the verb, and the verb goes first in a question."""
        if self.verb in _HAVE:
            following = self.rest.split()[0]
            return following in ("been", "already") or _is_participle(following)
        return self.verb in _BE or self.verb in _MODALS

    @property
    def bare(self) -> str:
        return f"{lemma(self.verb)} {self.rest}".strip()

    @property
    def support(self) -> str:
        """The form of "do" that negates or inverts a verb with no auxiliary."""
        return "did" if is_past(self.verb) else "do" if self.verb == lemma(self.verb) else "does"


def clause(text: str) -> Clause | None:
    """Split a condition at its verb, where that can be found for certain."""
    words = text.split()
    if words[0] in ("you", "they"):
        return Clause(words[0], words[1], " ".join(words[2:]))
    for at, word in enumerate(words):
        if word == "you":
            break
        if at and word in _BE | _HAVE:
            return Clause(" ".join(words[:at]), word, " ".join(words[at + 1 :]))
    return None


def negated(parts: Clause) -> tuple[str, str]:
    """The words up to and including "not", and those after."""
    if parts.has_auxiliary:
        verb = "cannot" if parts.verb == "can" else f"{parts.verb} not"
        return f"{parts.subject} {verb}", parts.rest
    return f"{parts.subject} {parts.support} not", parts.bare


def question(text: str) -> str:
    """Ask whether a statement holds, in the statement's own person."""
    parts = clause(text)
    if parts is None:
        return f"is it true that {text}?"
    if parts.has_auxiliary:
        return f"{parts.verb} {parts.subject} {parts.rest}?"
    return f"{parts.support} {parts.subject} {parts.bare}?"


def to_first(text: str) -> str:
    """From the second person to the first."""
    text = _swap(text, "I", "me", "my", "myself")
    for second, first in (("are", "am"), ("were", "was")):
        text = re.sub(rf"\bI {second}\b", f"I {first}", re.sub(rf"^{second} I\b", f"{first} I", text))
    return text


def to_plural(text: str) -> str:
    """From the second person to "they"."""
    return _swap(text, "they", "them", "their", "themselves")


def _swap(text: str, subject: str, object_: str, possessive: str, reflexive: str) -> str:
    words = text.split(" ")
    forms = {"you": subject, "your": possessive, "yourself": reflexive}
    for at, word in enumerate(words):
        core = word.rstrip("?.,;:")
        if core in forms:
            is_object = core == "you" and at > 0 and words[at - 1] in _BEFORE_OBJECT
            words[at] = (object_ if is_object else forms[core]) + word[len(core) :]
    return " ".join(words)


def mentions_speaker(text: str) -> bool:
    return any(word.partition("'")[0] in _PRONOUNS["he"] for word in _WORD.findall(text))


def speak(text: str, voice: Voice) -> str:
    """Put a first-person sentence or question in a voice.

    >>> speak("I live alone and pay~ my rent", Voice("Ana", "she"))
    'Ana lives alone and pays her rent'
    """
    if voice.first_person:
        return text.replace("~", "")
    pieces = _WORD.split(text)
    pronouns = _PRONOUNS[voice.pronoun]
    name = voice.name if voice.name != voice.pronoun else ""
    awaits_verb = False
    for at in range(1, len(pieces), 2):
        word = pieces[at]
        head, _, clitic = word.partition("'")
        if head in pronouns:
            form = pronouns[head]
            if name and head != "myself":
                form, name = name if head in ("I", "me") else f"{name}'s", ""
            inverted = (
                head == "I" and text.endswith("?") and at > 1 and pieces[at - 2] in _AUXILIARIES | {"does"}
            )
            if inverted:
                pieces[at - 2] = _IRREGULAR.get(pieces[at - 2], pieces[at - 2])
            awaits_verb = word == "I" and not inverted
            following = pieces[at + 2] if at + 2 < len(pieces) else ""
            pieces[at] = form + _expanded(clitic, following)
        elif word.endswith("~") or word == "am":
            pieces[at], awaits_verb = third_person(word.rstrip("~")), False
        elif awaits_verb and not _is_adverb(word):
            pieces[at], awaits_verb = word if is_past(word) else third_person(word), False
    return "".join(pieces)


def _expanded(clitic: str, following: str) -> str:
    if clitic == "d":
        return " would" if following in ("like", "love", "be") else " had"
    return {"": "", "m": " is", "ve": " has", "ll": " will"}[clitic]


def _is_adverb(word: str) -> bool:
    return word in _ADVERBS or (word.endswith("ly") and not _lemmas(word))


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def listed(items: Sequence[str], conjunction: str) -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} {conjunction} {items[-1]}"


def lemma(verb: str) -> str:
    lemmas = _lemmas(verb)
    others = [base for base in lemmas if base != verb]
    return others[0] if others and (is_past(verb) or verb not in lemmas) else verb


def is_past(verb: str) -> bool:
    lemmas = _lemmas(verb)
    # The dictionary also knows "rent" as the past tense of "rend".
    if verb != "rent" and any(verb in _forms(base, "VBD") for base in lemmas):
        return True
    return verb.endswith("ed") and verb not in lemmas


def third_person(verb: str) -> str:
    if verb in _IRREGULAR or verb in _MODALS or verb == "is":
        return _IRREGULAR.get(verb, verb)
    return next(iter(_forms(verb, "VBZ")), f"{verb}s")


def gerund(verb: str) -> str:
    base = lemma(verb)
    return next(iter(_forms(base, "VBG")), f"{base.removesuffix('e')}ing")


def _is_participle(word: str) -> bool:
    return any(base != word and word in _forms(base, "VBN") + _forms(base, "VBD") for base in _lemmas(word))


# lemminflect is imported on first use because it imports spaCy. Only its dictionary is used: its model for
# unknown words loads a pickle.
@cache
def _lemmas(word: str) -> tuple[str, ...]:
    from lemminflect import getAllLemmas

    return tuple(getAllLemmas(word, "VERB").get("VERB", ()))


@cache
def _forms(base: str, tag: str) -> tuple[str, ...]:
    from lemminflect import getInflection

    return tuple(getInflection(base, tag, inflect_oov=False))
