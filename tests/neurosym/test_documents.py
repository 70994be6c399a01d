from itertools import product

import pytest

from neurosym.core.case import Case
from neurosym.core.rulebook import Group, conditions, walk
from neurosym.documents import DocumentReading
from neurosym.grammar.files import parse_document
from neurosym.grammar.policies.dividing import divide
from neurosym.grammar.rules_file import parse_rules, write_rules

GRANT = """# Winter Warmth Grant

## Who can get it

You can get the Winter Warmth Grant if all of the following apply:

- you are 67 or over
- you live in Harrowmere
- you have a low income

## Who cannot get it

You cannot get it if you live in a care home.
"""
QUESTION = "Can I get the Winter Warmth Grant?"
OWN = ["you are 67 or over", "you live in Harrowmere", "you have a low income", "you live in a care home"]
NAMES = [
    " ".join(words)
    for words in product(
        "Ashby Brindle Calder Dunmore Elvet Farrow".split(),
        "Bicycle Roofing Nursery Ferry".split(),
        ["Grant"],
    )
]


def other(name, number):
    return f"""# {name}

The office runs this scheme for local people, and reviews its budget each spring. Letters about it are sent by
post. Copies in large print are on the shelf by the door, and the front desk has pens and envelopes.

## Who can get it

You can get the {name} if you are {20 + number} or over and you live in Harrowmere.

## Who cannot get it

You cannot get it if you owe rent in district {number}.

## How to apply

Fill in the form and send it to the office.
"""


def handbook(before="", after="", policy=GRANT):
    others = [other(name, number) for number, name in enumerate(NAMES)]
    return "\n".join([before, *others[:12], policy, *others[12:], after])


class Heads:
    """Stands in for the model: it keeps the cue words' choice, and notes what it was shown."""

    def __init__(self):
        self.shown = []

    def choose(self, outline, prior):
        self.shown.append(outline.provisions)
        return prior


def reading(text):
    heads = Heads()
    return DocumentReading(parse_document(text, "rules.md"), heads, lambda rulebook, _: rulebook), heads


def about(text, question=QUESTION, **case):
    return reading(text)[0].about(Case(text, question, **case))


def shape(node):
    return (node.kind, *map(shape, node.children)) if isinstance(node, Group) else (node.id, node.text)


def texts(rulebook):
    return [condition.text for condition in conditions(rulebook.results[0].rule)]


def denied(rulebook):
    nots = [node for node in walk(rulebook.results[0].rule) if isinstance(node, Group) and node.kind == "not"]
    return [condition.text for condition in conditions(*nots)]


def test_a_buried_policy_is_read_as_it_is_alone():
    text = handbook()
    (alone,), (buried,) = about(GRANT).results, about(text).results
    assert (buried.id, buried.topic, shape(buried.rule)) == (alone.id, alone.topic, shape(alone.rule))
    # Other policies have this condition too, but the line is this policy's own.
    assert text.split("\n")[conditions(buried.rule)[1].line - 1] == "- you live in Harrowmere"


def test_a_policy_under_a_handbook_title_is_read_as_it_is_alone():
    text = "# Council handbook\n\nWelcome.\n" + handbook().replace("\n#", "\n##")
    assert shape(about(text).results[0].rule) == shape(about(GRANT).results[0].rule)


def test_titles_that_look_like_any_other_heading_still_divide():
    assert texts(about(handbook().replace("## ", "# "))) == OWN


def test_only_that_policy_is_read_in_depth_and_only_once():
    document, heads = reading(text := handbook())
    first = document.about(Case(text, QUESTION))
    assert document.about(Case(text, "Is my aunt eligible for the winter grant?")) is first
    assert [len(provisions) for provisions in heads.shown] == [2]


@pytest.mark.parametrize("place", ["before", "after"])
@pytest.mark.parametrize(
    "passage",
    [
        "# General exclusions\n\nYou cannot get any payment if you are in prison.",
        "# General exclusions\n\nWe will not pay if:\n\n- you are in prison\n- you live abroad",
        "# General exclusions\n\n- you are in prison\n- you live abroad",
        "# Rules for all schemes\n\nYou are not eligible if you are in prison.",
        "# Important notes\n\nYou cannot get any of these grants if you are in prison.",
        "## Custody\n\nNo grant in this handbook is payable if you are in prison.",
        "# Custody\n\nYou cannot get the Winter Warmth Grant if you are in prison.",
        "# Exclusions from the Winter Warmth Grant\n\nYou do not qualify if you are in prison.",
    ],
)
def test_a_far_exclusion_governs_the_policy(passage, place):
    assert "you are in prison" in denied(about(handbook(**{place: passage})))


def test_a_general_requirement_and_an_exception_to_an_exclusion_are_kept():
    rulebook = about(
        handbook(
            after="# General conditions\n\nYou must have a bank account.\n\n"
            "You cannot get any payment if you are in prison. This does not apply if you are on remand."
        )
    )
    assert texts(rulebook)[4:] == ["You must have a bank account", "you are in prison", "you are on remand"]
    assert "you are on remand" not in denied(rulebook)


@pytest.mark.parametrize(
    "passage",
    [
        "# General exclusions\n\nYou cannot get the Ashby Ferry Grant if you are in prison.",
        "## General exclusions\n\nYou cannot get any payment if you are in prison.",
        "## Other help\n\nYou cannot get this grant if you get the Winter Warmth Grant.",
        "## Definitions\n\nYou have a low income if you get Pension Top-Up.\n\nA low income doubles it.",
    ],
)
def test_another_policys_rules_stay_its_own(passage):
    rulebook = about(handbook(after=passage))
    assert len(rulebook.results) == 1 and texts(rulebook) == OWN


@pytest.mark.parametrize("place", ["before", "after"])
@pytest.mark.parametrize("heading", ["# Definitions", "# Means", "## Glossary"])
def test_a_far_definition_is_followed(heading, place):
    passage = f"""{heading}

You have a low income if you get Pension Top-Up or you get Rent Support.

You are a veteran if you served for a year.
"""
    rulebook = about(handbook(**{place: passage}))
    assert "you get Rent Support" in texts(rulebook)
    assert all("served" not in condition.text for condition in conditions(*rulebook.rules))


def test_a_cited_section_is_borrowed():
    policy = GRANT.replace("you have a low income", "you meet the means test in section 40")
    section = "# Section 40: Savings\n\nYou meet the means test if your savings are under £6,000.\n\n"
    section += "We check the means test each year."
    assert "your savings are under £6,000" in texts(about(handbook(after=section, policy=policy)))


def test_a_vague_question_goes_by_the_scenario_or_warns():
    text = handbook()
    assert texts(about(text, "Am I eligible?", scenario="I have a low income and hate winter.")) == OWN
    assert "another part of the document" in about(text, "Can I get the grant?").warnings[-1]
    assert not about(text).warnings


def test_the_whole_reading_has_every_policy_under_a_name_of_its_own():
    text = handbook(after="# General exclusions\n\nYou cannot get any payment if you are in prison.")
    text = text.replace("the Ashby Ferry Grant if", "it if").replace("the Elvet Ferry Grant if", "it if")
    whole = reading(text)[0].whole()
    granted = [result for result in whole.results if "can get" in result.text]
    assert len({result.id for result in granted}) == len(NAMES) + 1
    assert all("you are in prison" in [c.text for c in conditions(result.rule)] for result in granted)
    assert parse_rules(write_rules(whole)) == whole


def test_a_named_result_or_a_fact_about_another_policy_reads_the_whole():
    document, _ = reading(text := handbook())
    elsewhere = conditions(document.whole().results[0].rule)[-1].id
    assert document.about(Case(text, QUESTION, facts={elsewhere: True})) is document.whole()
    assert document.about(Case(text, result=document.whole().results[0].id)) is document.whole()
    assert len(document.about(Case(text, QUESTION, facts={"age": 70})).results) == 1


def test_every_block_belongs_to_one_policy():
    text = "Foreword.\n\n# Handbook\n" + handbook("# Definitions\n\nA day means a day.").replace(
        "\n#", "\n##"
    )
    blocks = parse_document(text, "rules.md").blocks
    owned = [at for policy in divide(blocks) if not policy.divided for at in policy.blocks]
    assert sorted(owned) == list(range(len(blocks)))


def test_one_long_policy_is_shown_to_the_heads_in_windows():
    filler = "The office is open on weekdays.\n\n" * 200
    rule = "You can get the Winter Warmth Grant if you are 67 or over.\n\n"
    text = rule + filler * 2 + "You cannot get the Winter Warmth Grant if you are in prison."
    document, heads = reading(text)
    assert texts(document.about(Case(text, QUESTION))) == ["you are 67 or over", "you are in prison"]
    # The first and the last window, and the last with the head of its result.
    assert [len(provisions) for provisions in heads.shown] == [16, 3]
    assert heads.shown[0][0] is heads.shown[1][0]


def test_an_exclusion_for_the_whole_document_needs_no_headings():
    text = "No grant in this handbook is payable if you are in prison.\n\n"
    text += "".join(f"You can get the {name} if you live in {name.split()[0]}.\n\n" for name in NAMES[::5])
    results = about(text).results
    assert len(results) > 1
    assert all("you are in prison" in [c.text for c in conditions(result.rule)] for result in results)
