"""Mentions that leave out the rule's context, read with a model that agrees to nothing."""

from datetime import date

import pytest

from neurosym.core.person import Person
from neurosym.grammar.quantities import find_limit, format_limit, measure

CASES = {
    "I have sustained a fracture within 7 days of clinic presentation": {
        "I got a fracture 3 days ago.": True,
        "I got a rash 3 days ago.": None,
    },
    "I suffered a loss within 2 years of the injury": {"I suffered a loss the same day.": True},
    "I am aged 13-17, years": {"I am 14.": True, "I am on the Gold plan, aged 55.": False},
    "The clinic is over 3 miles from my home": {"My clinic is a private one, 4 miles off.": True},
    "I have a boiler that is more than 15 years old": {
        "the boiler is 22 years old": True,
        "It is 22 years old.": True,
        "My car is 22 years old.": None,
        "I am 40 years old.": None,
        "I have a roof. It is 22 years old.": None,
        "The radiator is 22 years old.": None,
    },
    "I have completed at least 12 months of continuous service": {
        "I have been here 3 years without a break": True,
        "I started two years ago.": True,
        "I have been married for 3 years.": None,
        "I was off sick for 3 weeks.": None,
        "My wife has been here 3 years.": None,
    },
    "I have been with the company for six months or longer": {
        "have been here 3 years without a break": True,
        "I joined 2 months ago.": False,
        "I want to take 2 weeks off.": None,
        "The company has been trading for 9 years.": None,
    },
    "My stay is longer than 28 nights": {
        "I booked a room for 4 nights": False,
        "I booked a room for two weeks": False,
        "I booked 2 months ago.": None,
        "I booked two weeks in advance.": None,
        "I have lived in Leeds for 9 years.": None,
        "The hotel is 2 hours away.": None,
        "I booked it for 3 days from now.": None,
        "I visited for a week last year.": None,
    },
    "I have savings of not less than 9,000 marks": {
        "I have 12,500 marks saved": True,
        "I owe 12,500 marks.": None,
        "I earn 12,500 marks a year.": None,
        "My savings are 500 marks.": False,
    },
    "I earn less than 900 florins a month": {
        "I earn 6,000 florins a year.": True,
        "My rent is 300 florins a month.": None,
    },
    "My account has been open for at least 90 days": {
        "I opened my account two years ago": True,
        "Acct opened 6 weeks ago": False,
        "I closed my account two years ago.": None,
        "My account has been overdrawn for 3 days.": None,
    },
    "I have held a full driving licence for a minimum of 3 years": {
        "I got my full driving licence 14 months ago": False,
        "I got my provisional driving licence 5 years ago.": None,
        "I lost my driving licence 4 years ago.": None,
    },
    "The purchase price did not exceed $650,000": {
        "price $650,000": True,
        "I paid $480,000": True,
        "I am buying my first home for $720k": False,
        "I paid a deposit of $40,000.": None,
        "I earn $90,000.": None,
        "I paid $2,000 for a survey.": None,
        "I paid $900 in legal fees.": None,
        "I paid $40,000 down.": None,
        "The stamp duty cost $9,000.": None,
        "I sold my flat for $700,000.": None,
        "I have $50,000 to buy a home.": None,
        "I borrowed $400,000 for the purchase.": None,
        "My deposit is $40,000.": None,
    },
    "The school is over 3 miles from my home": {
        "My son goes to our nearest school, which is 5 miles from home": True,
        "The school is 4 miles off": True,
        "It is 4 miles away.": True,
        "My office is 9 miles from home.": None,
        "The bus stop is 1 mile from the school.": None,
    },
    "The shift includes at least 4 hours of night work": {
        "only 90 minutes of my shift was night work": False,
        "My shift was 8 hours.": None,
    },
    "I have an annual income below $30,000": {
        "Our household income is $2,800 a month": False,
    },
    "The bags are weighing up to and including 23 kg": {
        "It weighs 23 kg": True,
        "My suitcase is 25 kg.": False,
        "I weigh 80 kg.": None,
    },
    "It is within 14 days of purchase": {
        "I bought the jacket three weeks ago": False,
        "I bought it yesterday.": True,
        "I moved house three weeks ago.": None,
        "I bought it on 1 May 2024 and returned it on 5 May 2024.": None,
        "I bought it in January and returned it a week later.": None,
    },
    "The homes are built between 1 January 1920 and 31 December 1975": {
        "It was built in 1962. I bought it in 2004.": True,
        "I bought it in 2004.": None,
        "The extension was built in 2004.": None,
    },
    "Entries are received by 15 June 2024": {
        "It was received on 2nd July 2024": False,
        "I wrote it on 2 May 2024.": None,
    },
    "I am at least 18 months' standing": {
        "I've been a member for two years": True,
        "I am 40 years old.": None,
    },
    "My claim reaches you no later than 90 days after the treatment": {
        "I was treated on 3 March 2024 at the clinic. Claim received 15 April 2024": True,
        "I was treated on 3 March 2024.": None,
    },
    "I have sustained a concussion within 2-7 days of clinic presentation": {
        "I had a concussion three weeks before we came to the clinic": False,
    },
    "I am within 1 year and 120 days of being released from an active-duty period of 31 or more days": {
        "I was released 6 years ago": False,
    },
    "I have worked for my employer for at least 26 weeks": {
        "I have lived here for 3 years.": None,
        "I have worked as a nurse for 20 years.": None,
        "I worked for my previous employer for 9 years.": None,
        "I joined the gym 2 years ago.": None,
        "I started a course 2 months ago.": None,
        "I joined the union in 2019.": None,
        "My employer gave me 4 weeks' notice.": None,
        "My employer gave me 2 weeks.": None,
        "I have a contract for 3 months.": None,
        "I came here 2 years ago from Spain.": None,
        "I was away from work for 3 weeks.": None,
        "I took 2 weeks off work.": None,
        "I worked at Tesco for 6 years and then left.": None,
        "I start in 2 weeks.": None,
        "The company started 10 years ago.": None,
        "My company was founded in 1990.": None,
        "I haven't worked for 2 years.": None,
        "I last worked 2 years ago.": None,
        "I've worked there since 2018.": True,
    },
    "I have lived in the UK for at least 5 years": {
        "I have been here 3 weeks on holiday.": None,
        "I moved house 2 years ago.": None,
        "I have lived at this address for 2 years.": None,
        "I was away from the UK for 2 years.": None,
        "I have worked in the UK for 2 years.": None,
        "I have lived with my partner for 2 years.": None,
        "I've lived in London for 2 years.": None,
        "I visited the UK for 3 weeks.": None,
    },
    "My claim is for less than £500": {
        "I am claiming £300.": True,
        "I paid a £50 excess on the claim.": None,
    },
    "My flight was delayed by more than 3 hours": {
        "We were delayed 2 hours.": False,
        "The flight was 7 hours.": None,
        "My train was delayed 5 hours.": None,
    },
    "I have had a heart attack within the last 6 months": {
        "I had a panic attack last month.": None,
        "I had heart surgery two months ago.": None,
        "I had an attack of gout last month.": None,
        "I suffered a heart attack 2 months ago.": True,
    },
    "I have had a cough for more than 8 weeks": {
        "I've had it for 3 days. My headache is bad.": None,
        "I have a rash. I've had it for 3 days.": None,
        "I have had a fever for 3 days.": None,
        "My cough stopped 3 months ago.": None,
        "I took cough syrup for 3 days.": None,
    },
    "The boat is less than 7 metres long": {
        "It's 4 metres long.": True,
        "It's 4 metres wide.": None,
        "The boat is 2 metres wide.": None,
        "I have a trailer. It is 4 metres long.": None,
        "Applicant's boat measures 7.4 m.": False,
    },
    "I have given at least 8 weeks' notice": {
        "I want 2 weeks.": None,
        "I am taking 14 weeks.": None,
        "It is 2 weeks away.": None,
    },
    "The contract was signed on or after 1 March 2022": {
        "The contract ends on 1 May 2024.": None,
        "I bought it in May 2021.": None,
        "I signed on 9 August 2023.": True,
        "I signed the lease in 2019.": None,
    },
    "The machine was bought after March 31, 2021": {
        "I bought it on March 31, 2021.": False,
        "It broke in 2023.": None,
        "I bought the warranty in 2023.": None,
    },
    "My deposit is at least 10%": {
        "The rate is 5%.": None,
        "I have a mortgage. It is 5%.": None,
        "I have a 15% deposit.": True,
    },
    "My rent is more than £600 a month": {
        "I owe £900 in rent.": None,
        "My rent arrears are £900.": None,
        "I get £300 a month towards my rent.": None,
    },
    "I have been sick for more than 4 days": {
        "I've been ill for a week.": True,
        "I get sick pay for 28 weeks.": None,
    },
    "I have been a member for at least 2 years": {
        "I joined the army 10 years ago.": None,
    },
    "My loan is less than £10,000": {
        "I have paid £2,000 of the loan.": None,
        "My loan payment is £200.": None,
    },
}


def run(statement, scenario, chance=0.0):
    return measure(
        statement,
        find_limit(statement),
        scenario,
        person=Person(),
        as_of=date(2025, 6, 15),
        entails=lambda pairs: [chance] * len(pairs),
    )


@pytest.mark.parametrize(
    ("statement", "scenario", "value"),
    [(statement, *case) for statement, cases in CASES.items() for case in cases.items()],
)
def test_context_may_be_left_out_but_not_replaced(statement, scenario, value):
    assert run(statement, scenario).value is value


def test_a_likely_mention_is_less_sure_than_a_confirmed_one():
    case = ("My stay is longer than 28 nights", "I booked a room for 4 nights.")
    assert 0.5 < run(*case).probability < run(*case, chance=0.99).probability


def test_a_limit_on_the_event_needs_the_model_only_to_be_met():
    case = (
        "I am within a year of being released from a posting of 31 days or more",
        "I was released 2 months ago.",
    )
    assert (run(*case).value, run(*case, chance=0.99).value) == (None, True)


@pytest.mark.parametrize(
    ("statement", "limit"),
    [
        ("he or she has savings of not less than 9,000 marks", "savings_marks >= 9000 count"),
        ("you were seen within 2-7 days of the injury", "2 <= time_until_seen_injury <= 7 days"),
        ("you have a boiler that is more than 15 years old", "boiler_age > 15 years"),
        ("you have been a member for at least 2 years", "time_member >= 2 years"),
    ],
)
def test_the_limit(statement, limit):
    assert format_limit(find_limit(statement)) == limit
