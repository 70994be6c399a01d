import json
import subprocess
import sys

import pytest

from neurosym.cli.main import COMMANDS

NAMES = [command.__name__.rpartition(".")[2] for command in COMMANDS]
HELP = f"""
import json, sys
before = set(sys.modules)
from neurosym.cli.main import main
for command in [[], *([name] for name in {NAMES})]:
    try:
        main([*command, "--help"])
    except SystemExit:
        pass
print(json.dumps(sorted(set(sys.modules) - before)))
"""


def test_help_imports_next_to_nothing():
    done = subprocess.run([sys.executable, "-c", HELP], capture_output=True, text=True, check=True)
    imported = json.loads(done.stdout.splitlines()[-1])
    others = [name for name in imported if name.partition(".")[0] not in sys.stdlib_module_names]
    assert {name for name in others if not name.startswith("neurosym.cli")} == {
        "neurosym",
        "neurosym.audit",
        "neurosym.audit.options",
        "neurosym.core",
        "neurosym.core.errors",
    }


@pytest.mark.parametrize("name", sorted(set(NAMES) - {"verify"}))
def test_every_command_with_a_model_checks_its_device(cli, name):
    done = cli(name, "--device", "gpu")
    assert done.status == 2 and "must be auto, cpu, cuda or cuda:N" in done.err


@pytest.mark.parametrize(
    "command",
    [
        "ask grant.md -q Can?",
        "chat grant.md -q Can?",
        "read grant.md",
        "predict in.jsonl -o out",
        "evaluate in.jsonl",
        "compare in.jsonl -o out",
        "audit in.jsonl -o out",
        "train recipe.toml -o out",
    ],
)
def test_a_device_that_is_absent_is_named(cli, tmp_path, tiny_nli, command):
    case = {"rules": "grant.rules", "question": "Can I?", "scenario": "I am 12.", "decision": "no"}
    (tmp_path / "in.jsonl").write_text(json.dumps(case))
    (tmp_path / "recipe.toml").write_text(
        f'format = 1\n[model]\nbackbone = "{tiny_nli.as_posix()}"\n'
        '[[stage]]\ntrain = ["reasoner"]\nsteps = 1\ndata = [{ source = "formulas", count = 4 }]'
    )
    model = [] if command.startswith("train") else ["--model", str(tiny_nli)]
    done = cli(*command.split(), *model, "--device", "cuda:99")
    assert done.status == 2 and "The device cuda:99 was asked for" in done.err
