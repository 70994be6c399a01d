import io
import json
from dataclasses import replace
from fractions import Fraction

import networkx as nx
import pytest

from neurosym.core.errors import InputError
from neurosym.core.graph import Fact
from neurosym.core.quantity import Limit
from neurosym.core.reading import NeuralReading, SoftReading, State
from neurosym.core.rulebook import Condition, Group, Passage, Result, Rulebook
from neurosym.decide import decide
from neurosym.report.export import FORMATS, export
from neurosym.report.reading import print_rulebook
from neurosym.report.terminal import print_answer

AGED = Condition("aged", "you are 67 or over", line=3, limit=Limit("age", "year", Fraction(67)))
TENANT = Condition("tenant", "you rent your home", line=4)
RULE = Group("all", (Group("at_least", (AGED, TENANT, TENANT), 1), Group("not", (TENANT,))))
RESULT = Result("grant", "You can get the grant", RULE, 1)
STATES = {"aged": State(0.93, 0.02, 0.05, True, "scenario", "I am 70")}


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture(autouse=True)
def ordinary_environment(monkeypatch):
    for name in ("NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE", "COLUMNS"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TERM", "xterm")


def shown(answer, file=None):
    file = file or io.StringIO()
    print_answer(answer, file)
    return file.getvalue()


def test_an_open_answer():
    text = shown(decide(SoftReading(RESULT, states=STATES)))
    assert text.startswith("It depends: 1 condition is still to check.")
    assert "[true] you are 67 or over (aged, line 3)" in text
    assert 'from the scenario (93%): "I am 70"' in text
    assert text.index("[to check] you rent your home") < text.index("Left to check")
    assert "\x1b" not in text


def test_each_kind_of_answer_says_why():
    tenant = [Fact("tenant", f"tenant={word}", {"tenant": word == "yes"}) for word in ("yes", "no")]
    reading = SoftReading(RESULT, states=STATES)
    assert "Why not\n  - [true] you rent your home" in shown(decide(reading, facts=tenant[:1]))
    assert "  - tenant=yes\n  - tenant=no" in shown(decide(reading, facts=tenant))
    assumed = shown(decide(reading, assume_no_exclusions=True))
    assert assumed.startswith("Yes, assuming") and "Assumed, not checked\n  - [false] you rent" in assumed
    assert "do not answer" in shown(decide(SoftReading(None)))
    assert "missed though it can matter" in shown(
        decide(replace(reading, neural=NeuralReading({"yes": 1}, {})))
    )
    either = replace(RESULT, rule=Group("any", (TENANT, Group("not", (TENANT,)))))
    assert "if tenant is false, it is true" in shown(decide(SoftReading(either)))


def test_colour_only_on_a_terminal_that_wants_it(monkeypatch):
    answer = decide(SoftReading(RESULT))
    assert "\x1b[" in shown(answer, Terminal())
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in shown(answer, Terminal())


def test_text_is_never_markup_or_escape_codes():
    odd = Condition("odd", "[bold]x[/oops] :smile: \x1b[2J\x07")
    text = shown(decide(SoftReading(replace(RESULT, rule=odd))))
    assert "[bold]x[/oops] :smile:" in text and "\x1b" not in text and "\x07" not in text


def test_an_ascii_stream():
    stream = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    print_answer(decide(SoftReading(replace(RESULT, text="£5"))), stream)
    stream.seek(0)
    assert "`- [open] not" in stream.read()


def test_deep_trees_and_long_text_fit_the_width(monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    rule = Condition("deepest", "word " * 40)
    for level in range(100):
        rule = Group("all", (rule, Condition(f"c{level}", "x" * 70)))
    text = shown(decide(SoftReading(replace(RESULT, rule=rule))))
    assert max(map(len, text.splitlines())) <= 60
    assert "[100]" in text and text.count("word") >= 40


def test_a_reading():
    file = io.StringIO()
    print_rulebook(Rulebook((RESULT,), (Passage("Ring us.", 9),)), ["A finding."], file)
    for part in (
        "(grant, line 1)",
        "at least 1 of",
        "limit: age >= 67 year",
        "Ring us. (line 9)",
        "A finding.",
    ):
        assert part in file.getvalue()


@pytest.mark.parametrize("subject", [Rulebook((RESULT,)), decide(SoftReading(RESULT, states=STATES))])
def test_node_link_has_one_node_for_a_shared_condition(subject):
    graph = nx.node_link_graph(json.loads(export("node-link", subject)), edges="edges")
    assert nx.is_directed_acyclic_graph(graph)
    assert (len(graph), graph.in_degree("tenant")) == (5, 3)
    assert graph.nodes[graph.graph["results"][0]["root"]]["kind"] == "all"


def test_dot_escapes_text():
    text = export("dot", Rulebook((replace(RESULT, rule=Condition("q", 'say "hi" \\')),)))
    assert r'label="say \"hi\" \\\n(q)"' in text and '"result grant" -> "q";' in text


def test_dimacs_of_an_answer_holds_its_values():
    lines = export("dimacs", decide(SoftReading(RESULT, states=STATES))).splitlines()
    variable = next(line.split()[2] for line in lines if line.endswith(" aged"))
    assert f"{variable} 0" in lines


def test_what_cannot_be_exported():
    cases = [("svg", Rulebook((RESULT,))), ("dot", Rulebook(()))]
    for format, subject in cases + [(format, decide(SoftReading(None))) for format in FORMATS]:
        with pytest.raises(InputError):
            export(format, subject)
