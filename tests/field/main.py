"""The command line of tests/field/run."""

import argparse
import os
import shutil
import sys
import tempfile
from pathlib import Path

from harness.commands import Failure
from harness.files import ROOT

from . import corruptions, cpython, csmith, files, generated, openssl, own_suite, postgres, programs
from .settings import Score, Settings, stage_hone

PARTS = {"files": files.main, "programs": programs.main, "cpython": cpython.main,
         "postgres": postgres.main, "openssl": openssl.main, "self": own_suite.main,
         "csmith": csmith.main, "generated": generated.main, "corrupt": corruptions.main}
GROUPS = {"soak": ["files", "programs"],
          "suites": ["postgres", "openssl", "csmith", "generated", "corrupt", "self", "cpython"]}

DESCRIPTION = """\
Rewrites copies of this machine's programs, and compares their results with the originals'.
The copies stand in for the originals in private mount namespaces; the system is not changed.

parts:
  soak        both of:
    files     every ELF file of every package, through stress mode and the validator
    programs  programs in many languages, under stress, instrumented and optimized
  suites      all of:
    postgres  PostgreSQL under pgbench, with extensions
    openssl   OpenSSL's digests, ciphers and signatures
    csmith    1,000 random C programs
    generated 220 random C++ programs with exceptions, longjmp and backtraces
    corrupt   10,000 random corruptions of outputs, for the validator to catch
    self      hone's own tests, with hone optimized by itself
    cpython   CPython's test suite

examples:
  tests/field/run files --every 20
  tests/field/run programs --match 'perl|lua' --flags=-O3
"""


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tests/field/run", description=DESCRIPTION,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("parts", nargs="+", choices=[*GROUPS, *PARTS], metavar="PART")
    add("--match", default="", metavar="REGEX", help="only the files, programs or tests so named")
    add("--every", type=int, default=1, metavar="N", help="only one in N of them")
    add("--full", action="store_true", help="CPython's slow tests too")
    add("--seed", type=int, default=1, help="for stress mode, and for generated programs")
    add("--flags", default="", help="more for `hone optimize`")
    add("-j", "--jobs", type=int, default=len(os.sched_getaffinity(0)))
    add("--hone", type=Path, default=os.environ.get("HONE", ROOT / "build/hone"))
    add("--work", type=Path, default=os.environ.get("FIELD_WORK", ROOT / "build/field"),
        help="keeps the originals' results (default: $FIELD_WORK or build/field)")
    options = parser.parse_args()
    if min(options.every, options.jobs) < 1:
        parser.error("--every and --jobs must be at least 1")
    if not options.hone.is_file():
        parser.error(f"{options.hone} is missing; run `make`")
    return options


def run_part(name: str, settings: Settings) -> Score:
    print(f"\n== {name}", flush=True)
    try:
        return PARTS[name](settings)
    except Failure as failure:
        print(f"FAILED {name}: {failure}", flush=True)
        return Score(0, 1)


def main() -> int:
    options = parse_options()
    os.umask(0o022)
    options.work.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix="hone-field-"))
    scratch.chmod(0o755)
    # A copy, so that a rebuild during the run does not change what is tested.
    hone = stage_hone(options.hone, options.hone, scratch / "under-test")
    settings = Settings(hone, options.work.resolve(), scratch, options.seed, options.flags,
                        options.jobs, options.match, options.every, options.full)
    names = [name for part in options.parts for name in GROUPS.get(part, [part])]
    total = sum((run_part(name, settings) for name in dict.fromkeys(names)), Score(0, 0))
    if total.failed:
        print(f"The rewritten files are kept in {scratch}")
    else:
        shutil.rmtree(scratch)
    print(f"{total.passed} passed, {total.failed} failed, {total.skipped} skipped")
    return int(total.failed > 0)


if __name__ == "__main__":
    sys.exit(main())
