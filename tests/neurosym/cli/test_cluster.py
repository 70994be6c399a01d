"""A real scheduler and real workers, each in its own process, on the loopback interface only."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from neurosym import cluster as clustering
from neurosym.bulk import Job, Task, answer_all
from neurosym.cluster import worker
from neurosym.core.case import Case
from neurosym.wording import Wording

dask = pytest.importorskip("dask")
distributed = pytest.importorskip("distributed")

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
# Each worker runs this first. The case "once" kills the first worker that meets it, and "fatal" every one.
PRELOAD = """
import os
from pathlib import Path
from neurosym.models import loading
from neurosym.pipeline import Reasoner

def dangerous(self, case, *more, answer=Reasoner._answer):
    if case.id == "fatal" or (case.id == "once" and not Path("killed").exists()):
        Path("killed").touch()
        os.kill(os.getpid(), 9)
    return answer(self, case, *more)

def counted(*arguments, load=loading.load_reasoner):
    with open("loads", "a") as file:
        print(os.getpid(), file=file)
    model = load(*arguments)
    from neurosym.wording import Wording
    Wording._suggest = lambda *_: None
    return model

def dask_setup(worker):
    Reasoner._answer, loading.load_reasoner = dangerous, counted
"""
QUESTION = "Can I get the grant?"


class Cluster:
    """Its processes work in a folder that has none of the client's files."""

    def __init__(self, folder):
        self.folder, self.processes = folder, []
        (folder / "hooks.py").write_text(PRELOAD)

    def start(self, program, *arguments):
        settings = {"DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "0", "OMP_NUM_THREADS": "1"}
        command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *LOOPBACK, *arguments]
        with (self.folder / "log").open("a") as log:
            self.processes.append(
                subprocess.Popen(command, cwd=self.folder, env=os.environ | settings, stderr=log)
            )

    def start_scheduler(self):
        self.start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        file = self.folder / "scheduler.json"
        while not (file.exists() and file.read_text().endswith("}")):
            assert self.processes[0].poll() is None, (self.folder / "log").read_text()
            time.sleep(0.1)
        self.address = json.loads(file.read_text())["address"]

    def add_workers(self, count, restart=False):
        common = ("--nthreads", "2", "--memory-limit", "0", "--preload", "hooks.py", "--local-directory", ".")
        for _ in range(count):
            self.start("worker", self.address, *common, "--nanny" if restart else "--no-nanny")
        with distributed.Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(count, timeout=300)


@contextmanager
def started(folder):
    cluster = Cluster(folder)
    try:
        cluster.start_scheduler()
        yield cluster
    finally:
        for process in reversed(cluster.processes):
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with started(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.add_workers(2)
        yield cluster


@pytest.fixture
def own(tmp_path_factory):
    with started(tmp_path_factory.mktemp("cluster")) as cluster:
        yield cluster


@pytest.fixture
def impatient():
    with dask.config.set({"distributed.comm.timeouts.connect": "3s"}):
        yield


@pytest.fixture
def model(tiny_nli, monkeypatch):
    monkeypatch.setattr(Wording, "_suggest", lambda *_: None)
    return "--model", str(tiny_nli)


def save(rows, name="in.jsonl"):
    Path(name).write_text("\n".join(map(json.dumps, rows)))


def stories(count):
    return [
        {"id": n, "rules": ("grant.md", "grant.rules")[n % 2], "question": QUESTION, "decision": "no"}
        | {"scenario": f"I am {10 + n} and I live in Saltby."}
        for n in range(count)
    ]


def facts(count, **named):
    rows = [{"id": n, "rules": "grant.rules", "facts": {"age": 17}, "decision": "no"} for n in range(count)]
    for name, at in named.items():
        rows[at] |= {"id": name, "facts": {"age": 30}}
    return rows


def files(name):
    return {path.name: path.read_bytes() for path in Path(name).iterdir()}


def both(cli, cluster, *command):
    """Run here and on the cluster, with the outputs "here" and "there"."""
    here = cli(*command, "-o", "here")
    there = cli(*command, "-o", "there", "--scheduler", cluster.address)
    assert here.status == there.status < 2, there.err
    return there


def test_an_audit_gives_the_same_files(cli, shared, model):
    save([*stories(7), {"id": "odd", "rules": "grant.rules", "decision": "perhaps"}])
    both(cli, shared, "audit", "in.jsonl", "--against", "grant.rules", *model)
    assert files("there") == files("here")


def test_the_data_sets_give_the_same_files(cli, shared, model):
    rule = "You can get a pass if you rent."
    row = {"snippet": rule, "question": "Can I get a pass?", "scenario": "I rent."}
    save([[{"utterance_id": str(n), **row} for n in range(3)]], "sharc.json")
    save([[{"id": url, "url": url, **row} for url in ("page", "lost")]], "questions.json")
    save([[{"url": "page", "title": "Passes", "contents": [f"<p>{rule}</p>"]}]], "pages.json")
    pages = ("--documents", "pages.json", "--span-model", model[1])
    for command in (
        ["sharc.json", "--dataset", "sharc"],
        ["questions.json", "--dataset", "conditionalqa", *pages],
    ):
        both(cli, shared, "predict", *command, *model)
        assert Path("there").read_bytes() == Path("here").read_bytes()


def test_only_a_window_of_an_endless_input_is_in_flight(shared):
    numbers = iter(range(10**9))
    task = Task(Case("rules 1\nresult pass: You get a pass\n  rents: You rent"))
    with clustering.open_runner(shared.address) as runner:
        answered = answer_all(Job(), numbers, lambda _: task, runner)
        assert [next(answered)[0] for _ in range(60)] == list(range(60))
        answered.close()
    assert 100 < next(numbers) < 300


@pytest.mark.parametrize("late", [False, True])
def test_other_versions_on_a_worker_are_refused(cli, shared, monkeypatch, late):
    save(facts(1))
    ours = worker.installation()
    monkeypatch.setattr(worker, "installation", lambda: ours | {"torch": "1.0"})
    if late:
        monkeypatch.setattr("neurosym.cluster.client.Cluster.check", lambda _: None)
    done = cli("predict", "in.jsonl", "-o", "out", "--scheduler", shared.address)
    assert done.status == 2 and "The versions of torch differ: the worker tcp://127.0.0.1" in done.err
    assert not Path("out").exists()


def test_other_weights_on_a_worker_are_refused(cli, shared, model, monkeypatch):
    save(stories(2)[1:])
    monkeypatch.setattr("neurosym.audit.library.Library.weights_hash", "0" * 64)
    done = cli("audit", "in.jsonl", "-o", "out", *model, "--scheduler", shared.address)
    assert done.status == 2 and "has other weights than the one on this machine" in done.err


def test_a_model_that_a_worker_lacks_is_named(cli, shared):
    save(stories(1))
    done = cli("predict", "in.jsonl", "-o", "out", "--model", "./lost", "--scheduler", shared.address)
    assert done.status == 2 and "On the worker" in done.err and "./lost does not exist" in done.err


def test_predict_gives_the_same_file_though_a_worker_is_killed(cli, shared, model):
    """It is the last to use the shared cluster."""
    rows = stories(40)
    rows[30]["id"] = "once"
    save([*rows, {"id": "lost", "rules": "nowhere.md"}, "no case"])
    shutil.copytree(model[1], "relative")
    (shared.folder / "loads").unlink(missing_ok=True)
    both(cli, shared, "predict", "in.jsonl", "--model", "relative")
    assert Path("there").read_bytes() == Path("here").read_bytes()
    assert [process.poll() for process in shared.processes].count(-9) == 1
    loads = (shared.folder / "loads").read_text().split()
    assert loads and len(loads) == len(set(loads))


def test_no_workers_then_all_lost_and_the_audit_resumes(cli, own, request):
    save(facts(300, fatal=250))
    command = ("audit", "in.jsonl", "-o", "out")
    with dask.config.set({"distributed.comm.timeouts.connect": "3s"}):
        assert "has no workers" in cli(*command, "--scheduler", own.address).err
    own.add_workers(1)
    request.getfixturevalue("impatient")
    done = cli(*command, "--scheduler", own.address)
    assert done.status == 2 and "were lost" in done.err and "To resume" in done.err
    assert "Resuming after" in cli(*command).err
    assert cli(*command[:-1], "whole").status == 0 and files("out") == files("whole")


def test_a_case_that_kills_every_worker_is_named(cli, own):
    save(facts(12, fatal=9))
    own.add_workers(1, restart=True)
    done = cli("predict", "in.jsonl", "-o", "out", "--scheduler", own.address)
    assert done.status == 2 and "Every worker that tried case fatal died" in done.err
    assert [json.loads(line)["id"] for line in Path("out").read_text().splitlines()] == list(range(9))


def test_no_scheduler(cli, impatient):
    save(facts(1))
    Path("out").write_text("old")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for address in (f"tcp://127.0.0.1:{closed.getsockname()[1]}", "nonsense://"):
            done = cli("predict", "in.jsonl", "-o", "out", "--scheduler", address)
            assert done.status == 2 and f"No Dask scheduler answers at {address}" in done.err
    assert Path("out").read_text() == "old"


def test_without_the_extra(cli, monkeypatch):
    save(facts(1))
    monkeypatch.setattr(clustering, "find_spec", lambda _: None)
    done = cli("predict", "in.jsonl", "-o", "out", "--scheduler", "tcp://127.0.0.1:1")
    assert done.status == 2 and 'pip install ".[cluster]"' in done.err
