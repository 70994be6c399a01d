"""An answer's tree or a whole reading, for other programs."""

import json
import textwrap
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, get_args

import networkx as nx

from neurosym.core.answer import Answer, TreeNode
from neurosym.core.errors import InputError
from neurosym.core.graph import Clause, ConditionGraph
from neurosym.core.rulebook import Node, Rulebook
from neurosym.report.console import clean, group_name
from neurosym.solvers.dimacs import dimacs
from neurosym.tree import rule_of

Format = Literal["dot", "node-link", "dimacs"]
FORMATS: tuple[Format, ...] = get_args(Format)

_FILLS = {True: "palegreen", False: "lightpink", None: "white"}
_LABEL_WIDTH = 36


def export(format: Format, subject: Answer | Rulebook, constraints: Sequence[Clause] = ()) -> str:
    """Write DOT, node-link JSON or DIMACS. `constraints` is for a rulebook: answers have theirs."""
    if format not in FORMATS:
        raise InputError(f"There is no export format '{format}'. Choose from: {', '.join(FORMATS)}.")
    if isinstance(subject, Answer):
        graph, drawing = _from_answer(subject)
    else:
        graph, drawing = _from_rulebook(subject, constraints)
    if format == "dimacs":
        return dimacs(graph, {result["id"]: result["root"] for result in drawing.graph["results"]})
    if format == "dot":
        return _dot(drawing)
    return json.dumps(nx.node_link_data(drawing, edges="edges"), ensure_ascii=False, indent=2) + "\n"


def _from_answer(answer: Answer) -> tuple[ConditionGraph, nx.MultiDiGraph]:
    if answer.tree is None or answer.result is None:
        raise InputError("There is no tree to export, because no result in the rules answers the question.")
    made: dict[int, tuple[TreeNode, Node]] = {}
    rule = rule_of(answer.tree, made)
    details = {
        id(source): {"value": node.value} if node.children else node.to_dict()
        for node, source in made.values()
    }
    values = {node.id: node.value for node in answer.tree.conditions() if node.id and node.value is not None}
    graph = replace(ConditionGraph.of(rule), values=values, constraints=answer.constraints)
    drawing = _drawing(graph)
    for key, vertex in graph.vertices.items():
        drawing.nodes[key].update(details[id(vertex.source)])
    result = answer.result
    drawing.graph["decision"] = answer.decision
    drawing.graph["results"] = [
        {"id": result.id, "text": result.text, "root": graph.root, "negated": result.negated}
    ]
    return graph, drawing


def _from_rulebook(
    rulebook: Rulebook, constraints: Sequence[Clause]
) -> tuple[ConditionGraph, nx.MultiDiGraph]:
    if not rulebook.results:
        raise InputError("There is nothing to export, because no rules were found.")
    graph = replace(ConditionGraph.of(*(result.rule for result in rulebook.results)), constraints=constraints)
    keys = {id(vertex.source): key for key, vertex in graph.vertices.items()}
    drawing = _drawing(graph)
    drawing.graph["results"] = [
        {"id": result.id, "text": result.text, "root": result.rule.id or keys[id(result.rule)]}
        for result in rulebook.results
    ]
    return graph, drawing


def _drawing(graph: ConditionGraph) -> nx.MultiDiGraph:
    """A multigraph, because a child that is listed twice counts twice in `at_least`."""
    drawing: nx.MultiDiGraph = nx.MultiDiGraph(constraints=[dict(clause) for clause in graph.constraints])
    for key, vertex in graph.vertices.items():
        drawing.add_node(key, kind=vertex.kind, text=vertex.source.text, line=vertex.source.line)
        if vertex.kind == "at_least":
            drawing.nodes[key]["k"] = vertex.threshold
        for position, child in enumerate(vertex.children):
            drawing.add_edge(key, child, position=position)
    return drawing


def _dot(drawing: nx.MultiDiGraph) -> str:
    lines = ["digraph conditions {", "  rankdir=LR;", '  node [style=filled, fillcolor="white"];']
    for result in drawing.graph["results"]:
        name = _name(f"result {result['id']}")
        title = _quoted("Answer is yes if this fails:" if result.get("negated") else "", result["text"])
        lines += [f"  {name} [shape=note, label={title}];", f"  {name} -> {_name(result['root'])};"]
    for key, node in drawing.nodes(data=True):
        value, leaf = node.get("value"), node["kind"] == "condition"
        status = node.get("state", "").replace("_", " ") if value is None else str(value).lower()
        heading = f"({key})" if leaf else group_name(node["kind"], node.get("k"))
        label = _quoted(node["text"], heading, f"[{status}]" if status else "")
        fill = "khaki" if node.get("state") == "to_check" else _FILLS[value]
        lines.append(
            f'  {_name(key)} [shape={"box" if leaf else "ellipse"}, fillcolor="{fill}", label={label}];'
        )
    lines += [f"  {_name(parent)} -> {_name(child)};" for parent, child in drawing.edges()]
    return "\n".join([*lines, "}\n"])


def _name(key: str) -> str:
    return json.dumps(key, ensure_ascii=False)


def _quoted(*paragraphs: str) -> str:
    rows = [row for paragraph in paragraphs for row in textwrap.wrap(clean(paragraph), _LABEL_WIDTH)]
    escaped = (row.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for row in rows)
    return '"' + "\\n".join(escaped) + '"'
