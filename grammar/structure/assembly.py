"""Builds the Rulebook that a choice of structure describes."""

from neurosym.core.errors import InputError
from neurosym.core.limits import MAX_DEPTH, MAX_SENTENCE_WORDS
from neurosym.core.outline import Candidate, Outline, Provision, Structure
from neurosym.core.rulebook import (
    Condition,
    Group,
    GroupKind,
    Node,
    Passage,
    Result,
    Rulebook,
    conditions,
    negate,
)
from neurosym.grammar import lexicon as lx
from neurosym.grammar.quantities import find_limit
from neurosym.grammar.statements import affirm, canonical
from neurosym.grammar.structure.linking import link
from neurosym.grammar.structure.third_parties import of_third_parties
from neurosym.grammar.structure.traits import has_cue, is_bare_demand, is_requirement, pointers, scope
from neurosym.grammar.structure.waivers import waived
from neurosym.grammar.topics import content, grants, is_term, names_criteria, term, topic
from neurosym.grammar.words import phrase_at, tokenize


def assemble(outline: Outline, structure: Structure) -> Rulebook:
    members: dict[Provision, list[Provision]] = {}
    for provision in outline.provisions:
        placement = structure.placements[provision]
        if placement.role != "optional":
            for anchor in placement.anchors:
                members.setdefault(anchor, []).append(provision)
    builder = _Builder(outline, structure)
    results = [
        result for anchor, own in members.items() if (result := builder.result(anchor, own)) is not None
    ]
    used = {provision for own in members.values() for provision in own if provision in builder.used}
    unread = [passage for p in outline.provisions if p not in used for passage in _passages(p)]
    unread += [Passage(block.text, block.line) for block in outline.document.blocks if block.kind == "row"]
    read = {part.span.line for p in used for part in p.body.walk()}
    unread = [passage for passage in unread if passage.line not in read or passage.text not in builder.texts]
    unread = sorted(dict.fromkeys(unread), key=lambda passage: passage.line or 0)
    glossed = {
        result.id for result in results if result.text.lower().removeprefix("it is ") in outline.glossary
    }
    linked = link([*results, *of_third_parties(results)], glossed)
    for result in linked:
        if _depth(result.rule) > MAX_DEPTH:
            raise InputError(
                f"The rule on line {result.line} nests its conditions more than {MAX_DEPTH} deep."
            )
    overlong = [
        f"The sentence on line {p.body.span.line} has over {MAX_SENTENCE_WORDS} words, and was not split."
        for p in outline.provisions
        if len(p.body.text.split()) > MAX_SENTENCE_WORDS
    ]
    return Rulebook(linked, tuple(unread), warnings=(*outline.document.warnings, *overlong))


def _depth(node: Node) -> int:
    return 1 + max(map(_depth, node.children)) if isinstance(node, Group) else 1


def _passages(provision: Provision) -> list[Passage]:
    items = [part for part in provision.body.walk() if part.cue == "item"]
    return [Passage(part.text, part.span.line) for part in [provision.body, *items] if part.text]


class _Builder:
    """Until they are linked, conditions and results have their canonical statements for ids."""

    def __init__(self, outline: Outline, structure: Structure) -> None:
        self.outline, self.structure = outline, structure
        self.used: set[Provision] = set()
        self.texts: set[str] = set()
        # For a condition, what sets it aside, and whether the condition is an exclusion.
        self.waivers: dict[Candidate, list[tuple[Node, bool]]] = {}
        # The fullest rule so far, which is what "the requirements above" means.
        self.longest: Node | None = None
        # A text's title is often no higher a heading than the ones that follow it.
        self.title = [block.text for block in outline.document.blocks[:1] if block.kind == "heading"]

    def result(self, anchor: Provision, members: list[Provision]) -> Result | None:
        routes, common = self._routes(members)
        pointing = [part for p in members for part in pointers(p)]
        listed = any(
            p.form == "criteria" or (p is not anchor and not self.structure.placements[p].negated)
            for p in self.used.intersection(members)
        )
        if pointing and not listed and self.longest and "above" in pointing[0].text.lower():
            common.append(self.longest)
        elif pointing and not listed:
            # It points at requirements that were not found, and they are not to be dropped.
            common.append(self.condition(pointing[0], opaque=True))
        elif not routes and not common:
            return None
        self.used.update(
            p for p in members if p.body.parts and all(part.cue == "pointer" for part in p.body.parts)
        )
        ways = [_group("any", [_group("all", route) for route in routes])] if routes else []
        rule = _group("all", ways + common)
        if self.longest is None or len(conditions(rule)) > len(conditions(self.longest)):
            self.longest = rule
        text = _result_text(anchor, anchor in self.used)
        return Result(
            f"result {text} {anchor.body.span.block} {anchor.body.span.start}",
            text,
            rule,
            anchor.body.span.line,
            " > ".join(
                dict.fromkeys(
                    [
                        *self.title,
                        *anchor.headings,
                        *(
                            [anchor.head]
                            if is_bare_demand(anchor) and not anchor.headings and anchor.head
                            else []
                        ),
                    ]
                )
            ),
            tuple(dict.fromkeys(warning for p in members if p in self.used for warning in _discretion(p))),
        )

    def _routes(self, members: list[Provision]) -> tuple[list[list[Node]], list[Node]]:
        """What each way to the result needs, and what all of them need."""
        routes: list[list[Node]] = []
        common: list[Node] = []
        way: Provision | None = None
        # Where the last provision went, and whether an exception excuses it or takes it back.
        last, excusable = common, True
        for provision in self._without_waivers(members):
            placement = self.structure.placements[provision]
            node = self.node(provision.body)
            if placement.role == "way":
                way = provision
                routes.append([])
            if node is None:
                continue
            self.used.add(provision)
            if placement.role == "exception":
                before = [last.pop()] if last else []
                excuses = bool(before) and excusable
                last.append(
                    _group("any", [*before, node]) if excuses else _group("all", [*before, negate(node)])
                )
                continue
            own = placement.role == "way" or (not placement.negated and _completes(provision, way))
            last, excusable = (
                routes[-1] if own else common,
                placement.role != "way" or is_requirement(provision),
            )
            last.append(negate(node) if placement.negated else node)
        return [route for route in routes if route], common

    def _without_waivers(self, members: list[Provision]) -> list[Provision]:
        """Set aside the exceptions that name one condition, for `node` to put in at that condition."""
        rest: list[Provision] = []
        for provision in members:
            excepts = self.structure.placements[provision].role == "exception"
            found = waived(provision, rest) if excepts else None
            if found and (node := self.node(provision.body)) is not None:
                self.used.add(provision)
                self.waivers.setdefault(found[1], []).append(
                    (node, self.structure.placements[found[0]].negated)
                )
            else:
                rest.append(provision)
        return rest

    def node(self, candidate: Candidate) -> Node | None:
        node = self._chosen(candidate)
        # A waiver may name one side of a conjunction that was taken whole.
        whole = self.structure.choices[candidate].type == "required"
        for part in candidate.walk() if whole else [candidate]:
            for waiver, excludes in self.waivers.pop(part, []):
                if node is not None:
                    node = (
                        _group("all", [node, negate(waiver)]) if excludes else _group("any", [node, waiver])
                    )
        return node

    def _chosen(self, candidate: Candidate) -> Node | None:
        choice = self.structure.choices[candidate]
        if choice.type == "optional":
            return None
        node: Node
        if choice.type == "required" or not candidate.parts:
            if not candidate.text:
                return None
            node = self.condition(
                candidate, candidate.cue == "citation" or not content(candidate.statement), choice.doubt
            )
        else:
            children = [child for part in candidate.parts if (child := self.node(part)) is not None]
            if not children:
                return None
            if candidate.k is not None and candidate.k < len(children):
                node = Group("at_least", tuple(children), candidate.k, line=candidate.span.line)
            elif candidate.k is not None:
                # A list that is shorter than its count has lost an item, which no one can be assumed to meet.
                lost = [self.condition(candidate, opaque=True)] if candidate.k > len(children) else []
                node = _group("all", children + list(lost))
            else:
                node = _group(choice.type, children, choice.doubt, candidate)
        return negate(node) if choice.negated else node

    def condition(self, candidate: Candidate, opaque: bool = False, doubt: float = 0.0) -> Condition:
        self.texts.add(candidate.text)
        statement = candidate.statement
        after = candidate.after
        for name, meaning in self.outline.glossary.items():
            # A condition that is no more than the term is linked to its definition instead.
            if term(name) == term(statement) and is_term(name):
                break
            bare = name.removeprefix("a ").removeprefix("an ").removeprefix("the ")
            bare = bare if bare in statement.lower() else bare.removesuffix("s")
            if f" {bare} " in f" {statement.lower()} " and len(meaning) < 150 and meaning not in statement:
                after = f"{after} ({bare}: {meaning})".strip()
                break
        key = canonical(statement)
        limit = None if opaque else find_limit(statement)
        if limit is None and (affirmed := affirm(key))[1]:
            key = f"not {affirmed[0]}"
        return Condition(
            key, candidate.text, candidate.before, after, candidate.span.line, limit, opaque, doubt, candidate
        )


def _completes(requirement: Provision, way: Provision | None) -> bool:
    """Whether it belongs to one way alone: it is the list that the way announced, or goes on from it."""
    if way is None or requirement.section != way.section or not is_requirement(requirement):
        return False
    return bool(pointers(way)) or (is_requirement(way) and way.link != "or") or has_cue(way, "heading")


def _group(
    kind: GroupKind, children: list[Node], doubt: float = 0.0, origin: Candidate | None = None
) -> Node:
    if len(children) == 1:
        return children[0]
    flat: list[Node] = []
    for child in children:
        merges = isinstance(child, Group) and child.kind == kind and not child.doubt and not doubt
        flat += child.children if merges and isinstance(child, Group) else [child]
    return Group(kind, tuple(flat), doubt=doubt, origin=origin)


def _result_text(anchor: Provision, own: bool) -> str:
    """`own` says that the anchor sets conditions itself."""
    unnamed = anchor.form == "criteria" or not anchor.head
    if own:
        unnamed = unnamed or is_bare_demand(anchor)
        unnamed = unnamed or (
            anchor.form == "statement"
            and any(map(names_criteria, anchor.headings[-1:]))
            and not grants(anchor.head)
        )
    text = "You are eligible" if unnamed else anchor.head[0].upper() + anchor.head[1:]
    name = anchor.head if unnamed and anchor.form == "criteria" and topic(anchor.head) else scope(anchor)
    return f"{text} ({name})" if name and not topic(text) and anchor.form != "definition" else text


def _discretion(provision: Provision) -> list[str]:
    words = tokenize(provision.head if provision.form != "criteria" else provision.body.text)
    return [
        f'The rule on line {provision.body.span.line} says "{" ".join(w.low for w in words[i : i + size])}", '
        "so meeting its conditions may not be enough, and exceptions may be made."
        for i in range(len(words))
        if (size := phrase_at(words, i, lx.DISCRETION)) and not (words[i].text == "May" and i)
    ][:1]
