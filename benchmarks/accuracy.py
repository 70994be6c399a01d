"""What `neurosym evaluate --json` gives for several files, with one load of the model.

    python benchmarks/accuracy.py [--model MODEL] FILE...

A .json file is taken to be ShARC's, and is scored both as it is and without its shortcuts.
"""

import argparse
import json
from pathlib import Path

from neurosym import Reasoner
from neurosym.cases import read_examples
from neurosym.datasets import sharc, shortcuts
from neurosym.evaluation import summarise


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--model")
    arguments = parser.parse_args()
    reasoner = Reasoner.load(arguments.model)
    for path in arguments.files:
        is_sharc = path.suffix == ".json"
        sets = {path.name: sharc.read_examples(path) if is_sharc else read_examples(path)}
        if is_sharc:
            sets[f"{path.name} without shortcuts"] = shortcuts.remove_shortcuts(sets[path.name], seed=0)
        for name, examples in sets.items():
            answers = [reasoner._answer(example.case) for example in examples]
            print(name, json.dumps(summarise(examples, answers, is_sharc)), flush=True)


if __name__ == "__main__":
    main()
