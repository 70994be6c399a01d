from fractions import Fraction

import pytest

from neurosym.core.errors import InputError
from neurosym.core.rulebook import Group, conditions
from neurosym.grammar.rules_file import RulesError, is_rules, parse_rules

GRANT = """\
rules 1

result grant: You can get the Winter Warmth Grant
  all of
    resident: You live in Harrowmere
    any of
      aged: You are 67 or over
      at least 2 of
        carer: You are a carer
        tenant: You rent your home
        low_income
    not care_home: You live in a care home
    # A comment.
    not any of
      barred: You were barred
      tenant

define low_income: You have a low income
  any of
    top_up: You get Pension Top-Up
    rent_support: You get Rent Support
"""


def formula(node):
    if not isinstance(node, Group):
        return node.id
    name = f"{node.id}=" if node.id else ""
    return f"{name}{node.kind}{node.k or ''}({' '.join(map(formula, node.children))})"


def rule(body):
    return parse_rules(f"rules 1\nresult r: You get it\n{body}").results[0].rule


@pytest.mark.parametrize(
    "text",
    [
        GRANT,
        GRANT.replace("  ", "\t"),
        GRANT.replace("  ", "     "),
        GRANT.replace("  ", "\xa0\xa0"),
        "\ufeff" + GRANT.replace("\n", " \r\n"),
        "    " + GRANT.replace("\n", "\n    "),
        GRANT.replace(" of\n", " of:\n").replace("any of", "Any of"),
        GRANT.replace(" of\n", " of  # why\n"),
    ],
)
def test_the_example_however_it_is_typed(text):
    (result,) = parse_rules(text).results
    assert formula(result.rule) == (
        "all(resident any(aged at_least2(carer tenant low_income=any(top_up rent_support))) "
        "not(care_home) not(any(barred tenant)))"
    )
    aged = conditions(result.rule)[1]
    assert (aged.text, aged.line) == ("You are 67 or over", 7)
    assert (aged.limit.quantity, aged.limit.low) == ("age", 67)


@pytest.mark.parametrize(
    "text",
    [
        "Note: you hold form #5",
        "#1 in the queue",
        '"Close relative"',
        "[Part A] applies [see note]",
        "you hold {a, b}",
        "you use C:\\new and any of the rest",
        "= not all of it",
    ],
)
def test_text_is_taken_as_typed(text):
    assert rule(f"  a: {text}").text == text


@pytest.mark.parametrize(
    "name", ["notice", "all", "any_of", "result", "define", "warning", "at", "18_plus", "é-b"]
)
def test_a_name_may_look_like_a_keyword(name):
    assert formula(rule(f"  {name}: Text\n  not {name}")) == f"all({name} not({name}))"


def test_words_around_a_condition():
    condition = rule("  a: [you get ...] Top-Up [... this year]")
    assert (condition.text, condition.statement) == ("Top-Up", "you get Top-Up this year")


def test_a_result_can_be_used_by_another():
    assert formula(rule("  other\nresult other: Other\n  a: A\n  b: B")) == "other=all(a b)"


def test_an_unused_definition_gets_a_warning():
    assert (
        "'spare' in line 4" in parse_rules("rules 1\nresult r: R\n  a: A\ndefine spare: S\n  a").warnings[0]
    )


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("You are 67 or over {quantity years_lived}", ("years_lived", 67)),
        ("You are a pensioner {limit age >= 67 years}", ("age", 67)),
        ("You are rich {limit savings > £10,000, line 4}", ("savings", Fraction(10_000))),
        ("You are 67 or over {no limit}", None),
        ("You are 67 or over {opaque}", None),
    ],
)
def test_limits(line, expected):
    limit = rule(f"  a: {line}").limit
    assert (limit and (limit.quantity, limit.low)) == expected


def test_limits_that_cannot_be_compared_do_not_share_a_quantity():
    pounds, dollars = rule("  a: Your savings are under £500\n  b: Your savings are under $500").children
    assert pounds.limit.quantity == "savings" != dollars.limit.quantity


@pytest.mark.parametrize("wording", ["You are 70 or over", "Band 70 applies"])
def test_a_stated_limit_that_differs_from_its_wording_warns_until_it_is_confirmed(wording):
    text = f"rules 1\nresult r: R\n  a: {wording} {{limit age >= 67 years}}"
    (warning,) = parse_rules(text).warnings
    confirmation = warning.split("'")[-2]
    assert parse_rules(text.replace("}", f", {confirmation}}}")).warnings == ()
    assert parse_rules(text.replace("67", "70")).warnings == ()


@pytest.mark.parametrize(
    ("body", "line", "column", "message"),
    [
        ("  tenant: T\n  not tenent", 4, 7, "'tenent' is not defined. Did you mean 'tenant'"),
        ("  a: A\n  a: B", 4, 3, "'a' is defined twice, first in line 3"),
        ("  r: A", 3, 3, "'r' is defined twice"),
        ("  a\ndefine a: A\n  b\ndefine b: B\n  r", 7, 3, "r -> a -> b -> r"),
        ("  at least 3 of\n    a: A\n    b: B", 3, 12, "from 1 to 2"),
        ("  at least 0 of\n    a: A", 3, 12, "from 1 to 1"),
        ("  at least two of\n    a: A", 3, 12, "in digits"),
        ("  at least 2\n    a: A", 3, 13, "at least 2 of"),
        ("  any of\n  a: A", 3, 3, "is empty"),
        ("", 2, 8, "'r' is empty"),
        ("  not\n    a: A\n    b: B", 3, 3, "not any of"),
        ("  you live here", 3, 7, "one word"),
        ("  a:", 3, 3, "needs its text"),
        ("  a: A\n    b: B", 4, 5, "lines under it"),
        ("    a: A\n  b: B", 4, 3, "indentation"),
        ("  a: A\n\tb: B", 4, 2, "tabs and spaces"),
        ("  a: A\nb: B", 4, 1, "Indent conditions"),
        ("  a: A\n  define b: B", 4, 10, "cannot stand here"),
        ("  a: A {limt age > 5}", 3, 9, "Did you mean 'limit'"),
        ("  a: A {limit age}", 3, 15, "limit"),
        ("  a: A {limit age > 5", 3, 22, "close them"),
        ("  a: A {quantity age}", 3, 18, "No limit can be read"),
        ("  a: A {no limit, limit age > 5}", 3, 9, "not both"),
        ("  a: A {doubt 2}", 3, 15, "probability"),
        ("  a: A\n  a {opaque}", 4, 6, "does not belong"),
        ('  a := "\\q"', 3, 8, "escapes"),
    ],
)
def test_errors_say_where(body, line, column, message):
    with pytest.raises(RulesError, match=message) as caught:
        rule(body)
    assert (caught.value.line, caught.value.column) == (line, column)
    assert str(caught.value).endswith("\n  " + " " * (column - 1) + "^")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("rules 2\nanything new", "format 2.*upgrade"),
        ("result r: R\n  a: A", "starts with the line 'rules 1'"),
        ("# nothing", "starts with"),
        ("rules 1", "no result"),
        ("", "empty"),
    ],
)
def test_headers(text, message):
    with pytest.raises(InputError, match=f"x.rules.*{message}"):
        parse_rules(text, "x.rules")


def chain(length, body):
    return "  d0\n" + "".join(f"define d{n}: D\n{body.format(n + 1)}\n" for n in range(length))


@pytest.mark.parametrize(
    "nest",
    [
        lambda n: "".join(f"{' ' * (level + 1)}all of\n" for level in range(n)) + " " * (n + 1) + "a: A",
        lambda n: "  " + "not " * n + "a: A",
        lambda n: chain(n - 1, "  d{}") + f"define d{n - 1}: D\n  a: A",
    ],
)
def test_nesting_is_read_to_100_and_refused_beyond(nest):
    assert [condition.id for condition in conditions(rule(nest(100)))] == ["a"]
    for depth in (101, 1500):
        with pytest.raises(RulesError, match="more than 100 deep"):
            rule(nest(depth))


def test_a_small_file_that_describes_a_huge_tree_is_refused():
    with pytest.raises(RulesError, match="over 100,000"):
        rule(chain(60, "  d{0}\n  d{0}") + "define d60: D\n  a: A")


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        (GRANT, "", True),
        ("# mine\n\n" + GRANT, "grant.txt", True),
        ("anything", "GRANT.RULES", True),
        ("rules 2\nnew syntax", "", True),
        ("Rules 1\n\nYou can join if you are 18.", "", False),
        ("# Rules\nYou can join.", "a.md", False),
    ],
)
def test_is_rules(text, name, expected):
    assert is_rules(text, name) == expected
