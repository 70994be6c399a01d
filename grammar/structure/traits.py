"""What kind of thing a provision says, by its head and the headings above it."""

from neurosym.core.outline import Candidate, Provision
from neurosym.grammar import lexicon as lx
from neurosym.grammar.clauses import is_clause, skip_adverbs, starts_with_verb
from neurosym.grammar.plain import is_negative
from neurosym.grammar.topics import benefits, grants, lemmas, names_criteria, result_name, subject_of, topic
from neurosym.grammar.words import lemma, low_at, phrase_at, tokenize

DECIDING = frozenset({"eligible", "qualify", "entitle", "ineligible", "eligibility", "exempt"})
_DEMANDS = frozenset({"requirement", "limit", "condition", "exclusion", "restriction", "criterion", "test"})


def heading_words(provision: Provision) -> frozenset[str]:
    return lemmas(provision.headings[-1]) if provision.headings else frozenset()


def has_cue(provision: Provision, *cues: str) -> bool:
    """Whether one of the sentence's own clauses has one of these cues."""
    return any(part.cue in cues for part in provision.body.parts)


def pointers(provision: Provision) -> list[Candidate]:
    return [part for part in provision.body.walk() if part.cue == "pointer"]


def size(provision: Provision) -> int:
    """How many conditions its cue words mark."""
    cued = [part for part in provision.body.parts if part.cue in {"if", "unless", "who", "noun", "must"}]
    return sum(not inner.parts for part in cued for inner in part.walk())


def is_denial(provision: Provision) -> bool:
    """Whether it says when something does not hold."""
    if provision.form == "criteria":
        return _lists_exclusions(provision)
    if provision.form == "statement" and not provision.head:
        return _lists_exclusions(provision)
    if provision.form == "statement" and not grants(provision.head):
        return "exclusion" in heading_words(provision) or is_negative(provision.head)
    return provision.form != "definition" and not is_bare_demand(provision) and is_negative(provision.head)


def _lists_exclusions(provision: Provision) -> bool:
    def excludes(text: str) -> bool:
        return names_criteria(text) and (is_negative(text) or "exception" in lemmas(text))

    if provision.head and names_criteria(provision.head):
        return excludes(provision.head)
    return any(map(excludes, provision.headings[-1:])) and all(
        part.joiner != "none" for part in provision.body.parts[:1]
    )


def is_duty_result(provision: Provision) -> bool:
    """ "You must pay the fee if ..." is a result; "you must be 18" is a requirement of one."""
    if provision.form != "duty":
        return False
    head, verb = lemmas(provision.head), demanded_verb(provision)
    conditional = has_cue(provision, "if", "unless", "who")
    if "need" in head and "to" not in head:
        return conditional or "not" in head
    furnishes = verb in {"provide", "submit", "supply", "show", "give", "complete", "obtain", "use", "send"}
    if "not" not in head and furnishes and (provision.link == "also" or _under_eligibility(provision)):
        return False
    if provision.body.text.lower().startswith("every ") and verb != "be":
        return True
    licensed = verb in {"hold", "have"} and head & lx.PERMITS and "not" not in head
    if licensed and has_cue(provision, "who") and not under_criteria(provision):
        return True
    stative = lx.STATIVE_VERBS - {"get"} - (lx.CHORES if conditional else frozenset())
    if verb in stative and not head & {"registered", "paid", "repaid"}:
        return False
    needless = "not" in head and not head & {"must", "shall", "should"}
    listed = any(part.cue == "must" and part.has_list for part in provision.body.parts)
    return (
        needless
        or (conditional and not listed)
        or (verb in {"pay", "repay"} and not under_criteria(provision))
    )


def _under_eligibility(provision: Provision) -> bool:
    return bool(heading_words(provision) & {"eligible", "eligibility", "qualify", "criteria", "inclusion"})


def is_bare_demand(provision: Provision) -> bool:
    """ "You must be 18", which does not say what for."""
    return provision.form == "duty" and not is_duty_result(provision)


def states_scope(provision: Provision) -> bool:
    """ "This policy applies to ..." limits whatever the document grants."""
    head = lemmas(provision.head)
    document = provision.head.lower().startswith(("this ", "the ")) and head & {"policy", "procedure", "plan"}
    return (
        bool(document and head & {"apply", "cover"}) and not own_topic(provision) and not is_denial(provision)
    )


def is_requirement(provision: Provision) -> bool:
    return provision.form in {"purpose", "criteria"} or is_bare_demand(provision)


def is_order(provision: Provision) -> bool:
    """ "Tell us if ...", which has no subject."""
    words = tokenize(provision.head)
    first = low_at(words, 0)
    points = first in lx.ADVISING and low_at(words, 1) in {"more", "out", "about", "how", "our", "the"}
    return (
        first == "please"
        or points
        or ((starts_with_verb(words) or first in lx.ADVISING) and not is_clause(words))
    )


def is_retraction(provision: Provision) -> bool:
    """ "This does not apply if ..." takes back whatever came before."""
    words = [word.low for word in tokenize(provision.head)]
    verb = next((i for i, low in enumerate(words) if low in {"apply", "waived"}), 0)
    named = {lemma(low, "NOUN") for low in words[:verb]}
    refers = words[:1] in (["this"], ["these"], ["that"]) or bool(named & (lx.CITED_THINGS | _DEMANDS))
    return refers and verb > 0 and is_negative(provision.head)


def is_release(provision: Provision) -> bool:
    """Whether it lifts a duty, as "you do not have to pay" does and "we do not pay" does not."""
    head = lemmas(provision.head)
    if not is_denial(provision) or "we" in head:
        return False
    pays = bool(head & {"pay", "charge"}) and "you" in head and "paid" not in head
    charged = bool(head & lx.CHARGES and head & {"payable", "due", "liable", "charge", "apply", "there"})
    return (
        is_duty_result(provision) or bool(head & (lx.RELEASING | {"required", "needed"})) or pays or charged
    )


def offers(provision: Provision) -> bool:
    """Whether it is about getting something, as against being free to do something."""
    return bool(
        is_requirement(provision) or lemmas(provision.head) & DECIDING or benefits(provision.head)
    ) or (grants(provision.head) and not own_topic(provision))


def demanded_verb(provision: Provision) -> str:
    must = next((part for part in provision.body.parts if part.cue == "must"), None)
    while must is not None and must.parts and not must.joiner.startswith("loose"):
        must = must.parts[0]
    words = tokenize(must.statement) if must else []
    for i in range(len(words)):
        if length := phrase_at(words, i, lx.MUST):
            verb = skip_adverbs(words, i + length + (low_at(words, i + length) == ":"))
            return lemma(words[verb].low) if verb < len(words) else ""
    return "be"


def under_criteria(provision: Provision) -> bool:
    headings = provision.headings[1:] or provision.headings
    return any(map(names_criteria, headings)) and not under_procedure(provision)


def under_procedure(provision: Provision) -> bool:
    """Whether its section is about what to do, rather than who qualifies."""
    for heading in reversed(provision.headings[1:] or provision.headings):
        words = lemmas(heading)
        if (names_criteria(heading) and not words & {"how", "should"}) or words & DECIDING:
            return False
        if words >= {"before", "apply"} or (
            (heading == provision.headings[0] or "policy" in words) and "how" not in words
        ):
            return False
        telling = lx.PROCEDURE_HEADINGS - ({"about", "information"} if topic(heading) else set())
        applying = words & {"apply", "application"} and not words & {"who", "when"}
        if not words >= {"how", "work"} and (words >= {"what", "do"} or words & telling or applying):
            return True
    return False


def under_questions(provision: Provision) -> bool:
    return any(lemmas(heading) & {"faq", "question"} for heading in provision.headings[1:])


def scope(provision: Provision) -> str:
    """The nearest heading that names something."""
    return next((heading for heading in reversed(provision.headings) if subject_of(heading)), "")


def own_topic(provision: Provision) -> frozenset[str]:
    """The words by which its head names a result."""
    if is_bare_demand(provision) or (provision.form == "statement" and not grants(provision.head)):
        return frozenset()
    return result_name(provision.head)
