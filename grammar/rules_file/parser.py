"""A .rules file to a Rulebook."""

import re
from dataclasses import dataclass, field, replace
from typing import cast

from neurosym.core.document import Source
from neurosym.core.limits import MAX_DEPTH, MAX_TREE_NODES
from neurosym.core.quantity import separate
from neurosym.core.rulebook import (
    Condition,
    Group,
    GroupKind,
    Node,
    Offer,
    Passage,
    Result,
    Rulebook,
    Schedule,
    walk,
)
from neurosym.grammar.files.decoding import check_text
from neurosym.grammar.rules_file.errors import Place
from neurosym.grammar.rules_file.limits import read_limit
from neurosym.grammar.rules_file.names import definitions
from neurosym.grammar.rules_file.syntax import (
    HEADER,
    Entry,
    checksum,
    descend,
    parse_entries,
    significant_lines,
)

_GROUPS = ("all", "any", "at_least", "not")
_OUTERMOST = ("result", "define", "answer", "answers", "@source", "@checksum", "@warning", "@unread")
_INSIDE = {
    "result": ("named", *_GROUPS, "answer", "answers", "@topic", "@warning"),
    "answers": ("answer", "@topic"),
    **dict.fromkeys(("define", "answer", *_GROUPS), ("named", *_GROUPS)),
}
_NOTES = {
    "named": ("line", "doubt", "limit", "quantity", "wording", "no limit", "opaque"),
    "result": ("line",),
    "answer": ("line",),
    "@unread": ("line",),
    "@source": ("sha256",),
    **dict.fromkeys(("define", *_GROUPS), ("line", "doubt")),
}
_STATEMENT = re.compile(r"^[ \t]*(?:result[ \t]+[\w\"-]+:|@checksum)", re.MULTILINE)


def is_rules(text: str, name: str = "") -> bool:
    """Whether the text is in the .rules format, by its file's extension or else by its first line."""
    if name.lower().endswith(".rules"):
        return True
    first = next(significant_lines(text[:100_000]), None)
    if first is None:
        return False
    header = HEADER.fullmatch(first.source)
    if header and first.source.lstrip().startswith("rules") and not name:
        return True
    return bool((header or _STATEMENT.match(first.source)) and _STATEMENT.search(text))


def parse_rules(text: str, name: str = "") -> Rulebook:
    """Read a .rules file. `name` is for messages.

    >>> parse_rules("rules 1\\nresult pass: You get a pass\\n  blind: You are blind").results[0].rule.line
    3
    """
    check_text(text, name)
    entries = parse_entries(text, name)
    _check_places(entries)
    recorded, source = _only(entries, "@checksum"), _only(entries, "@source")
    builder = _Builder(
        hand_written=not (recorded or source), edited=not recorded or recorded.text != checksum(entries)
    )
    builder.build(list(definitions(entries).values()))
    results = tuple(builder.results[entry.name] for entry in entries if entry.kind == "result")
    schedules = [
        schedule
        for entry in entries
        if entry.kind == "result"
        for schedule in builder.schedules(entry.children, entry.name)
    ] + builder.schedules(entries, None)
    if not results and not schedules and builder.edited:
        place = entries[0].place if entries else next(significant_lines(text, name))
        raise place.error("There is no result. Add one, as in 'result grant: You can get the grant'.")
    used = {node.id for node in walk(*Rulebook(results, schedules=tuple(schedules)).rules)}
    unused = [
        f"The definition '{entry.name}' in line {entry.place.line} is used by no result."
        for entry in entries
        if entry.kind == "define" and entry.name not in used
    ]
    return Rulebook(
        results,
        tuple(Passage(entry.text, builder.line(entry)) for entry in entries if entry.kind == "@unread"),
        _source(source) if source else None,
        (*_texts(entries, "@warning"), *builder.warnings, *unused),
        tuple(schedules),
        pages=builder.pages,
    )


def as_group(result: Result) -> Group:
    """What a result's name stands for in another rule."""
    rule = result.rule
    if not isinstance(rule, Group) or rule.id is not None or rule.kind == "not":
        rule = Group("all", (rule,))
    return replace(rule, id=result.id, text=result.text, line=result.line)


def _check_places(entries: list[Entry]) -> None:
    """Refuse a line that is well formed but stands where it cannot."""
    for entry in entries:
        if entry.kind not in _OUTERMOST:
            raise entry.place.error(
                f"Expected one of {', '.join(_OUTERMOST)} here. Indent conditions under their result."
            )
    for _, entry in descend(entries):
        is_reference = entry.kind == "named" and entry.texts is None
        for name, note in entry.notes.items():
            if is_reference or ("line" if name == "page" else name) not in _NOTES.get(entry.kind, ()):
                raise note.place.error(f"The note '{name}' does not belong on this line.")
        if entry.kind in ("result", "define", "named") and not (is_reference or entry.texts):
            raise entry.place.error(f"'{entry.name}' needs its text, after a colon.")
        if entry.kind == "answer" and not entry.texts:
            raise entry.place.error("An answer needs its text, as in 'answer: £240'.")
        for child in entry.children:
            if entry.kind not in _INSIDE:
                raise child.place.error(
                    "Only a result, a definition, an answer or a group has lines under it. "
                    "To name a group, write 'define name: text' at the left margin."
                )
            if child.kind not in _INSIDE[entry.kind]:
                raise child.place.error(
                    f"'{child.name or child.kind}' cannot stand here. Check its spelling and indentation."
                )


def _only(entries: list[Entry], kind: str) -> Entry | None:
    found = [entry for entry in entries if entry.kind == kind]
    if len(found) > 1:
        raise found[1].place.error(f"'{kind}' is given twice.")
    return found[0] if found else None


def _texts(entries: list[Entry], kind: str) -> tuple[str, ...]:
    return tuple(entry.text for entry in entries if entry.kind == kind)


def _source(entry: Entry) -> Source:
    if "sha256" not in entry.notes:
        raise entry.place.error("'@source' needs the note {sha256 ...}, which 'neurosym read' writes.")
    return Source(entry.text if entry.texts else None, entry.notes["sha256"].value)


@dataclass(frozen=True)
class _Built:
    """A node, with its nesting and its number of nodes once every name in it is expanded."""

    node: Node
    depth: int = 0
    size: int = 1


@dataclass
class _Builder:
    hand_written: bool
    edited: bool
    named: dict[str, _Built] = field(default_factory=dict)
    results: dict[str, Result] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    pages: dict[int, int] = field(default_factory=dict)

    def build(self, named: list[Entry]) -> None:
        """`named` has each name after those that it uses."""
        leaves = sorted((entry for entry in named if entry.kind == "named"), key=lambda each: each.place.line)
        conditions = list(map(self._condition, leaves))
        for condition in separate(conditions) if self.edited else conditions:
            self.named[condition.id] = _Built(condition)
        for entry in named:
            if entry.kind != "named":
                self._define(entry)

    def schedules(self, entries: list[Entry], result: str | None) -> list[Schedule]:
        """The answers that stand under no `answers` line are alternatives to each other."""
        loose = self._offers(entries)
        found = [Schedule(loose, result=result)] if loose else []
        for entry in entries:
            if entry.kind == "answers":
                if not (offers := self._offers(entry.children)):
                    raise entry.place.error("'answers' is empty. Indent at least one 'answer: ...' under it.")
                topic = _only(entry.children, "@topic")
                found.append(Schedule(offers, entry.text, topic.text if topic else "", result))
        return found

    def _offers(self, entries: list[Entry]) -> tuple[Offer, ...]:
        offers = []
        for entry in entries:
            if entry.kind == "answer":
                before, text, after = entry.framed()
                rule = self._body(entry).node if entry.children else None
                offers.append(Offer(text, before, after, self.line(entry), rule))
        return tuple(offers)

    def _body(self, entry: Entry) -> _Built:
        parts = entry.conditions
        return self._node(parts[0]) if len(parts) == 1 else self._group(entry, "all", parts)

    def _define(self, entry: Entry) -> None:
        parts, line, body = entry.conditions, self.line(entry), self._body(entry)
        if entry.kind == "result":
            topic = _only(entry.children, "@topic")
            warnings = _texts(entry.children, "@warning")
            result = Result(entry.name, entry.text, body.node, line, topic.text if topic else "", warnings)
            self.results[entry.name] = result
            self.named[entry.name] = _Built(as_group(result), body.depth + 1, body.size + 1)
            return
        if body.node.id is not None or (len(parts) == 1 and body.node.text):
            body = _joined(Group("all", ()), [body], entry.place)
        doubt = self._doubt(entry) or body.node.doubt
        node = replace(body.node, id=entry.name, text=entry.text, line=line, doubt=doubt)
        self.named[entry.name] = replace(body, node=node)

    def line(self, entry: Entry) -> int | None:
        note = entry.notes.get("line")
        line = int(note.value) if note else entry.place.line if self.hand_written else None
        if line is not None and (page := entry.notes.get("page")):
            self.pages[line] = int(page.value)
        return line

    def _doubt(self, entry: Entry) -> float:
        note = entry.notes.get("doubt")
        if note and float(note.value) > 1:
            raise note.place.error("A doubt is a probability, from 0 to 1.")
        return float(note.value) if note and not self.edited else 0.0

    def _condition(self, entry: Entry) -> Condition:
        before, text, after = entry.framed()
        opaque = "opaque" in entry.notes
        condition = Condition(
            entry.name, text, before, after, self.line(entry), None, opaque, self._doubt(entry)
        )
        limit, warning = read_limit(entry, condition)
        if warning:
            self.warnings.append(warning)
        return replace(condition, limit=limit)

    def _node(self, entry: Entry) -> _Built:
        if entry.kind == "named":
            built = self.named[entry.name]
        else:
            built = self._group(entry, cast(GroupKind, entry.kind), entry.children)
        for _ in range(entry.nots):
            built = _joined(Group("not", ()), [built], entry.place)
        return built

    def _group(self, entry: Entry, kind: GroupKind, parts: list[Entry]) -> _Built:
        if not parts:
            subject = f"'{entry.name}'" if entry.name else "This group"
            raise entry.place.error(f"{subject} is empty. Indent at least one condition under it.")
        if kind == "not" and len(parts) > 1:
            raise entry.place.error("'not' takes one line under it. Write 'not any of' or 'not all of'.")
        if entry.k is not None and not 1 <= entry.k <= len(parts):
            raise entry.place.error(
                f"The number must be from 1 to {len(parts)}, the number of lines in the group."
            )
        text = entry.text if entry.kind in _GROUPS else ""
        group = Group(kind, (), entry.k, None, text, self.line(entry), self._doubt(entry))
        return _joined(group, [self._node(part) for part in parts], entry.place)


def _joined(group: Group, parts: list[_Built], place: Place) -> _Built:
    depth, size = 1 + max(part.depth for part in parts), 1 + sum(part.size for part in parts)
    if depth > MAX_DEPTH:
        raise place.error(f"The rules are nested more than {MAX_DEPTH} deep, counting their definitions.")
    if size > MAX_TREE_NODES:
        raise place.error(
            f"With its definitions written out, this has over {MAX_TREE_NODES:,} conditions and groups."
        )
    return _Built(replace(group, children=tuple(part.node for part in parts)), depth, size)
