"""Output files, written so that no input and no earlier result is lost by mistake."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from neurosym.core.errors import InputError, ModelError


def check_output(output: Path, inputs: Iterable[Path]) -> None:
    """Refuse an output that cannot be a file, or that is one of the inputs by any name or link."""
    if output.is_dir():
        raise InputError(f"The output {output} is a folder. Name a file.")
    if not _real(output).parent.is_dir():
        raise InputError(f"The folder for the output {output} does not exist.")
    for path in inputs:
        if _same(output, path):
            raise InputError(f"The output {output} is also the input {path}. Choose another name.")


def with_documents(rules: Iterable[Path]) -> Iterator[Path]:
    """Each rules file, and the document that it is a reading of."""
    from neurosym.grammar.files import read_text
    from neurosym.grammar.rules_file import is_rules, parse_rules

    for path in rules:
        yield path
        try:
            if os.path.isfile(path) and is_rules(text := read_text(path), path.name):
                source = parse_rules(text).source
                if source and source.path:
                    yield _real(path).parent / source.path
        except InputError:
            # It is reported where the file is used.
            continue


def model_files(model: str | None) -> list[Path]:
    """The files that a model in a folder is loaded from. Earlier predictions may lie beside them."""
    files = Path(model).iterdir() if model and os.path.isdir(model) else ()
    return [path for path in files if path.suffix != ".jsonl"]


def write_whole(output: Path, text: str) -> None:
    """Replace a file in one step, keeping its permissions and any symbolic link to it."""
    if output.exists() and not output.is_file():
        output.write_text(text, encoding="utf-8")
        return
    target = _real(output)
    try:
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".neurosym-") as folder:
            draft = Path(folder, target.name)
            draft.write_text(text, encoding="utf-8", newline="\n")
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise InputError(f"{output} cannot be written: {error.strerror}.") from None


@contextmanager
def line_writer(output: Path) -> Iterator[Callable[[str], None]]:
    """Write and flush line by line.

    An earlier output stays until there is a first line. It is put back if a model cannot be had, which
    may only show after some cases that needed none.
    """
    existed, started = output.exists(), False
    with ExitStack() as stack:
        earlier = stack.enter_context(tempfile.TemporaryFile())
        if output.is_file():
            with output.open("rb") as old:
                shutil.copyfileobj(old, earlier)
        file = stack.enter_context(output.open("ab"))

        def write(line: str) -> None:
            nonlocal started
            if not started and output.is_file():
                file.truncate(0)
            started = True
            file.write(line.encode() + b"\n")
            file.flush()

        try:
            yield write
        except ModelError:
            if started and earlier.tell():
                earlier.seek(0)
                file.truncate(0)
                shutil.copyfileobj(earlier, file)
            raise
        finally:
            if not existed and not started:
                file.close()
                _real(output).unlink()


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _same(first: Path, second: Path) -> bool:
    try:
        if first.exists():
            return first.is_file() and first.samefile(second)
        return _real(first) == _real(second)
    except (OSError, ValueError):
        return False
