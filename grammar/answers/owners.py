"""Which result an answer belongs to."""

from collections.abc import Sequence
from dataclasses import replace

from neurosym.core.rulebook import Condition, Node, Result, Schedule, conditions, walk
from neurosym.grammar import lexicon as lx
from neurosym.grammar.answers import lexicon as ax
from neurosym.grammar.answers.keywords import GENERAL, keys_of, keywords, mentions
from neurosym.grammar.answers.values import values
from neurosym.grammar.plain import is_negative

_PLAIN = GENERAL | keys_of(ax.PLAIN_HEADINGS | ax.PERIODIC | lx.CRITERIA_HEADINGS | {"check", "find"})
_ENTITLING = frozenset({"eligible", "entitled", "qualify", "get", "receive", "claim", "pay"})


class Owners:
    def __init__(self, results: Sequence[Result]) -> None:
        self._by_line: dict[int | None, list[tuple[Result, list[Condition]]]] = {}
        for result in results:
            leaves = conditions(result.rule)
            for line in {result.line, *(leaf.line for leaf in leaves)} - {None}:
                self._by_line.setdefault(line, []).append((result, [c for c in leaves if c.line == line]))
        defining = {node.id for result in results for node in walk(result.rule)}
        self._granting = [
            r
            for r in results
            if r.id not in defining and not (is_negative(r.text) or mentions(r.text, ax.SANCTIONS))
        ]

    def owned(self, schedule: Schedule) -> Schedule:
        """With its result. A lone answer leaves its conditions to a result read from its own sentence."""
        stating = self._stating(schedule)
        if stating is None or apart_from(stating, schedule) is None:
            owner = self._nearest(schedule, stating)
            return replace(schedule, result=owner.id if owner else None)
        if len(schedule.offers) == 1:
            schedule = replace(schedule, offers=(replace(schedule.offers[0], rule=None),))
        return replace(schedule, result=stating.id)

    def _stating(self, schedule: Schedule) -> Result | None:
        """The result that was read from the answer's own sentence."""
        offer = schedule.offers[0]
        for result, leaves in self._by_line.get(offer.line, ()):
            head = keywords(result.text) | {offer.text} if result.line == offer.line else frozenset()
            headed = bool(head) and (
                offer.text in result.text or head - {offer.text} <= keywords(offer.source)
            )
            if headed or any(leaf.text in offer.source for leaf in leaves):
                return result
        return None

    def _nearest(self, schedule: Schedule, stating: Result | None) -> Result | None:
        """Another result, whose section or subject the answer shares."""
        offer = schedule.offers[0]
        heading = _section(schedule.topic)
        said = keywords(f"{schedule.text} {offer.before} {offer.after}")
        # A sum is what a result gives. A time or a name may be about anything that the document mentions.
        is_sum = _has_sum(offer.text)
        rated = is_sum or len(schedule.offers) > 1
        ranked = []
        for result in self._granting:
            named, section = keywords(result.text), _section(result.topic)
            near = result.topic == schedule.topic
            shared = (named | section) & (heading | said) - GENERAL
            titled = keywords(result.topic.partition(" > ")[0]) & (heading | said) - GENERAL
            if result is stating or (is_sum and not near and _has_sum(result.text)):
                belongs = False
            elif near:
                belongs = rated or bool(shared or titled or not said - _PLAIN)
            elif heading:
                # Under a heading of its own, such as "Complaints", an answer must name the result.
                belongs = bool((named | section) & heading or (not section and rated))
            else:
                plain = rated or not said - _PLAIN or " > " in schedule.topic
                belongs = bool(shared) or (not section and bool(plain or titled))
            if belongs and apart_from(result, schedule) is not None:
                size = min(len(conditions(result.rule)), 4)
                score = 2 * near + len(named & (heading | said)) + size / 2 - bool(section and not near)
                score += bool(mentions(result.text, _ENTITLING))
                ranked.append((score, -abs((offer.line or 0) - (result.line or 0)), result))
        return max(ranked, key=lambda each: each[:2])[2] if ranked else None


def _has_sum(text: str) -> bool:
    return any(value.kind in ("money", "share") for value in values(text))


def _section(topic: str) -> frozenset[str]:
    """What the headings under the title add to it."""
    title, _, below = topic.partition(" > ")
    return keywords(below) - keywords(title) - _PLAIN


def apart_from(result: Result, schedule: Schedule) -> Result | None:
    """The result without the conditions that only choose among its answers. None if it has no others."""
    if len(schedule.offers) < 2:
        return result
    common = set.intersection(
        *({c.text for c in conditions(offer.rule)} if offer.rule else set() for offer in schedule.offers)
    )
    choosing: dict[int | None, list[str]] = {}
    for offer in schedule.offers:
        if offer.rule is not None and offer.line is not None:
            own = {condition.text for condition in conditions(offer.rule)} - common
            choosing.setdefault(offer.line, []).extend([offer.text, *own])

    def pruned(node: Node) -> Node | None:
        if isinstance(node, Condition):
            # A result that was read from an answer's sentence may have a condition from its heading.
            texts = choosing.get(node.line) or choosing.get(result.line, [])
            return None if any(text in node.text or node.text in text for text in texts) else node
        if node.id is not None or node.kind == "at_least":
            return node
        children = tuple(child for child in map(pruned, node.children) if child is not None)
        if len(children) == 1 and node.kind != "not" and len(node.children) > 1:
            return children[0]
        return replace(node, children=children) if children else None

    rule = pruned(result.rule)
    return None if rule is None else result if rule == result.rule else replace(result, rule=rule)
