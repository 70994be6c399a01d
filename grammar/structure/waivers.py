"""Finds the condition that "the age limit does not apply if ..." sets aside."""

from collections.abc import Iterable, Sequence

from neurosym.core.outline import Candidate, Provision
from neurosym.grammar.quantities import find_limit
from neurosym.grammar.structure import traits
from neurosym.grammar.topics import content, lemmas, topic

# Words are compared by this many letters, so that "residence" finds "resided".
_LETTERS = 4
# A waiver is compared with this many of the provisions before it.
_REACH = 20
_CALLED = {"resi": {"live"}, "inco": {"earn"}, "earn": {"inco"}, "serv": {"empl", "work"}}


def waived(waiver: Provision, provisions: Sequence[Provision]) -> tuple[Provision, Candidate] | None:
    """The one condition of these provisions that the waiver names best."""
    words = _letters(topic(_names(waiver)))
    words |= {other for word in words for other in _CALLED.get(word, ())}
    best: tuple[float, Provision, Candidate] | None = None
    for provision in provisions[-_REACH:]:
        if provision is waiver or not words:
            continue
        for candidate in provision.body.walk():
            if candidate.cue in {"body", "main", "phrase", "remark", "pointer"} or (
                candidate.has_list and (candidate.cue != "item" or candidate.parts)
            ):
                continue
            own = _letters(content(candidate.text))
            limit = find_limit(candidate.statement)
            own |= {"age"} if limit and limit.quantity.startswith("age") else set()
            score = len(words & own) - len(own) / 1000
            if score > 0 and (best is None or score > best[0]):
                best = score, provision, candidate
    return best[1:] if best else None


def _names(waiver: Provision) -> str:
    """The words by which it names what it sets aside. A bare "this" names the sentence before."""
    if waiver.link == "still":
        heading = waiver.headings[-1] if waiver.headings else ""
        said = waiver.body.text.lower().partition("even if")[2]
        return said or (heading if lemmas(heading) >= {"if", "not"} else "")
    if waiver.head.lower().startswith(("this ", "these ", "that ")):
        return waiver.head.partition("(")[2]
    return waiver.head if traits.is_retraction(waiver) or traits.is_release(waiver) else ""


def _letters(words: Iterable[str]) -> set[str]:
    return {word[:_LETTERS] for word in words}
