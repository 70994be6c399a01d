from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neurosym.core.person import Person
from neurosym.grammar.quantities import find_limit, measure, measure_answer, parse_limit

TODAY = date(2025, 6, 15)
ME = Person()

# By statement, the scenarios that the words alone settle, or must leave open.
CASES = {
    "I am aged 67 or over": {
        "I turned 67 last week.": True,
        "Male, 77, diabetic.": True,
        "I'm in my seventies.": True,
        "I was born on 15 June 1958.": True,
        "I'm 58, sorry, I mean 68.": True,
        "My husband and I are both 70.": True,
        "I was born on 16 June 1958.": False,
        "Age: 31. Smoker: No.": False,
        "I'm 58, my wife is 67.": False,
        "I will be 67 next year.": False,
        "I'm not yet 67.": False,
        "I was born in 1958.": None,
        "I'm over 60.": None,
        "My husband is 74.": None,
        "I care for my 88-year-old mother.": None,
        "I was 30 when I moved here.": None,
        "I am 60. I am 70.": None,
    },
    "I have a cough lasting more than 8 weeks": {"I do not have a cough.": False},
    "I have been sentenced to more than 12 months": {"No convictions or sentences of any kind.": False},
    "I am over 65": {"I am 65.": False, "I am 66.": True},
    "I have a child under 5": {
        "My children are 9, 7 and 2.": True,
        "My only child is 12.": False,
        "I have three children and the eldest is 11.": None,
        "My sister's son is 2.": None,
    },
    "My savings are less than £6,000": {
        "I've got 5k in the bank.": True,
        "No savings at all.": True,
        "I have exactly £6,000 in savings.": False,
        "I have £4,000 in an ISA and another £3,000 in the bank.": False,
        "I have about £6,000 saved.": None,
        "I have $900 in savings.": None,
        "I earn £900.": None,
        "I spent £3,000 of my savings.": None,
        "My savings fell by £400.": None,
        "My savings went down from £9,000 to £2,000.": True,
        "I do not have any savings.": True,
        "My friend's savings are £900.": None,
        "I used to have £900 in savings.": None,
    },
    "I earn under £2,000 a month": {
        "I earn £18,000 a year.": True,
        "Income: 18000": True,
        "I make £12 an hour and work 30 hours a week.": True,
        "I used to earn £900 a month but now I earn £600 a week.": False,
        "I make £12 an hour.": None,
        "My rent is £800 a month.": None,
        "I might earn £500 a month.": None,
        "I don't earn £500 a month.": None,
    },
    "My household income is below £30,000 a year": {
        "I earn £20,000 a year and my wife earns £18,000 a year.": False,
        "I earn £20,000 a year.": None,
    },
    "I have lived in Norvane for at least 5 years": {
        "I have lived in Norvane for 60 months.": True,
        "I have lived in Norvane since 2015.": True,
        "I have lived in Norvane for half a year.": False,
        "I have lived in Norvane since 2020.": None,
        "I lived in France for 9 years.": None,
    },
    "I work at least 20 hours a week": {
        "I work 4 hours a day, every day.": True,
        "I work 3 hours a day, five days a week.": False,
        "I work 6 hours a day.": None,
        "I work 2 days a week.": None,
    },
    "I told you within 28 days of cancelling": {
        "I cancelled on 1 May 2024 because my mother died, and told you on 20 May.": True,
        "I rang you the next day.": True,
        "I didn't tell you until six weeks after cancelling.": False,
    },
    "I told you within one month": {"I told you 30 days later.": None},
    "I have had a hospital admission in the past year": {
        "I was admitted to hospital three months ago.": True,
        "I was admitted to hospital in 2019.": False,
        "I have never been admitted to hospital.": False,
    },
    "I have had at least 2 falls in the past 12 months": {
        "I had three falls last month.": True,
        "I had one fall last month.": None,
        "I had 3 falls in 2015.": None,
    },
    "I have two or more children": {"I have one son and one daughter.": True, "I have one son.": None},
    "I weigh at least 50 kg": {"I weigh 9 stone 2.": True, "Weight: 104 lb.": False},
    "The device is less than 3 years old": {
        "My two year old phone was stolen.": True,
        "I am 2 years old.": None,
    },
    "I was born before 6 April 1951": {"I was born on 5 April 1951.": True, "I am 45.": False},
}


def run(statement, scenario, entails=lambda pairs: [0.0] * len(pairs), person=ME, limit=None):
    return measure(
        statement, limit or find_limit(statement), scenario, person=person, as_of=TODAY, entails=entails
    )


@pytest.mark.parametrize(
    ("statement", "scenario", "value"),
    [(statement, *case) for statement, cases in CASES.items() for case in cases.items()],
)
def test_the_words_settle_a_limit_or_leave_it_open(statement, scenario, value):
    measurement = run(statement, scenario)
    assert measurement.value is value
    assert not measurement.defer


@pytest.mark.parametrize(
    ("statement", "scenario"),
    [
        ("My savings are less than £6,000", "My friend's savings are £900."),
        ("I earn under £2,000 a month", "My rent is £800 a month."),
        ("I earn under £2,000 a month", "I get £200 a week in Universal Credit."),
        ("I have lived in Norvane for at least 5 years", "I lived in France for 9 years."),
        ("My shift lasts 10 hours or longer", "I did 46 hours last week."),
    ],
)
def test_a_model_that_agrees_with_everything_is_overruled(statement, scenario):
    assert run(statement, scenario, lambda pairs: [1.0] * len(pairs)).value is None


def test_the_probe_has_the_mentions_words_and_only_nearby_sentences():
    asked = []
    scenario = "It rained. " * 200 + "I have been on the payroll for three years. " + "It snowed. " * 200
    statement = "I have completed at least 12 months of service"
    assert run(statement, scenario, lambda pairs: asked.extend(pairs) or [0.99]).value is True
    assert asked == [
        ("It rained. I have been on the payroll for three years.", "I have completed three years of service.")
    ]
    assert run(statement, scenario).value is None


def test_evidence_shows_the_words_and_the_arithmetic():
    evidence = run(
        "My income is no more than £24,000 a year", "I rent. My income is £1,900 a month."
    ).evidence
    assert evidence == '"My income is £1,900 a month": £1,900 a month = £22,800 a year ≤ £24,000 a year'


def test_a_scenario_with_no_number_of_the_kind_is_deferred():
    assert run("My savings are less than £6,000", "I am 70 and penniless.").defer


def test_the_person_need_not_be_the_writer():
    dad = Person("Dad", "his", frozenset({"dad", "he"}))
    assert run(
        "Dad is aged 67 or over", "I'm 45 and my dad is 79.", person=dad, limit=parse_limit("age >= 67")
    ).value


def test_an_edited_limit_is_measured_by_its_name():
    assert run("I am of pension age", "I am 70.", limit=parse_limit("age >= 66 years")).value is True


@pytest.mark.parametrize(
    ("limit", "answer", "value", "defer"),
    [
        ("age >= 67 years", "70", True, False),
        ("age >= 67 years", "No, I'm 61", False, False),
        ("age >= 67 years", "my wife is 70", None, False),
        ("age >= 67 years", "yes", None, True),
        ("income < 1000 GBP/month", "£300 a week", False, False),
        ("income < 1000 GBP/month", "$300 a week", None, False),
    ],
)
def test_a_follow_up_answer(limit, answer, value, defer):
    measurement = measure_answer(parse_limit(limit), answer, TODAY)
    assert (measurement.value, measurement.defer) == (value, defer)


WORDS = """I my wife's son is was not 0 1 2.5 70 1985 9999 99999999999 £ % years days hours old aged
a week per since ago between and or to - , . ( ) 29 February 31st 0001-01-01 9999-12-31 1/2/03 over
under within in the past born earn told after lived Norvane savings half twice last year fall
children built working days from""".split()


@settings(deadline=None, max_examples=300)
@given(st.sampled_from(list(CASES)), st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join) | st.text())
def test_any_text_gives_a_measurement(statement, text):
    for measurement in (run(statement, text), measure_answer(find_limit(statement), text, TODAY)):
        assert measurement.value is None or (measurement.evidence and measurement.probability > 0.5)
    if limit := find_limit(text):
        assert limit.quantity.isidentifier()
