"""The command line of bench/basket: `hone tune` on stock programs, as a user would run it."""

import argparse
import json
import os
import shlex
import shutil
import statistics
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Iterator, TypedDict

from .commands import Command, Failure, progress, run
from .files import ROOT, cached, fingerprint, quote
from .main import names_among
from .programs import Program, basket_programs
from .resident import resident_code_pages
from .table import print_table
from .timing import estimate, ratios, reload_files
from .variants import Variant, original

MODES = {"code": "--no-measure", "plain": "", "allocator": "--allocator auto"}
LARGE_FILE = 1 << 20


class Tuned(TypedDict):
    files: list[str]
    heap: str
    fresh_peak: int  # before the copies have left the page cache


@dataclass(frozen=True)
class Result:
    program: str
    mode: str
    times: list[float]
    memory: float
    fresh_memory: float
    code: float
    size: float  # the most among files over 1 MB, or 0
    heap: str


def peak_memory(command: Command) -> int:
    with tempfile.NamedTemporaryFile("r") as peak:
        line = f"/usr/bin/time -f %M -o {peak.name} sh -ec {shlex.quote(command.line)}"
        run(replace(command, line=line))
        return int(peak.read())


def cold_peak(command: Command) -> int:
    reload_files(command)
    return peak_memory(command)


def tuned_variant(program: Program, folder: Path, files: list[str]) -> Variant:
    return Variant(replace(program, files=[Path(file) for file in files]), folder / "files")


def tune(tool: Path, program: Program, mode: str, folder: Path) -> Tuned:
    def run_tune() -> Tuned:
        progress(f"{program.name}: hone tune {MODES[mode]}")
        shutil.rmtree(folder, ignore_errors=True)
        table: dict[str, Any] = json.loads(
            run(f"{quote(tool)} tune --json {MODES[mode]} -o {quote(folder)}"
                f" -- sh -ec {shlex.quote(program.train)}").output)
        files = [row["file"] for row in table["rows"] if row["verdict"] == "kept"]
        return Tuned(files=files, heap=table["heap"] or "",
                     fresh_peak=peak_memory(tuned_variant(program, folder, files).timed))

    key = fingerprint([tool], program.fingerprint())
    return cached(folder.with_suffix(".json"), key, run_tune)


def size_ratio(after: Variant) -> float:
    sizes = [(after.file(path).stat().st_size, path.stat().st_size) for path in after.program.files]
    return max((new / old for new, old in sizes if old > LARGE_FILE), default=0)


def measure(options: argparse.Namespace, program: Program, mode: str) -> Iterator[Result]:
    work = options.work.resolve()
    folder = work / "basket" / program.name / mode
    tuned = tune(options.hone.resolve(), program, mode, folder)
    if options.tune_only:
        return
    if not tuned["files"]:
        yield Result(program.name, mode, [1], 1, 1, 1, 0, "nothing kept")
        return
    after = tuned_variant(program, folder, tuned["files"])
    before = original(work / "basket" / program.name, after.program)
    peak = cold_peak(before.timed)
    code = resident_code_pages(after) / resident_code_pages(before) if mode == "code" else 0
    times = ratios(before.timed, after.timed, options.rounds, duet=True)
    progress(f"{program.name}, {mode}: {estimate(times)}")
    yield Result(program.name, mode, times, cold_peak(after.timed) / peak,
                 tuned["fresh_peak"] / peak, code, size_ratio(after), tuned["heap"])


def cell(value: float) -> str:
    return f"{value:.2f}" if value else ""


def table_rows(results: list[Result]) -> Iterator[list[str]]:
    for each in results:
        figures = each.memory, each.fresh_memory, each.code, each.size
        yield [each.mode, each.program, str(estimate(each.times)), *map(cell, figures), each.heap]
    columns = zip(*((each.memory, each.fresh_memory, each.code) for each in results))
    means = [cell(statistics.geometric_mean(column) if all(column) else 0) for column in columns]
    yield [results[0].mode, "geometric mean", str(estimate(*(each.times for each in results))),
           *means, "", ""]


def parse_options() -> argparse.Namespace:
    names = [program.name for program in basket_programs(Path())]
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("-p", "--programs", type=names_among(names), default=names, metavar="LIST")
    add("-m", "--modes", type=names_among(MODES), default=list(MODES), metavar="LIST",
        help=f"among {', '.join(MODES)}")
    add("-n", "--rounds", type=int, default=3)
    add("--tune-only", action="store_true", help="leave the measuring to a later run")
    add("--hone", type=Path, default=os.environ.get("HONE", ROOT / "build/hone"))
    add("--work", type=Path, default=os.environ.get("BENCH_WORK", ROOT / "build/bench"))
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    programs = [p for p in basket_programs(options.work.resolve()) if p.name in options.programs]
    rows: list[list[str]] = []
    try:
        for program in programs:
            program.prepare()
        for mode in options.modes:
            results = [found for program in programs for found in measure(options, program, mode)]
            rows += table_rows(results) if results else []
    except Failure as failure:
        progress(str(failure))
        return 1
    print_table(["tune", "program", "time", "memory", "just written", "resident code", "size",
                 "heap"], rows)
    return 0
