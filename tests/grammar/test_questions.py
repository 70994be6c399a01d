import pytest

from neurosym.core.person import Person
from neurosym.core.rulebook import Rulebook
from neurosym.grammar.persons import find_person
from neurosym.grammar.questions import match_results
from neurosym.grammar.scenarios import WINDOW_WORDS, sentences, windows

RULES = (
    "## Bus pass\n\nYou get a bus pass if you are blind.\n\n"
    "## Heating grant\n\nYou can get the grant if you rent."
)


@pytest.mark.parametrize(
    ("question", "scenario", "subject", "possessive"),
    [
        ("Can I get it?", "My sister rents.", "I", "my"),
        ("Can Dad get it?", "Dad is 80.", "Dad", "his"),
        ("Does Ottilie qualify?", "Ottilie rents her flat.", "Ottilie", "her"),
        ("Is this patient eligible?", "Woman of 54. She rents.", "She", "her"),
        ("Is the claim covered?", "The policyholder lost his bag.", "The policyholder", "his"),
        ("Will you pay?", "I lost my bag.", "I", "my"),
    ],
)
def test_the_person_asked_about(question, scenario, subject, possessive):
    person = find_person(question, scenario, Rulebook(()))
    assert (person.subject, person.possessive) == (subject, possessive)


@pytest.mark.parametrize(
    ("question", "line"),
    [
        ("Do I get a bus pass?", 3),
        ("Can I get help with heating?", 7),
        ("How do I renew my passport photo?", None),
    ],
)
def test_the_question_picks_the_result(read_by_cues, question, line):
    best = match_results(question, Person(), (), read_by_cues(RULES).results)[0]
    assert (best.result.line if best.relevant else None) == line


@pytest.mark.parametrize(
    ("scenario", "statement", "kept"),
    [
        ("I might move to Wales. I rent.", "I live in Wales.", ["I rent."]),
        ("I might move to Wales.", "I plan to move.", ["I might move to Wales."]),
        ("I used to smoke.", "I smoke.", []),
        ("I used to smoke.", "I have ever smoked.", ["I used to smoke."]),
        ("I rent, and my sister is a veteran. She is blind.", "I am a veteran.", ["I rent."]),
        ("My son is at school.", "I have a child at school.", ["My son is at school."]),
        ("My wife and I live in Wales.", "I live in Wales.", ["My wife and I live in Wales."]),
        ("I was born in May 1950.", "I live in Wales.", ["I was born in May 1950."]),
    ],
)
def test_only_what_is_asserted_of_the_person_is_read(scenario, statement, kept):
    assert sentences(scenario, statement, Person()) == kept


@pytest.mark.parametrize("end", [". ", " "])
def test_windows_are_short_and_lose_nothing(end):
    scenario = end.join(f"I bought item{n} today" for n in range(200))
    found = windows(sentences(scenario, "I rent.", Person()))
    assert max(len(window.split()) for window in found) <= 2 * WINDOW_WORDS
    assert all(any(f"item{n} " in window or f"item{n}." in window for window in found) for n in range(200))
