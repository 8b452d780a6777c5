"""The command line of bench/sampled."""

import argparse
import json
import os
import shlex
import sys
from pathlib import Path

from .commands import Command, Failure, progress, run
from .files import ROOT, quote
from .programs import Program, all_programs
from .stale import train
from .table import print_table
from .timing import estimate, reload_files, require_same_output, together

DESCRIPTION = """\
Optimizes a program at the default level from an instrumented run, and from recordings of the
original on the same input. Then runs the original and all the results at once on one core, on an
input not trained on, and compares their CPU times.
"""
PLANS = "1x999 1x20000 6x20000 24x20000"


def plan(text: str) -> tuple[int, int]:
    runs, rate = text.split("x")
    return int(runs), int(rate)


def from_counts(hone: str, program: Program, folder: Path) -> Path:
    progress(f"{program.name}: instrumenting")
    profile = train(hone, program, program.files[0], folder / "counted")
    run(f"{hone} optimize {quote(program.files[0])} -f {profile} -o {quote(folder / 'counted')}")
    return folder / "counted"


def from_samples(hone: str, program: Program, runs: int, rate: int,
                 folder: Path) -> tuple[Path, int]:
    """The optimized file, and how many samples fell in its original."""
    progress(f"{program.name}: recording {runs} runs at {rate} Hz")
    output = folder / f"sampled-{runs}x{rate}"
    recording = quote(output.with_suffix(".data"))
    script = shlex.quote("\n".join([program.train] * runs))
    run(f"{hone} record -e cpu-clock:u -F {rate} --stack 8 -o {recording} -- sh -ec {script}")
    result = run(f"{hone} optimize {quote(program.files[0])} -f {recording} -o {quote(output)} "
                 "--json")
    return output, json.loads(result.output)["samples"]


def time_together(program: Program, builds: list[Path], rounds: int) -> list[list[float]]:
    """For each build, its time over the original's in each round but a first."""
    commands = [Command(program.timed, {program.files[0]: build})
                for build in [program.files[0], *builds]]
    reload_files(*commands)
    series: list[list[float]] = [[] for _ in builds]
    for _ in range(rounds + 1):
        original, *others = together(commands)
        for ratios, command, result in zip(series, commands[1:], others):
            require_same_output(original, result, command)
            ratios.append(result.cpu_seconds / original.cpu_seconds)
    return [ratios[1:] for ratios in series]


def gain_kept(counted: list[float], sampled: list[float]) -> str:
    if max(counted + sampled) >= 1:
        return "no clear gain"
    share = estimate([(1 - b) / (1 - a) for a, b in zip(counted, sampled)])
    return f"{share.value:.0%} [{share.low:.0%}, {share.high:.0%}]"


def measure(program: Program, options: argparse.Namespace) -> list[list[str]]:
    folder = options.work.resolve() / "sampled" / program.name
    folder.mkdir(parents=True, exist_ok=True)
    program.prepare()
    hone = quote(options.hone.resolve())
    builds = [from_counts(hone, program, folder)]
    labels = []
    for runs, rate in options.plans:
        build, samples = from_samples(hone, program, runs, rate, folder)
        builds.append(build)
        labels.append([f"{runs} x {rate} Hz", f"{samples:,}"])
    progress(f"{program.name}: timing")
    counted, *others = time_together(program, builds, options.rounds)
    return [["instrumented", "", str(estimate(counted)), ""]] + [
        [*label, str(estimate(sampled)), gain_kept(counted, sampled)]
        for label, sampled in zip(labels, others)]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=DESCRIPTION,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("-p", "--program", choices=["clang", "cc1plus", "sqlite", "perl"], default="clang")
    add("-n", "--rounds", type=int, default=5)
    add("--plans", type=plan, nargs="+", default=list(map(plan, PLANS.split())), metavar="RUNSxHZ",
        help=f"how to record (default: {PLANS})")
    add("--hone", type=Path, default=os.environ.get("HONE", ROOT / "build/hone"))
    add("--work", type=Path, default=os.environ.get("BENCH_WORK", ROOT / "build/bench"))
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    program = next(p for p in all_programs(options.work.resolve()) if p.name == options.program)
    try:
        rows = measure(program, options)
    except Failure as failure:
        print(f"bench/sampled: {failure}", file=sys.stderr)
        return 1
    print_table(["profile", "samples", "time", "gain kept"], rows)
    return 0
