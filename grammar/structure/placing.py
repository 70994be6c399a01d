"""Gives each provision its place: the result that it belongs to, and what it is to that result."""

from collections.abc import Sequence

from neurosym.core.outline import Placement, Provision, Role
from neurosym.grammar.prose.lists import find_quantifier
from neurosym.grammar.structure import traits
from neurosym.grammar.structure.families import Family, gather
from neurosym.grammar.structure.selection import definitions, select
from neurosym.grammar.structure.traits import is_denial, is_requirement
from neurosym.grammar.structure.waivers import waived
from neurosym.grammar.topics import benefits, grants
from neurosym.grammar.words import tokenize

# Only this many of a result's provisions on either side bear on the role of one.
_NEIGHBOURS = 20


def place(provisions: Sequence[Provision], kept: Sequence[Provision]) -> dict[Provision, Placement]:
    """`kept` are the provisions in which the cues found a condition."""
    defining = definitions(kept)
    homes = gather(provisions, select(provisions, kept, defining), defining)
    placements = {provision: Placement("optional") for provision in provisions}
    for family in {id(found[0]): found[0] for found in homes.values()}.values():
        members = [member for member in family.members if member in homes]
        for i, provision in enumerate(members):
            if homes[provision][0] is family:
                role, negated = _role(
                    provision, members[max(0, i - _NEIGHBOURS) : i], members[i + 1 : i + _NEIGHBOURS], family
                )
                placements[provision] = Placement(role, tuple(f.anchor for f in homes[provision]), negated)
    return placements


def _role(
    provision: Provision, earlier: list[Provision], later: list[Provision], family: Family
) -> tuple[Role, bool]:
    """Its role, and whether it counts against the result."""
    anchor = family.anchor
    # A list of exclusions that stands alone is still read as "you are eligible unless".
    negative = is_denial(anchor) and anchor.form != "criteria"

    def opposes(other: Provision) -> bool:
        if other.form == "criteria" and "exempt" not in other.head.lower():
            return is_denial(other) and not (negative and other.headings == anchor.headings)
        if traits.is_retraction(other):
            return other is not anchor
        return not traits.is_bare_demand(other) and is_denial(other) != negative

    if waived(provision, earlier) and not traits.is_duty_result(anchor) and not traits.pointers(provision):
        return "exception", False
    if earlier and traits.is_retraction(provision):
        waives = (
            traits.is_bare_demand(earlier[-1])
            or opposes(earlier[-1])
            or "requirement" in provision.head.lower()
        )
        if waives:
            return "exception", False
    if opposes(provision):
        return "requirement", True
    if earlier and provision.link == "still":
        if earlier[-1].section != provision.section:
            return "way", False
        return ("exception" if opposes(earlier[-1]) or is_requirement(earlier[-1]) else "optional"), False
    before, after = ([other for other in side if not opposes(other)] for side in (earlier, later))
    others = before + after
    if provision.link == "or" or _is_route(provision, others) or _has_rival(provision, before, after):
        return "way", False
    general = provision.form == "statement" and not grants(provision.head) and not benefits(provision.head)
    if is_requirement(provision) or general or traits.states_scope(provision):
        return "requirement", False
    narrows = provision.link == "only" and not all(map(is_requirement, others))
    only_points = all(part.cue in {"pointer", "phrase", "noun"} for part in provision.body.parts)
    lists_routes = only_points and any(
        _is_route(other, [provision, *(p for p in others if p is not other)]) for other in others
    )
    return ("requirement" if narrows or lists_routes else "way"), False


def _has_rival(provision: Provision, before: list[Provision], after: list[Provision]) -> bool:
    """Whether "or" or "you can also get it if" makes these requirements only one way among others."""
    if after and after[0].link == "or":
        return True
    rival = next((other for other in after if not is_requirement(other)), None)
    if rival is None or before or rival.link not in {"also", "still", "or"}:
        return False
    return rival.link != "still" or (rival.section != provision.section and not waived(rival, [provision]))


def _is_route(provision: Provision, others: list[Provision]) -> bool:
    """Whether it is one of several lists after "you must meet one of these routes"."""
    lists = [other for other in others if other.form == "criteria"]
    if provision.form != "criteria" or not lists or any(p.link == "and" for p in (provision, *lists)):
        return False
    if sum(bool(traits.pointers(other)) and other.form != "criteria" for other in others) > len(lists):
        # Each list has a sentence of its own that announces it.
        return False
    quantifiers = [
        find_quantifier(tokenize(pointer.text)) for other in others for pointer in traits.pointers(other)
    ]
    return any(quantifier is not None and quantifier.joiner == "or" for quantifier in quantifiers)
