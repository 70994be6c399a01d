"""The time and peak memory of whole commands, once the model is downloaded.

python benchmarks/ask_time.py
"""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

EXAMPLES = Path(__file__).parents[1] / "examples"
ASK = [sys.executable, "-m", "neurosym", "ask"]
SCENARIO = "I am a 20-year-old student and I live in Saltby. I do not own a car."
COMMANDS = {
    "ask, one-page document": [
        *ASK,
        str(EXAMPLES / "grant.md"),
        "-q",
        "Can I get the grant?",
        "-s",
        SCENARIO,
    ],
    "ask, .rules file with facts": [*ASK, str(EXAMPLES / "grant.rules"), "--fact", "age=20"],
    "importing torch and model classes": [
        sys.executable,
        "-c",
        "import torch; from transformers import AutoModel, DebertaV2Model",
    ],
}
RUNS = 3


def measure(command: list[str]) -> tuple[float, float]:
    """Seconds and megabytes."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"Failed: {' '.join(command)}")
    return time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


if __name__ == "__main__":
    for name, command in COMMANDS.items():
        measure(command)
        seconds, megabytes = zip(*(measure(command) for _ in range(RUNS)), strict=True)
        print(f"{name:36}{statistics.median(seconds):6.2f} s{max(megabytes):7.0f} MB")
