"""The pages in a real browser, driven through Chromium's own debugging pipe."""

import base64
import json
import os
import shutil
import subprocess
import threading
from pathlib import Path

import pytest

from neurosym.report.passages import mark

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --remote-debugging-pipe"
)
MARKUP = '</script><img src=x onerror="document.title=1"><!--'


class Browser:
    def __init__(self, profile):
        flags = [*FLAGS.split(), f"--user-data-dir={profile}"] + ["--no-sandbox"] * (os.geteuid() == 0)
        # Chromium takes commands on descriptor 3 and answers on 4.
        command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", CHROMIUM, *flags]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        # A browser that hangs must fail the test, not hold the suite.
        self.watchdog = threading.Timer(600, self.process.kill)
        self.watchdog.daemon = True
        self.watchdog.start()
        self.session, self.events, self.unread = {}, [], b""
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def receive(self):
        while b"\0" not in self.unread:
            chunk = self.process.stdout.read1()
            assert chunk, "Chromium has exited."
            self.unread += chunk
        text, _, self.unread = self.unread.partition(b"\0")
        self.events.append(json.loads(text))
        return self.events[-1]

    def call(self, method, **params):
        self.process.stdin.write(
            json.dumps({"id": 1, "method": method, "params": params, **self.session}).encode()
        )
        self.process.stdin.write(b"\0")
        self.process.stdin.flush()
        while "id" not in (message := self.receive()):
            pass
        return message["result"]

    def seen(self, *methods):
        return [event["params"] for event in self.events if event.get("method") in methods]

    def open(self, path):
        self.events.clear()
        self.call("Page.navigate", url=Path(path).absolute().as_uri())
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def run(self, script):
        reply = self.call("Runtime.evaluate", expression=script, returnByValue=True)
        assert not reply.get("exceptionDetails") and not self.seen(
            "Runtime.exceptionThrown", "Log.entryAdded"
        )
        return reply["result"].get("value")

    def texts(self, selector):
        return self.run(f"[...document.querySelectorAll({selector!r})].map((each) => each.textContent)")

    def click(self, selector):
        self.run(f"document.querySelector({selector!r}).click()")

    def search(self, text):
        self.run("document.getElementById('search').select()")
        self.run("document.getElementById('search').focus()")
        self.call("Input.insertText", text=text)

    def close(self):
        self.session = {}
        self.call("Browser.close")
        self.process.communicate(timeout=60)
        self.watchdog.cancel()


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if CHROMIUM is None:
        pytest.skip("Chromium is not on PATH.")
    browser = Browser(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


def test_the_report_lists_filters_and_opens_cases_offline(audit, browser):
    audit(Path("decisions.csv"), rules="grant.rules")
    browser.open("out/report.html")
    assert browser.texts(".total strong") == ["2", "1", "0", "0", "4"]
    assert browser.texts(".toggle")[:4] == ["A-102", "A-106", "A-104", "A-101"]
    browser.click(".toggle")
    assert browser.texts(".node.deciding mark") == ["Your household income is less than £32,000 a year"]
    assert "£34,800 a year ≥ £32,000 a year" in browser.texts(".node.deciding .grounds")[0]
    assert browser.texts(".node.deciding .value") == ["✕ false"]
    browser.click("[data-finding=unsupported]")
    assert browser.texts(".toggle") == ["A-104"]
    browser.click("[data-tag='failed grant.rules car']")
    assert browser.texts(".toggle") == ["A-107"]
    browser.click("[data-finding=supported]")
    browser.search("aged 18")
    assert browser.texts(".toggle") == ["A-101", "A-103"]
    assert len(browser.seen("Network.requestWillBeSent")) == 1


def test_a_long_list_is_paged_on_screen_and_whole_on_paper(audit, browser):
    audit("id,decision,age\n" + "".join(f"case-{i},no,{i}\n" for i in range(120)))
    browser.open("out/report.html")
    assert len(browser.texts(".toggle")) == 50
    browser.click("#next")
    browser.click("#next")
    assert browser.texts("#status") == ["Cases 101 to 120 of 120."]
    browser.run(
        "addEventListener('beforeprint', () => (window.rows = document.querySelectorAll('.why').length))"
    )
    assert base64.b64decode(browser.call("Page.printToPDF")["data"]).startswith(b"%PDF")
    assert browser.run("rows") == 120 and len(browser.texts(".toggle")) == 20


def test_markup_stays_text_wherever_it_comes_from(audit, browser, tiny_nli):
    Path("odd.rules").write_text(
        f"rules 1\nresult r: R {MARKUP}\n  a: {MARKUP}\n  adult: You are aged 18 or over"
    )
    row = {"id": MARKUP, "decision": "yes", "scenario": f"I am 12. {MARKUP}", MARKUP + "x": 1, "a": False}
    audit([row, row | {"a": MARKUP}], "--model", str(tiny_nli), rules="odd.rules")
    browser.open("out/report.html")
    browser.click("#open")
    assert browser.texts("img") == [] and browser.texts("title") == ["Audit of cases.txt"]
    assert browser.texts(".toggle") == [MARKUP] * 2 and MARKUP in browser.texts(".node mark")
    assert MARKUP in browser.texts(".scenario")[0] and "12" in browser.texts("mark.evidence")[0]


def test_ask_gives_the_page_for_one_answer(run, browser):
    ask = ("ask", "grant.rules", "--fact", "age=20", "--fact", "student=yes", "--html")
    assert run(*ask, "answer.html").status == 0
    assert run(*ask).out == Path("answer.html").read_text(encoding="utf-8")
    assert "also the input" in run(*ask, "grant.rules").err
    browser.open("answer.html")
    assert browser.texts(".verdict strong") == ["It depends."]
    assert len(browser.texts(".node.missing")) == 3 and len(browser.texts(".value.not-needed")) == 2


def test_evidence_is_found_in_the_scenario_though_it_was_tidied():
    scenario = "I rent a flat,\nalthough I might move, and I  have no car. I am 70"
    evidence = {
        1: "I rent a flat, and I have no car.",
        2: '"I am 70": 70 years ≥ 18 years',
        3: "I am 70.",
        4: "x",
    }
    pieces = mark(scenario, evidence)
    assert "".join(text for text, _ in pieces) == scenario
    assert [piece for piece in pieces if piece[1]] == [
        ("I rent a flat", (1,)),
        ("and I  have no car", (1,)),
        ("I am 70", (2, 3)),
    ]


def test_a_span_answer_is_shown_with_its_source_and_page(run, browser):
    rules = "rules 1\nresult r: You get a grant\n  a: You rent {line 4, page 2}\n  answers: The grant\n"
    rules += "    answer: [The grant is ...] £500 {line 9, page 3}\n      old: You are aged 80 or over\n"
    Path("rates.rules").write_text(rules, encoding="utf-8")
    ask = ("ask", "rates.rules", "-q", "How much is the grant?", "--fact", "a=yes", "--html", "answer.html")
    assert run(*ask).status == 0
    browser.open("answer.html")
    assert browser.texts(".span strong") == ["£500"]
    assert browser.texts("blockquote span") == ["The grant is £500", "page 3"]
    assert browser.texts(".span .missing mark") == ["You are aged 80 or over"]
    assert browser.texts(".deciding .where") == ["a, page 2"]
