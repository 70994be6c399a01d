"""Pages that are one file each, and that load and run nothing but their own style and script."""

import base64
import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from neurosym.cli.streams import printable
from neurosym.core.answer import Answer
from neurosym.core.case import Case
from neurosym.report.case_view import Pool, case_view

_FOLDER = Path(__file__).parent


def render(template: str, data: Iterable[str], **context: Any) -> Iterator[str]:
    """`data` is what a Pool wrote, in pieces of any size. The script beside the template draws it."""
    environment = Environment(
        loader=FileSystemLoader(_FOLDER),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters["count"] = "{:,}".format
    style, script = _asset("page.css"), _asset("case.js") + _asset(template.replace(".html", ".js"))
    policy = f"default-src 'none'; style-src '{_digest(style)}'; script-src '{_digest(script)}'"
    return environment.get_template(template).generate(
        style=Markup(style), script=Markup(script), policy=policy, data=map(Markup, data), **context
    )


def answer_page(answer: Answer, case: Case) -> str:
    data: list[str] = []
    pool = Pool(data.append)
    history = [{"question": turn.question, "answer": turn.answer} for turn in case.history]
    inputs = {"scenario": case.scenario, "history": history}
    pool.add(case_view(answer.to_dict(), inputs, case.facts, pool, {}))
    rules = case.rules.name if isinstance(case.rules, Path) else ""
    return "".join(render("answer.html", data, answer=answer, case=case, rules=rules))


def _asset(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
