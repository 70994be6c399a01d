"""The clauses that an answer rests on, found in its JSON form."""

from collections.abc import Iterator, Mapping
from typing import Any

Node = Mapping[str, Any]
Json = Mapping[str, Any]

VALUE_WORDS = {True: "true", False: "false", None: "unknown"}


def result_holds(answer: Json) -> bool | None:
    """Under an exemption, a yes means that the result does not hold."""
    holds = {"yes": True, "no": False}.get(answer["decision"])
    return None if holds is None else holds != answer["result"]["negated"]


def uses(answer: Json) -> Iterator[tuple[Node, bool]]:
    """Each use of each node, with the value that helps the result to hold."""
    stack = [(answer["tree"], not answer["result"]["negated"])]
    while stack:
        node, wanted = stack.pop()
        yield node, wanted
        stack.extend(
            (child, wanted != (node["kind"] == "not")) for child in reversed(node.get("children", ()))
        )


def leaves(node: Node) -> list[Node]:
    return [leaf for child in node["children"] for leaf in leaves(child)] if "children" in node else [node]


def deciding(answer: Json) -> list[Node]:
    """The conditions that give a yes or a no its value, or that an open answer waits on. Each comes once."""
    if answer.get("decision") == "inquire":
        found = [leaf for leaf in leaves(answer["tree"]) if leaf["state"] == "to_check"]
    else:
        found = _carrying(answer["tree"]) if answer.get("decision") in ("yes", "no") else []
    return list({leaf["id"]: leaf for leaf in found}.values())


def carriers(group: Node) -> tuple[list[Node], int]:
    """The children whose values rise to a settled group, and how many of them it takes."""
    children = group["children"]
    if group["kind"] == "not":
        return [child for child in children if child["value"] is not None], 1
    k = group["k"] if group["kind"] == "at_least" else len(children) if group["kind"] == "all" else 1
    rising = [child for child in children if child["value"] == group["value"]]
    return rising, k if group["value"] else len(children) - k + 1


def place(item: Json) -> str:
    """Where a clause stands. A line means nothing to the reader of a file that has pages."""
    if item.get("page"):
        return f"page {item['page']}"
    return f"line {item['line']}" if item.get("line") else ""


def quote(condition: Node) -> str:
    where = f" ({where})" if (where := place(condition)) else ""
    return f"{condition['text'] or condition['id']}{where}: {VALUE_WORDS[condition['value']]}"


def _carrying(node: Node) -> list[Node]:
    if "children" not in node:
        return [node]
    rising, needed = carriers(node)
    if len(rising) < needed:
        # It was proved by cases, in which any known condition below may have a part.
        return [leaf for leaf in leaves(node) if leaf["value"] is not None]
    return [leaf for child in rising for leaf in _carrying(child)]
