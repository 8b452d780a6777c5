"""Runs hone on a program. Its work is kept for as long as hone and the program stay the same."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from .commands import progress, run
from .files import ROOT, cached, fingerprint, quote
from .programs import Program
from .timing import Cost, cost_of, total_cost
from .variants import Variant, variant

DEFAULT_LEVEL = 2


@dataclass(frozen=True)
class HoneSettings:
    tool: Path
    instrument_flags: str
    optimize_flags: str
    keep_profile: bool  # even though the tool has changed


def pass_levels() -> dict[str, int]:
    """Each pass, with the level that turns it on."""
    table = (ROOT / "src/rewrite/passes/switches.h").read_text()
    return {key: int(level) for key, level in re.findall(r'X\(\w+,\s*"([^"]+)",\s*(\d+)', table)}


class Hone:
    def __init__(self, work: Path, program: Program, settings: HoneSettings) -> None:
        self.work, self.program, self.settings = work, program, settings
        self.tool = quote(settings.tool)
        self.instrumented = variant(work, program, "hone-instrumented")
        # BOLT moves function pointers, so in the race hone may too.
        self.flags = f"{'-O3' if program.twin else ''} {settings.optimize_flags}".strip()

    @property
    def level(self) -> int:
        return int([DEFAULT_LEVEL, *re.findall(r"-O(\d)", self.flags)][-1])

    def profile(self, path: Path, kind: str) -> Path:
        return self.instrumented.folder / f"{path.name}.{kind}.nprof"

    def instrument(self, path: Path) -> Cost:
        live = self.profile(path, "live")
        live.unlink(missing_ok=True)
        return cost_of(f"{self.tool} instrument {quote(path)} -f {quote(live)}"
                       f" -o {quote(self.instrumented.file(path))}"
                       f" {self.settings.instrument_flags}")

    def train(self) -> Cost:
        """Returns the cost of instrumenting."""

        def instrument_and_run() -> Cost:
            progress(f"{self.program.name}: hone instruments")
            cost = total_cost([self.instrument(path) for path in self.program.files])
            run(self.instrumented.train)
            # Later runs, on the timed input too, go on adding to the live profile.
            for path in self.program.files:
                shutil.copy(self.profile(path, "live"), self.profile(path, "trained"))
            return cost

        inputs = fingerprint([], self.program.fingerprint(), self.settings.instrument_flags)
        tool = fingerprint([self.settings.tool])
        record = self.instrumented.folder / "made.json"
        return cached(record, f"{inputs} {tool}", instrument_and_run,
                      also_accept=f"{inputs} " if self.settings.keep_profile else None)

    def optimize(self, more_flags: str = "") -> tuple[Variant, Cost]:
        self.train()
        into = variant(self.work, self.program, "hone-trial" if more_flags else "hone")
        flags = f"{self.flags} {more_flags}"

        def rewrite(path: Path) -> Cost:
            progress(f"{self.program.name}: hone optimizes {path.name} {flags}")
            return cost_of(f"{self.tool} optimize {quote(path)} -o {quote(into.file(path))} {flags}"
                           f" -f {quote(self.profile(path, 'trained'))}")

        profiles = [self.profile(path, "trained") for path in self.program.files]
        key = fingerprint([self.settings.tool, *profiles], flags)
        return into, cached(into.folder / "made.json", key,
                            lambda: total_cost([rewrite(path) for path in self.program.files]))

    def optimized(self) -> Variant:
        return self.optimize()[0]

    def cost(self) -> Cost:
        return total_cost([self.train(), self.optimize()[1]])
