from itertools import count, islice
from pathlib import Path

from neurosym import Reasoner, readings
from neurosym.bulk import Failure, Job, JsonJob, Task, answer_all
from neurosym.core.case import Case

RULES = "rules 1\nresult pass: You get a pass\n  aged: You are {} or over"
EXAMPLES = Path(__file__).parents[2] / "examples"


def aged(age, limit=66):
    return Task(Case(RULES.format(limit), facts={"age": age}))


def test_results_keep_their_order_among_failures_and_items_that_need_no_work():
    def task_of(number):
        plans = [aged(number // 2), "ready", Task(Case(Path("nowhere.rules"))), aged("many")]
        return plans[number % 5]

    found = list(answer_all(Job(), range(200), task_of))
    assert [number for number, _ in found] == list(range(200))
    assert [answer.decision for _, answer in found[::5]] == ["no"] * 27 + ["yes"] * 13
    assert {result for _, result in found[1::5]} == {"ready"}
    for start, words in [(2, "does not exist"), (3, "many"), (4, "neurosym failed on this case: IndexError")]:
        assert all(isinstance(result, Failure) and words in result.message for _, result in found[start::5])


def test_chunks_start_small_and_an_endless_input_is_read_one_chunk_ahead(monkeypatch):
    sizes, many, numbers = [], Reasoner._answer_many, count()
    monkeypatch.setattr(Reasoner, "_answer_many", lambda self, c: sizes.append(len(c)) or many(self, c))
    assert len(list(islice(answer_all(Job(), numbers, aged), 100))) == 100
    assert sizes == [1, 4, 16, 64, 64] and next(numbers) == sum(sizes)


def test_cases_that_go_round_many_rules_have_each_read_once(monkeypatch):
    parsed, parse = [], readings.parse_rules
    monkeypatch.setattr(readings, "parse_rules", lambda *given: parsed.append(given) or parse(*given))
    list(answer_all(Job(), range(300), lambda number: aged(70, 1 + number % 100)))
    assert len(parsed) == 100


def test_a_case_is_answered_in_a_chunk_as_it_is_alone(tiny_nli):
    scenarios = ["I am a student.", "I live in Saltby and own a car.", "I am 12.", "I care for my aunt."] * 2
    cases = [Case(EXAMPLES / "grant.md", "Can I get the grant?", scenario) for scenario in scenarios]
    alone = Reasoner.load(tiny_nli)
    found = [answer for _, answer in answer_all(JsonJob(str(tiny_nli)), cases, Task)]
    assert found == [alone._answer(case).to_dict() for case in cases]
