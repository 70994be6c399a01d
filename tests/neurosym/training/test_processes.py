"""Training in two processes, which meet on the loopback interface."""

import json
import os
import socket
import subprocess
import sys

import pytest
from safetensors.torch import load_file

from neurosym import Reasoner

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the interface is named as on Linux")

# Trains once unbroken, and once with a stop. Each process saves its own weights and notes its first batch.
SCRIPT = """
import json, os
from pathlib import Path
from safetensors.torch import save_file
from neurosym.cli.main import main
from neurosym.models.training import loop
from neurosym.models.training.checkpoints import snapshot
from neurosym.training.recipe import read_recipe
from neurosym.training.run import train

rank, batches = os.environ["RANK"], loop.Trainer._batches
trainer = train(read_recipe(Path("recipe.toml")), Path("whole"), print)
save_file(snapshot(trainer.model), f"{rank}.safetensors")

def stopping(self, name, *rest):
    for step, source, batch in batches(self, name, *rest):
        if (name, step) == ("words", 1):
            Path(f"{rank}.batch").write_text(repr(batch))
        if (name, step) == ("joint", 5):
            raise KeyboardInterrupt
        yield step, source, batch

command = ["train", "recipe.toml", "-o", "resumed", "--device", "cpu"]
loop.Trainer._batches = stopping
assert main(command) == 130
loop.Trainer._batches = batches
assert main(command) == 0
"""
RULES = "You can get it if you rent and you have a car."


@pytest.fixture(scope="module")
def launched(tmp_path_factory, tiny_recipe):
    folder = tmp_path_factory.mktemp("processes")
    cases = [("I rent. I have a car.", "yes"), ("I have no car.", "no"), ("I rent.", "inquire")]
    rows = [
        {"rules_text": RULES, "question": "Can I get it?", "scenario": s, "decision": d} for s, d in cases
    ]
    (folder / "cases.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (folder / "recipe.toml").write_text(tiny_recipe(precision="auto", joint_steps=6))
    (folder / "script.py").write_text(SCRIPT)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launcher = ["-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1"]
    done = subprocess.run(
        [sys.executable, *launcher, f"--master-port={port}", "script.py"],
        cwd=folder,
        env=os.environ | {"GLOO_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": "1", "CUDA_VISIBLE_DEVICES": ""},
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert done.returncode == 0, done.stderr
    return folder, done.stderr


def test_the_processes_take_different_batches_and_end_with_the_same_weights(launched):
    folder, _ = launched
    assert (folder / "0.batch").read_text() != (folder / "1.batch").read_text()
    first, second = (load_file(folder / f"{rank}.safetensors") for rank in (0, 1))
    assert [name for name in first if not first[name].equal(second[name])] == []
    assert any(".lora_B." in name and first[name].any() for name in first)


def test_a_stopped_run_resumes_to_the_same_model(launched):
    folder, said = launched
    assert said.count("Resuming stage joint after step 3.") == said.count("The model is in") == 1
    for name in ("treasoner.safetensors", "treasoner.json", "metrics.jsonl"):
        assert (folder / "resumed" / name).read_bytes() == (folder / "whole" / name).read_bytes(), name


def test_the_model_answers(launched):
    assert Reasoner.load(launched[0] / "whole").ask(RULES, "Can I get it?", "I rent.").neural is not None
