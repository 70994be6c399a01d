import tomllib
from pathlib import Path
from random import Random

import pytest

from neurosym import InputError
from neurosym.core.rulebook import Condition, conditions
from neurosym.grammar.rules_file import parse_rules, write_rules
from neurosym.grammar.statements import YOU, about

TABLE = tomllib.loads(Path(__file__).with_name("structure_cases.toml").read_text())
CASES = [case for kind in TABLE.values() for case in kind["cases"]]


def shape(node):
    if isinstance(node, Condition):
        return "?" if node.opaque else about(node.statement, YOU).rstrip(".").lower()
    return f"{f'{node.k} of' if node.k else node.kind}({'; '.join(map(shape, node.children))})"


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[0][:60])
def test_the_cue_words_give_the_rule(read_by_cues, case):
    text, *rules = case
    rulebook = read_by_cues(text)
    assert [shape(result.rule) for result in rulebook.results] == [rule.lower() for rule in rules]
    assert [shape(result.rule) for result in read_by_cues(text.upper()).results] == [r.lower() for r in rules]
    if rules:
        assert parse_rules(write_rules(rulebook)).results == rulebook.results


def test_conditions_keep_the_documents_wording_and_line(read_by_cues):
    rulebook = read_by_cues(
        "# Aid\n\nYou qualify if you get:\n\n- Rent Aid; or\n- Fuel Aid.\n\nWe are open daily."
    )
    assert [(c.before, c.text, c.line) for c in conditions(rulebook.results[0].rule)] == [
        ("you get", "Rent Aid", 5),
        ("you get", "Fuel Aid", 6),
    ]
    assert [(passage.text, passage.line) for passage in rulebook.unread] == [("We are open daily", 8)]


def test_an_id_outlives_edits_elsewhere_and_is_shared_by_a_repeat(read_by_cues):
    first = read_by_cues("You get the pass if you are a carer.")
    second = read_by_cues(
        "You get fuel aid if you rent and you are not a carer.\n\nTo get the pass you must be a carer."
    )
    assert first.results[0].rule.id == second.results[1].rule.id == "carer"
    assert [c.id for c in conditions(second.results[0].rule)] == ["rent", "carer"]


def test_discretion_is_warned_of(read_by_cues):
    assert '"may"' in read_by_cues("You may get it if you rent.").results[0].warnings[0]
    assert read_by_cues("You get it if you rent.").results[0].warnings == ()


def test_any_jumble_of_cue_words_is_read_without_error(read_by_cues):
    cues = """you if unless and or , ; : . not must to be are have either who get can the a staff following
        of one all ( ) - except only when provided that means your for with over 65 ? it is eligible"""
    words = [*cues.split(), '"', "\n\n", "\n-", "\n(a)", "\n#"]
    rng = Random(0)
    for _ in range(400):
        text = "You " + " ".join(rng.choices(words, k=rng.randrange(1, 30)))
        rulebook = read_by_cues(text)
        assert all(about(c.statement, YOU) for result in rulebook.results for c in conditions(result.rule))
        if rulebook.results:
            assert parse_rules(write_rules(rulebook)).results == rulebook.results, text


def test_size_and_nesting_are_never_cut_silently(read_by_cues):
    assert "over 400 words" in read_by_cues("You get it if you rent" + " and you work" * 200).warnings[0]
    items = "".join(f"{'  ' * n}- you own item{n} and none of these apply:\n" for n in range(60))
    with pytest.raises(InputError, match="more than 100 deep"):
        read_by_cues(f"You can get it if:\n{items}{'  ' * 60}- you rent")
