"""Does this rule apply to me, and what is still missing?

The names in `__all__` are the public API. Every other module is private, and may change in any release.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from neurosym.core.errors import BudgetError, InputError, ModelError, NeurosymError

if TYPE_CHECKING:
    from neurosym.conversation.dialogue import Conversation
    from neurosym.core.answer import Answer
    from neurosym.pipeline import Reasoner

__all__ = ["Answer", "BudgetError", "Conversation", "InputError", "ModelError", "NeurosymError", "Reasoner"]
_LATE = {
    "Answer": "neurosym.core.answer",
    "Conversation": "neurosym.conversation.dialogue",
    "Reasoner": "neurosym.pipeline",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that --help need not wait for the solver.
    if name not in _LATE:
        raise AttributeError(f"module 'neurosym' has no attribute {name!r}")
    return getattr(import_module(_LATE[name]), name)
