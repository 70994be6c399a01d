"""A Rulebook to a .rules file."""

import json
import re
from collections.abc import Iterator, Mapping

from neurosym.core.rulebook import Condition, Group, Node, Result, Rulebook, Schedule, walk
from neurosym.grammar.files.decoding import normalise
from neurosym.grammar.rules_file.limits import limit_notes
from neurosym.grammar.rules_file.syntax import VERSION, checksum, parse_entries

_INDENT = "  "
_HEADS = {"all": "all of", "any": "any of", "at_least": "at least {k} of", "not": "not"}
_LINE_NOTE = re.compile(r"  \{line (\d+)(?=[^{}\"]*\}$)")
_RESERVED = ("not", "answer", "answers")
# Text that could be taken for notes, or for the words around a condition.
_AMBIGUOUS = re.compile(r"\{|\[(?:\.\.\.|…)|(?:\.\.\.|…)\]")


def write_rules(rulebook: Rulebook) -> str:
    """Text that `parse_rules` reads back to an equal Rulebook."""
    header = [f"rules {VERSION}"]
    if source := rulebook.source:
        path = "" if source.path is None else _text(source.path)
        header.append(f"@source{path} {{sha256 {source.sha256}}}")
    body = [line for section in _sections(rulebook) if section for line in ("", *section)]
    body = [_with_page(line, rulebook.pages) for line in body] if rulebook.pages else body
    digest = checksum(parse_entries("\n".join(header + body)))
    return "\n".join([*header, f"@checksum: {digest}", *body, ""])


def _with_page(text: str, pages: Mapping[int, int]) -> str:
    match = _LINE_NOTE.search(text)
    page = match and pages.get(int(match[1]))
    return f"{text[: match.end()]}, page {page}{text[match.end() :]}" if match and page else text


def _sections(rulebook: Rulebook) -> Iterator[list[str]]:
    yield [f"@warning{_text(warning)}" for warning in rulebook.warnings]
    written: set[str] = set()
    for result in rulebook.results:
        own = [schedule for schedule in rulebook.schedules if schedule.result == result.id]
        yield [*_result(result, written), *(line for each in own for line in _schedule(each, 1, written))]
    for schedule in rulebook.schedules:
        if schedule.result is None:
            yield list(_schedule(schedule, 0, written))
    results = {result.id for result in rulebook.results}
    for node in walk(*rulebook.rules):
        if isinstance(node, Group) and node.id is not None and node.id not in results:
            head = f"define {_name(node.id)}{_text(node.text)}{_notes(node.line, node.doubt)}"
            yield [head, *_node(Group(node.kind, node.children, node.k), 1, written)]
    yield [f"@unread{_text(passage.text)}{_notes(passage.line)}" for passage in rulebook.unread]


def _result(result: Result, written: set[str]) -> Iterator[str]:
    yield f"result {_name(result.id)}{_text(result.text)}{_notes(result.line)}"
    if result.topic:
        yield f"{_INDENT}@topic{_text(result.topic)}"
    for warning in result.warnings:
        yield f"{_INDENT}@warning{_text(warning)}"
    yield from _node(result.rule, 1, written)


def _schedule(schedule: Schedule, depth: int, written: set[str]) -> Iterator[str]:
    yield f"{_INDENT * depth}answers{_text(schedule.text) if schedule.text else ''}"
    start = _INDENT * (depth + 1)
    if schedule.topic:
        yield f"{start}@topic{_text(schedule.topic)}"
    for offer in schedule.offers:
        yield f"{start}answer{_text(offer.text, offer.before, offer.after)}{_notes(offer.line)}"
        if offer.rule is not None:
            yield from _node(offer.rule, depth + 2, written)


def _node(node: Node, depth: int, written: set[str]) -> Iterator[str]:
    start = _INDENT * depth
    while isinstance(node, Group) and node.kind == "not" and node == Group("not", node.children):
        start, node = start + "not ", node.children[0]
    if isinstance(node, Condition) and node.id not in written:
        written.add(node.id)
        notes = _notes(node.line, node.doubt, *limit_notes(node), *["opaque"] * node.opaque)
        yield f"{start}{_name(node.id)}{_text(node.text, node.before, node.after)}{notes}"
    elif isinstance(node, Group) and node.id is None:
        text = _text(node.text) if node.text else ""
        yield f"{start}{_HEADS[node.kind].format(k=node.k)}{text}{_notes(node.line, node.doubt)}"
        for child in node.children:
            yield from _node(child, depth + 1, written)
    else:
        yield start + _name(node.id or "")


def _name(name: str) -> str:
    plain = re.fullmatch(r"\w[\w-]*", name) and name.lower() not in _RESERVED and normalise(name) == name
    return name if plain else _quote(name)


def _text(text: str, before: str = "", after: str = "") -> str:
    frame = [part for part in (before, after) if part]
    if all(map(_is_plain, (text, *frame))) and not re.search(r"[\[\]]|…$|^…", "\n".join(frame)):
        return ": " + " ".join(filter(None, (before and f"[{before} ...]", text, after and f"[... {after}]")))
    return " := " + " ".join(map(_quote, (before, text, after) if frame else (text,)))


def _is_plain(text: str) -> bool:
    return (
        bool(text) and text.isprintable() and text == normalise(text).strip() and not _AMBIGUOUS.search(text)
    )


def _quote(text: str) -> str:
    return json.dumps(text, ensure_ascii=not (text.isprintable() and normalise(text) == text))


def _notes(line: int | None, doubt: float = 0.0, *others: str) -> str:
    notes = [*([f"line {line}"] if line is not None else []), *others, *([f"doubt {doubt}"] if doubt else [])]
    return f"  {{{', '.join(notes)}}}" if notes else ""
