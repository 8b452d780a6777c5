"""CPython's own test suite, on a rewritten interpreter and extension modules."""

import os
import shlex
from pathlib import Path
from xml.etree import ElementTree

from harness.commands import Command, Failure, StandIns, attempt, progress, run
from harness.files import cached, fingerprint

from .settings import Score, Settings, as_ordinary_user
from .trial import Copies, Trial, run_sampled

PYTHON = Path("/usr/bin/python3.11")
MODULES = Path("/usr/lib/python3.11/lib-dynload")
SLOW = Path(__file__).with_name("cpython-slow.txt")
TRAINING = ["test_json", "test_re", "test_dict", "test_grammar", "test_sqlite3", "test_ctypes"]
TIME_LIMIT = 4 * 3600

Outcomes = dict[str, str]  # by test case


def isolated(line: str) -> str:
    """The tests start servers and clients, so they get a network that has only a loopback."""
    unshare = "unshare --net" + (" --map-current-user --keep-caps" if os.getuid() else "")
    inside = f"/sbin/ip link set lo up; exec {as_ordinary_user('nobody')} {line}"
    return f"chmod 777 .; {unshare} sh -ec {shlex.quote(inside)}"


def suite_line(tests: list[str], jobs: int) -> str:
    # Many tests mostly sleep, hence more workers than cores. Failures are results too.
    line = f"{PYTHON} -m test -j{2 * jobs} --timeout 900 --junit-xml results {' '.join(tests)}"
    return f"{isolated(line)} >&2 || true; cat results"


def parse(report: bytes) -> Outcomes:
    """A case that runs several times counts by its worst result."""
    try:
        cases = list(ElementTree.fromstring(report).iter("testcase"))
    except ElementTree.ParseError as error:
        raise Failure(f"the suite left no report: {error}") from error
    outcomes: Outcomes = {}
    for case in cases:
        marks = {child.tag for child in case}
        outcome = ("failed" if marks & {"error", "failure"}
                   else "skipped" if "skipped" in marks else "passed")
        name = case.get("name", "")
        outcomes[name] = min(outcome, outcomes.get(name, outcome))
    return outcomes


def run_tests(settings: Settings, tests: list[str], stand_ins: StandIns) -> Outcomes:
    return parse(attempt(Command(suite_line(tests, settings.jobs), stand_ins, TIME_LIMIT)).output)


def chosen_tests(settings: Settings) -> list[str]:
    listed = run(isolated(f"{PYTHON} -m test --list-tests")).output.decode().split()
    slow = set() if settings.full else set(SLOW.read_text().partition("\n\n")[2].split())
    return settings.select([name for name in listed if not slow & set(name.split("."))], str)


def expected_outcomes(settings: Settings, tests: list[str]) -> Outcomes:
    def run_original() -> Outcomes:
        progress(f"cpython: {len(tests)} test modules on the original")
        return run_tests(settings, tests, {})

    record = settings.cache / "cpython" / f"{fingerprint([], *tests)[:16]}.json"
    return cached(record, fingerprint([PYTHON], suite_line(tests, 1)), run_original)


def compare(mode: str, expected: Outcomes, found: Outcomes) -> Score:
    """Only a case that passes on the original says anything about hone."""
    passing = [name for name, outcome in expected.items() if outcome == "passed"]
    if not passing:
        raise Failure("no test passes on the original")
    broken = [name for name in passing if found.get(name) != "passed"]
    for name in broken[:20]:
        print(f"FAILED cpython, {mode}: {name}: {found.get(name, 'did not finish')}")
    return Score(len(passing) - len(broken), len(broken), len(expected) - len(passing))


def main(settings: Settings) -> Score:
    tests = chosen_tests(settings)
    expected = expected_outcomes(settings, tests)
    train = suite_line(TRAINING, 1)
    trial = Trial("cpython", "C", [PYTHON, *sorted(MODULES.glob("*.so"))], train, "")
    total = Score(0, 0)
    for mode, stand_ins in Copies(settings, trial).in_each_mode():
        if PYTHON not in stand_ins:
            raise Failure(f"{PYTHON} was refused")
        progress(f"cpython: {mode}")
        command = Command(suite_line(tests, settings.jobs), stand_ins, TIME_LIMIT)
        result, share = run_sampled(command, frequency=97)
        score = compare(mode, expected, parse(result.output))
        print(f"cpython, {mode}: {score.passed} cases pass, of {score.passed + score.failed} on the"
              f" original; {share} of user-mode samples fell in new code", flush=True)
        total += score
    return total
