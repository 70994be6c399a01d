"""BLEU of the follow-up questions, on the ShARC utterances whose answer is one.

    python benchmarks/follow_ups.py [--validation] [--model MODEL] FILE...

End to end, an utterance counts only if we inquire too. In the oracle task of the EMT paper every one counts:
where we gave another decision, it is asked again without its scenario, and then without its history.
"""

import argparse
from collections import Counter
from dataclasses import replace
from pathlib import Path

from neurosym import Reasoner
from neurosym.core.case import Case
from neurosym.core.person import Person
from neurosym.core.rulebook import Condition
from neurosym.datasets import sharc
from neurosym.datasets.metrics import score_sharc_answers
from neurosym.grammar.follow_ups import as_question
from neurosym.grammar.question_check import find_fault
from neurosym.wording import Wording, prompt_for

Asked = tuple[Condition, Person, str]


class Recorder(Wording):
    last: Asked

    def question(self, condition: Condition, person: Person, result: str) -> str:
        self.last = condition, person, result
        return super().question(condition, person, result)


def ask(reasoner: Reasoner, recorder: Recorder, case: Case) -> tuple[Asked | None, bool]:
    """What is asked about, and whether the case itself gave a follow-up."""
    for tried in (case, replace(case, scenario=""), replace(case, scenario="", history=())):
        if reasoner._answer(tried).follow_up:
            return recorder.last, tried is case
    return None, False


def wordings(wording: Wording, asked: Asked) -> tuple[dict[str, str], str]:
    """The question in three ways, and what the check made of T5's suggestion."""
    condition, person, _ = asked
    prompt, rewrite = prompt_for(*asked), as_question(condition.statement, person)
    own = None if condition.opaque else wording.suggest(prompt, rewrite)
    verdict = find_fault(own, condition, person, prompt.context) or "accepted" if own else "not tried"
    return {"shipped": wording.question(*asked), "grammar": rewrite, "unchecked": own or rewrite}, verdict


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--model")
    parser.add_argument("--validation", action="store_true", help="only the validation split's rule texts")
    arguments = parser.parse_args()
    reasoner = Reasoner.load(arguments.model)
    reasoner._wording = recorder = Recorder(arguments.model)
    rows, verdicts = [], {}
    for example in (example for path in arguments.files for example in sharc.read_examples(path)):
        if example.follow_up and (not arguments.validation or sharc.is_validation(str(example.case.rules))):
            asked, inquired = ask(reasoner, recorder, example.case)
            questions: dict[str, str] = {}
            if asked:
                questions, verdicts[asked] = wordings(recorder, asked)
            rows.append((example.follow_up, questions, inquired))
    for task, chosen in (("end to end", [row for row in rows if row[2]]), ("oracle", rows)):
        for way in ("shipped", "grammar", "unchecked"):
            ours = [sharc.prediction(None, "inquire", found.get(way))["answer"] for _, found, _ in chosen]
            scores = score_sharc_answers([gold for gold, _, _ in chosen], ours)
            print(f"{task}, {way}: {100 * scores.bleu[0]:.1f} / {100 * scores.bleu[3]:.1f} over {len(ours)}")
    print("T5's suggestion, by condition:", dict(Counter(verdicts.values()).most_common()))


if __name__ == "__main__":
    main()
