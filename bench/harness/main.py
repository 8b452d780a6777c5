"""The command line of bench/run."""

import argparse
import json
import os
import shutil
import tempfile
from pathlib import Path
from typing import Callable, Iterable, Iterator

from .bolt import BOLT, Bolt
from .commands import Failure, progress
from .files import ROOT
from .hone import Hone, HoneSettings, pass_levels
from .measures import MEASURES, OVER_BOLT, Measure, Row, Subject, pass_measure, usual_measures
from .programs import Program, all_programs
from .table import print_table
from .timing import estimate
from .variants import original

DESCRIPTION = """\
Trains each program on one input, times it on another, and prints one table. A time is the median
ratio of several rounds, with a 95% interval. In a duet both commands run at once on one core and
are compared by CPU time; alternating runs are compared by wall time. Every round compares outputs.

measures:
  cost      time and peak memory of instrumenting plus optimizing
  same      the instrumented and the optimized program give the original's results
  time      time over the original's, by duet
  race      time over that of BOLT's best output, by duet (twins only)
  confirm   the headline again, by alternating runs
  training  slowdown of the instrumented program
  pages     resident code pages
  samples   share of `perf record` samples in new code

examples:
  bench/run -p clang,sqlite,python -m race
  bench/run -p cc1plus --passes align,split-cold --keep-profile
"""
FAILED = "FAILED"


def names_among(known: Iterable[str]) -> Callable[[str], list[str]]:
    choices = list(known)

    def names(text: str) -> list[str]:
        chosen = choices if text == "all" else text.split(",")
        if not set(chosen) <= set(choices):
            raise argparse.ArgumentTypeError(f"choose among {', '.join(choices)}; or all")
        return chosen

    return names


def parse_options() -> argparse.Namespace:
    programs = [program.name for program in all_programs(Path())]
    parser = argparse.ArgumentParser(description=DESCRIPTION,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("-p", "--programs", type=names_among(programs), default=programs, metavar="LIST",
        help=f"among {', '.join(programs)}; the first three are twins")
    add("-m", "--measures", type=names_among(MEASURES), default=[], metavar="LIST")
    add("--passes", type=names_among(pass_levels()), default=[], metavar="LIST",
        help="measure what each of these passes, or `all`, contributes")
    add("-n", "--rounds", type=int, default=5)
    add("--flags", default="", help="more for `hone optimize`, as in --flags='-O1 --cpu skylake'")
    add("--instrument-flags", default="", metavar="FLAGS", help="more for `hone instrument`")
    add("--keep-profile", action="store_true", help="do not train again after hone is rebuilt")
    add("--no-bolt", action="store_true", help="leave BOLT out")
    add("--hone", type=Path, default=os.environ.get("HONE", ROOT / "build/hone"))
    add("--work", type=Path, default=os.environ.get("BENCH_WORK", ROOT / "build/bench"),
        help="keeps twins and BOLT's results (default: $BENCH_WORK or build/bench)")
    add("--json", action="store_true")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    if not options.hone.is_file():
        parser.error(f"{options.hone} is missing; run `make`")
    return options


def chosen_measures(options: argparse.Namespace, program: Program) -> dict[str, Measure]:
    names = options.measures if options.measures or options.passes else usual_measures(program)
    return {**{name: MEASURES[name] for name in names},
            **{f"pass {name}": pass_measure(name) for name in options.passes}}


def subject_of(program: Program, options: argparse.Namespace, settings: HoneSettings) -> Subject:
    work = options.work.resolve()
    program.prepare()
    races = program.twin and not options.no_bolt
    if races and not BOLT.exists():
        raise Failure(f"{BOLT} is missing; run `scripts/setup bench`, or pass --no-bolt")
    return Subject(program, original(work, program), Hone(work, program, settings),
                   Bolt(work, program) if races else None, options.rounds)


def measure_program(program: Program, options: argparse.Namespace,
                    settings: HoneSettings) -> Iterator[Row]:
    step = "preparation"
    try:
        subject = subject_of(program, options, settings)
        for step, measure in chosen_measures(options, program).items():
            yield from measure(subject)
    except (Failure, OSError) as failure:
        progress(f"{program.name}: {failure}")
        yield Row(step, FAILED)


def geometric_means(rows: list[tuple[str, Row]]) -> list[tuple[str, Row]]:
    races: dict[str, list[list[float]]] = {}
    for _, row in rows:
        if row.measure.startswith(OVER_BOLT):
            races.setdefault(row.measure, []).append(row.series)
    return [(f"geomean of {len(series)}", Row(measure, str(estimate(*series))))
            for measure, series in races.items() if len(series) > 1]


def main() -> int:
    options = parse_options()
    work = options.work.resolve()
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        # A copy, so that a rebuild during the run does not change what is measured.
        tool = Path(shutil.copy(options.hone, scratch))
        settings = HoneSettings(tool, options.instrument_flags, options.flags, options.keep_profile)
        for program in all_programs(work):
            if program.name not in options.programs:
                continue
            for row in measure_program(program, options, settings):
                progress(f"{program.name}: {row.measure}: {row.hone or row.bolt}")
                rows.append((program.name, row))
    rows += geometric_means(rows)
    if options.json:
        print(json.dumps({"rows": [{"program": name, **vars(row)} for name, row in rows]}))
    else:
        print_table(["program", "measure", "hone", "BOLT 22"],
                    [[name, row.measure, row.hone, row.bolt] for name, row in rows])
    return int(any(row.hone == FAILED for _, row in rows))
