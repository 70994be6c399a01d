import re

import pytest

from neurosym.datasets.english import Voice, clause, negated, question, speak, to_first, to_plural
from neurosym.datasets.entries import load

ANA = Voice("Ana", "she")


@pytest.mark.parametrize(
    ("first", "third"),
    [
        ("I rent my flat", "Ana rents her flat"),
        ("my doctor referred me", "Ana's doctor referred her"),
        ("I only ever study and don't~ work", "Ana only ever studies and doesn't work"),
        ("I put it away", "Ana put it away"),
        ("I put~ money by", "Ana puts money by"),
        ("I've moved and am settled", "Ana has moved and is settled"),
        ("I'd like what I'd lost", "Ana would like what she had lost"),
        ("I can't do it myself", "Ana can't do it herself"),
        ("how much do I get?", "how much does Ana get?"),
        ("can I charge what I like?", "can Ana charge what she likes?"),
    ],
)
def test_speak(first, third):
    assert speak(first, ANA) == third
    assert speak(first, Voice()) == first.replace("~", "")


@pytest.mark.parametrize(
    ("text", "denied", "asked"),
    [
        ("you rent a flat", "you do not rent a flat", "do you rent a flat?"),
        ("you have a car", "you do not have a car", "do you have a car?"),
        ("you have sold it", "you have not sold it", "have you sold it?"),
        ("you left early", "you did not leave early", "did you leave early?"),
        ("you can swim", "you cannot swim", "can you swim?"),
        ("the van has seats", "the van does not have seats", "does the van have seats?"),
    ],
)
def test_negation_and_questions(text, denied, asked):
    assert " ".join(negated(clause(text))) == denied
    assert question(text) == asked


def test_second_person_subjects_and_objects():
    assert to_first("you were told of a claim against you") == "I was told of a claim against me"
    assert to_plural("you support yourself and your son") == "they support themselves and their son"


def test_no_first_person_is_left_in_any_sentence_of_the_bank():
    for entry in load().entries:
        for sentence in (to_first(entry.text), *entry.true, *entry.false, *entry.near):
            said = speak(sentence, ANA)
            assert not re.search(r"\b(I|me|my|myself|am|we|our)\b|~|\b(Ana|she) (have|do|don't)\b", said), (
                said
            )
