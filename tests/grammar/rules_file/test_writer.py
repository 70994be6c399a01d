import random
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

from neurosym.core.document import Source
from neurosym.core.quantity import Limit
from neurosym.core.rulebook import Condition, Group, Passage, Result, Rulebook, conditions, walk
from neurosym.grammar.files import read_text, text_hash
from neurosym.grammar.quantities import find_limit
from neurosym.grammar.rules_file import (
    RulesError,
    as_group,
    is_edited,
    parse_rules,
    source_warning,
    write_rules,
)

PIECES = [
    *"[]{}:#\"\\=,… \t\n\r\xa0\u200b\u2028\0é£ﬁ😀", "e\u0301", "...", "[a ...] ", " [... b]",
    " {line 3}", "{limt", "you are 67 or over", "not", "all of", "word", "word", "two words", "@topic",
]  # fmt: skip
NAMES = ["not", "all", "any", "result", "define", "of", "line", "18", "a b", "é", "a-b", "@x", '"']
AGE = Limit("age", "years", Fraction(67))
LIMITS = [
    None,
    None,
    AGE,
    replace(AGE, quantity="partner_age"),
    Limit("rent", "GBP/week", None, Fraction(241, 2)),
]


def random_rulebook(rng):
    names = [*(f"n{number}" for number in range(400)), *rng.sample(NAMES, len(NAMES))]
    shared = []

    def text():
        return "".join(rng.choices(PIECES, k=rng.choice([0, 1, 1, 1, 2, 4])))

    def maybe():
        return rng.choice(["", text()])

    def line():
        return rng.choice([None, rng.randint(1, 999)])

    def doubt():
        return rng.choice([0.0, rng.randint(0, 100) / 100])

    def node(depth):
        if shared and rng.random() < 0.2:
            return rng.choice(shared)
        if not depth or rng.random() < 0.3:
            opaque = rng.random() < 0.2
            made = Condition(
                names.pop(), text(), maybe(), maybe(), line(), rng.choice(LIMITS), opaque, doubt()
            )
        else:
            kind = rng.choice(["all", "any", "at_least", "not"])
            children = tuple(node(depth - 1) for _ in range(1 if kind == "not" else rng.randint(1, 3)))
            k = rng.randint(1, len(children)) if kind == "at_least" else None
            made = Group(kind, children, k, rng.choice([None, None, names.pop()]), maybe(), line(), doubt())
            made = rng.choice([made, Group(kind, children, k)])
        shared.append(made)
        return made

    def texts():
        return tuple(text() for _ in range(rng.randint(0, 2)))

    results = []
    for _ in range(rng.randint(0, 3)):
        results.append(result := Result(names.pop(), text(), node(3), line(), maybe(), texts()))
        shared.append(as_group(result))
    source = rng.choice([None, Source(rng.choice([None, text()]), text_hash(text()))])
    return Rulebook(tuple(results), tuple(Passage(each, line()) for each in texts()), source, texts())


def test_the_parser_reads_back_whatever_the_writer_writes():
    for seed in range(400):
        rulebook = random_rulebook(random.Random(seed))
        written = write_rules(rulebook)
        assert parse_rules(written) == rulebook, seed
        assert not is_edited(written)


AGED = Condition("aged", "you are 67 or over", line=4, limit=find_limit("you are 67 or over"), doubt=0.1)
TOP_UP = Condition("top_up", "Pension Top-Up", before="you get", line=5)
READING = Rulebook(
    (Result("grant", "You can get the grant", Group("any", (AGED, TOP_UP), line=3, doubt=0.25), 3),),
    source=Source("grant.md", text_hash("The document.")),
)


def doubts(text):
    return [node.doubt for node in walk(parse_rules(text).results[0].rule)]


def test_comments_and_white_space_keep_the_doubts():
    written = write_rules(READING).replace("  ", "\t").replace("\nresult", "\n# Checked.\n\nresult")
    assert doubts(written.replace("grant.md", "moved/grant.md")) == [0.25, 0.1, 0]
    assert is_edited(written)


@pytest.mark.parametrize(
    ("old", "new"), [("any of", "all of"), ("top_up:", "not top_up:"), ("Pension", "Wage")]
)
def test_an_edited_reading_is_certain(old, new):
    written = write_rules(READING).replace(old, new)
    assert not any(doubts(written))
    assert is_edited(written)


def with_limit(limit):
    return write_rules(Rulebook((Result("r", "R", replace(AGED, limit=limit)),)))


@pytest.mark.parametrize("quantity", ["age", "partner_age"])
def test_editing_the_number_in_the_wording_changes_the_limit(quantity):
    written = with_limit(replace(AGED.limit, quantity=quantity)).replace("are 67", "are 70")
    limit = parse_rules(written).results[0].rule.limit
    assert (limit.quantity, limit.low) == (quantity, 70)


def test_a_limit_written_for_other_wording_is_refused():
    with pytest.raises(RulesError, match="wording has changed"):
        parse_rules(with_limit(replace(AGE, low=Fraction(66))).replace("are 67", "are 70"))


def test_a_changed_document_gets_a_warning(tmp_path):
    document, rules = tmp_path / "grant.md", tmp_path / "grant.rules"
    assert source_warning(READING, rules) is None
    document.write_bytes("The document.\r\n".encode("utf-16"))
    assert source_warning(READING, rules) is None
    document.write_text("The new document.")
    assert "grant.md has changed" in source_warning(READING, rules)
    document.write_text("")
    assert "is empty" in source_warning(READING, rules)


def test_a_file_written_in_format_1_always_loads():
    rulebook = parse_rules(read_text(Path(__file__).with_name("format1.rules")))
    grant, bonus = rulebook.results
    found = {condition.id: condition for condition in conditions(grant.rule)}
    assert (grant.topic, grant.warnings, grant.rule.doubt) == ("Grant", ("It is discretionary.",), 0.25)
    assert (found["aged"].limit.low, found["aged"].doubt, found["aged"].line) == (67, 0.1, 4)
    assert (found["partner"].limit.quantity, found["senior"].limit, found["route"].limit) == (
        "partner_age",
        AGE,
        None,
    )
    assert found["top_up"].statement == "you get Pension Top-Up"
    assert found["annex"].opaque and found["annex"].text == "See {annex}\nB"
    assert bonus.rule.children[0].id == "grant"
    assert rulebook.unread == (Passage("Ask at the desk.", 12),)
    assert (rulebook.source, rulebook.warnings) == (READING.source, ("A table was not read.",))
