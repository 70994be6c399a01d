import errno
import gzip
import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from neurosym import Reasoner, documents, fingerprints, shelf, store
from neurosym.core.rulebook import Condition, Group
from neurosym.readings import on_disk
from neurosym.store import Store, open_store

GRANT = Path(__file__).parents[2] / "examples" / "grant.md"
QUESTION, SCENARIO = "Can I get the grant?", "I am a zookeeper in Saltby."
RATES = "\n\n## How much you get\n\n| Age | Rate |\n|---|---|\n| Under 25 | £10.50 |\n| 25 or over | £20 |\n"
HANDBOOK = "".join(
    f"# {name} Grant\n\n{'The office is open on weekdays. ' * 60}\n\n"
    f"You can get the {name} Grant if you are {20 + number} or over.\n\n"
    for number, name in enumerate("Roof Ferry Bicycle Garden Nursery Boiler Winter".split())
)
LONG = "You can get the Roof Grant if you rent.\n\n" + "The office is open on weekdays.\n\n" * 130


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("NEUROSYM_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "readings"


@pytest.fixture
def outlined(monkeypatch):
    """Each document that the grammar has read."""
    seen, outline = [], documents.outline
    monkeypatch.setattr(documents, "outline", lambda document: seen.append(document) or outline(document))
    return seen


@pytest.fixture
def ask(tiny_nli):
    def fresh(rules=GRANT, question=QUESTION, model=tiny_nli):
        reasoner = on_disk(Reasoner.load(model))
        # The tiny model cannot tell, and the question model takes long to load.
        reasoner._wording.suggest = lambda *_: None
        return json.dumps(reasoner.ask(rules, question, SCENARIO).to_dict())

    return fresh


@pytest.mark.parametrize("text", [GRANT.read_text(encoding="utf-8") + RATES, HANDBOOK, LONG], ids="sml")
def test_a_stored_reading_is_not_read_again_and_gives_the_same(ask, tiny_nli, outlined, monkeypatch, text):
    def both():
        return ask(text, "Can I get the Roof Grant?"), on_disk(Reasoner.load(tiny_nli))._rulebook(text)

    with monkeypatch.context() as patch:
        patch.setenv("NEUROSYM_CACHE", "off")
        answer, whole = both()
    assert both() == (answer, whole)
    outlined.clear()
    again = both()
    assert again == (answer, whole) and again[1].document == whole.document and not outlined


def test_a_copy_of_a_document_shares_its_entry_but_not_its_name(tiny_nli, tmp_path, outlined):
    copy = Path(shutil.copy(GRANT, tmp_path / "copy.md"))
    sources = [on_disk(Reasoner.load(tiny_nli))._rulebook(path).source.path for path in (GRANT, copy)]
    assert sources == [str(GRANT), str(copy)] and len(outlined) == 1


def test_other_text_weights_code_or_arithmetic_are_read_afresh(
    ask, tiny_nli, tmp_path, outlined, monkeypatch
):
    model = shutil.copytree(tiny_nli, tmp_path / "model")
    ask(model=model)
    ask(GRANT.read_text(encoding="utf-8") + "\nYou must rent.", model=model)
    weights = bytearray((model / "model.safetensors").read_bytes())
    weights[-4] ^= 1
    (model / "model.safetensors").write_bytes(weights)
    ask(model=model)
    monkeypatch.setenv("NEUROSYM_UNTUNED", "1")
    ask(model=model)
    monkeypatch.setattr(shelf, "installation", lambda: {"code": "other"})
    ask(model=model)
    assert len(outlined) == 5


def test_weights_replaced_during_a_run_store_no_reading(tiny_nli, tmp_path, outlined):
    model = shutil.copytree(tiny_nli, tmp_path / "model")
    reasoner = on_disk(Reasoner.load(model))
    assert reasoner._model
    os.utime(model / "model.safetensors")
    reasoner.read(GRANT)
    on_disk(Reasoner.load(model)).read(GRANT)
    assert len(outlined) == 2


def test_reading_a_stored_document_loads_neither_torch_nor_spacy(tiny_nli, monkeypatch):
    # The other process must see the code as this one did, and the same settings.
    fingerprints.installation.cache_clear()
    on_disk(Reasoner.load(tiny_nli)).read(GRANT)
    script = (
        "import sys\nfrom neurosym.cli.main import main\n"
        f"main({['read', str(GRANT), '--model', str(tiny_nli)]})\n"
        "print(sorted({'torch', 'spacy'} & set(sys.modules)))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert "Saltby" in done.stdout and done.stdout.endswith("[]\n")


def test_entries_are_private_and_hold_no_question_scenario_or_path(ask, folder):
    ask()
    stored = "".join(gzip.decompress(path.read_bytes()).decode() for path in folder.iterdir())
    assert "Saltby" in stored and not any(words in stored for words in ("zookeeper", QUESTION, GRANT.name))
    assert not any(path.stat().st_mode & 0o077 for path in (folder, *folder.iterdir()))


def rewritten(**changes):
    return lambda data: gzip.compress(json.dumps(json.loads(gzip.decompress(data)) | changes).encode())


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-9],
        lambda data: data[:40] + bytes([data[40] ^ 1]) + data[41:],
        lambda data: gzip.compress(b"[]"),
        rewritten(format=2),
        rewritten(name="another"),
        rewritten(value=[["Path", "x"]]),
    ],
)
def test_a_damaged_entry_is_rebuilt(ask, folder, outlined, damage):
    answer = ask()
    for path in folder.iterdir():
        path.write_bytes(damage(path.read_bytes()))
    assert ask() == ask() == answer and len(outlined) == 2


def test_a_cache_that_cannot_be_written_costs_only_time(ask, folder, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(store.os, "replace", full)
        answer = ask()
    assert not list(folder.iterdir())
    monkeypatch.setenv("NEUROSYM_CACHE", str(shutil.copy(GRANT, tmp_path)))
    assert ask() == answer


def test_a_folder_that_others_can_write_is_not_trusted(folder):
    Store(folder).put("key", 1)
    folder.chmod(0o777)
    assert Store(folder).get("key") is None


def test_the_entries_used_longest_ago_make_room_and_other_files_stay(folder, monkeypatch):
    monkeypatch.setattr(store, "MAX_BYTES", 100_000)
    cache = Store(folder)
    cache.put("dear", 1)
    (folder / "mine.txt").write_text("kept")
    for number in range(60):
        cache.put(number, "x")
        os.utime(cache._path(number), (number, number))
    assert (cache.get("dear"), cache.get(0), cache.get(59)) == (1, None, "x")
    assert len(list(folder.iterdir())) <= 25 and (folder / "mine.txt").exists()


def test_writers_that_share_a_folder_never_show_a_part_of_an_entry(folder):
    def work(number):
        own = Store(folder)
        own.put("key", [number] * 20_000)
        return own.get("key")

    with ThreadPoolExecutor(4) as pool:
        assert all(len(found) == 20_000 and len(set(found)) == 1 for found in pool.map(work, range(40)))


def test_a_large_file_is_hashed_again_only_when_it_has_changed(tmp_path, monkeypatch):
    read, digest = [], fingerprints.file_hash
    monkeypatch.setattr(fingerprints, "file_hash", lambda path: read.append(path) or digest(path))
    monkeypatch.setattr(fingerprints, "_TICK_NS", 0)
    (path := tmp_path / "model.safetensors").write_bytes(bytes(2_000_000))
    first = fingerprints.files_hash([path])
    assert fingerprints.files_hash([path]) == first and len(read) == 1
    path.write_bytes(bytes(2_000_001))
    assert fingerprints.files_hash([path]) != first


def test_the_environment_moves_the_cache_or_turns_it_off(tmp_path, monkeypatch):
    monkeypatch.setenv("NEUROSYM_CACHE", "OFF")
    assert open_store() is None
    monkeypatch.delenv("NEUROSYM_CACHE")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    open_store().put("key", 1)
    assert len(list((tmp_path / "neurosym" / "readings").iterdir())) == 1


def test_a_node_that_is_used_twice_stays_one_node():
    shared = Group("not", (Condition("a", "You rent"),))
    restored = shelf.restore(json.loads(json.dumps(shelf.flatten(Group("any", (shared, shared))))))
    assert restored.children[0] is restored.children[1] and restored.children[0] == shared
