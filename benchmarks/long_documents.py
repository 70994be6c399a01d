"""The cost of a question on 10 and 100 pages, and whether a buried policy is read as it is alone.

python benchmarks/long_documents.py [cost | buried]

The handbooks are generated policies with invented names, round the validation documents.
"""

import json
import multiprocessing
import os
import resource
import sys
import tempfile
import time
from itertools import product
from pathlib import Path
from random import Random
from xml.sax.saxutils import escape

from neurosym import Answer, Reasoner
from neurosym.core.document import Block
from neurosym.grammar.files import parse_document, read_text

CASES = Path(__file__).parent / "cases"
PAGE = 3_000
PLACES = "Ashby Brindle Calder Dunmore Elvet Farrow Glenby Hexley Irwell Jarrow Kelso Lydden".split()
CAUSES = (
    "Bicycle Roofing Spectacles Nursery Allotment Broadband Laundry Workshop Orchard Ferry Library".split()
)
KINDS = "Grant Allowance Voucher Rebate".split()
NEEDS = [
    "you are {age} or over",
    "you live in {place}",
    "your household income is less than £{amount},000 a year",
    "you have worked for your employer for at least {months} months",
    "you rent your home",
    "you are a full-time student",
    "you care for someone for {age} hours a week or more",
]
BARS = ["you live in a care home", "you have savings over £{amount},500", "you owe money to {place} Council"]
POLICY = """# {name}

The {name} helps people in {place} with the cost of their {cause} bills. It is run by the local office, and
its budget is reviewed each spring.

## Who can get it

You can get the {name} if {quantifier} of the following apply:

{needs}

## Who cannot get it

You cannot get the {name} if {bar}.

## What you will get

The {name} is £{amount}0 a year. It is paid into your bank account.

## How to apply

Fill in the form and send it to the {place} office. We usually reply within {months} working days.
"""
FAR_OFF = """# General exclusions

You cannot get any payment in this handbook if you are in prison.
"""


def other_policies(characters: int) -> list[str]:
    rng = Random(0)
    names = list(product(PLACES, CAUSES, KINDS))
    rng.shuffle(names)
    policies: list[str] = []
    while sum(map(len, policies)) < characters:
        place, cause, kind = names.pop()
        values = {"place": place, "age": rng.randint(16, 70), "amount": rng.randint(9, 40)}
        values["months"] = rng.randint(3, 24)
        policy = POLICY.format(
            name=f"{place} {cause} {kind}",
            cause=cause.lower(),
            quantifier=rng.choice(["all", "any"]),
            needs="\n".join(f"- {need.format(**values)}" for need in rng.sample(NEEDS, 3)),
            bar=rng.choice(BARS).format(**values),
            **values,
        )
        policies.append(policy)
    return policies


def handbook(policies: list[str], pages: int) -> str:
    everything = [*policies, *other_policies(pages * PAGE - sum(map(len, policies)))]
    Random(1).shuffle(everything)
    return "\n".join(everything)


def as_markdown(path: Path) -> str:
    """A validation document under one title, whatever its format."""
    blocks = parse_document(read_text(path), path.name).blocks
    title = next(at for at, block in enumerate(blocks) if block.kind == "heading")
    text = ""
    for at, block in enumerate(blocks[title:]):
        joined = block.kind == "row" == blocks[title + at - 1].kind
        text += "\n" * (not joined) + _markdown(block, is_title=not at) + "\n"
    return text


def _markdown(block: Block, is_title: bool) -> str:
    label = f"({block.label}) " if block.label.isalpha() else f"{block.label}. " if block.label else ""
    if block.kind == "heading":
        return f"{'#' * (1 if is_title else max(block.depth, 2))} {label}{block.text}"
    if block.kind == "item":
        return f"{'    ' * (block.depth - 1)}{label or '- '}{block.text}"
    return "    " * block.depth + block.text


def write_pdf(text: str, path: Path) -> None:
    from reportlab.lib.styles import getSampleStyleSheet
    from reportlab.platypus import Paragraph, SimpleDocTemplate

    styles = getSampleStyleSheet()
    story = [
        Paragraph(escape(b.text), styles["Bullet"], bulletText="•")
        if b.kind == "item"
        else Paragraph(escape(b.text), styles[f"Heading{b.depth}" if b.kind == "heading" else "BodyText"])
        for b in parse_document(text, "handbook.md").blocks
    ]
    SimpleDocTemplate(str(path)).build(story)


def ask_thrice(reasoner: Reasoner, path: Path) -> None:
    other = other_policies(1)[0].split("\n")[0].removeprefix("# ")
    seconds = []
    for question, scenario in [
        ("Can I get help replacing my boiler?", "I own my house and the boiler is 22 years old."),
        ("Can I get help replacing my boiler?", "I rent a flat with a new boiler."),
        (f"Can I get the {other}?", "I am 70 and rent my home."),
    ]:
        start = time.process_time()
        reasoner.ask(path, question, scenario)
        seconds.append(time.process_time() - start)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e6 / 1024
    )
    print("".join(f"{each:14.1f}" for each in seconds) + f"{peak:10.0f}", flush=True)


def cost() -> None:
    """Each document is read in a fork of one warm process, so that none gains from another's caches."""
    os.environ["OMP_NUM_THREADS"] = "1"
    reasoner = Reasoner.load()
    reasoner.ask(other_policies(110 * PAGE)[-1], "Can I get it?", "I am a student.")
    print(f"{'CPU seconds':32}{'first':>14}{'same policy':>14}{'other policy':>14}{'peak MB':>10}")
    policy = as_markdown(CASES / "validation" / "boiler_replacement.md")
    with tempfile.TemporaryDirectory() as folder:
        for kind, pages in product(("Markdown", "PDF", "text without headings"), (10, 100)):
            text, path = handbook([policy], pages) + FAR_OFF, Path(folder) / f"{pages}.md"
            if kind == "PDF":
                write_pdf(text, path := path.with_suffix(".pdf"))
            else:
                lines = [line for line in text.split("\n") if kind == "Markdown" or line[:1] != "#"]
                path.write_text("\n".join(lines), encoding="utf-8")
            print(f"{f'{kind}, {pages} pages':32}", end="", flush=True)
            child = multiprocessing.get_context("fork").Process(target=ask_thrice, args=(reasoner, path))
            child.start()
            child.join()


def buried() -> None:
    """Each question is asked of its policy alone, and of 100 pages that hold all the policies."""
    lines = [line for name in ("validation", "validation_2") for line in _lines(CASES / f"{name}.jsonl")]
    cases = [case for case in map(json.loads, lines) if case["decision"] != "irrelevant"]
    policies = {name: as_markdown(CASES / name) for name in dict.fromkeys(case["rules"] for case in cases)}
    reasoner, text = Reasoner.load(), handbook(list(policies.values()), 100)
    same = warned = 0
    for case in cases:
        history = case.get("history", ())
        alone, within = (
            reasoner.ask(rules, case["question"], case.get("scenario", ""), history=history)
            for rules in (policies[case["rules"]], text)
        )
        if (alone.decision, _asked(alone)) == (within.decision, _asked(within)):
            same += 1
        else:
            doubted = any("another part" in warning for warning in within.warnings)
            warned += doubted
            print(
                f"{case['id']}: {case['question']} {alone.decision}, {within.decision}{', warned' * doubted}"
            )
    print(f"The same decision and conditions to check: {same} of {len(cases)}. Of the rest, {warned} warn.")


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").splitlines()


def _asked(answer: Answer) -> list[tuple[str, str]]:
    return [(condition.id, condition.text) for condition in answer.to_check]


if __name__ == "__main__":
    for name in sys.argv[1:] or ["cost", "buried"]:
        {"cost": cost, "buried": buried}[name]()
