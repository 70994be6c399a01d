"""Which of a ShARC file's utterances are scored, and in what form."""

from pathlib import Path

from neurosym.core.case import Example
from neurosym.datasets import sharc, shortcuts


def read_for_scoring(path: Path, validation: bool, without_shortcuts: bool) -> list[Example]:
    """The validation fifth of a training file has no irrelevant questions, so it is given some."""
    examples = sharc.read_examples(path)
    if validation:
        held = [example for example in examples if sharc.is_validation(str(example.case.rules))]
        examples = shortcuts.add_irrelevant(held, shortcuts.IRRELEVANT_SHARE, seed=0)
    return shortcuts.remove_shortcuts(examples, seed=0) if without_shortcuts else examples
