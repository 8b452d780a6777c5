"""hone's own tests, run on a hone that has rewritten itself."""

from dataclasses import replace
from pathlib import Path

from harness.commands import Command, Failure, attempt, progress
from harness.files import ROOT, quote

from .settings import Score, Settings, stage_hone
from .trial import Copies, Trial, announce, conduct, report

SKIPPED = 77


def rewriting_of(hone: Path, program: str) -> str:
    tool = quote(hone)
    return (f"{tool} optimize -q {program} --stress 1 -o stressed >&2;"
            f" {tool} instrument -q {program} -o counting -f counts >&2; ./counting --version >&2;"
            f" {tool} optimize -q {program} -f counts -o optimized >&2; cat stressed")


def status_of(settings: Settings, test: Path) -> int:
    line = f"HONE={quote(settings.hone)} {quote(ROOT / 'tests/run')} {quote(test)}"
    return attempt(Command(line)).status


def run_suite(settings: Settings, optimized: Path) -> Score:
    tests = settings.select([test for test in sorted((ROOT / "tests").glob("*/**/*.sh"))
                             if test.parent.name not in ("slow", "sources")], str)
    progress(f"self: {len(tests)} tests")
    statuses = list(replace(settings, hone=optimized).map(status_of, tests))
    for test, status in zip(tests, statuses):
        if status not in (0, SKIPPED):
            also = "too" if status_of(settings, test) == status else "not"
            print(f"FAILED self: HONE={optimized} tests/run {test} (with plain hone: {also})")
    passed, skipped = statuses.count(0), statuses.count(SKIPPED)
    print(f"self: {passed} of {len(tests)} tests pass with hone optimized by itself")
    return Score(passed, len(tests) - passed - skipped, skipped)


def main(settings: Settings) -> Score:
    hone = settings.hone
    trial = Trial("hone", "C", [hone], rewriting_of(hone, "/usr/bin/bash"),
                  rewriting_of(hone, "/usr/bin/perl"), [hone])
    same_bytes = report([announce(conduct(settings, trial))])
    modes = dict(Copies(settings, replace(trial, name="hone-for-tests")).in_each_mode())
    if hone not in modes["optimized"]:
        raise Failure("hone refused to optimize itself")
    optimized = stage_hone(modes["optimized"][hone], hone, hone.parent.with_name("optimized-hone"))
    return same_bytes + run_suite(settings, optimized)
