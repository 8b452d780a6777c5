"""The programs under test. Each is trained on one input and timed on another."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Optional

from . import twins
from .commands import run
from .files import BENCH, LIBRARIES, cached, fingerprint, quote

WORKLOADS = BENCH / "workloads"
CC1PLUS = Path("/usr/lib/gcc/x86_64-linux-gnu/12/cc1plus")
POSTGRES = Path("/usr/lib/postgresql/15/bin/postgres")
PYTHON = Path("/usr/bin/python3.11")


@dataclass(frozen=True)
class Program:
    name: str
    files: list[Path]  # those that are rewritten
    train: str  # these shell commands print their results
    timed: str
    inputs: list[str]  # the workloads that the commands read
    prepare: Callable[[], None] = lambda: None
    twin: Optional[Path] = None  # the same program with symbols and relocations, for BOLT
    two_threads: Optional[str] = None  # training that keeps two threads busy
    headline: bool = False  # confirmed by alternating runs

    def fingerprint(self) -> str:
        inputs = [WORKLOADS / name for name in self.inputs]
        return fingerprint(self.files + inputs, self.train, self.timed)


def workload(name: str) -> str:
    return quote(WORKLOADS / name)


def on_inputs(template: str, train: str, timed: str) -> tuple[str, str, list[str]]:
    """`template` has @INPUT@ where the workload goes."""
    first, second = (template.replace("@INPUT@", workload(name)) for name in (train, timed))
    return first, second, [train, timed]


def compiling(compiler: str) -> tuple[str, str, list[str]]:
    line = f"{compiler} -std=c++17 -O2 -c @INPUT@; cat out.o"
    return on_inputs(line, "interpreter.cpp", "freight.cpp")


def querying(driver: Path) -> tuple[str, str, list[str]]:
    return on_inputs(f"{quote(driver)} @INPUT@", "shop.sql", "flights.sql")


def scripting(python: Path) -> tuple[str, str, list[str]]:
    return on_inputs(f"{quote(python)} -P -S @INPUT@", "library.py", "harbour.py")


def twin(work: Path, name: str, commands: tuple[str, str, list[str]],
         two_threads: Optional[str] = None) -> Program:
    return Program(name, [twins.stripped_path(work, name)], *commands,
                   prepare=lambda: twins.build(work, name), twin=twins.unstripped_path(work, name),
                   two_threads=two_threads, headline=True)


def twin_programs(work: Path) -> list[Program]:
    clang, sqlite, python = (twins.stripped_path(work, n) for n in ("clang", "sqlite", "python"))
    shop = workload("shop.sql")
    return [
        twin(work, "clang", compiling(f"{quote(clang)} out.o {twins.LLVM}/bin/clang++")),
        twin(work, "sqlite", querying(sqlite), two_threads=f"{quote(sqlite)} {shop} {shop}"),
        twin(work, "python", scripting(python)),
    ]


def postgres(work: Path) -> Program:
    cluster = work / "cluster"
    script = f"sh {workload('pgbench.sh')}"

    def create() -> None:
        shutil.rmtree(cluster, ignore_errors=True)
        run(f"{script} create {quote(cluster)}")

    def prepare() -> None:
        cached(work / "cluster.json", fingerprint([POSTGRES, WORKLOADS / "pgbench.sh"]), create)

    start = f"{script} run {quote(cluster)}"
    train = f"{start} --random-seed=1 -t 4000 -b simple-update -f {workload('bank.pgbench')}"
    timed = f"{start} --random-seed=2 -t 4000 -b tpcb-like"
    return Program("postgres", [POSTGRES], train, timed, ["pgbench.sh", "bank.pgbench"], prepare)


def stock_programs(work: Path) -> list[Program]:
    clang = [twins.LLVM / "bin/clang", LIBRARIES / "libLLVM-14.so.1",
             LIBRARIES / "libclang-cpp.so.14"]
    perl = on_inputs("perl @INPUT@", "mailbox.pl", "genome.pl")
    sqlite = querying(twins.stripped_path(work, "sqlite-driver"))
    zstd = "zstd -c -B1M -13"
    return [
        Program("cc1plus", [CC1PLUS], *compiling("g++-12 -o out.o"), headline=True),
        Program("clang-14", [path.resolve() for path in clang],
                *compiling("clang++-14 -o out.o"), headline=True),
        Program("perl", [Path("/usr/bin/perl")], *perl),
        Program("python3.11", [PYTHON], *scripting(PYTHON)),
        Program("libsqlite3", [(LIBRARIES / "libsqlite3.so.0").resolve()], *sqlite,
                prepare=lambda: twins.build(work, "sqlite-driver")),
        postgres(work),
        # Two threads in the same few small loops: the worst case for shared counters.
        Program("zstd", [Path("/usr/bin/zstd")], f"{zstd} -T1 <{PYTHON}",
                f"{zstd} -T1 <{POSTGRES}", [], two_threads=f"{zstd} -T2 <{PYTHON}"),
    ]


def all_programs(work: Path) -> list[Program]:
    return twin_programs(work) + stock_programs(work)


def reading(work: Path, name: str, template: str, scripts: tuple[str, ...], kind: str,
            counts: tuple[int, int]) -> Program:
    """`template` has @DATA@ where the data goes, and @INPUT@ for the script if there is one."""
    paths = [work / "data" / f"{seed}.{kind}" for seed in (1, 2)]

    def prepare() -> None:
        for seed, (path, count) in enumerate(zip(paths, counts), 1):
            line = f"python3 {workload('make_data.py')} {kind} {seed} {count} >{quote(path)}"
            cached(path.with_name(f"{path.name}.made"),
                   fingerprint([WORKLOADS / "make_data.py"], line), lambda: run(line).status)

    lines = on_inputs(template, *scripts)[:2] if scripts else (template, template)
    train, timed = (line.replace("@DATA@", quote(path)) for line, path in zip(lines, paths))
    return Program(name, [], train, timed, ["make_data.py", *scripts], prepare)


def basket_programs(work: Path) -> list[Program]:
    """`hone tune` finds their files by itself."""
    return [
        Program("g++", [], *compiling("g++-12 -o out.o")),
        Program("clang++", [], *compiling("clang++-14 -o out.o")),
        Program("python3.11", [], *scripting(PYTHON)),
        Program("perl", [], *on_inputs("perl @INPUT@", "mailbox.pl", "genome.pl")),
        Program("ruby", [], *on_inputs("ruby --disable-gems @INPUT@", "school.rb", "formulas.rb")),
        Program("php", [], *on_inputs("php -n @INPUT@", "blog.php", "ledger.php")),
        Program("lua", [], *on_inputs("lua5.4 @INPUT@", "warehouse.lua", "routes.lua")),
        Program("sqlite3", [], *on_inputs("sqlite3 <@INPUT@", "shop.sql", "flights.sql")),
        reading(work, "gawk", "gawk -f @INPUT@ @DATA@", ("visits.awk", "sessions.awk"), "log",
                (130000, 130000)),
        reading(work, "jq", "jq -c -f @INPUT@ @DATA@", ("sales.jq", "customers.jq"), "json",
                (9000, 9000)),
        reading(work, "xsltproc", "xsltproc @INPUT@ @DATA@", ("invoices.xsl", "labels.xsl"), "xml",
                (13000, 28000)),
        reading(work, "z3", "z3 @DATA@", (), "smt2", (40, 40)),
    ]
