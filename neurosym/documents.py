"""From a document to a Rulebook."""

from dataclasses import replace

from neurosym.core.document import Document
from neurosym.core.rulebook import Rulebook
from neurosym.grammar.prose.outline import outline
from neurosym.grammar.structure.assembly import assemble
from neurosym.grammar.structure.cues import choose
from neurosym.models.treasoner import TReasoner

# The heads compare each provision with every other, and encode each block.
MAX_LEARNED_PROVISIONS = 300
MAX_LEARNED_CANDIDATES = 3000


def read_document(document: Document, model: TReasoner) -> Rulebook:
    candidates = outline(document)
    structure = choose(candidates)
    if (
        len(candidates.provisions) <= MAX_LEARNED_PROVISIONS
        and len(structure.choices) <= MAX_LEARNED_CANDIDATES
    ):
        structure = model.choose(candidates, structure)
    rulebook = assemble(candidates, structure)
    if not rulebook.results:
        return replace(rulebook, warnings=(*rulebook.warnings, "No rule was found in the document."))
    return rulebook
