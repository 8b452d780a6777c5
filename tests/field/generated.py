"""Random C++ programs that throw, jump and walk their stacks, each built in another variant."""

import os
import re
import subprocess

from harness.commands import Failure
from harness.files import ROOT

from .settings import Score, Settings

PROGRAMS = 220  # one for each compiler, linker, level and kind


def main(settings: Settings) -> Score:
    count = max(PROGRAMS // settings.every, 1)
    result = subprocess.run(
        [ROOT / "tests/matrix", "generated-program", "--all", f"--sample={count}",
         f"--seed={settings.seed}", f"--jobs={settings.jobs}"],
        env=os.environ | {"HONE": str(settings.hone)}, stdout=subprocess.PIPE, text=True)
    report, _, totals = result.stdout.rstrip().rpartition("\n")
    if not (match := re.fullmatch(r"(\d+) passed, (\d+) failed, (\d+) skipped", totals)):
        raise Failure(f"tests/matrix ended with status {result.returncode}")
    print(report, flush=True)
    return Score(*map(int, match.groups()))
