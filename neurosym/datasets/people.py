"""The people that made-up scenarios are about, and the other people in their lives."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from neurosym.datasets.english import Voice
from neurosym.datasets.entries import Entry

_NAMES = {
    "she": "Amara Beth Carmen Dana Fatima Grace Hannah Joyce Keisha Lena Mei Nadia Olga Priya Rosa Yuki",
    "he": "Ahmed Ben Carlos Dmitri Emeka Frank Gareth Hiro Ivan Jamal Kofi Liam Marek Omar Raj Tom",
}
_SURNAMES = ("Okafor", "Patel", "Nguyen", "Walsh", "Garcia", "Cohen", "Novak", "Reid")
_KIN = {"she": ("Mum", "Mom", "my mother", "Gran", "my aunt"), "he": ("Dad", "Dad", "my father", "Grandad")}
_ROLES = {
    "hr": ("the employee", "this employee", "our employee"),
    "trials": ("the patient", "the patient", "the participant", "the subject"),
    "insurance": ("the claimant", "the customer"),
    "banking": ("the customer", "my client"),
    "education": ("the student", "the applicant"),
    "tax": ("the taxpayer", "my client"),
    "benefits": ("the claimant", "my client"),
}
_ANY_ROLE = ("my client", "the applicant", "the client")
_OTHERS = {"she": ("sister", "cousin", "friend", "niece"), "he": ("brother", "cousin", "friend", "nephew")}
_PARTNERS = {"she": ("wife", "partner"), "he": ("husband", "partner")}
# In these domains, what is true of a partner says nothing about oneself.
_INDIVIDUAL = frozenset({"trials", "hr", "education", "veterans"})
_SHARED_TOPICS = frozenset({"partner", "household", "tenure", "children", "place", "car"})
_UNTRANSFERABLE = frozenset({"fault", "upbringing", "birth", "driver", "children", "partner", "payment"})
_RELATION = re.compile(
    r"\b(mother|father|mum|dad|parents?|sister|brother|son|daughter|wife|husband|partner|spouse|family|"
    r"cousin|aunt|uncle|niece|nephews?|friends?|relatives?)\b"
)


@dataclass(frozen=True)
class Speaker:
    voice: Voice
    # Whether the scenario is written as notes, which leave the subject out.
    terse: bool = False


def draw_speaker(domain: str, rng: Random) -> Speaker:
    pronoun = rng.choice(("she", "he"))
    kind = rng.choices(("I", "pronoun", "name", "role", "kin"), (42, 10, 16, 21, 11))[0]
    if kind == "I":
        return Speaker(Voice(), terse=rng.random() < 0.2)
    if kind == "role":
        return Speaker(Voice(rng.choice(_ROLES.get(domain, _ANY_ROLE)), pronoun), terse=rng.random() < 0.4)
    name = pronoun
    if kind == "kin":
        name = rng.choice(_KIN[pronoun])
    elif kind == "name" and rng.random() < 0.25:
        name = f"{'Mr' if pronoun == 'he' else rng.choice(('Ms', 'Mrs'))} {rng.choice(_SURNAMES)}"
    elif kind == "name":
        name = rng.choice(_NAMES[pronoun].split())
    return Speaker(Voice(name, pronoun), terse=kind == "name" and rng.random() < 0.15)


def transferable(entry: Entry) -> list[str]:
    """The sentences that, said of someone else, leave the condition unknown."""
    if not entry.text.startswith("you") or " the " in entry.text or entry.topics & _UNTRANSFERABLE:
        return []
    if _RELATION.search(entry.text):
        return []
    return [
        sentence
        for sentence in (*entry.true, *entry.true, *entry.false)
        if sentence.startswith(("I ", "I'", "my ")) and not _RELATION.search(sentence)
    ]


def draw_other(voice: Voice, entry: Entry, context: Sequence[Entry], rng: Random) -> tuple[str, str]:
    """A relation, and a pronoun that cannot be taken for the main person's."""
    pronoun = {"she": "he", "he": "she"}.get(voice.pronoun) or rng.choice(("she", "he"))
    relations: tuple[str, ...] = _OTHERS[pronoun]
    if not voice.first_person and voice.name == voice.pronoun:
        # With no name to go back to, the relation itself must show that a later pronoun is not theirs.
        return rng.choice((relations[0], relations[-1])), pronoun
    shared = any((other.topics | other.assumes) & _SHARED_TOPICS for other in (entry, *context))
    if entry.domain in _INDIVIDUAL and not shared:
        relations += _PARTNERS[pronoun] * 2
    return rng.choice(relations), pronoun
