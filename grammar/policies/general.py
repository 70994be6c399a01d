"""Ties the rules that apply to every policy to each result that grants something."""

from collections.abc import Collection

from neurosym.core.outline import Outline, Placement, Provision, Structure
from neurosym.grammar.structure import traits
from neurosym.grammar.structure.selection import definitions
from neurosym.grammar.topics import lemmas


def bind_general(outline: Outline, structure: Structure, lines: Collection[int]) -> Structure:
    """`lines` are where the blocks of those rules start. Their wording names no result to go by."""
    blocks, placements = outline.document.blocks, dict(structure.placements)
    general = [p for p in outline.provisions if blocks[p.body.span.block].line in lines or _lists(p, lines)]
    if not general:
        return structure
    rules = [p for p in outline.provisions if placements[p].role != "optional"]
    skipped = {*general, *definitions(rules)}
    anchors = tuple(
        dict.fromkeys(a for p in rules for a in placements[p].anchors if a not in skipped and _grants(a))
    )
    bound = False
    for provision in general if anchors else ():
        if all(structure.choices[part].type == "optional" for part in provision.body.parts):
            continue
        if traits.is_retraction(provision):
            if bound:
                placements[provision] = Placement("exception", anchors)
        elif bound := traits.is_denial(provision) or traits.is_requirement(provision):
            placements[provision] = Placement("requirement", anchors, traits.is_denial(provision))
    return Structure(structure.choices, placements)


def _lists(provision: Provision, lines: Collection[int]) -> bool:
    """A list with no lead-in has its heading for its body."""
    return any(part.cue == "item" and part.span.line in lines for part in provision.body.walk())


def _grants(anchor: Provision) -> bool:
    owes = traits.is_duty_result(anchor) and "paid" not in lemmas(anchor.head)
    denies = traits.is_denial(anchor) and anchor.form != "criteria" and "exempt" not in lemmas(anchor.head)
    return anchor.form != "definition" and not owes and not denies
