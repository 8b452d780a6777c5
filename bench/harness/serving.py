"""The command line of bench/servers."""

import argparse
import json
import os
import shlex
import signal
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Sequence

from .commands import Command, Failure, Running, StandIns, progress, run
from .files import ROOT, quote
from .sampled import gain_kept
from .servers import SERVERS, Server, Serving, as_its_user, cpu_seconds, set_up
from .stale import fetch, newest_versions
from .table import print_table
from .timing import estimate, together

DESCRIPTION = """\
Needs root. Tunes each server in three ways: by `hone tune --load`; from two minutes of samples of
it running; and as the version before the installed one, followed by `hone refresh`. Then all run
beside the original on one core, under a load not trained on, and are compared by the servers' own
CPU time.
"""
WAYS = ["load", "samples", "refresh"]
CORE = max(os.sched_getaffinity(0))


def tune_under_load(hone: str, server: Server, folder: Path, options: str,
                    stand_ins: StandIns) -> str:
    """What `tune` itself found."""
    line = (f"{hone} tune --json {options} -o {folder} --ready {shlex.quote(server.ready)} "
            f"--load {shlex.quote(server.trained)} -- {as_its_user(server, server.serve)}")
    result = run(Command(line, stand_ins, time_limit=1200))
    found = json.loads(result.output)
    verdict = found["rows"][0]["verdict"]
    ratio = "{ratio:.3f} [{low:.3f}, {high:.3f}], ".format(**found) if found.get("ratio") else ""
    return f"{verdict}: {ratio}{result.wall_seconds:.0f} s"


def tune_from_samples(hone: str, server: Server, folder: Path, seconds: int) -> None:
    with Serving(server) as serving:
        load = Running(Command(f"while :; do {server.trained}; done", time_limit=3600))
        try:
            run(f"{hone} tune -o {folder} -p {serving.pid} --seconds {seconds}")
        finally:
            load.child.send_signal(signal.SIGTERM)
            load.finish()


def tune_older_and_refresh(hone: str, server: Server, folder: Path) -> str:
    version = newest_versions(server.package)[0]
    older = fetch(server.package, version, server.program, folder.parent)
    tune_under_load(hone, server, folder, "--no-measure", {server.program: older})
    run(f"{hone} refresh {folder}")
    return f"from {version}"


def cpu_under_load(servings: Sequence[Serving]) -> list[float]:
    before = [cpu_seconds(serving.pid) for serving in servings]
    together([Command(serving.server.timed) for serving in servings])
    time.sleep(0.3)  # a child that is ending is counted neither as running nor as ended
    return [cpu_seconds(serving.pid) - start for serving, start in zip(servings, before)]


def time_together(servers: Sequence[Server], wrappers: Sequence[str],
                  rounds: int) -> list[list[float]]:
    """For each wrapper, the time over that with none, in each round but a first."""
    with ExitStack() as stack:
        servings = [stack.enter_context(Serving(server, wrapper, CORE))
                    for server, wrapper in zip(servers, ["", *wrappers])]
        times = [cpu_under_load(servings) for _ in range(rounds + 1)][1:]
    return [[row[i + 1] / row[0] for row in times] for i in range(len(wrappers))]


def cost_of_sampling(hone: str, servers: Sequence[Server], folder: Path) -> float:
    """What the server and `tune -p` take together, over what an unwatched server takes."""
    with Serving(servers[0], core=CORE) as plain, Serving(servers[1], core=CORE) as watched:
        sampler = Running(Command(f"exec {hone} tune -o {folder} -p {watched.pid} --seconds 600"))
        cpu_under_load([plain, watched])
        own = -cpu_seconds(sampler.child.pid)
        times = [cpu_under_load([plain, watched]) for _ in range(3)]
        own += cpu_seconds(sampler.child.pid)
        sampler.child.send_signal(signal.SIGINT)
        sampler.finish()
    return (own + sum(row[1] for row in times)) / sum(row[0] for row in times)


def tune(way: str, hone: str, servers: Sequence[Server], folder: Path, seconds: int) -> str:
    """Returns a remark for the table."""
    if way == "load":
        return tune_under_load(hone, servers[0], folder, "", {})
    if way == "refresh":
        return tune_older_and_refresh(hone, servers[0], folder)
    cost = cost_of_sampling(hone, servers, folder.with_name("discarded"))
    tune_from_samples(hone, servers[0], folder, seconds)
    return f"{seconds} s, at {cost - 1:.1%} more CPU time"


def measure(name: str, options: argparse.Namespace, work: Path) -> list[list[str]]:
    hone = quote(options.hone.resolve())
    ways = ["load", *(way for way in options.ways if way != "load")]
    servers = [set_up(name, work / str(i)) for i in range(len(ways) + 1)]
    remarks = []
    for way in ways:
        progress(f"{name}: tuning by {way}")
        remarks.append(tune(way, hone, servers, work / way, options.seconds))
    progress(f"{name}: timing")
    wrappers = [f"{hone} run --unproven {work / way} --" for way in ways]
    series = time_together(servers, wrappers, options.rounds)
    return [[name, way, str(estimate(ratios)),
             gain_kept(series[0], ratios) if way != "load" else "", remark]
            for way, ratios, remark in zip(ways, series, remarks)]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=DESCRIPTION,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("-p", "--programs", nargs="+", choices=SERVERS, default=list(SERVERS))
    add("-w", "--ways", nargs="+", choices=WAYS, default=WAYS)
    add("-n", "--rounds", type=int, default=5)
    add("--seconds", type=int, default=120, help="of sampling")
    add("--hone", type=Path, default=os.environ.get("HONE", ROOT / "build/hone"))
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    rows = []
    try:
        for name in options.programs:
            with tempfile.TemporaryDirectory(prefix="hone-servers-") as work:
                os.chmod(work, 0o755)
                rows += measure(name, options, Path(work))
    except Failure as failure:
        print(f"bench/servers: {failure}", file=sys.stderr)
        return 1
    print_table(["server", "tuned by", "time", "gain kept", "remark"], rows)
    return 0
