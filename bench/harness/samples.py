"""Where `perf record` finds a command running: in hone's new code, or in the old."""

import re
import shlex
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Iterable

from .commands import Command, Result, StandIns, attempt, run
from .elf import sections
from .files import quote

NEW_CODE = ".hone.text"
OLD_TEXT = ".hone.old.text"  # with debug information, the copies take its name
FREQUENCY = 4000

MMAP = re.compile(r" *(\d+) +PERF_RECORD_MMAP2? .*?\[(\w+)\((\w+)\) @ (\w+).*?\]: \S+ (.*)")
FORK = re.compile(r" *\d+ +PERF_RECORD_FORK\((\d+):\d+\):\((\d+):")
EXEC = re.compile(r" *(\d+) +PERF_RECORD_COMM exec")
SAMPLE = re.compile(r" *(\d+) +([0-9a-f]+) *$")


@dataclass
class Share:
    new: int = 0
    old: int = 0

    @property
    def total(self) -> int:
        return self.new + self.old


@dataclass(frozen=True)
class Samples:
    by_file: dict[Path, Share]
    total: int  # in user mode, in any file


class Tally:
    """Follows mappings by itself, since perf loses track of code that is moved to huge pages."""

    def __init__(self, stand_ins: StandIns) -> None:
        self.code = {path: [s for s in sections(copy) if s.executable]
                     for path, copy in stand_ins.items()}
        self.shares = {path: Share() for path in stand_ins}
        self.total = 0
        self.load_bias: dict[str, dict[Path, int]] = {}  # by process

    def mapped(self, process: str, start: int, size: int, offset: int, path: Path) -> None:
        for section in self.code.get(path, []):
            if offset <= section.offset < offset + size:
                bias = start + section.offset - offset - section.address
                self.load_bias.setdefault(process, {})[path] = bias

    def sampled(self, process: str, address: int) -> None:
        self.total += 1
        for path, bias in self.load_bias.get(process, {}).items():
            for section in self.code[path]:
                if 0 <= address - bias - section.address < section.size:
                    is_new = section.name.startswith(NEW_CODE) or (
                        section.name == ".text" and any(s.name == OLD_TEXT for s in self.code[path])
                    )
                    self.shares[path].new += is_new
                    self.shares[path].old += not is_new

    def read(self, lines: Iterable[str]) -> Samples:
        for line in lines:
            if match := SAMPLE.match(line):
                self.sampled(match[1], int(match[2], 16))
            elif match := MMAP.match(line):
                start, size, offset = (int(match[i], 16) for i in (2, 3, 4))
                self.mapped(match[1], start, size, offset, Path(match[5]))
            elif match := FORK.match(line):
                self.load_bias[match[1]] = dict(self.load_bias.get(match[2], {}))
            elif match := EXEC.match(line):
                self.load_bias[match[1]] = {}
        return Samples(self.shares, self.total)


def recording(line: str, data: str, frequency: int = FREQUENCY) -> str:
    return (f"perf record -q -B -N --no-bpf-event -e cpu-clock:u -F {frequency} -o {data}"
            f" sh -ec {shlex.quote(line)}")


def sample(command: Command, frequency: int = FREQUENCY) -> tuple[Result, Samples]:
    with tempfile.TemporaryDirectory() as scratch:
        data = quote(Path(scratch) / "perf.data")
        result = attempt(replace(command, line=recording(command.line, data, frequency)))
        if result.status:
            return result, Tally(command.stand_ins).read([])
        events = run(f"perf script -i {data} -F pid,ip --show-mmap-events --show-task-events")
    return result, Tally(command.stand_ins).read(events.output.decode(errors="replace").split("\n"))
