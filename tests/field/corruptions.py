"""Random damage to the outputs for two interpreters and a static C++ program."""

import subprocess

from harness.files import ROOT

from .settings import Score, Settings

CORRUPTIONS = 10_000
PERL = ('my %h; $h{$_ % 97} .= sprintf("%x,", $_ * $_) for 1..2000; my $s = join "|", map { '
        's/(\\d)([a-f])/$2$1/gr } @h{sort keys %h}; '
        'print unpack("%32C*", $s), eval { die "x\\n" } // $@')
PYTHON = ("d = {i: str(i * i)[::-1] for i in range(2000)}\n"
          "try: 1 / 0\n"
          "except Exception as e: print(repr(e), sum(map(int, sorted(d.values())[::3])))")


def main(settings: Settings) -> Score:
    subprocess.run(["g++", "-O2", "-static", "-I", ROOT / "tests", "-o", "thrower",
                    ROOT / "tests/rewrite/hazards/programs/exceptions.cpp"],
                   cwd=settings.scratch, check=True)
    commands = [["/usr/bin/perl", "-e", PERL], ["/usr/bin/python3.11", "-S", "-c", PYTHON],
                [str(settings.scratch / "thrower")]]
    failures = 0
    for number, command in enumerate(commands):
        print(command[0], flush=True)
        folder = settings.scratch / f"corrupted-{number}"
        folder.mkdir()
        count = -(-CORRUPTIONS // len(commands)) // settings.every
        failures += subprocess.call([str(ROOT / "tests/corruptions"), str(count), *command],
                                    cwd=folder) != 0
    return Score(len(commands) - failures, failures)
