"""Reads one sentence, with its list, as a candidate rule."""

from dataclasses import dataclass, replace

from neurosym.core.outline import Candidate, Form
from neurosym.grammar import lexicon as lx
from neurosym.grammar.clauses import find_verb, is_clause, starts_with_verb
from neurosym.grammar.prose.candidates import Listing, Reader
from neurosym.grammar.prose.fragments import complete, names_person, noun_phrases
from neurosym.grammar.prose.lists import find_quantifier
from neurosym.grammar.prose.main_clause import limiting_phrases, listed_things, named_conditions
from neurosym.grammar.prose.tagging import Clause, split_sentence
from neurosym.grammar.topics import names_criteria
from neurosym.grammar.words import (
    Words,
    borrow,
    lemma,
    low_at,
    phrase_at,
    spell,
    trim,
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
        if words[i].fixed or words[i].low not in {";", "but", "and", "however", "although"}:
            continue
        rest = trim(words[i + 1 :])
        rest = trim(rest[1:]) if rest[0].low == "however" else rest
        verb = find_verb(rest)
        if (
            not verb
            or verb > 5
            or any(word.low in lx.CONJUNCTIONS or word.low == "if" for word in rest[:verb])
        ):
            continue
        denies = words[i].low != "and" and any(
            lemma(w.low) in lx.GRANTING | {"apply", "pay"} for w in rest[verb : verb + 5]
        )
        denies = denies and len(split_sentence(rest).clauses) > 0
        obliges = phrase_at(rest, verb, lx.MUST) and _must(words[:i]) is None
        if (denies or obliges) and is_clause(split_sentence(words[:i]).main):
            return [words[:i], *independent_clauses(rest)]
    return [words]


def read_sentence(reader: Reader, words: Words, listing: Listing | None) -> Reading:
    if (labelled := _labelled_criteria(reader, words, listing)) is not None:
        return labelled
    sentence = split_sentence(words)
    main = sentence.main
    verb = find_verb(main)
    reader = Reader(reader.document, reader.index, _antecedent(main[: verb or 0]))
    conditions = [clause for clause in sentence.clauses if clause.tag != "PURPOSE"]
    purpose = next((clause.words for clause in sentence.clauses if clause.tag == "PURPOSE"), None)
    main_list = listing if listing and _main_has_list(main, conditions) else None
    dependent = reader.dependent(conditions, None if main_list else listing)

    def reading(form: Form, head: str, *parts: Candidate, gloss: tuple[str, str] | None = None) -> Reading:
        body = reader.plain(words, "body", "clauses", (*parts, *dependent))
        return Reading(form, head, body, sentence.link, gloss)

    if purpose and main and lemma(main[0].low) in lx.MEETING_VERBS - {"apply"}:
        main = borrow("you must") + main
    if purpose and verb and main[-1].low in {"needed", "required"}:
        main = borrow("you have") + main[:verb]
    if purpose and (is_clause(main) or (main_list and not starts_with_verb(main))):
        return reading("purpose", _purpose_head(purpose), reader.clause(_having(main), "must", main_list))
    if (demand := _stated_demand(main)) is not None:
        return reading("duty", "", reader.clause(demand, "must", main_list))
    if main_list and _announces_criteria(main, verb):
        lead = main if (q := find_quantifier(main)) and q.joiner != "open" else []
        listed = reader.clause(lead, "must", main_list)
        return reading("criteria", "" if lead else spell(main), listed)
    if not conditions and (defined := _definition(main, verb)) is not None:
        term, meaning = defined
        name = spell(term)
        if names_person(meaning) and (main_list or noun_phrases(meaning)[0].modifier):
            return reading(
                "definition",
                f"You are {name[0].lower() + name[1:] if term[0].low in lx.ARTICLES else name}",
                replace(reader.nouns(meaning, main_list), cue="if"),
            )
        if main_list:
            listed = reader.clause(borrow("it is"), "if", main_list)
            return reading(
                "definition", f"It is {name}", listed, gloss=(name, " or ".join(p.text for p in listed.parts))
            )
        meaning = _without_closer(meaning)
        return reading(
            "definition",
            f"It is {name}",
            reader.clause(borrow("it is") + meaning, "if"),
            gloss=(name, spell(meaning)),
        )
    if (
        verb
        and verb < 6
        and lemma(main[verb].low) == "require"
        and not names_person(main[:verb])
        and main[0].low not in lx.PRONOUNS
    ):
        needed = borrow("you meet" if find_quantifier(main) else "you have") + main[verb + 1 :]
        if not any(word.low in {"to", "that"} for word in needed[:5]):
            return reading(
                "purpose", f"You qualify for {spell(main[:verb])}", reader.clause(needed, "must", main_list)
            )
    must = _must(main)
    subject = main[: must if must is not None else verb or 0]
    head, named = named_conditions(reader, main, subject, main_list if must is None else None)
    if must is not None:
        own = borrow("you") + main[must:] if named and names_person(subject) else main
        return reading("duty", head, *named, reader.clause(_having(own), "must", main_list))
    if main_list and not any(candidate.has_list for candidate in named):
        named.append(listed_things(reader, main, verb, main_list))
    phrases = [] if main_list else limiting_phrases(reader, main, verb)
    if conditions:
        return reading("conditional", head, *named, *phrases)
    whole = [] if main_list or not main else [reader.clause(complete(main, []), "main")]
    return reading("statement", head, *named, *phrases, *whole)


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
        listed = replace(reader.fragment(rest, [], "item", None), cue="must")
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


def _main_has_list(main: Words, conditions: list[Clause]) -> bool:
    if any(not clause.words or find_quantifier(clause.words) for clause in conditions):
        return False
    if not conditions or find_quantifier(main):
        return True
    return bool(main) and main[-1].end > conditions[-1].words[-1].end


def _must(words: Words) -> int | None:
    verb = find_verb(words)
    # "You may need a licence for:" says when one is needed.
    if low_at(words, verb or 0) in {"may", "might"} and "need" in {
        word.low for word in words[: (verb or 0) + 3]
    }:
        return None
    for i in range(verb or 0, min(len(words), (verb or 0) + 4)):
        if phrase_at(words, i, lx.MUST) or (words[i].low in {"need", "needs"} and i):
            grants = words[i].low == "shall" and any(
                lemma(w.low) in lx.GRANTING | lx.DENYING or w.low == "paid" for w in words[i : i + 4]
            )
            return None if grants else verb if verb is not None else i
    return None


def _stated_demand(main: Words) -> Words | None:
    """What follows "it is required that" or "a further condition is that"."""
    that = next((i for i, word in enumerate(main[:9]) if word.low == "that"), 0)
    said = {lemma(word.low, "NOUN") for word in main[:that]} | {lemma(word.low) for word in main[:that]}
    demanding = (
        said & {"require", "requirement", "condition", "necessary", "essential"} if "be" in said else set()
    )
    return main[that + 1 :] if demanding and not said & lx.NEGATIONS and is_clause(main[that + 1 :]) else None


def _having(words: Words) -> Words:
    """To need a licence for something is to have to have one."""
    need = next((i for i, word in enumerate(words[:5]) if word.low in {"need", "needs"}), 0)
    if (
        not need
        or [word.low for word in words[need + 1 : need + 2]] == ["to"]
        or words[need - 1].low == "not"
    ):
        return words
    return (
        borrow([word for word in words[:need] if word.low != "will"])
        + borrow("must have")
        + words[need + 1 :]
    )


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
        predicate & lx.MEETING_VERBS
    )


def _definition(main: Words, verb: int | None) -> tuple[Words, Words] | None:
    for i in range(1, min(len(main), 9)):
        size = phrase_at(main, i, lx.DEFINING)
        quoted = main[i - 1].low in {'"', "'"}
        if not size and main[i].low in {"is", "are"} and verb == i:
            rest = main[i + 1 :]
            size = int(
                quoted
                or (names_person(main[:i]) and names_person(rest) and bool(noun_phrases(rest)[0].modifier))
            )
        if (
            not size
            or main[0].low in lx.PRONOUNS | {"this", "that", "which"}
            or (main[i].low.startswith("include") and not quoted and not (i + 1 == len(main) and i < 4))
        ):
            continue
        start = i + (1 if main[i].low in {"is", "are"} and low_at(main, i + 1) != "defined" else size)
        term = main[:i]
        term = term[next((j + 1 for j, word in enumerate(term) if word.low == ","), 0) :]
        return [word for word in term if word.low not in {'"', "'"}], trim(main[start:])
    return None


def _without_closer(meaning: Words) -> Words:
    """Drop the "and nobody else" that ends a definition."""
    end = next(
        (i for i, word in enumerate(meaning) if word.low in {"nobody", "nothing", "only"} and i), len(meaning)
    )
    meaning = trim(meaning[:end])
    return trim(meaning[:-1]) if meaning and meaning[-1].low in lx.CONJUNCTIONS else meaning
