"""What a case gives outright, and so needs no model: the result that it names, and its facts."""

from difflib import get_close_matches

from neurosym.core.case import Case
from neurosym.core.errors import InputError
from neurosym.core.graph import Fact
from neurosym.core.reading import SoftReading, State
from neurosym.core.rulebook import Result, Rulebook, walk
from neurosym.facts import FactNames
from neurosym.grammar.plain import asks_opposite, is_foreign


def named_result(case: Case, rulebook: Rulebook) -> Result | None:
    """The result that the case names, or the only one."""
    names = [result.id for result in rulebook.results]
    if case.result is not None:
        if case.result not in names:
            nearest = get_close_matches(case.result, names) or names[:10]
            raise InputError(
                f"The rules have no result named {case.result!r}. "
                f"Their results include: {', '.join(nearest) or 'none'}."
            )
        return rulebook.results[names.index(case.result)]
    if len(names) != 1 and not case.question.strip():
        choice = f", or name one of their results: {', '.join(names[:10])}" if names else ""
        raise InputError(f"These rules have {len(names)} results. Give a question{choice}.")
    return rulebook.results[0] if len(names) == 1 else None


def given_facts(case: Case, rulebook: Rulebook) -> tuple[list[Fact], dict[str, State]]:
    """The case's facts, and the states that they settle, with their arithmetic."""
    if not case.facts:
        return [], {}
    names = FactNames(rulebook)
    found = [pair for name, given in case.facts.items() for pair in names.resolve(name, given, case.as_of)]
    return [fact for fact, _ in found], {
        key: State(float(value), float(not value), 0.0, value, "fact", arithmetic.get(key, fact.shown))
        for fact, arithmetic in found
        for key, value in fact.values.items()
    }


def plain_reading(case: Case, result: Result | None) -> SoftReading:
    """Whether a yes or no question is about the result, and which way round, by its words alone."""
    if result is None or not case.question.strip():
        return SoftReading(result)
    wording = " ".join(
        [result.id.replace("_", " "), result.topic, result.text, *(node.text for node in walk(result.rule))]
    )
    if case.result is None and is_foreign(case.question, wording):
        return SoftReading(None, relevance=0.85)
    return SoftReading(result, asks_opposite(case.question, result.text))
