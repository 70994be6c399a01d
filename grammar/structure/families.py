"""Gathers the provisions that speak of one result, wherever in the document they stand.

Provisions that grant or demand something make the results. Denials then join the result that they name,
or else the one that governs their section, so that an exclusion is never left as a result of its own
beside the rule that it limits.
"""

from bisect import bisect, insort
from collections.abc import Sequence
from dataclasses import dataclass, field

from neurosym.core.outline import Provision
from neurosym.grammar import lexicon as lx
from neurosym.grammar.prose.lists import find_quantifier
from neurosym.grammar.structure import traits
from neurosym.grammar.structure.traits import is_denial, is_requirement, own_topic, scope
from neurosym.grammar.structure.waivers import waived
from neurosym.grammar.topics import (
    benefits,
    content,
    grants,
    initials,
    lemmas,
    names_criteria,
    stem,
    subject_of,
    term,
    topic,
)
from neurosym.grammar.words import tokenize, verb_forms

# A provision is compared with this many results on either side, which keeps long documents linear.
_WINDOW = 60
_ANOTHER_WAY = frozenset({"also", "still", "or"})


@dataclass(eq=False)
class Family:
    # The place in the document of its first provision.
    position: int
    # The member whose head says it most plainly.
    anchor: Provision
    # Whether it grants or denies something, as against saying what happens.
    decides: bool
    members: list[Provision] = field(default_factory=list)
    words: frozenset[str] = frozenset()

    def add(self, provision: Provision) -> None:
        if _rank(provision) < _rank(self.anchor):
            self.anchor = provision
        if not self.words and (not self.members or not is_denial(provision)):
            self.words = own_topic(provision)
        self.members.append(provision)

    @property
    def context(self) -> frozenset[str]:
        """The words of the headings that it stands under."""
        return frozenset().union(*map(_heading_words, self.anchor.headings))

    def is_main(self, heading: str) -> bool:
        """Whether it is what a heading above it is about, and not some side matter under that heading."""
        if self.words:
            return (
                bool(self.words & _heading_words(heading)) and len(self.words - _heading_words(heading)) < 2
            )
        return self.decides and (not scope(self.anchor) or topic(scope(self.anchor)) <= topic(heading))


def _rank(provision: Provision) -> tuple[bool, ...]:
    denied = bool(lemmas(provision.head) & lx.NEGATIONS) and not traits.is_bare_demand(provision)
    return denied, is_denial(provision), traits.is_bare_demand(provision)


def _heading_words(heading: str) -> frozenset[str]:
    return topic(heading) | frozenset(initials(heading))


def gather(
    provisions: Sequence[Provision], rules: Sequence[Provision], defining: set[Provision]
) -> dict[Provision, list[Family]]:
    """The families of each rule. Only a general condition or exclusion has more than one."""
    families: list[Family] = []
    homes: dict[Provision, list[Family]] = {}
    position = {provision: i for i, provision in enumerate(provisions)}
    for provision in sorted(rules, key=lambda p: _limits(p) and p not in defining):
        here = position[provision]
        middle = bisect(families, here, key=lambda family: family.position)
        near = families[max(0, middle - _WINDOW) : middle + _WINDOW]
        earlier = provisions[max(0, here - _WINDOW) : here][::-1]
        if provision in defining:
            found = [family for family in near if term(family.anchor.head) == term(provision.head)]
        elif provision.form == "definition":
            found = []
        else:
            previous = next((p for p in earlier if p in homes), None)
            found = _continued(provision, previous, homes) or _find(provision, here, near)
        if not found:
            found = [Family(here, provision, _decides(provision))]
            insort(families, found[0], key=lambda family: family.position)
            if ground := next((p for p in earlier[:3] if p not in homes and _is_ground(p, provision)), None):
                found[0].add(ground)
        for family in found:
            family.add(provision)
        homes[provision] = found
    for family in families:
        family.members.sort(key=position.__getitem__)
    return {provision: homes[provision] for provision in rules}


def _limits(provision: Provision) -> bool:
    """Whether it takes something away. "You are exempt" gives, and "you are not exempt" takes."""
    if lemmas(provision.head) & lx.RELEASING and not traits.is_retraction(provision):
        return not is_denial(provision) and not is_requirement(provision)
    return is_denial(provision)


def _decides(provision: Provision) -> bool:
    offered = provision.form == "duty" or provision.head.endswith("for you") or provision.body.has_list
    built = traits.size(provision) > 1 or bool(benefits(provision.head))
    offered = offered or (built and not traits.under_procedure(provision))
    return offered or is_requirement(provision) or is_denial(provision) or grants(provision.head)


def _is_ground(earlier: Provision, denial: Provision) -> bool:
    """Whether it is the unconditional "all staff must sit the test" that a denial makes an exception to."""
    if not is_denial(denial) or is_denial(earlier) or earlier.form not in {"statement", "duty"}:
        return False
    stated = traits.is_duty_result(earlier) or grants(earlier.head) or traits.is_retraction(denial)
    return stated and bool(topic(earlier.head)) and own_topic(denial) <= topic(earlier.head)


def _continued(
    provision: Provision, previous: Provision | None, homes: dict[Provision, list[Family]]
) -> list[Family]:
    """The result of the rule before, for "this does not apply if" and for the list that it announced."""
    if previous is None:
        return []
    if traits.is_retraction(provision) and provision.head.lower().startswith(("this", "these", "that")):
        return homes[previous]
    unnamed = (provision.form == "criteria" or traits.is_bare_demand(provision)) and not own_topic(provision)
    announced = any(map(traits.pointers, homes[previous][0].members[-_WINDOW:]))
    nearby = (
        not provision.head or previous.section == provision.section or scope(previous) == scope(provision)
    )
    return homes[previous] if unnamed and announced and nearby else []


def _find(provision: Provision, here: int, families: list[Family]) -> list[Family]:
    families = [family for family in families if family.anchor.form != "definition"]
    if is_denial(provision) or _limits(provision):
        return _denied(provision, here, families)
    families = [family for family in families if _same_kind(provision, family.anchor)]
    if not is_requirement(provision):
        families = [family for family in families if _may_be_way(provision, family)]
    elif provision.form != "purpose" or not own_topic(provision):
        named = _named(provision, here, families) if provision.form == "criteria" else []
        return named or _by_headings(provision, here, families)
    if not own_topic(provision) and _decides(provision):
        # "This benefit" is the one that its own heading names.
        fresh = "this" in lemmas(provision.head) and benefits(scope(provision)) and not provision.link
        found = _by_headings(provision, here, families)[-1:]
        return [f for f in found if not fresh or scope(f.anchor) == scope(provision) or _above(f, provision)]
    named = _named(provision, here, families)
    if named and provision.form == "purpose":
        # "To be eligible for leave" governs each kind of leave in the section above it.
        above = [f for f in families if f.anchor.headings == provision.headings[:-1] and f.decides]
        return named + [f for f in above if f not in named and own_topic(provision) <= topic(f.anchor.head)]
    if not named and provision.form == "purpose" and not benefits(provision.head):
        # "You need a phone to use the app" is one more requirement of the result beside it.
        beside = [f for f in families if f.decides and f.members[-1].section == provision.section]
        return beside[-1:] if traits.under_criteria(provision) else []
    return named


def _above(family: Family, provision: Provision) -> bool:
    return not scope(family.anchor) or scope(family.anchor) in provision.headings


def _denied(provision: Provision, here: int, families: list[Family]) -> list[Family]:
    if traits.is_retraction(provision) or traits.is_release(provision):
        owed = [family for family in families if _is_owed(family.anchor)]
        if traits.is_release(provision) and (found := _named(provision, here, owed)):
            return found
        earlier = [family for family in families if family.position < here][::-1]
        if family := next((f for f in earlier[:3] if waived(provision, f.members)), None):
            return [family]
        if not traits.is_retraction(provision):
            return [] if own_topic(provision) else _by_headings(provision, here, owed)
        return earlier[:1]
    deciding = [family for family in families if family.decides]
    if len(deciding) > 1 and _is_general(provision):
        return deciding
    words = own_topic(provision)
    if named := _named(provision, here, families):
        # One who cannot get what the whole page is about cannot get it in any of its ways.
        title = frozenset().union(*map(topic, provision.headings[:1]))
        whole = words <= title and not words <= {stem(word) for word in lx.BENEFITS}
        others = [f for f in deciding if whole and f not in named and not is_denial(f.anchor)]
        return named + [f for f in others if words <= topic(f.anchor.head)]
    titled = words <= frozenset().union(*map(_heading_words, provision.headings))
    listed = traits.under_criteria(provision) and not subject_of(provision.headings[-1])
    refuses = lemmas(provision.head) & (lx.GRANTING | lx.DENYING | {"pay", "apply", "consider", "help"})
    echoes = len(deciding) == 1 and bool(words & deciding[0].words) and not benefits(provision.head) & words
    if titled or listed or echoes or (refuses and not benefits(provision.head) & words):
        return _by_headings(provision, here, deciding)
    # A denial that follows a rule in its section is about that rule, whatever it calls it.
    beside = [f for f in deciding if f.position < here and f.members[-1].headings == provision.headings]
    loosely = len(words) < 3 and not benefits(provision.head) & words
    return [f for f in beside[-1:] if loosely and provision.headings and not is_denial(f.anchor)]


def _is_owed(anchor: Provision) -> bool:
    head = lemmas(anchor.head)
    charged = bool(head & (lx.CHARGES | {"liable"})) and not head & {
        "we",
        "get",
        "claim",
        "reclaim",
        "qualify",
        "eligible",
    }
    pays = anchor.head.lower().startswith(("you pay", "you will pay"))
    return traits.is_duty_result(anchor) or traits.is_release(anchor) or charged or pays


def _same_kind(provision: Provision, anchor: Provision) -> bool:
    """Having to pay a fee is another result than being paid one."""
    if traits.is_duty_result(provision) == traits.is_duty_result(anchor) or traits.is_bare_demand(provision):
        return True
    owed = lemmas(f"{provision.head} {anchor.head}") & {"charge", "liable", "payable", "due", "apply"}
    return traits.is_release(anchor) or bool(owed)


def _may_be_way(provision: Provision, family: Family) -> bool:
    """A passing mention of a result, in a section on something else, is not one more way to it."""
    if any(member.section == provision.section for member in family.members[-_WINDOW:]):
        return True
    if traits.under_questions(provision) or (provision.form == "statement" and provision.body.has_list):
        return False
    if traits.heading_words(provision) & {"end", "expire"} and provision.headings[-1].endswith("?"):
        return False
    if provision.link in _ANOTHER_WAY or traits.has_cue(provision, "heading"):
        return True
    if traits.under_procedure(provision):
        return traits.under_procedure(family.anchor)
    heading = provision.headings[-1] if provision.headings else ""
    if (
        heading.endswith("?")
        and not names_criteria(heading.partition(",")[0])
        and "if" not in lemmas(heading)
    ):
        return False
    if heading.endswith("?") and heading.lower().startswith(("when", "how")):
        return False
    listed = all(map(is_requirement, family.members)) and traits.under_criteria(family.anchor)
    return not listed or (traits.under_criteria(provision) and not subject_of(provision.headings[-1]))


def _named(provision: Provision, here: int, families: list[Family]) -> list[Family]:
    """The result that its head names, if any. Of equals, the last before it."""
    words = own_topic(provision)
    scored = [(_likeness(provision, words, f), f.position < here, n) for n, f in enumerate(families) if words]
    score, _, n = max(scored, default=(0.0, False, 0))
    return [families[n]] if score > 0 else []


def _likeness(provision: Provision, words: frozenset[str], family: Family) -> float:
    """Above 0 when the provision's head names the family's result."""
    anchor = family.anchor
    if family.decides != _decides(provision) and not words <= family.words:
        return 0.0
    supports = is_requirement(provision) or is_denial(provision)
    same_scope = scope(provision) == scope(anchor)
    if not family.words:
        if not anchor.headings:
            return 0.1 * (supports or traits.offers(provision))
        unled = all(is_requirement(m) or traits.states_scope(m) for m in family.members[:_WINDOW])
        called = content(scope(anchor))
        if unled and same_scope and content(provision.head) & called and benefits(provision.head) <= called:
            return 0.3
        # It goes by the name in its heading.
        called = _heading_words(scope(anchor))
        shared = words & called or (same_scope and words & family.context)
        fits = len(words - family.context) <= (len(words & called) if supports else 0)
        return (0.15 + 0.2 * same_scope) * bool(shared and fits)
    if provision.head == anchor.head and provision.headings[-1:] and provision.headings[-1].endswith("?"):
        return 1.0
    own = frozenset(initials(anchor.head))
    if words & own or family.words & frozenset(initials(provision.head)):
        return 1.0
    shared, extra, missing = words & family.words, words - family.words, family.words - words
    if not shared:
        said = words <= topic(anchor.head) | _heading_words(scope(anchor))
        return 0.1 * (supports and same_scope and said)
    unexplained = extra - family.context - topic(anchor.head)
    if supports:
        differs = bool(extra and missing and (unexplained or not same_scope)) and len(shared) < len(
            extra | missing
        )
        differs = differs or len(unexplained) > len(shared)
    else:
        shortened = same_scope or missing <= _heading_words(scope(provision))
        differs = bool(unexplained or (missing and (extra or not shortened)))
        # "Relief" under "Charitable Relief" is not the "relief" under "Business Relief".
        named = subject_of(scope(provision)) - family.context - family.words
        differs = differs or bool(named and words & _heading_words(scope(provision)))
    return 0.0 if differs else len(shared) / len(words | family.words) + 0.2 * same_scope + 0.1


def _by_headings(provision: Provision, here: int, families: list[Family]) -> list[Family]:
    """For a head that names nothing, such as "you do not qualify": the nearest heading that has a result."""
    families = [family for family in families if family.decides]
    if not traits.under_procedure(provision):
        apart = [family for family in families if not traits.under_procedure(family.anchor)]
        families = apart or [family for family in families if traits.offers(family.anchor)]
    kinds = benefits(provision.head)
    families = [f for f in families if kinds & benefits(f"{f.anchor.head}. {scope(f.anchor)}")] or families
    path = provision.headings
    for depth in range(len(path), -1, -1):
        heading = path[depth - 1] if depth else ""
        under = [f for f in families if any(m.headings[:depth] == path[:depth] for m in _ends(f))]
        if under and depth == len(path):
            own = [f for f in under if any(m.headings == path for m in _ends(f))]
            if own:
                return [_nearest(own, here)]
        if under:
            main = [family for family in under if family.is_main(heading)]
            passed = [h for h in path[depth:] if subject_of(h) and not names_criteria(h)]
            if main:
                return [max(main, key=lambda f: (traits.under_criteria(f.anchor), -f.position))]
            if not passed:
                return [family for family in under if traits.offers(family.anchor)] or [
                    max(reversed(under), key=lambda family: traits.size(family.anchor))
                ]
            alone = len(under) == 1 and (is_denial(provision) or traits.is_bare_demand(provision))
            return under if alone and under[0].anchor.headings != path else []
        called = [
            f for f in families if f.words and subject_of(heading) and f.words <= _heading_words(heading)
        ]
        if called and not (benefits(heading) and len(subject_of(heading) - called[-1].words) > 1):
            return called[-1:]
        if _stands_alone(heading, path[: depth - 1], provision):
            return []
    return []


def _ends(family: Family) -> tuple[Provision, Provision]:
    return family.anchor, family.members[-1]


def _nearest(families: list[Family], here: int) -> Family:
    families = [family for family in families if traits.offers(family.anchor)] or families
    return next((family for family in reversed(families) if family.position < here), families[0])


def _stands_alone(heading: str, above: tuple[str, ...], provision: Provision) -> bool:
    """Whether a heading opens a matter of its own, as "Can I convert my policy?" does."""
    new = subject_of(heading).difference(*map(_heading_words, above))
    if new and not is_denial(provision) and verb_forms(tokenize(heading)[0].low) == {"VBG"}:
        # "Carrying over" is something to do with the result, once one has it.
        return not names_criteria(heading)
    if not new or provision.link in _ANOTHER_WAY or "if" in lemmas(heading):
        return False
    if is_denial(provision):
        return bool(benefits(heading) & new) and not names_criteria(heading) and not heading.endswith("?")
    return bool(benefits(heading) - benefits(" ".join(above))) or heading.endswith("?")


def _is_general(provision: Provision) -> bool:
    """ "General exclusions", or "you cannot get any of these payments if ..."."""
    head, heading = lemmas(provision.head), traits.heading_words(provision)
    quantified = find_quantifier(tokenize(provision.head)) is not None
    every = quantified and head & {"any", "either", "neither", "none"} and benefits(provision.head)
    return bool((heading & {"general", "all"} and heading & lx.CRITERIA_HEADINGS) or every)
