"""How the cost of `decide` grows with the size of a rule. Prints a Markdown table.

python benchmarks/solver_scaling.py [--sizes 200 500 1000 2000] [--shapes chain ...]
"""

import argparse
import random
import resource
import sys
import time
from collections.abc import Callable
from multiprocessing import get_context

from neurosym.core.graph import Fact
from neurosym.core.reading import SoftReading
from neurosym.core.rulebook import Condition, Group, Node, Result
from neurosym.decide import decide

Leaves = list[Condition]


def all_of(*nodes: Node) -> Group:
    return Group("all", nodes)


def any_of(*nodes: Node) -> Group:
    return Group("any", nodes)


def pairs(leaves: Leaves) -> list[tuple[Condition, Condition]]:
    return list(zip(leaves[::2], leaves[1::2], strict=False))


def and_of_ors(leaves: Leaves) -> Node:
    return all_of(*(any_of(*pair) for pair in pairs(leaves)))


def or_of_ands(leaves: Leaves) -> Node:
    return any_of(*(all_of(*pair) for pair in pairs(leaves)))


def at_least_half(leaves: Leaves) -> Node:
    return Group("at_least", tuple(leaves), k=len(leaves) // 2)


def deep(leaves: Leaves) -> Node:
    """100 levels that alternate between all and any. One condition is used at every level."""
    node: Node = leaves[0]
    for level in range(98):
        own = leaves[1 + level :: 98]
        node = (all_of if level % 2 else any_of)(node, all_of(leaves[0], any_of(*own)))
    return node


def one_shared(leaves: Leaves) -> Node:
    return all_of(*(any_of(a, all_of(b, leaves[0])) for a, b in pairs(leaves[1:])))


def chain(leaves: Leaves) -> Node:
    """Each condition is shared by two neighbouring groups."""
    return all_of(*map(any_of, leaves, leaves[1:]))


def by_cases(leaves: Leaves) -> Node:
    """Each group is "(a and b) or (not a and c)"."""
    triples = zip(leaves[::3], leaves[1::3], leaves[2::3], strict=False)
    return all_of(*(any_of(all_of(a, b), all_of(Group("not", (a,)), c)) for a, b, c in triples))


def shared_at_least(leaves: Leaves) -> Node:
    return all_of(at_least_half(leaves), or_of_ands(leaves))


def tangled(leaves: Leaves) -> Node:
    """Random groups of three, with each condition used three times on average, and either way round."""
    chance = random.Random(0)
    signed = [*leaves, *(Group("not", (leaf,)) for leaf in leaves)]
    return all_of(*(any_of(*chance.sample(signed, 3)) for _ in leaves))


SHAPES: dict[str, Callable[[Leaves], Node]] = {
    shape.__name__: shape
    for shape in (and_of_ors, or_of_ands, at_least_half, deep, one_shared, chain, by_cases)
    + (shared_at_least, tangled)
}
# "And of ors" again, with each pair as two limits on one quantity.
SHAPES["constrained"] = and_of_ors


def measure(shape: str, size: int, known: bool | None) -> tuple[float, float, bool]:
    """CPU seconds, peak megabytes, and whether every optional part of the answer was finished."""
    leaves = [Condition(f"c{index}", f"condition {index}") for index in range(size)]
    reading = SoftReading(Result("result", "the result", SHAPES[shape](leaves)))
    constraints = [{a.id: False, b.id: True} for a, b in pairs(leaves) if shape == "constrained"]
    facts = [Fact(leaf.id, leaf.id, {leaf.id: known}) for leaf in leaves if known is not None]
    start = time.process_time()
    answer = decide(reading, constraints=constraints, facts=facts)
    seconds = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return seconds, peak, not answer.warnings


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure decide() on rules of growing size.")
    parser.add_argument("--sizes", type=int, nargs="+", default=[200, 500, 1000, 2000])
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES))
    options = parser.parse_args()
    largest = max(options.sizes)
    runs = [*((size, None) for size in options.sizes), (largest, True), (largest, False)]
    titles = ["Shape", *map(str, options.sizes), f"{largest}, all true", f"{largest}, all false", "Peak MB"]
    print("| " + " | ".join(titles) + " |\n" + "|---" * len(titles) + "|")
    # A process for each run, so that its peak memory is its own.
    with get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for shape in options.shapes:
            results = [pool.apply(measure, (shape, size, known)) for size, known in runs]
            cells = [f"{seconds:.2f}{'' if whole else ' †'}" for seconds, _, whole in results]
            print(
                f"| `{shape}` | {' | '.join(cells)} | {max(peak for _, peak, _ in results):.0f} |", flush=True
            )
    print(
        "\nCPU seconds. †: an optional part ran out of budget; the decision and the set to check are exact."
    )


if __name__ == "__main__":
    main()
