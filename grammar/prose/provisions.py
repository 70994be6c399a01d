"""Reads one sentence, with its list, as a candidate rule."""

from dataclasses import dataclass, replace

from neurosym.core.outline import Candidate, Form
from neurosym.grammar import lexicon as lx
from neurosym.grammar.clauses import find_verb, is_clause, starts_with_verb
from neurosym.grammar.prose.adjuncts import (
    adjunct_conditions,
    fronted_condition,
    limiting_phrases,
    listed_things,
)
from neurosym.grammar.prose.candidates import Listing, Reader
from neurosym.grammar.prose.demands import demands_state, find_must, having, restated
from neurosym.grammar.prose.fragments import complete, names_person, noun_phrases
from neurosym.grammar.prose.lists import find_quantifier
from neurosym.grammar.prose.rewording import reworded, with_decider
from neurosym.grammar.prose.subjects import narrowed_subject
from neurosym.grammar.prose.tagging import Clause, split_sentence
from neurosym.grammar.topics import benefits, lemmas, names_criteria
from neurosym.grammar.words import (
    Words,
    borrow,
    is_plural,
    lemma,
    low_at,
    phrase_at,
    spell,
    trim,
    verb_forms,
)


@dataclass(frozen=True)
class Reading:
    form: Form
    head: str
    body: Candidate
    link: str = ""
    # A defined term and the things that it stands for.
    gloss: tuple[str, str] | None = None


def independent_clauses(words: Words) -> list[Words]:
    """Split "You can get it if A, but you must B" in two."""
    for i in range(3, len(words) - 3):
        if words[i].fixed or words[i].low not in {";", ":", "but", "and", "however", "although"}:
            continue
        if words[i + 1].low == "otherwise" and words[i].low == ";":
            return [words[:i]]
        rest = trim(words[i + 1 :])
        rest = trim(rest[1:]) if rest[0].low == "however" else rest
        verb = find_verb(rest)
        if (
            not verb
            or verb > 5
            or any(word.low in lx.CONJUNCTIONS or word.low == "if" for word in rest[:verb])
        ):
            continue
        denies = words[i].low not in {"and", ":"} and any(
            lemma(w.low) in lx.GRANTING | {"apply", "pay"} for w in rest[verb : verb + 5]
        )
        denies = denies and (len(split_sentence(rest).clauses) > 0 or rest[0].low not in lx.PRONOUNS)
        denies = denies or (words[i].low == ";" and words[i + 1].low == "however")
        obliges = phrase_at(rest, verb, lx.MUST) and find_must(words[:i]) is None
        if (denies or obliges) and find_verb(split_sentence(words[:i]).main):
            return [words[:i], *independent_clauses(rest)]
    return [words]


def read_sentence(reader: Reader, words: Words, listing: Listing | None) -> Reading:
    words = with_decider(words)
    if (labelled := _labelled_criteria(reader, words, listing)) is not None:
        return labelled
    sentence = split_sentence(words)
    main = reworded(sentence.main)
    verb, must = find_verb(main), find_must(main)
    reader = Reader(reader.document, reader.index, _antecedent(main[: verb or 0]))
    conditions = [clause for clause in sentence.clauses if clause.tag != "PURPOSE"]
    if must is not None and demands_state(main):
        # In "when you apply you must be 18", the "when" only tells the time.
        conditions = [clause for clause in conditions if not clause.timing]
    purpose = next((clause.words for clause in sentence.clauses if clause.tag == "PURPOSE"), None)
    main_list = listing if listing and _main_has_list(main, sentence.clauses) else None
    dependent = reader.dependent(conditions, None if main_list else listing)
    dependent += fronted_condition(reader, main, sentence.preamble) if sentence.preamble else []

    def reading(form: Form, head: str, *parts: Candidate, gloss: tuple[str, str] | None = None) -> Reading:
        body = reader.plain(words, "body", "clauses", (*parts, *dependent))
        return Reading(form, head, body, sentence.link, gloss)

    if must is None and (defined := _definition(main, verb)) is not None:
        if low_at(defined[1], 0) == "one" and not names_person(defined[0]) and not listing:
            # "A key post is one that we need" would say nothing in the place of its term.
            return reading("statement", spell(main))
        purpose = None
    if purpose and main and lemma(main[0].low) in lx.MEETING_VERBS - {"apply"}:
        main = borrow("you must") + main
    if purpose and verb and main[-1].low in {"needed", "required"} and not names_person(main[:verb]):
        main = borrow("you have") + main[:verb]
    if purpose and (is_clause(main) or (main_list and not starts_with_verb(main))):
        demand = reader.clause(having(main), "must", main_list)
        if listing and not main_list and not conditions:
            # "You need a permit to export:" lists when one is needed.
            return reading(
                "conditional", spell(main + borrow("to") + purpose), listed_things(reader, [], None, listing)
            )
        return reading("purpose", _purpose_head(purpose), demand)
    if (found := restated(main)) is not None:
        demand = reader.clause(found[1], "must", main_list)
        named = found[0] and (benefits(spell(found[0])) or main[verb or 0].low not in lx.BE)
        return (
            reading("purpose", f"You qualify for {spell(found[0])}", demand)
            if named
            else reading("duty", "", demand)
        )
    if main_list and low_at(main, 0) != '"' and _announces_criteria(main, verb):
        lead = main if (q := find_quantifier(main)) and q.joiner != "open" else []
        listed = reader.clause(lead, "must", main_list)
        return reading("criteria", "" if lead else spell(main), listed)
    if not conditions and (defined := _definition(main, verb)) is not None:
        head, meaning, gloss = _defining(reader, *defined, main_list)
        return reading("definition", head, meaning, gloss=gloss)
    if verb is None and not conditions and names_person(main) and noun_phrases(main)[0].modifier:
        return reading("statement", "", reader.nouns(main, main_list))
    subject = main[: must if must is not None else verb or 0]
    said, inner = _named_conditions(
        reader,
        main,
        subject,
        main_list if must is None else None,
        not conditions and not _forbids(main, must),
    )
    head = spell(said)
    if must is not None:
        own = borrow("you") + main[must:] if inner and names_person(subject) else main
        # The phrases after a demand's verb are part of what it demands.
        inner = [c for c in inner if c.span.end <= main[must].start or not demands_state(main)]
        return reading("duty", head, *inner, reader.clause(having(own), "must", main_list))
    if main_list and not any(candidate.has_list for candidate in inner):
        inner.append(listed_things(reader, main, verb, main_list))
    phrases = [] if main_list else limiting_phrases(reader, main, verb)
    if conditions:
        return reading("conditional", head, *inner, *phrases)
    whole = [] if main_list or not main else [reader.clause(complete(main, []), "main")]
    if whole and not lemmas(head) & lx.LIST_WORDS - {"these"} | lemmas(head) & lx.MEETING_VERBS - {"apply"}:
        whole = [replace(whole[0], cue="main")]
    return reading("statement", head, *inner, *phrases, *whole)


def _forbids(main: Words, must: int | None) -> bool:
    return must is not None and main[must].low in lx.MODALS


def _named_conditions(
    reader: Reader, main: Words, subject: Words, listing: Listing | None, bare: bool
) -> tuple[Words, list[Candidate]]:
    """The head without the conditions that hide in its noun phrases, and those conditions."""
    head, found = main, []
    if (narrowed := narrowed_subject(reader, subject, main[len(subject) :])) is not None:
        head, found = narrowed[0], [narrowed[1]]
    head, later = adjunct_conditions(
        reader, head, len(head) - len(main) + len(subject) + 1, listing, bare and not found
    )
    return head, found + later


def _defining(
    reader: Reader, term: Words, meaning: Words, listing: Listing | None
) -> tuple[str, Candidate, tuple[str, str] | None]:
    """A definition's head, its condition, and its entry in the glossary."""
    name = spell(term)
    if names_person(meaning) and (listing or noun_phrases(meaning)[0].modifier):
        called = name[0].lower() + name[1:] if term[0].low in lx.ARTICLES else name
        return f"You are {called}", replace(reader.nouns(meaning, listing), cue="if"), None
    if names_person(term) and meaning and names_person(meaning):
        being = reader.clause(borrow("you are") + _without_closer(meaning), "if")
        return f"You are {name[0].lower() + name[1:] if term[0].low in lx.ARTICLES else name}", being, None
    if listing:
        listed = reader.clause(borrow("it is"), "if", listing)
        return f"It is {name}", listed, (name, " or ".join(part.text for part in listed.parts))
    meaning = _without_closer(meaning)
    if is_plural(low_at(term, len(term) - 1)):
        # "The qualifying benefits are A and B", of which a condition asks for either.
        meaning = [replace(word, low="or") if word.low == "and" else word for word in meaning]
    phrase = noun_phrases(meaning)[0] if meaning else None
    described = phrase and low_at(meaning, len(phrase.core)) in {"that", "which"} and phrase.modifier
    described = meaning if is_clause(meaning) else described
    return (
        f"It is {name}",
        reader.clause(described or borrow("it is") + meaning, "if"),
        (name, spell(meaning)),
    )


def _labelled_criteria(reader: Reader, words: Words, listing: Listing | None) -> Reading | None:
    """ "Exclusion: use of steroid cream", or "Who can give blood:" before a list."""
    colon = next((i for i, word in enumerate(words[:7]) if word.low in {":", "?"}), None)
    label = spell(words[:colon]) if colon else ""
    if colon is None or not label or not (names_criteria(label) or words[0].low == "who"):
        return None
    if (is_clause(words[:colon]) and words[0].low not in lx.QUESTION_WORDS) or find_quantifier(words[:colon]):
        return None
    rest = trim(words[colon + 1 :])
    if rest and listing is None and not any(word.low in lx.MODALS | {"if"} for word in rest):
        listed = replace(reader.series(rest), cue="must")
    elif not rest and listing is not None:
        listed = reader.clause([], "must", listing)
    else:
        return None
    return Reading("criteria", label, reader.plain(words, "body", "clauses", (listed,)))


def _antecedent(subject: Words) -> str:
    if len(subject) < 2 or len(subject) > 3 or subject[0].low not in lx.ARTICLES | {"your"}:
        return ""
    if subject[0].low == "your":
        return spell(subject).lower()
    return "" if names_person(subject) else f"the {spell(subject[1:])}"


def _main_has_list(main: Words, clauses: tuple[Clause, ...]) -> bool:
    conditions = [clause for clause in clauses if clause.tag != "PURPOSE"]
    if not conditions and clauses and clauses[-1].words and main and not find_quantifier(main):
        last = clauses[-1].words[-1]
        return main[-1].end > last.end or not (verb_forms(last.low) and lemma(last.low) not in lx.GRANTING)
    if any(not clause.words or find_quantifier(clause.words) for clause in conditions):
        return False
    if not conditions or find_quantifier(main):
        return True
    return bool(main) and main[-1].end > conditions[-1].words[-1].end


def _purpose_head(purpose: Words) -> str:
    if purpose[0].low == "be":
        return f"You are {spell(purpose[1:])}"
    return f"You {'' if purpose[0].low == 'qualify' else 'can '}{spell(purpose)}"


def _announces_criteria(main: Words, verb: int | None) -> bool:
    """ "Inclusion criteria:", "All of these must be true:" or "The requirements are:"."""
    if verb is None:
        clausal = lx.RELATIVES | lx.AUXILIARIES
        return not starts_with_verb(main) and not any(word.low in clausal for word in main[1:])
    subject = main[:verb]
    about = {lemma(word.low, "NOUN") for word in subject}
    predicate = {lemma(word.low) for word in main[verb:]}
    if lemma(main[verb].low) in lx.RUNNING or predicate & {"end", "expire"}:
        return False
    if about == {"this"} and "true" in predicate:
        return True
    if main[0].low == "there":
        about = {lemma(word.low, "NOUN") for word in main}
    if (about & {"condition"} and main[0].low == "there") or about & {
        "criterion",
        "criteria",
        "requirement",
        "eligibility",
        "exclusion",
        "prerequisite",
    }:
        return True
    return (find_quantifier(subject) is not None or bool(about & lx.CRITERIA_NOUNS)) and bool(
        predicate & (lx.MEETING_VERBS | {"enough", "suffice", "sufficient"}) or predicate == {"will", "do"}
    )


def _definition(main: Words, verb: int | None) -> tuple[Words, Words] | None:
    for i in range(1, min(len(main), 12 if low_at(main, 0) == "in" else 9)):
        size = phrase_at(main, i, lx.DEFINING)
        quoted = main[i - 1].low in {'"', "'"}
        if not size and main[i].low in {"is", "are"} and verb == i:
            rest = main[i + 1 :]
            size = int(
                quoted
                or _explains_name(main[:i], rest)
                or (bool(rest) and "qualifying" in {main[0].low, main[1].low} and is_plural(main[i - 1].low))
                or (names_person(main[:i]) and names_person(rest) and bool(noun_phrases(rest)[0].modifier))
            )
        if [word.low for word in main[i : i + 2]] == ["we", "mean"] and main[0].low == "by":
            return main[1:i], trim(main[i + 2 :])
        if (
            not size
            or main[0].low in lx.PRONOUNS | {"this", "that", "which"}
            or (main[i].low.startswith("include") and not quoted and not (i + 1 == len(main) and i < 4))
        ):
            continue
        start = i + (1 if main[i].low in {"is", "are"} and low_at(main, i + 1) != "defined" else size)
        term = main[:i]
        term = term[next((j + 1 for j, word in enumerate(term) if word.low == ","), 0) :]
        if quoted:
            term = term[next((j for j, word in enumerate(term[:-1]) if word.low == main[i - 1].low), 0) :]
        return [word for word in term if word.low not in {'"', "'"}], trim(main[start:])
    return None


def _explains_name(term: Words, meaning: Words) -> bool:
    """ "A Green Home is a property that ..."."""
    named = len(term) > 1 and term[0].low in {"a", "an"} and all(word.text.istitle() for word in term[1:])
    return (
        named and low_at(meaning, 0) in {"a", "an", "any", "one"} and bool(noun_phrases(meaning)[0].modifier)
    )


def _without_closer(meaning: Words) -> Words:
    """Drop the "and nobody else" that ends a definition."""
    end = next(
        (i for i, word in enumerate(meaning) if word.low in {"nobody", "nothing", "only"} and i), len(meaning)
    )
    meaning = trim(meaning[:end])
    return trim(meaning[:-1]) if meaning and meaning[-1].low in lx.CONJUNCTIONS else meaning
