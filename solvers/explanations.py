"""The smallest assignments to unknown conditions that would make the decision yes."""

from collections.abc import Generator, Iterator
from contextlib import closing

from neurosym.core.abduction import Abduction
from neurosym.core.graph import ConditionGraph
from neurosym.solvers.abduction import known_conditions
from neurosym.solvers.budget import Budget
from neurosym.solvers.cheapest import Cheapest, Way, assignment
from neurosym.solvers.circuit import Circuit
from neurosym.solvers.encoding import Formula, World
from neurosym.solvers.oracle import Optimiser, Oracle

Choice = tuple[str, bool]


def explanations(
    graph: ConditionGraph, abduction: Abduction, count: int, budget: Budget
) -> Iterator[dict[str, bool]]:
    """Yield up to `count` explanations, smallest first. Those yielded before a BudgetError stand."""
    if abduction.decision != "inquire":
        if abduction.decision == "yes" and count:
            yield {}
        return
    circuit = Circuit(graph, known_conditions(graph, abduction.values))
    order = {key: index for index, key in enumerate(graph.conditions)}
    for _, way in zip(range(count), _ways(circuit, count, budget), strict=False):
        yield dict(sorted(assignment(way).items(), key=lambda item: order[item[0]]))


def _ways(circuit: Circuit, count: int, budget: Budget) -> Iterator[Way]:
    """Each minimal choice of module values stands for all the ways to settle those modules."""
    cheapest = Cheapest(circuit, lambda key, value: 1, count, budget)
    if circuit.independent:
        yield from cheapest.ways(circuit.root, True)
        return
    sizes = {choice: cheapest.ways(*choice)[0][0] for choice in _useful(circuit)}
    waiting: list[Way] = []
    with closing(_implicants(circuit, sizes, budget)) as implicants:
        for chosen in implicants:
            ways = cheapest.together(cheapest.ways(*choice) for choice in chosen)
            waiting = cheapest.first(waiting + ways)
            while waiting and waiting[0][0] <= ways[0][0]:
                yield waiting.pop(0)
    yield from waiting


def _useful(circuit: Circuit) -> list[Choice]:
    """The module values that help the goal, or that can force such a value through a constraint."""
    useful = {(key, sign) for key, signs in circuit.signs(circuit.root).items() for sign in signs}
    clauses: dict[Choice, list[dict[str, bool]]] = {}
    for clause in circuit.constraints:
        for choice in clause.items():
            clauses.setdefault(choice, []).append(clause)
    stack = list(useful)
    while stack:
        key, value = stack.pop()
        for clause in clauses.get((key, value), ()):
            triggers = {(other, not held) for other, held in clause.items() if other != key} - useful
            useful |= triggers
            stack.extend(triggers)
    return [(key, value) for key in circuit.children for value in (True, False) if (key, value) in useful]


def _implicants(
    circuit: Circuit, sizes: dict[Choice, int], budget: Budget
) -> Generator[list[Choice], None, None]:
    """Minimal choices that entail the goal, cheapest first: MaxSAT proposes and a SAT call refutes."""
    proposals = Formula()
    witness = World(circuit, proposals)
    proposals.add(witness.literal(circuit.root))
    picks: dict[Choice, int] = {}
    for key, value in sizes:
        # A free module that helps one way only is taken to go the other way unless it is picked. If all
        # are such, the witness is the worst case and no proposal is ever refuted.
        if key in circuit.tied or (key, not value) in sizes:
            picks[key, value] = proposals.new()
            proposals.add(-picks[key, value], witness.literal(key, value))
        else:
            picks[key, value] = witness.literal(key, value)

    refutations = Formula()
    failure = World(circuit, refutations)
    refutations.add(failure.literal(circuit.root, False))
    literals = {choice: failure.literal(*choice) for choice in sizes}
    one_way = [literals[key, value] for key, value in sizes if (key, not value) not in sizes]

    costs = {picks[choice]: size for choice, size in sizes.items()}
    with Optimiser(proposals, costs, budget) as optimiser, Oracle(refutations, budget) as oracle:
        while (model := optimiser.best()) is not None:
            chosen = [choice for choice, pick in picks.items() if pick in model]
            assumed = [literals[choice] for choice in chosen]
            oracle.prefer(one_way)
            if oracle.solve(assumed):
                world = _nearest_miss(oracle, assumed, one_way)
                ruled_out = [picks[choice] for choice in sizes if literals[choice] not in world]
            else:
                yield chosen
                ruled_out = [-picks[choice] for choice in chosen]
            if not ruled_out:
                return
            optimiser.add(*ruled_out)


def _nearest_miss(oracle: Oracle, assumed: list[int], helpful: list[int]) -> set[int]:
    """Grow the last model until nothing more that helps can hold. It then refutes the most proposals."""
    world = oracle.model()
    for literal in helpful:
        if literal not in world and oracle.solve([literal, *assumed, *(x for x in helpful if x in world)]):
            world = oracle.model()
    return world
