"""How good a tree the Outline's candidates allow on ShARC's validation split, and how near the readers come.

    python benchmarks/structure_ceiling.py DATA/sharc [--model MODEL]

Each utterance is decided from its gold history and evidence, so only the structure is measured.
"""

import argparse
from pathlib import Path

from neurosym.core.rulebook import conditions
from neurosym.datasets import sharc
from neurosym.grammar.structure.assembly import assemble
from neurosym.history import yes_or_no
from neurosym.models.treasoner import TReasoner
from neurosym.training.alignment import align, from_tree
from neurosym.training.readings import cue_reading


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model")
    arguments = parser.parse_args()
    model = TReasoner.load(arguments.model)
    trees = [
        tree
        for tree in sharc.read_trees(arguments.folder / "train_trees.json")
        if sharc.is_validation(tree.rule_text)
    ]
    alignments, total = {}, 0
    found = {"among the candidates": 0, "chosen by the cue words": 0, "chosen by the heads": 0}
    for tree in trees:
        cued, reading = cue_reading(tree.rule_text)
        assert reading is not None
        gold = from_tree(tree)
        alignments[tree.rule_text, tree.question] = alignment = align(*reading, gold)
        matched = {candidate for candidate, _ in alignment.matched.values()} if alignment else set()
        total += len(gold.conditions)
        found["among the candidates"] += len(matched)
        for name, rulebook in (
            ("chosen by the cue words", cued),
            ("chosen by the heads", assemble(reading[0], model.choose(*reading))),
        ):
            found[name] += len(matched & {c.origin for r in rulebook.results for c in conditions(r.rule)})
    for name, count in found.items():
        print(f"Gold conditions {name}: {count} of {total} ({100 * count / total:.1f}%)")
    right = []
    for name in ("train_real.json", "train_treewalk.json"):
        for example in sharc.read_examples(arguments.folder / name):
            case = example.case
            if (key := (str(case.rules), case.question)) in alignments:
                said = {
                    turn.question: yes_or_no(turn.answer)
                    for turn in (*case.history, *(example.evidence or ()))
                }
                best = alignments[key]
                value = best.decide({ask: v for ask, v in said.items() if v is not None}) if best else None
                right.append({True: "yes", False: "no", None: "inquire"}[value] == example.decision)
    share = 100 * sum(right) / len(right)
    print(f"Decisions by the best tree that the candidates allow: {share:.1f}% of {len(right)}")


if __name__ == "__main__":
    main()
