"""Tells the provisions that are rules from prose that only looks like one."""

from collections.abc import Sequence

from neurosym.core.outline import Candidate, Provision
from neurosym.grammar import lexicon as lx
from neurosym.grammar.clauses import find_verb
from neurosym.grammar.structure import traits
from neurosym.grammar.topics import (
    benefits,
    content,
    grants,
    is_demand,
    is_term,
    lemmas,
    names_criteria,
    stem,
    term,
    terms,
    topic,
)
from neurosym.grammar.words import is_number, lemma, low_at, phrase_at, spell, tokenize, verb_forms

_CHECKLISTS = frozenset({"rule", "need", "checklist", "test"})
_CRITERIA = frozenset({"inclusion", "exclusion"})
_DEADLINES = frozenset({"before", "within", "by", "from"})
_JOINED = ("the scheme", "the register", "the programme", "the program")
_HEDGES = frozenset({"may", "might", "could"})


def definitions(kept: Sequence[Provision]) -> set[Provision]:
    """Such as "a vehicle is exempt if ...", where a condition says "unless the vehicle is exempt"."""
    cues = {"if", "unless", "item", "part", "must", "noun"}
    cited = {
        words
        for p in kept
        for part in p.body.walk()
        if part.cue in cues and not part.parts
        for words in terms(part.statement)
    }
    return {
        p
        for p in kept
        if p.form == "conditional" and term(p.head) in cited and is_term(p.head) and not traits.is_order(p)
    }


def select(
    provisions: Sequence[Provision], kept: Sequence[Provision], defining: set[Provision]
) -> list[Provision]:
    """`kept` are the provisions in which the cues found a condition."""
    conditioned = set(kept)
    candidates = [
        p for p in provisions if (p in conditioned or (traits.pointers(p) and p.head)) and p.link != "example"
    ]
    stated = {p for p in candidates if p in defining or (not _is_idle(p) and _is_rule(p))}
    granted = {p.section for p in stated if _grants_outright(p)}
    rules = [p for p in candidates if p in stated or _has_shape(p, granted)]
    if not any(p in conditioned and p.form != "definition" for p in rules):
        # With nothing plainer in the document, advice and descriptions are what it has to say.
        rules = [p for p in candidates if not _is_stray_list(p) and (p.form != "statement" or _picks_out(p))]
    return _without_teasers(rules)


def _grants_outright(provision: Provision) -> bool:
    return provision.form != "definition" and traits.offers(provision) and not traits.is_denial(provision)


def _has_shape(provision: Provision, granted: set[int]) -> bool:
    """Whether it is built like a rule, though its verb is not one that is known to grant anything.

    `granted` are the sections that have a plainer rule.
    """
    if provision.section in granted or traits.under_procedure(provision) or _is_idle(provision):
        return False
    if provision.form == "criteria":
        return not granted and not _lists_steps(provision) and bool(lemmas(provision.head) & _CHECKLISTS)
    head = lemmas(provision.head)
    if provision.form not in {"conditional", "statement"} or head & (lx.TELLING | {"was", "were", "had"}):
        return False
    if not provision.head or traits.is_order(provision) or not traits.has_cue(provision, "if", "who"):
        return False
    titled = any(topic(provision.head) & topic(heading) for heading in provision.headings)
    if provision.form == "statement":
        return not granted and (traits.size(provision) > 1 or provision.body.has_list) and "you" in head
    return bool(benefits(provision.head)) or titled or (not granted and traits.size(provision) > 1)


def _is_idle(provision: Provision) -> bool:
    """Whether it only says what follows once the result holds, or what is not required."""
    head, words = lemmas(provision.head), tokenize(provision.head)
    if provision.form in {"criteria", "definition"}:
        return False
    verb = low_at(words, find_verb(words) or -1)
    timed = any(
        lemma(word.low) in lx.RUNNING and (is_number(low_at(words, i + 1)) or low_at(words, i + 1) == "on")
        for i, word in enumerate(words[:10])
    )
    if timed and provision.form != "duty" and low_at(words, 0) == "your":
        return True
    if provision.body.has_list:
        return False
    first = low_at(words, 0)
    # A quotation, or "students edit our newspaper", describes and does not decide.
    quoted = provision.body.text.startswith(('"I', "“I"))
    if quoted or (provision.form == "statement" and first == "you" and low_at(words, 2) == "our"):
        return quoted or not grants(spell(words[:2]))
    if provision.form == "statement" and {lemma(word.low, "NOUN") for word in words[1:2]} & lx.WRITINGS:
        return not traits.states_scope(provision)
    harmless = head & lx.MATTERING or (first != "you" and head & {"exclude", "disqualify"})
    if head & lx.NEGATIONS and harmless:
        return True
    adjusts = provision.form != "duty" and head & lx.ADJUSTING and not head & traits.DECIDING
    if first == "i" or (adjusts and first not in {"you", "we"} and not benefits(spell(words[:4]))):
        return True
    past = "VBD" in verb_forms(verb) and not verb_forms(verb) & {"VB", "VBZ"} and verb not in lx.MODALS
    if (
        provision.form in {"statement", "conditional"}
        and past
        and not traits.heading_words(provision) & _CRITERIA
    ):
        return True
    if traits.is_requirement(provision) and traits.demanded_verb(provision) == "apply":
        # Whoever asks has yet to apply, so only a deadline makes that a condition.
        said = tokenize(provision.body.text)
        if traits.size(provision) == 1 and not any(is_number(w.low) or w.low in _DEADLINES for w in said):
            return True
    if traits.is_bare_demand(provision):
        needless = "not" in head and not head & {"must", "shall", "should"}
        paper = {lemma(word.low, "NOUN") for word in words[:3]} & lx.PAPERWORK
        ours = first == "we" and not any(
            word.low in {"you", "your"} for word in tokenize(provision.body.text)
        )
        return needless or ours or (bool(paper) and not traits.under_criteria(provision))
    conditions = [part for part in provision.body.parts if part.cue in {"if", "who", "noun", "unless"}]
    return bool(conditions) and all(_is_foregone(part) for part in conditions)


def _is_foregone(condition: Candidate) -> bool:
    said = content(condition.statement)
    # "People on the register get a visit" says what it is for, and not who may join.
    last = condition.parts[-1] if condition.parts else condition
    if condition.cue == "who" and len(content(last.statement)) < 3 and last.text.endswith(_JOINED):
        return True
    plain = condition.cue == "if" and not condition.parts
    return plain and bool(said) and said <= {stem(word) for word in lx.FOREGONE}


def _picks_out(provision: Provision) -> bool:
    return (
        provision.body.has_list
        or grants(provision.head)
        or traits.has_cue(provision, "who", "unless")
        or (traits.has_cue(provision, "noun") and "you" in lemmas(provision.head))
    )


def _is_rule(provision: Provision) -> bool:
    head = lemmas(provision.head)
    procedural = traits.under_procedure(provision)
    if provision.form == "definition":
        return True
    if provision.form == "criteria":
        return not (_is_stray_list(provision) or _lists_steps(provision) or head >= {"who", "cover"})
    if not provision.head and provision.form == "statement":
        return traits.under_criteria(provision) and not traits.heading_words(provision) >= {"who", "cover"}
    if provision.body.has_list and provision.head.endswith(("such as", "like", "for example", "including")):
        return False
    if traits.is_requirement(provision):
        if _lists_steps(provision):
            return False
        stative = traits.demanded_verb(provision) in lx.STATIVE_VERBS and not procedural
        if provision.form == "purpose":
            return bool(head & traits.DECIDING) or stative or (grants(provision.head) and not procedural)
        also = provision.link in {"also", "and"} and not procedural
        return (
            traits.under_criteria(provision)
            or also
            or (stative and ("should" not in head or provision.body.has_list))
        )
    if not provision.head or traits.is_order(provision):
        return False
    if traits.pointers(provision) and provision.form == "conditional":
        return True
    if head & lx.TELLING and not head & (traits.DECIDING | {"must", "need", "have", "get"}):
        return False
    if (
        "help" in head
        and not head & {"get", "we", "receive", "apply", "claim"}
        and not traits.is_denial(provision)
    ):
        return False
    if procedural:
        denial = traits.is_denial(provision)
        firm = not head & (_HEDGES | {"try"}) and bool(topic(provision.head) or denial)
        allows = provision.form == "conditional" and head >= {"you", "can"} and not head & lx.ADVISING
        listed = traits.size(provision) > 2 and provision.body.has_list and traits.has_cue(provision, "if")
        return firm and bool(listed or allows or head & (lx.GRANTING | lx.DENYING | {"pay"}))
    if traits.is_retraction(provision) or provision.form == "duty":
        return "should" not in head or traits.under_criteria(provision)
    if (
        provision.form == "statement"
        and traits.is_denial(provision)
        and "you" in head
        and traits.has_cue(provision, "who")
    ):
        return True
    if provision.form == "statement":
        if provision.body.text.lower().removeprefix("note that ").startswith(("most ", "some ", "many ")):
            return False
        offered = (
            traits.has_cue(provision, "who", "noun")
            and provision.head.endswith("for you")
            and not provision.head.startswith(("This", "It"))
        )
        past = head & {"been", "last", "was", "were"}
        stands = head & (
            traits.DECIDING | lx.MODALS | {"we", "you", "be", "not", "cover", "apply", "attract"}
        )
        return (
            bool(
                (grants(provision.head) or head & {"required", "needed"} or benefits(provision.head))
                and stands
                and not past
            )
            or offered
            or bool(traits.heading_words(provision) & _CRITERIA)
        )
    advice = head & {"can", "may"} and head & {"contact", "call", "email", "ask", "write"}
    words = tokenize(provision.body.text)
    plain_cue = any(
        phrase_at(words, i, lx.IF | lx.UNLESS) or words[i].low == "provided" for i in range(len(words))
    )
    return not advice and (
        grants(provision.head) or plain_cue or provision.body.has_list or traits.under_criteria(provision)
    )


def _is_stray_list(provision: Provision) -> bool:
    """A list under a heading or label that does not speak of eligibility."""
    if provision.form != "criteria":
        return False
    if not provision.head:
        return traits.under_procedure(provision)
    head = lemmas(provision.head)
    labelled = (
        traits.under_criteria(provision)
        and provision.head not in provision.headings
        and head & lx.CRITERIA_NOUNS
    )
    items = [part.text for part in provision.body.walk() if part.cue == "item"]
    demands = 2 * sum(map(is_demand, items)) > len(items) and not traits.under_procedure(provision)
    return not (
        names_criteria(provision.head) or labelled or demands or head <= {"you", "must"} or "true" in head
    )


def _lists_steps(provision: Provision) -> bool:
    """ "To convert your policy: 1. Choose a company. 2. Apply ...", or a list of questions."""
    items = [part for part in provision.body.walk() if part.cue == "item"]
    steps = [
        item for item in items if not item.statement.lower().startswith("you must") and _is_step(item.text)
    ]
    return 2 * len(steps) > len(items) and "must" not in lemmas(provision.body.text)


def _is_step(item: str) -> bool:
    words = tokenize(item)
    return bool(words) and words[0].low in lx.STEPS


def _without_teasers(rules: list[Provision]) -> list[Provision]:
    """Drop the opening "veterans may qualify for ..." of a page whose real rule is under a later heading."""
    detailed = next(
        (p for p in rules if len(p.headings) > 1 and traits.under_criteria(p) and not traits.is_denial(p)),
        None,
    )

    def teases(provision: Provision) -> bool:
        opening = detailed is not None and provision.section < detailed.section
        aside = len(provision.headings) < 2 or traits.under_procedure(provision)
        vague = provision.form == "statement" or bool(lemmas(provision.head) & _HEDGES)
        if detailed and provision.headings == detailed.headings[:-1] and "may" in lemmas(provision.head):
            aside = aside or bool(traits.pointers(detailed))
        return opening and aside and vague and not provision.body.has_list and not traits.is_denial(provision)

    return [provision for provision in rules if not teases(provision)]
