"""Which conditions to ask about next, given the answer so far."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from neurosym.conversation.steps import Told
from neurosym.core.abduction import DEFAULT_BUDGET
from neurosym.core.answer import Answer, SpanAnswer, TreeNode
from neurosym.core.errors import BudgetError
from neurosym.core.graph import Clause, ConditionGraph
from neurosym.core.quantity import constraints
from neurosym.core.reading import State
from neurosym.core.rulebook import Condition, Group, Node
from neurosym.reasons import chance_of_yes
from neurosym.solvers.abduction import abduce
from neurosym.solvers.budget import Budget
from neurosym.solvers.questions import next_question


def _trees(answer: Answer) -> Iterator[TreeNode]:
    """The result's tree, then those of the answers that have conditions of their own."""
    spans = [span for span in (*answer.answers, *answer.ruled_out) if isinstance(span, SpanAnswer)]
    return (tree for tree in (answer.tree, *(span.tree for span in spans)) if tree is not None)


def leaves(answer: Answer) -> dict[str, TreeNode]:
    found: dict[str, TreeNode] = {}
    for tree in _trees(answer):
        for leaf in tree.conditions():
            # What cannot matter to the result may still matter to an amount.
            if leaf.id and leaf.basis != "document" and (leaf.id not in found or leaf.state == "to_check"):
                found[leaf.id] = leaf
    return found


def still_open(answer: Answer) -> list[str]:
    """The ids that the decision, or an answer that is still possible, waits on."""
    return list(dict.fromkeys(key for candidate in answer.answers for key in candidate.to_check))


def choose(answer: Answer, conditions: Mapping[str, Condition], told: Told) -> list[Condition]:
    """One condition, or several limits on one quantity. It is empty when nothing is left to ask."""
    wanted = set(still_open(answer)) - told.skipped
    askable = [condition for key, condition in conditions.items() if key in wanted]
    if not askable:
        return []
    passed_over = conditions.keys() - wanted
    limits = Counter(condition.limit.quantity for condition in askable if condition.limit)
    by_value = {name for name, count in limits.items() if count > 1} - told.measured

    def first_of(tree: TreeNode, clauses: Sequence[Clause]) -> tuple[str, ...]:
        return _first_question(as_graph(tree, conditions, clauses), tree, passed_over, by_value)

    chosen = first_of(answer.tree, answer.constraints) if answer.tree and answer.to_check else ()
    if not chosen:
        # Each answer has a best question of its own. The one that bears on the most answers is asked.
        spans = [span for span in answer.answers if isinstance(span, SpanAnswer)]
        waiting = Counter(key for span in spans for key in span.to_check)
        clauses = constraints(conditions[key] for key in leaves(answer) if key in conditions)
        best = [keys for span in spans if span.tree and (keys := first_of(span.tree, clauses))]
        chosen = max(
            best,
            key=lambda keys: (not conditions[keys[0]].opaque, sum(waiting[key] for key in keys)),
            default=(askable[0].id,),
        )
    limit = conditions[chosen[0]].limit
    if limit is not None and limit.quantity in by_value:
        return [other for other in askable if other.limit and other.limit.quantity == limit.quantity]
    return [conditions[key] for key in chosen]


def as_graph(
    tree: TreeNode, conditions: Mapping[str, Condition], clauses: Sequence[Clause]
) -> ConditionGraph:
    """The graph that a printed tree stands for."""
    nodes: dict[int, Node] = {}

    def rebuild(node: TreeNode) -> Node:
        if node.kind == "condition":
            # A definition that has a value of its own is printed as a condition.
            return conditions.get(node.id or "") or Condition(node.id or "", node.text)
        if id(node) not in nodes:
            nodes[id(node)] = Group(node.kind, tuple(map(rebuild, node.children)), node.k, node.id, node.text)
        return nodes[id(node)]

    graph = ConditionGraph.of(rebuild(tree))
    values = {leaf.id or "": leaf.value for leaf in tree.conditions() if leaf.value is not None}
    own = [clause for clause in clauses if clause.keys() <= graph.conditions.keys()]
    return replace(graph, values=values, constraints=own)


def _first_question(
    graph: ConditionGraph, tree: TreeNode, skipped: Collection[str], by_value: Collection[str]
) -> tuple[str, ...]:
    read = {leaf.id: leaf.probabilities or {} for leaf in tree.conditions()}
    states = {key: State(p["entailed"], p["contradicted"], p["unknown"]) for key, p in read.items()}
    budget = Budget(DEFAULT_BUDGET)
    try:
        abduction = abduce(graph, budget)
        chances = {key: chance_of_yes(states[key]) for key in abduction.to_check}
        return next_question(graph, abduction, chances, budget, skipped=skipped, by_value=by_value)
    except BudgetError:
        # The caller then takes the first that is open.
        return ()
