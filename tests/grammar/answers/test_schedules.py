import pytest

from neurosym.core.rulebook import conditions
from neurosym.grammar.answers.criteria import criteria_as_lists
from neurosym.grammar.answers.schedules import with_schedules
from neurosym.grammar.files import parse_document
from neurosym.grammar.prose.outline import outline
from neurosym.grammar.quantities import format_limit
from neurosym.grammar.rules_file import parse_rules, write_rules
from neurosym.grammar.structure.assembly import assemble
from neurosym.grammar.structure.cues import choose

RULE = "# Grant\n\nYou can get the grant if you live in Wick.\n\n"


def read(text):
    document = criteria_as_lists(parse_document(text, "a.md"))
    candidates = outline(document)
    rulebook = with_schedules(assemble(candidates, choose(candidates)), document)
    assert parse_rules(write_rules(rulebook)) == rulebook
    return rulebook


def table(rows):
    head, *body = rows.split("; ")
    return "\n".join(f"| {row} |" for row in [head, "|".join("---" for _ in head.split("|")), *body]) + "\n\n"


def shown(node):
    if node is None:
        return ""
    if hasattr(node, "children"):
        parts = list(map(shown, node.children))
        return (
            f"not {parts[0]}" if node.kind == "not" else (" & " if node.kind == "all" else " / ").join(parts)
        )
    return format_limit(node.limit) if node.limit else node.text


def offers(text):
    found = read(RULE + text).schedules
    return ["; ".join(f"{o.text} [{shown(o.rule)}]" for o in schedule.offers) for schedule in found]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("Device | Payment; Phone | £4; Laptop | £9", ["£4 [Phone]; £9 [Laptop]"]),
        ("Rate | Who gets it; £4 | Carers; £9 | Students", ["£4 [Carers]; £9 [Students]"]),
        (
            "Income | Award; Up to £100 | £9; £101 to £200 | £4",
            ["£9 [income <= 100 GBP]; £4 [100 < income <= 200 GBP]"],
        ),
        (
            "Weight (kg) | Fee; Up to 2 | £3; Up to 10 | Free",
            ["£3 [weight <= 2 kg]; Free [2 < weight <= 10 kg]"],
        ),
        (
            "Years of service | Leave; 0-2 | 20 days; 3+ | 25 days",
            ["20 days [0 <= service < 3 years]; 25 days [service >= 3 years]"],
        ),
        (
            "Length of service | Award; 5 years | £50; 10 years | £90",
            ["£50 [5 <= service < 10 years]; £90 [service >= 10 years]"],
        ),
        (
            "Number of children | Award; 1 | £5; 2 or more | £8",
            ["£5 [children = 1 count]; £8 [children >= 2 count]"],
        ),
        (
            "Age | Single | Couple; Under 25 | £1 | £2; 25 or over | £3 | -",
            ["£1 [age < 25 years & Single]; £2 [age < 25 years & Couple]; £3 [age >= 25 years & Single]"],
        ),
        (
            "Plan | Fee | Deposit; Gold | £1 | £2; Tin | £3 | £4",
            ["£1 [Gold]; £3 [Tin]", "£2 [Gold]; £4 [Tin]"],
        ),
        (
            " | Junior | Adult; Monthly fee | £1 | £2; Deposit | £3 | £4",
            ["£1 [Junior]; £2 [Adult]", "£3 [Junior]; £4 [Adult]"],
        ),
        (
            "Band | Price from | Price to | Rate; A | £0 | £10 | 0%; B | £11 | - | 3%",
            [
                "A [0 <= price <= 10 GBP]; B [price > 10 GBP]",
                "0% [0 <= price <= 10 GBP]; 3% [price > 10 GBP]",
            ],
        ),
        (
            "Status | Age | Rate; Single | Under 25 | £1; Single | 25 or over | £2; Couple | 18 or over | £3",
            ["£1 [Single & age < 25 years]; £2 [Single & age >= 25 years]; £3 [Couple & age >= 18 years]"],
        ),
        ("Item | Detail; Fee | £40; Waiting time | 8 weeks", ["£40 []", "8 weeks []"]),
        ("Who | Fee; Member | £1; Non-member | £4", ["£1 [Member]; £4 [not Member]"]),
    ],
)
def test_a_table(rows, expected):
    assert offers(table(rows)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It is £50 if you are single, or £80 for a couple.", "£50 [you are single]; £80 [a couple]"),
        ("It is £5 if you rent, or £8 if you do not rent.", "£5 [you rent]; £8 [not you rent]"),
        ("If you rent, it is £1. Otherwise it is £4.", "£1 [you rent]; £4 [not you rent]"),
        (
            "It lasts for 6 weeks, rising to 13 weeks after 3 years of service.",
            "6 weeks [not service >= 3 years]; 13 weeks [service >= 3 years]",
        ),
        (
            "Cars are paid at 45p per mile and vans at 50p per mile.",
            "45p per mile [Cars]; 50p per mile [vans]",
        ),
        ("Students get £5, while carers get £9.", "£5 [Students]; £9 [carers]"),
        (
            "It depends on your age:\n\n- under 30: £20\n- 30 or over: £35",
            "£20 [age < 30 years]; £35 [age >= 30 years]",
        ),
        (
            "It is:\n\n- £9 if your income is under £100\n- £4 if your income is under £200",
            "£9 [income < 100 GBP]; £4 [100 <= income < 200 GBP]",
        ),
        ("The grant is £45. You get an extra £20 if you rent.", "£45 []; an extra £20 [you rent]"),
        (
            "Use form A1 if you rent, or form B2 if you own a home.",
            "form A1 [you rent]; form B2 [you own a home]",
        ),
        (
            "## If you are single\n\nYou get £5.\n\n## If you have a partner\n\nYou get £8.",
            "£5 [you are single]; £8 [you have a partner]",
        ),
        ("The grant is worth £85 per child. Last year we paid out £9,000.", "£85 per child []"),
    ],
)
def test_rates_in_prose(text, expected):
    assert offers(text) == [expected]


def test_like_tables_under_headings_are_one():
    fees = "## Ages 18 to 29\n\n" + table("Plan | Fee; Gold | £1") + "## Ages 30 to 39\n\n"
    assert offers(fees + table("Plan | Fee; Gold | £2")) == [
        "£1 [18 <= age <= 29 years & Gold]; £2 [30 <= age <= 39 years & Gold]"
    ]


def test_a_rate_is_no_further_way_to_qualify():
    rulebook = read(RULE + "You get £50 if you are single. You get £80 if you have a partner.")
    (schedule,) = rulebook.schedules
    result = next(result for result in rulebook.results if result.id == schedule.result)
    assert shown(result.rule) == "you live in Wick"


def test_each_scheme_keeps_its_own_answers():
    rulebook = read(
        "# Help\n\n## Bus pass\n\nYou get a bus pass if you are blind.\n\n## Uniform voucher\n\n"
        "It is worth £85. You get the voucher if you rent.\n\n## Complaints\n\nWe reply within 10 days."
    )
    assert [(s.offers[0].text, s.result) for s in rulebook.schedules] == [("£85", "get_voucher")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "## Eligibility\n\n"
            + table("Criterion | Requirement; Age | 18 or over; Home | You live in Wick"),
            "age >= 18 years & You live in Wick",
        ),
        (
            table("Inclusion criteria | Exclusion criteria; Has asthma | Pregnant; Owns a phone | "),
            "Has asthma & Owns a phone & not Pregnant",
        ),
        (
            "You qualify if your income is below the limit in the table.\n\n"
            + table("Number of children | Income limit; 1 | £100; 2 | £150"),
            "children = 1 count & income < 100 GBP / children = 2 count & income < 150 GBP",
        ),
    ],
)
def test_a_table_of_criteria_is_a_rule(text, expected):
    (result,) = read("# Grant\n\n" + text).results
    assert shown(result.rule) == expected


def test_a_table_past_the_limit_is_left_unread_with_a_warning():
    rulebook = read(RULE + table("Town | Fee; " + "; ".join(f"Town {n} | £{n}" for n in range(501))))
    assert not rulebook.schedules and "over 500 rows" in rulebook.warnings[0]


def test_ids_of_rows_do_not_change_those_of_the_result():
    plain = read(RULE).results[0]
    assert read(RULE + table("Town | Fee; Wick | £1; Thurso | £2")).results[0] == plain
    assert [c.id for c in conditions(plain.rule)] == ["live_in_wick"]
