"""A graph in the DIMACS CNF format."""

from collections.abc import Mapping

from neurosym.core.graph import ConditionGraph
from neurosym.solvers.circuit import Circuit
from neurosym.solvers.encoding import Formula, World


def dimacs(graph: ConditionGraph, goals: Mapping[str, str]) -> str:
    """Gates, constraints and values as clauses. Comments name the variables; no goal is asserted."""
    formula = Formula()
    world = World(Circuit(graph, {}, tied=graph.vertices), formula)
    lines = [f"c condition {world.literal(key)} {_word(key)}" for key in graph.conditions]
    for name, key in goals.items():
        variable = formula.new()
        formula.equate(variable, world.literal(key))
        lines.append(f"c goal {variable} {_word(name)}")
    for key, value in graph.values.items():
        formula.add(world.literal(key, value))
    clauses = formula.plain_clauses()
    lines.append(f"p cnf {formula.top} {len(clauses)}")
    lines += [" ".join(map(str, [*clause, 0])) for clause in clauses]
    return "\n".join(lines) + "\n"


def _word(name: str) -> str:
    return "_".join(name.split())
