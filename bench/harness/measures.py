"""What is measured. Each measure takes one program and yields rows of the table."""

from dataclasses import dataclass, field
from typing import Callable, Iterator, Optional

from .bolt import Bolt
from .commands import Failure, run, succeeded
from .hone import Hone, pass_levels
from .programs import Program
from .resident import resident_code_pages
from .samples import sample
from .timing import estimate, ratios, require_same_output
from .variants import Variant

OVER_BOLT = "time over BOLT's"


@dataclass(frozen=True)
class Row:
    measure: str
    hone: str
    bolt: str = ""
    series: list[float] = field(default_factory=list)  # behind hone's figure, if it is a time


@dataclass(frozen=True)
class Subject:
    program: Program
    original: Variant
    hone: Hone
    bolt: Optional[Bolt]
    rounds: int


def time_row(measure: str, hone: list[float], bolt: Optional[list[float]] = None) -> Row:
    return Row(measure, str(estimate(hone)), str(estimate(bolt)) if bolt else "", hone)


def same(subject: Subject) -> Iterator[Row]:
    variants = [subject.hone.optimized(), subject.hone.instrumented]
    for line in subject.program.train, subject.program.timed:
        expected = run(subject.original.command(line))
        for command in (variant.command(line) for variant in variants):
            require_same_output(expected, run(command), command)
    yield Row("results, instrumented and optimized", "identical")


def over_original(subject: Subject, duet: bool) -> Row:
    hone = ratios(subject.original.timed, subject.hone.optimized().timed, subject.rounds, duet)
    bolt = subject.bolt.against_original() if subject.bolt and duet else None
    return time_row(f"time over the original's, {method(duet)}", hone, bolt)


def over_bolt(subject: Subject, bolt: Bolt, duet: bool) -> Row:
    found = ratios(bolt.best().timed, subject.hone.optimized().timed, subject.rounds, duet)
    return time_row(f"{OVER_BOLT}, {method(duet)}", found)


def method(duet: bool) -> str:
    return "duet" if duet else "alternating"


def time(subject: Subject) -> Iterator[Row]:
    yield over_original(subject, duet=True)


def race(subject: Subject) -> Iterator[Row]:
    if subject.bolt:
        yield over_bolt(subject, subject.bolt, duet=True)
        yield Row("flags beyond the base", "", " ".join(subject.bolt.best_extras()) or "none")


def confirm(subject: Subject) -> Iterator[Row]:
    if subject.bolt:
        yield over_bolt(subject, subject.bolt, duet=False)
    else:
        yield over_original(subject, duet=False)


def slowdown(subject: Subject, measure: str, line: str) -> Row:
    def against(instrumented: Variant) -> list[float]:
        return ratios(subject.original.command(line), instrumented.command(line), subject.rounds,
                      duet=False)

    subject.hone.train()
    bolts = None
    if subject.bolt:
        subject.bolt.train()
        rival = subject.bolt.instrumented
        bolts = subject.bolt.remember(measure, lambda: against(rival), line)
    return time_row(measure, against(subject.hone.instrumented), bolts)


def training(subject: Subject) -> Iterator[Row]:
    yield slowdown(subject, "slowdown in training", subject.program.train)
    if subject.program.two_threads:
        yield slowdown(subject, "slowdown in training, two threads", subject.program.two_threads)


def cost(subject: Subject) -> Iterator[Row]:
    def row(what: str, unit: str, hone: float, bolt: Optional[float]) -> Row:
        share = f" ({hone / bolt:.3f} of BOLT's)" if bolt else ""
        return Row(f"instrument and optimize, {what}", f"{hone:.1f} {unit}{share}",
                   f"{bolt:.1f} {unit}" if bolt else "")

    hone, bolt = subject.hone.cost(), subject.bolt.cost() if subject.bolt else None
    yield row("wall time", "s", hone["wall_seconds"], bolt["wall_seconds"] if bolt else None)
    yield row("CPU time", "s", hone["cpu_seconds"], bolt["cpu_seconds"] if bolt else None)
    yield row("peak memory", "MB", hone["peak_bytes"] / 1e6,
              bolt["peak_bytes"] / 1e6 if bolt else None)


def pages(subject: Subject) -> Iterator[Row]:
    before = resident_code_pages(subject.original)

    def cell(variant: Variant) -> str:
        after = resident_code_pages(variant)
        return f"{after / before:.3f} ({after} of {before})"

    yield Row("resident code pages over the original's", cell(subject.hone.optimized()),
              cell(subject.bolt.best()) if subject.bolt else "")


def samples(subject: Subject) -> Iterator[Row]:
    command = subject.hone.optimized().timed
    result, found = sample(command)
    succeeded(command, result)
    if not any(share.total for share in found.by_file.values()):
        raise Failure("perf found no samples in the program's files")
    for path, share in found.by_file.items():
        figure = f"{share.new / share.total:.1%} of {share.total}" if share.total else "none taken"
        yield Row(f"samples in new code, {path.name}", figure)


def contribution(subject: Subject, name: str) -> Row:
    """Always the time with the pass over the time without, the other passes being as usual."""
    is_on = pass_levels()[name] <= subject.hone.level
    usual = subject.hone.optimized()
    trial = subject.hone.optimize(f"--{'disable' if is_on else 'enable'} {name}")[0]
    without, having = (trial, usual) if is_on else (usual, trial)
    return time_row(f"time with {name} over without",
                    ratios(without.timed, having.timed, subject.rounds, duet=True))


Measure = Callable[[Subject], Iterator[Row]]


def pass_measure(name: str) -> Measure:
    def measure(subject: Subject) -> Iterator[Row]:
        yield contribution(subject, name)

    return measure


MEASURES: dict[str, Measure] = {
    measure.__name__: measure
    for measure in (cost, same, time, race, confirm, training, pages, samples)
}


def usual_measures(program: Program) -> list[str]:
    return [name for name in MEASURES if name != "confirm" or program.headline]
