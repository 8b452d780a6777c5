"""Builds the kernels of bench/loops, finds the hot loop of each, and times it on this CPU."""

import re
import statistics
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path

SOURCES = Path(__file__).resolve().parent.parent / "loops"

BUILDS = {
    "gcc-O0": "gcc -O0",
    "gcc-O1": "gcc -O1",
    "gcc-Os": "gcc -Os",
    "gcc-O2": "gcc -O2",
    "gcc-O3": "gcc -O3",
    "gcc-O2-unroll-v2": "gcc -O2 -funroll-loops -march=x86-64-v2",
    "gcc-O3-v3": "gcc -O3 -march=x86-64-v3",
    "clang-O1": "clang -O1",
    "clang-O2": "clang -O2",
    "clang-Os-v3": "clang -Os -march=x86-64-v3",
    "clang-Ofast-v3": "clang -O3 -ffast-math -march=x86-64-v3",
}


@dataclass(frozen=True)
class Instruction:
    address: int
    code: str
    text: str


@dataclass
class Loop:
    build: str
    function: str
    program: Path
    elements: int  # in one iteration
    path: list[Instruction]
    times: list[float] = field(default_factory=list)

    @property
    def cycles(self) -> float:
        return statistics.median(self.times)

    @property
    def code(self) -> str:
        return "".join(instruction.code for instruction in self.path)


def output_of(*command: object) -> str:
    return subprocess.check_output([str(word) for word in command], text=True)


def probe_source() -> str:
    """Makes kernels of the lines of probes.txt, whose first lines describe them."""
    bodies = []
    for line in (SOURCES / "probes.txt").read_text().splitlines():
        setup, _, body = line.partition("//")[0].rpartition("|")
        if re.search("[#@]", body):
            numbers = range(12) if "#" in body else range(8, 16)
            for chosen in (numbers, [numbers[0]] * 4):
                bodies.append((setup, ";".join(re.sub("[#@]", str(n), body) for n in chosen)))
        elif body.strip():
            bodies.append((setup, body))
    ones = ";".join(f"vmovupd (%rsi), %ymm{n}" for n in range(16))
    spoiled = ", ".join(f'"{name}"' for name in ["rax", "rbx", *(f"r{n}" for n in range(8, 16))])
    text = '#include "kernel.h"\n'
    for number, (setup, body) in enumerate(bodies):
        clear = "" if "ymm" in body else "vzeroupper"
        code = f"{ones}; {clear}; {setup}; .p2align 6; 1: {body}; dec %rcx; jnz 1b; vzeroupper"
        text += (f'KERNEL(probe{number}, f64, f64, u64, 1) {{ __asm__ volatile("'
                 f'{code.replace("%", "%%")}" : "+D"(a), "+S"(b), "+d"(c), "+c"(n) : : '
                 f'{spoiled}, "memory"); }}\n')
    return text


def build(compiler: str, source: Path, program: Path) -> None:
    timer = program.parent / "timer.o"
    if not timer.exists():
        output_of("gcc", "-O2", "-mno-red-zone", "-c", SOURCES / "timer.c", "-o", timer)
    output_of(*compiler.split(), "-fno-math-errno",
              f"-I{SOURCES}", source, timer, "-lm", "-o", program)


def find_loops(name: str, program: Path) -> list[Loop]:
    """Leaves out loops that call, and those whose iterations take different paths."""
    listing = output_of("objdump", "-d", "--insn-width=16", program)
    code = {int(address, 16): Instruction(int(address, 16), code.replace(" ", ""), text)
            for address, code, text in re.findall(r"^ +(\w+):\t(.*?) *\t([^#<\n]*)", listing, re.M)}
    loops = []
    for line in output_of(program, "trace").splitlines():
        function, elements, *words = line.split()
        addresses = [int(word, 16) for word in words]
        if not int(elements) or len(set(addresses) & code.keys()) < len(addresses):
            continue
        first = addresses.index(min(addresses))
        path = [code[address] for address in addresses[first:] + addresses[:first]]
        if not any(instruction.text.startswith("call") for instruction in path):
            loops.append(Loop(name, function, program, int(elements), path))
    return loops


def gather(name: str, folder: Path) -> list[Loop]:
    """The distinct loops of a set. None of the held-out set has the code of a tuning loop."""
    source, builds = SOURCES / f"{name}.c", BUILDS
    if name == "probes":
        source, builds = folder / "probes.c", {"assembly": "gcc -O1"}
        source.write_text(probe_source())
    distinct: dict[str, Loop] = {}
    for title, compiler in builds.items():
        program = folder / f"{name}-{title}"
        build(compiler, source, program)
        for loop in find_loops(title, program):
            distinct.setdefault(loop.code, loop)
    if name == "held_out":
        for title, compiler in builds.items():
            program = folder / f"tuning-{title}"
            if not program.exists():
                build(compiler, SOURCES / "tuning.c", program)
            seen = program.read_bytes()
            distinct = {code: loop for code, loop in distinct.items()
                        if bytes.fromhex(code) not in seen}
    return list(distinct.values())


def time_loops(loops: list[Loop], quiet: list[str], rounds: int, seconds: float) -> None:
    """Visits the loops again and again, until each has had that many quiet rounds."""
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        wanted = {(loop.program, loop.function): loop for loop in loops if len(loop.times) < rounds}
        if not wanted:
            return
        for program in dict.fromkeys(program for program, _ in wanted):
            names = [function for own, function in wanted if own == program]
            for line in output_of(program, "time", *quiet, *names).splitlines():
                function, *words = line.split()
                loop = wanted[program, function]
                loop.times += [float(word) * loop.elements for word in words]
