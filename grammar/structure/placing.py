"""Which result each provision belongs to, by the words of its head and the headings above it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from neurosym.core.outline import Placement, Provision, Role
from neurosym.grammar import lexicon as lx
from neurosym.grammar.clauses import is_clause, skip_adverbs, starts_with_verb
from neurosym.grammar.plain import is_negative
from neurosym.grammar.prose.lists import find_quantifier
from neurosym.grammar.topics import grants, lemmas, names_criteria, term, topic
from neurosym.grammar.words import lemma, phrase_at, tokenize

_DECIDING = frozenset({"eligible", "qualify", "entitle", "ineligible", "eligibility", "exempt"})
# A provision is compared with this many of the results before it, which keeps long documents linear.
_WINDOW = 200


def is_denial(provision: Provision) -> bool:
    if provision.form == "criteria":
        return names_exclusions(provision)
    if provision.form == "statement" and provision.headings and not grants(provision.head):
        return "exclusion" in lemmas(provision.headings[-1])
    return provision.form != "definition" and is_negative(provision.head) and not _is_requirement(provision)


def names_exclusions(provision: Provision) -> bool:
    if provision.head and names_criteria(provision.head):
        return is_negative(provision.head) or "exception" in lemmas(provision.head)
    denies = bool(provision.headings) and (
        is_negative(provision.headings[-1]) or "exception" in lemmas(provision.headings[-1])
    )
    return denies and names_criteria(provision.headings[-1]) and provision.body.parts[0].joiner != "none"


def is_duty_result(provision: Provision) -> bool:
    """ "You must pay the fee if ..." is a result; "you must be 18" is a requirement of one."""
    words = tokenize(provision.head)
    conditional = any(part.cue in {"if", "unless", "who"} for part in provision.body.parts)
    if _demanded_verb(provision) in lx.STATIVE_VERBS - {"get"} and not {
        "registered",
        "paid",
        "repaid",
    } & lemmas(provision.head):
        return False
    needless = any(word.low == "not" for word in words) and not lemmas(provision.head) & {
        "must",
        "shall",
        "should",
    }
    listed = any(
        part.cue == "item" for must in provision.body.parts if must.cue == "must" for part in must.walk()
    )
    return (
        needless
        or (conditional and not listed)
        or _demanded_verb(provision) in {"pay", "repay"}
        and not _under_criteria(provision)
    )


def _demanded_verb(provision: Provision) -> str:
    must = next((part for part in provision.body.parts if part.cue == "must"), None)
    while must is not None and must.parts and must.joiner not in {"loose and", "loose or"}:
        must = must.parts[0]
    words = tokenize(must.statement) if must else []
    for i in range(len(words)):
        if size := phrase_at(words, i, lx.MUST):
            verb = skip_adverbs(words, i + size)
            return lemma(words[verb].low) if verb < len(words) else ""
    return "need"


def _is_requirement(provision: Provision) -> bool:
    return provision.form in {"purpose", "criteria"} or (
        provision.form == "duty" and not is_duty_result(provision)
    )


def _under_criteria(provision: Provision) -> bool:
    return any(
        names_criteria(heading) for heading in provision.headings[-1:] + provision.headings[1:]
    ) and not _under_procedure(provision)


def _under_procedure(provision: Provision) -> bool:
    for heading in reversed(provision.headings[1:] or provision.headings):
        if names_criteria(heading) and not lemmas(heading) & {"how", "should"} or lemmas(heading) & _DECIDING:
            return False
        if lemmas(heading) >= {"how", "work"}:
            continue
        if (
            lemmas(heading) >= {"what", "do"}
            or lemmas(heading)
            & lx.PROCEDURE_HEADINGS - ({"about", "information"} if topic(heading) else set())
            or lemmas(heading) & {"apply", "application"}
        ):
            return len(provision.headings) > 1 or "how" in lemmas(heading)
    return False


def scope(provision: Provision) -> str:
    """The nearest heading that names something."""
    return next((heading for heading in reversed(provision.headings) if topic(heading)), "")


@dataclass
class _Family:
    """The provisions of one result."""

    members: list[Provision]
    # Whether it grants or denies something, as against saying what happens.
    decides: bool
    words: set[str] = field(default_factory=set)

    @property
    def anchor(self) -> Provision:
        return next((member for member in self.members if not is_denial(member)), self.members[0])


def place(provisions: Sequence[Provision], kept: Sequence[Provision]) -> dict[Provision, Placement]:
    """`kept` are the provisions in which the cues found a condition."""
    pointers = [p for p in provisions if any(part.cue == "pointer" for part in p.body.walk()) and p.head]
    candidates = set(kept) | set(pointers)
    cited = {
        term(part.statement)
        for p in kept
        for part in p.body.walk()
        if part.cue in {"if", "unless", "item", "part", "must"} and not part.parts
    }
    # "A vehicle is exempt if ..." stands alone where a condition says "unless the vehicle is exempt".
    defining = {
        p
        for p in kept
        if p.form == "conditional" and term(p.head) in cited and (topic(p.head) or "exempt" in term(p.head))
    }
    rules = [
        p
        for p in provisions
        if p in candidates and (_is_rule(p) or p in defining or p in pointers and p.form == "conditional")
    ]
    if not any(p in kept for p in rules):
        rules = [p for p in provisions if p in candidates and not _is_stray_list(p) and p.link != "example"]
        rules = [
            p
            for p in rules
            if p.form != "statement"
            or any(
                part.cue == "who" or part.cue == "noun" and "you" in lemmas(p.head) for part in p.body.parts
            )
        ]
    rules = _without_teasers(rules)
    families: list[_Family] = []
    homes: dict[Provision, list[_Family]] = {}
    for provision in rules:
        if provision in defining:
            found = [f for f in families[-_WINDOW:] if term(f.anchor.head) == term(provision.head)]
        else:
            found = _find_families(provision, families[-_WINDOW:], homes)
        if not found and is_denial(provision) and (ground := _ground(provision, provisions)) is not None:
            found = [_Family([ground], True, set(topic(ground.head)))]
            families += found
        if not found:
            found = [
                _Family([], _is_requirement(provision) or grants(provision.head) or provision.form == "duty")
            ]
            families += found
        for family in found:
            family.members.append(provision)
            if len(family.members) == 1 or not is_denial(provision):
                family.words |= _own_topic(provision)
        homes[provision] = found
    placements = {provision: Placement("optional") for provision in provisions}
    for provision, found in homes.items():
        anchor = found[0].anchor
        negated = (
            is_denial(provision) != (is_denial(anchor) and anchor.form != "criteria")
            or _is_retraction(provision)
            and provision is not anchor
        )
        role: Role = "requirement" if negated else _role(provision, found[0])
        earlier = found[0].members[: found[0].members.index(provision)]
        if (
            earlier
            and earlier[-1] in homes
            and (
                _is_retraction(provision)
                or provision.link == "still"
                and (is_denial(earlier[-1]) or _is_requirement(earlier[-1]))
                and not is_denial(provision)
            )
        ):
            role, negated = "exception", False
        placements[provision] = Placement(role, tuple(family.anchor for family in found), negated)
    return placements


def _ground(denial: Provision, provisions: Sequence[Provision]) -> Provision | None:
    """The unconditional "All staff must sit the test" that a denial makes an exception to."""
    index = provisions.index(denial)
    for earlier in reversed(provisions[max(0, index - 3) : index]):
        stated = (
            earlier.form == "duty"
            and is_duty_result(earlier)
            or earlier.form in {"statement", "duty"}
            and (grants(earlier.head) or _is_retraction(denial))
        )
        if (
            stated
            and not is_denial(earlier)
            and topic(earlier.head)
            and topic(denial.head) <= topic(earlier.head)
        ):
            return earlier
    return None


def _is_rule(provision: Provision) -> bool:
    head = lemmas(provision.head)
    words = tokenize(provision.head)
    if provision.link == "example":
        return False
    match provision.form:
        case "definition":
            return True
        case "criteria":
            return not _is_stray_list(provision) and not head >= {"who", "cover"}
        case "purpose":
            stative = _demanded_verb(provision) in lx.STATIVE_VERBS
            return (
                bool(head & _DECIDING)
                or not _under_procedure(provision)
                and (grants(provision.head) or stative)
            )
        case "duty" if not is_duty_result(provision):
            stative = _demanded_verb(provision) in lx.STATIVE_VERBS
            return (
                _under_criteria(provision)
                or not _under_procedure(provision)
                and stative
                and "should" not in head
            )
    if not words or words[0].low == "please" or starts_with_verb(words) and not is_clause(words):
        return False
    if _under_procedure(provision):
        firm = not head & {"may", "might", "try"} and bool(topic(provision.head) or is_denial(provision))
        return firm and bool(head & (lx.GRANTING | lx.DENYING | {"pay"}))
    if _is_retraction(provision) or provision.form == "duty":
        return True
    if provision.form == "statement":
        offered = any(part.cue in {"who", "noun"} for part in provision.body.parts) and head >= {"for", "you"}
        listed = bool(provision.headings) and bool(
            lemmas(provision.headings[-1]) & {"inclusion", "exclusion"}
        )
        return grants(provision.head) or offered or listed
    advice = head & {"can", "may"} and head & {"contact", "call", "email", "ask", "write"}
    return not advice and (
        grants(provision.head)
        or "if" in lemmas(provision.body.text)
        or "unless" in lemmas(provision.body.text)
    )


def _is_stray_list(provision: Provision) -> bool:
    """A list under a heading or label that does not speak of eligibility."""
    if provision.form != "criteria":
        return False
    if not provision.head:
        return _under_procedure(provision)
    return (
        not names_criteria(provision.head)
        and not (
            _under_criteria(provision)
            and provision.head not in provision.headings
            and lemmas(provision.head) & lx.CRITERIA_NOUNS
        )
        and not lemmas(provision.head) <= {"you", "must"}
    )


def _without_teasers(rules: list[Provision]) -> list[Provision]:
    """Drop the opening "veterans may qualify for ..." of a page whose real rule comes under a later heading."""
    detailed = [p for p in rules if len(p.headings) > 1 and _under_criteria(p) and not is_denial(p)]
    if not detailed:
        return rules
    return [
        p
        for p in rules
        if p.section >= detailed[0].section
        or len(p.headings) > 1
        and not _under_procedure(p)
        or any(part.cue == "item" for part in p.body.walk())
        or not (p.form == "statement" or lemmas(p.head) & {"may", "might", "could"})
        or is_denial(p)
    ]


def _is_retraction(provision: Provision) -> bool:
    """ "This does not apply if ..." takes back whatever came before."""
    words = [word.low for word in tokenize(provision.head)]
    return (
        words[:1] in (["this"], ["these"], ["that"])
        and bool({"apply", "waived"} & set(words))
        and is_negative(provision.head)
    )


def _own_topic(provision: Provision) -> frozenset[str]:
    if provision.form == "duty" and not is_duty_result(provision):
        return frozenset()
    if provision.form == "statement" and not grants(provision.head):
        return frozenset()
    if provision.form == "criteria":
        return topic(provision.head) - topic(
            "study population key main basic patient who what covered insured"
        )
    return topic(provision.head)


def _find_families(
    provision: Provision, families: list[_Family], homes: dict[Provision, list[_Family]]
) -> list[_Family]:
    if provision.form == "definition" or not families:
        return []
    previous = next(reversed(homes))
    if _is_retraction(provision):
        return homes[previous]
    announced = any(
        part.cue == "pointer" for member in homes[previous][0].members for part in member.body.walk()
    )
    if (
        provision.form == "criteria"
        and not _own_topic(provision)
        and announced
        and (not provision.head or not topic(scope(provision)) or scope(provision) == scope(previous))
    ):
        return homes[previous]
    words = _own_topic(provision)
    own_scope = scope(provision)
    supports = _is_requirement(provision) or is_denial(provision)
    families = [f for f in families if f.anchor.form != "definition" and _same_kind(provision, f.anchor)]
    deciding = [family for family in families if family.decides]
    if is_denial(provision) and len(deciding) > 1 and _is_general(provision):
        return deciding
    if not words and (supports or grants(provision.head)):
        near = [
            f for f in deciding if not own_scope or any(scope(member) == own_scope for member in f.members)
        ]
        same_section = [f for f in near if f.members[-1].section == provision.section]
        if near:
            return same_section[-1:] or [_principal(near)]
        named = [f for f in deciding if topic(own_scope) & f.words]
        new_scheme = (
            not is_denial(provision)
            and provision.form != "duty"
            and not any(own_scope in m.headings for f in deciding for m in f.members)
        )
        if named and (not new_scheme or topic(own_scope) <= named[-1].words):
            return named[-1:]
        if (
            new_scheme
            and provision.link not in {"also", "and", "or"}
            and not names_criteria(own_scope)
            or not deciding
        ):
            return []
        sibling = [
            f for f in deciding if f.anchor.headings[:-1] == provision.headings[: len(f.anchor.headings) - 1]
        ]
        return [_principal(sibling or deciding)]
    scored = [(_likeness(provision, words, family, supports), n) for n, family in enumerate(families)]
    score, n = max(scored, default=(0.0, 0))
    return [families[n]] if score > 0 else []


def _principal(families: list[_Family]) -> _Family:
    """The latest result that is stated as eligibility, or else the latest."""
    stated = [f for f in families if _under_criteria(f.anchor) or lemmas(f.anchor.head) & _DECIDING]
    return (stated or families)[-1]


def _same_kind(provision: Provision, anchor: Provision) -> bool:
    """Having to pay a fee is another result than being paid one."""

    def duty(p: Provision) -> bool:
        return p.form == "duty" and is_duty_result(p)

    if duty(provision) == duty(anchor):
        return True
    return is_denial(provision if duty(anchor) else anchor) or bool(
        lemmas(provision.head + " " + anchor.head)
        & {"charge", "liable", "payable", "due", "apply", "applies"}
    )


def _is_general(provision: Provision) -> bool:
    text = lemmas(provision.head)
    heading = lemmas(provision.headings[-1]) if provision.headings else frozenset()
    every = find_quantifier(tokenize(provision.head)) is not None and bool(
        text & {"any", "either", "neither", "none"}
    )
    return (
        bool(heading & {"general", "all"} and heading & lx.CRITERIA_HEADINGS)
        or every
        and bool(text & {"scheme", "benefit", "payment", "grant", "allowance"})
    )


def _likeness(provision: Provision, words: frozenset[str], family: _Family, supports: bool) -> float:
    """Above 0 when the provision's head names the family's result."""
    if (
        family.decides != (supports or grants(provision.head) or provision.form == "duty")
        and not words <= family.words
    ):
        return 0.0
    anchor = family.anchor
    context = family.words | topic(scope(anchor))
    title = topic(anchor.headings[0]) if anchor.headings else frozenset()
    same_scope = scope(provision) == scope(anchor)
    if not family.words:
        context |= (
            title if scope(anchor) == scope(provision) or not topic(scope(anchor)) - title else frozenset()
        )
        if not anchor.headings and supports:
            return 0.1
    shared = words & context
    extra = words - context - title
    missing = family.words - words - topic(scope(provision))
    if not shared and not (words and words <= title and same_scope and supports):
        # In a document about one thing, a denial that names it otherwise is still about it.
        return (
            0.05
            if is_denial(provision)
            and family.decides
            and _under_criteria(provision)
            and grants(provision.head)
            else 0.0
        )
    if (
        extra
        and missing
        and len(shared) < len(extra) + len(missing)
        and not (is_denial(provision) and _under_criteria(provision))
    ):
        return 0.0
    if not supports and not is_denial(anchor) and (extra and family.words or (missing and not same_scope)):
        return 0.0
    if extra and len(extra) > len(shared) and not _under_criteria(provision):
        return 0.0
    return len(shared) / len(words | family.words) + 0.2 * same_scope + 0.1


def _role(provision: Provision, family: _Family) -> Role:
    """Whether a provision of the same sign as its result is one way to it, or needed for it."""
    members = family.members
    index = members.index(provision)
    following = members[index + 1] if index + 1 < len(members) else None
    if provision.link == "still" and index and not is_denial(provision):
        return "optional"
    alternative = (
        following is not None
        and not is_denial(following)
        and (following.link == "or" or following.link == "also" and not _is_requirement(following))
    )
    if provision.link == "or" or alternative or _is_route(provision, members):
        return "way"
    if _is_requirement(provision) or provision.form == "statement" and not grants(provision.head):
        return "requirement"
    others = any(m is not provision and not _is_requirement(m) and not is_denial(m) for m in members)
    points = any(part.cue == "pointer" for part in provision.body.walk())
    return "requirement" if points or provision.link == "only" and others else "way"


def _is_route(provision: Provision, members: list[Provision]) -> bool:
    """Whether it is one of several lists after "you must meet one of these routes"."""
    lists = [m for m in members if m.form == "criteria" and not is_denial(m)]
    if provision not in lists or len(lists) < 2 or any(m.link == "and" for m in lists):
        return False
    pointers = [part for m in members for part in m.body.walk() if part.cue == "pointer"]
    return any((q := find_quantifier(tokenize(p.text))) is not None and q.joiner == "or" for p in pointers)
