"""Gathers the provisions that speak of one result, wherever in the document they stand."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from neurosym.core.outline import Provision
from neurosym.grammar import lexicon as lx
from neurosym.grammar.prose.lists import find_quantifier
from neurosym.grammar.structure import traits
from neurosym.grammar.structure.traits import is_denial, is_requirement, scope
from neurosym.grammar.topics import grants, lemmas, names_criteria, term, topic
from neurosym.grammar.words import tokenize

# A provision is compared with this many of the results before it, which keeps long documents linear.
_WINDOW = 100


@dataclass(eq=False)
class Family:
    # Whether it grants or denies something, as against saying what happens.
    decides: bool
    members: list[Provision] = field(default_factory=list)
    words: set[str] = field(default_factory=set)
    scopes: set[str] = field(default_factory=set)
    # Whether one of them points at conditions further on.
    announces: bool = False
    _rank: tuple[bool, ...] = (True,) * 4
    _anchor: int = 0

    @property
    def anchor(self) -> Provision:
        """The member whose head says it most plainly."""
        return self.members[self._anchor]

    def add(self, provision: Provision) -> None:
        denied = bool(lemmas(provision.head) & lx.NEGATIONS) and not traits.is_bare_demand(provision)
        rank = (denied, is_denial(provision), traits.is_bare_demand(provision))
        if rank < self._rank:
            self._rank, self._anchor = rank, len(self.members)
        if not self.members or not is_denial(provision):
            self.words |= traits.own_topic(provision)
        self.members.append(provision)
        self.scopes.add(scope(provision))
        self.announces |= bool(traits.pointers(provision))


def gather(
    provisions: Sequence[Provision], rules: Sequence[Provision], defining: set[Provision]
) -> dict[Provision, list[Family]]:
    """The families of each rule. Only a general exclusion has more than one."""
    families: list[Family] = []
    homes: dict[Provision, list[Family]] = {}
    position = {provision: i for i, provision in enumerate(provisions)}
    for provision in rules:
        recent = families[-_WINDOW:]
        if provision in defining:
            found = [family for family in recent if term(family.anchor.head) == term(provision.head)]
        else:
            found = _find(provision, recent, next(reversed(homes.values()))) if homes else []
        if not found:
            found = [Family(_decides(provision))]
            families += found
            before = provisions[max(0, position[provision] - 3) : position[provision]]
            ground = next((p for p in reversed(before) if p not in homes and _is_ground(p, provision)), None)
            if ground is not None:
                found[0].add(ground)
        for family in found:
            family.add(provision)
        homes[provision] = found
    return homes


def _decides(provision: Provision) -> bool:
    offered = provision.form == "duty" or provision.head.endswith("for you") or provision.body.has_list
    return offered or is_requirement(provision) or is_denial(provision) or grants(provision.head)


def _is_ground(earlier: Provision, denial: Provision) -> bool:
    """Whether it is the unconditional "all staff must sit the test" that a denial makes an exception to."""
    if not is_denial(denial) or is_denial(earlier) or earlier.form not in {"statement", "duty"}:
        return False
    stated = traits.is_duty_result(earlier) or grants(earlier.head) or traits.is_retraction(denial)
    return stated and bool(topic(earlier.head)) and topic(denial.head) <= topic(earlier.head)


def _find(provision: Provision, families: list[Family], last: list[Family]) -> list[Family]:
    if provision.form == "definition":
        return []
    words = traits.own_topic(provision)
    nearby = not provision.head or not scope(provision) or scope(provision) in last[0].scopes
    if traits.is_retraction(provision) or (
        provision.form == "criteria" and not words and last[0].announces and nearby
    ):
        return last
    families = [f for f in families if f.anchor.form != "definition" and _same_kind(provision, f.anchor)]
    if traits.under_procedure(provision) and not is_denial(provision) and not is_requirement(provision):
        families = [family for family in families if traits.under_procedure(family.anchor)]
    deciding = [family for family in families if family.decides]
    if is_denial(provision) and len(deciding) > 1 and _is_general(provision):
        return deciding
    if not words and _decides(provision):
        return _by_headings(provision, deciding)
    score, n = max(
        ((_likeness(provision, words, family), n) for n, family in enumerate(families)), default=(0.0, 0)
    )
    if score > 0:
        return [families[n]]
    # A denial that follows a rule in its section is about that rule, whatever it calls it.
    previous = last[0].members[-1]
    beside = (
        previous.section == provision.section
        and previous.headings == provision.headings
        and bool(provision.headings)
    )
    denies = is_denial(provision) and "exempt" not in lemmas(provision.head) and len(words) < 3
    return last if beside and denies and last[0] in deciding and not is_denial(last[0].anchor) else []


def _by_headings(provision: Provision, families: list[Family]) -> list[Family]:
    """For a head that names nothing, such as "you do not qualify"."""
    own = scope(provision)
    if near := [family for family in families if not own or own in family.scopes]:
        same_section = [family for family in near if family.members[-1].section == provision.section]
        return same_section[-1:] or [_principal(near)]
    opens = (
        not is_denial(provision)
        and provision.form != "duty"
        and not any(own in f.anchor.headings for f in families)
    )
    named = [family for family in families if topic(own) & family.words]
    if named and (not (opens or own.endswith("?")) or is_denial(provision) or topic(own) <= named[-1].words):
        return named[-1:]
    # A heading such as "Can I convert my policy?" asks about something else.
    digresses = not is_denial(provision) and (own.endswith("?") or len(topic(own)) > 3)
    if digresses and not any(own in family.anchor.headings for family in families):
        return []
    if not families or (opens and provision.link not in {"also", "and", "or"} and not names_criteria(own)):
        return []
    siblings = [
        f for f in families if f.anchor.headings[:-1] == provision.headings[: len(f.anchor.headings) - 1]
    ]
    return [_principal(siblings or families)]


def _principal(families: list[Family]) -> Family:
    """The latest result that is stated as eligibility, or else the latest."""
    stated = [
        f for f in families if traits.under_criteria(f.anchor) or lemmas(f.anchor.head) & traits.DECIDING
    ]
    return (stated or families)[-1]


def _same_kind(provision: Provision, anchor: Provision) -> bool:
    """Having to pay a fee is another result than being paid one."""
    duty = traits.is_duty_result(anchor)
    if traits.is_duty_result(provision) == duty or traits.is_bare_demand(provision):
        return True
    owed = lemmas(f"{provision.head} {anchor.head}") & {"charge", "liable", "payable", "due", "apply"}
    return is_denial(provision if duty else anchor) or bool(owed)


def _is_general(provision: Provision) -> bool:
    """ "General exclusions", or "you cannot get any of these payments if ..."."""
    head, heading = lemmas(provision.head), traits.heading_words(provision)
    every = find_quantifier(tokenize(provision.head)) is not None and head & {
        "any",
        "either",
        "neither",
        "none",
    }
    offers = head & {"scheme", "benefit", "payment", "grant", "allowance"}
    return bool((heading & {"general", "all"} and heading & lx.CRITERIA_HEADINGS) or (every and offers))


def _likeness(provision: Provision, words: frozenset[str], family: Family) -> float:
    """Above 0 when the provision's head names the family's result."""
    anchor = family.anchor
    if family.decides != _decides(provision) and not words <= family.words:
        return 0.0
    supports = is_requirement(provision) or is_denial(provision)
    if not family.words and not anchor.headings and supports:
        return 0.1
    title = topic(anchor.headings[0]) if anchor.headings else frozenset()
    same_scope = scope(provision) == scope(anchor)
    context = family.words | topic(scope(anchor))
    if not family.words and (same_scope or topic(scope(anchor)) <= title):
        context |= title
    shared, extra = words & context, words - context - title
    missing = family.words - words - topic(scope(provision))
    # A denial under a heading such as "Who cannot get it" is about the result, however it names it.
    headed = (
        is_denial(provision)
        and traits.under_criteria(provision)
        and not topic(provision.headings[-1]) - context - title
    )
    if not shared and not (words <= title and same_scope and supports):
        return (
            0.05
            if headed and family.decides and grants(provision.head) and "exempt" not in lemmas(provision.head)
            else 0.0
        )
    if (
        extra
        and not headed
        and (len(extra) > len(shared) or (missing and len(shared) < len(extra) + len(missing)))
    ):
        return 0.0
    if (
        not supports
        and not is_denial(anchor)
        and family.words
        and (extra or (missing and not same_scope) or not words & family.words)
    ):
        return 0.0
    return len(shared) / len(words | family.words) + 0.2 * same_scope + 0.1
