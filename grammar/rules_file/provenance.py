"""Whether a written reading, or the document that it came from, has changed since."""

from pathlib import Path

from neurosym.core.errors import InputError
from neurosym.core.rulebook import Rulebook
from neurosym.grammar.files.decoding import read_text, text_hash
from neurosym.grammar.rules_file.syntax import checksum, descend, parse_entries


def is_edited(text: str) -> bool:
    """Whether the text holds anything that `write_rules` did not write, even only a comment."""
    try:
        entries = parse_entries(text)
        recorded = [entry.text for entry in entries if entry.kind == "@checksum"]
    except InputError:
        return True
    commented = any(line.lstrip().startswith("#") for line in text.split("\n"))
    return commented or any(e.commented for _, e in descend(entries)) or recorded != [checksum(entries)]


def source_warning(rulebook: Rulebook, rules_path: Path) -> str | None:
    """A warning if the document has changed. A reading may be kept without its document."""
    if rulebook.source is None or not rulebook.source.path:
        return None
    document = rules_path.resolve().parent / rulebook.source.path
    try:
        if not document.is_file() or text_hash(read_text(document)) == rulebook.source.sha256:
            return None
    except (InputError, OSError) as error:
        return f"Cannot tell whether {rulebook.source.path} has changed: {error}"
    return (
        f"{rulebook.source.path} has changed since {rules_path.name} was made from it. "
        "Check the reading against it, or make a new one with 'neurosym read'."
    )
