"""How many questions simulated users are asked, against the fewest possible. Prints Markdown tables.

python benchmarks/next_question.py [--rules 100] [--seed 1] [--scaling]

Every possible user of each random rule is followed to the end and weighted by their probability, so the
means have no sampling error from users. The fewest possible comes from a search over every strategy, which
shares no code with the solver.
"""

import argparse
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import product
from math import prod

from solver_scaling import SHAPES

from neurosym.core.abduction import DEFAULT_BUDGET, Abduction
from neurosym.core.graph import ConditionGraph
from neurosym.core.quantity import Limit, constraints
from neurosym.core.reading import State
from neurosym.core.rulebook import Condition, Group, Node
from neurosym.reasons import chance_of_yes
from neurosym.solvers.abduction import abduce
from neurosym.solvers.budget import Budget
from neurosym.solvers.questions import next_question

Question = tuple[str, ...]
Policy = Callable[[ConditionGraph, Abduction], Question]


@dataclass(frozen=True)
class Setting:
    name: str
    shared: bool = False
    limits: bool = False
    by_value: bool = False
    even: bool = False


SETTINGS = (
    Setting("Each condition used once, nothing known of the user", even=True),
    Setting("Each condition used once"),
    Setting("Shared conditions", shared=True),
    Setting("Shared conditions and limits, asked as yes or no", shared=True, limits=True),
    Setting("Shared conditions and limits, asked by value", shared=True, limits=True, by_value=True),
)


def random_leaf(chance: random.Random, index: int, limits: bool) -> Condition:
    limit = None
    if limits and chance.random() < 0.4:
        low, high = sorted(Fraction(n) for n in chance.sample(range(1, 9), 2))
        limit = Limit(chance.choice("xxy"), "count", *chance.choice([(low, None), (None, high), (low, high)]))
    return Condition(f"c{index}", f"condition {index}", limit=limit)


def random_rule(chance: random.Random, own: Sequence[Node], shared: Sequence[Node]) -> Node:
    if len(own) == 1:
        return own[0]
    cuts = sorted(chance.sample(range(1, len(own)), chance.randint(1, min(3, len(own) - 1))))
    parts = [own[start:stop] for start, stop in zip([0, *cuts], [*cuts, len(own)], strict=True)]
    children = [random_rule(chance, part, shared) for part in parts]
    if shared and chance.random() < 0.5:
        children.append(chance.choice(shared))
    children = [Group("not", (child,)) if chance.random() < 0.2 else child for child in children]
    if len(children) > 2 and chance.random() < 0.35:
        return Group("at_least", tuple(children), chance.randint(2, len(children) - 1))
    return Group("all" if chance.random() < 0.5 else "any", tuple(children))


class Population:
    """A random rule with all its possible users. A set of users is an integer with a bit for each."""

    def __init__(self, chance: random.Random, setting: Setting) -> None:
        leaves = [random_leaf(chance, index, setting.limits) for index in range(chance.randint(3, 10))]
        rule = random_rule(chance, leaves, leaves if setting.shared else ())
        self.graph = replace(ConditionGraph.of(rule), constraints=constraints(leaves))
        self.by_value = ("x", "y") if setting.by_value else ()
        self.chances = {leaf.id: 0.5 if setting.even else chance.uniform(0.05, 0.95) for leaf in leaves}
        every = (
            dict(zip(self.chances, row, strict=True)) for row in product((True, False), repeat=len(leaves))
        )
        self.users = [u for u in every if all(c.items() & u.items() for c in self.graph.constraints)]
        self.everyone = (1 << len(self.users)) - 1
        self.weights = [prod(abs((not v) - self.chances[key]) for key, v in u.items()) for u in self.users]
        self.qualify = self._who(lambda user: bool(self.graph.evaluate(user)[self.graph.root]))
        self.say_yes = {key: self._who(lambda user, key=key: user[key]) for key in self.chances}

    def _who(self, test: Callable[[dict[str, bool]], bool]) -> int:
        return sum(1 << index for index, user in enumerate(self.users) if test(user))

    def weight(self, users: int) -> float:
        total = 0.0
        while users:
            index = users.bit_length() - 1
            total, users = total + self.weights[index], users ^ 1 << index
        return total

    def question_about(self, key: str) -> Question:
        variable = self.graph.variable
        return tuple(k for k in self.chances if variable(k) == variable(key)) if self.by_value else (key,)

    def split(self, users: int, question: Question) -> list[int]:
        parts = [users]
        for key in question:
            parts = [p for part in parts for p in (part & self.say_yes[key], part & ~self.say_yes[key]) if p]
        return parts

    def fewest(self) -> float:
        questions = set(map(self.question_about, self.chances))

        @cache
        def turns(users: int) -> float:
            if users & self.qualify in (0, users):
                return 0.0
            splits = [parts for question in questions if len(parts := self.split(users, question)) > 1]
            return self.weight(users) + min(sum(map(turns, parts)) for parts in splits)

        return turns(self.everyone) / self.weight(self.everyone)

    def asked(self, policy: Policy) -> float:
        def turns(users: int, known: dict[str, bool]) -> float:
            graph = replace(self.graph, values=known)
            abduction = abduce(graph, Budget())
            if abduction.decision != "inquire":
                return 0.0
            question, total = policy(graph, abduction), self.weight(users)
            for part in self.split(users, question):
                total += turns(part, known | {key: bool(part & self.say_yes[key]) for key in question})
            return total

        return turns(self.everyone, {}) / self.weight(self.everyone)


def compare(setting: Setting, rules: int, seed: int) -> str:
    chance = random.Random(f"{seed} {setting.name}")
    rows, seconds = [], []

    def chosen(graph: ConditionGraph, abduction: Abduction) -> Question:
        start = time.process_time()
        states = {key: State(p, 1 - p, 0.0) for key, p in people.chances.items()}
        chances = {key: chance_of_yes(states[key]) for key in abduction.to_check}
        question = next_question(graph, abduction, chances, Budget(), by_value=people.by_value)
        if not graph.values:
            seconds.append(time.process_time() - start)
        return question

    while len(rows) < rules:
        people = Population(chance, setting)
        if fewest := people.fewest():
            in_order = people.asked(lambda _, found, people=people: people.question_about(found.to_check[0]))
            rows.append((fewest, people.asked(chosen), in_order))
    fewest, ours, in_order = (sum(column) / rules for column in zip(*rows, strict=True))
    worst = max(row[1] / row[0] for row in rows) - 1
    seconds.sort()
    return (
        f"| {setting.name} | {fewest:.3f} | {ours:.3f} (+{ours / fewest - 1:.2%}) | +{worst:.1%} "
        f"| {in_order:.3f} (+{in_order / fewest - 1:.0%}) "
        f"| {1000 * seconds[rules // 2]:.1f} / {1000 * seconds[-1]:.0f} |"
    )


def scaling(size: int = 2000) -> None:
    print(f"| Shape | CPU seconds for one choice among {size:,} conditions |\n|---|---|")
    leaves = [Condition(f"c{index}", f"condition {index}") for index in range(size)]
    for name, shape in SHAPES.items():
        if name != "constrained":
            graph = ConditionGraph.of(shape(leaves))
            abduction = abduce(graph, Budget(DEFAULT_BUDGET))
            start = time.process_time()
            next_question(graph, abduction, dict.fromkeys(abduction.to_check, 0.5), Budget(DEFAULT_BUDGET))
            print(f"| `{name}` | {time.process_time() - start:.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Compare the choice of questions with the best possible.")
    parser.add_argument("--rules", type=int, default=100, help="how many random rules for each row")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scaling", action="store_true", help="time one choice on large rules instead")
    options = parser.parse_args()
    if options.scaling:
        scaling()
        return
    print(
        "| Rules | Fewest possible | neurosym | Worst rule | Document order | First choice, median / top ms |"
    )
    print("|---" * 6 + "|")
    for setting in SETTINGS:
        print(compare(setting, options.rules, options.seed), flush=True)


if __name__ == "__main__":
    main()
