"""The condition tree of an answer."""

from collections.abc import Collection, Mapping

from neurosym.core.answer import ConditionState, TreeNode
from neurosym.core.graph import ConditionGraph
from neurosym.core.reading import State
from neurosym.core.rulebook import Condition, Group, Node


def build_tree(
    graph: ConditionGraph,
    states: Mapping[str, State],
    values: Mapping[str, bool | None],
    to_check: Collection[str] = (),
) -> TreeNode:
    asked = set(to_check)
    nodes: dict[str, TreeNode] = {}
    for key, vertex in graph.vertices.items():
        source, value = vertex.source, values.get(key)
        if vertex.children:
            k = vertex.threshold if vertex.kind == "at_least" else None
            children = tuple(nodes[child] for child in vertex.children)
            nodes[key] = TreeNode(vertex.kind, value, children, k, source.id, source.text, source.line)
            continue
        state = states.get(key, State())
        derived = value is not None and state.value is None
        nodes[key] = TreeNode(
            "condition",
            value,
            id=key,
            text=source.text,
            line=source.line,
            statement=graph.conditions[key].statement,
            state=_state_name(value, key in asked),
            probabilities={
                "entailed": round(float(state.entailed), 4),
                "contradicted": round(float(state.contradicted), 4),
                "unknown": round(float(state.unknown), 4),
            },
            basis="constraint" if derived else state.basis,
            evidence="" if derived else state.evidence,
            quantity=limit.quantity if (limit := graph.conditions[key].limit) else None,
        )
    return nodes[graph.root]


def rule_of(tree: TreeNode, made: dict[int, tuple[TreeNode, Node]] | None = None) -> Node:
    """The rule that a tree shows. `made` gets each node with its rule, by the node's identity."""
    made = {} if made is None else made
    if id(tree) not in made:
        if tree.kind == "condition":
            made[id(tree)] = tree, Condition(tree.id or "", tree.text, line=tree.line)
        else:
            children = tuple(rule_of(child, made) for child in tree.children)
            made[id(tree)] = tree, Group(tree.kind, children, tree.k, tree.id, tree.text, tree.line)
    return made[id(tree)][1]


def _state_name(value: bool | None, asked: bool) -> ConditionState:
    if value is None:
        return "to_check" if asked else "implied"
    return "entailed" if value else "contradicted"
