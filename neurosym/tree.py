"""The condition tree of an answer."""

from collections.abc import Collection, Mapping

from neurosym.core.answer import ConditionState, TreeNode
from neurosym.core.graph import ConditionGraph
from neurosym.core.reading import State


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
        )
    return nodes[graph.root]


def _state_name(value: bool | None, asked: bool) -> ConditionState:
    if value is None:
        return "to_check" if asked else "implied"
    return "entailed" if value else "contradicted"
