"""Runs ./prog under valgrind, and writes what a perfect sampler would have seen of it.

branches.data holds every taken branch, and samples.data every seventh instruction with its stack.
The program is position-dependent, and the files give it a path where it is not.
"""

import re
import subprocess
from pathlib import Path

from perf_data import IN_USER, as_file, attr, mmap, sample


def output(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


output("valgrind", "--tool=lackey", "--trace-mem=yes", "--vex-guest-chase=no", "--log-file=trace",
       "./prog", "2000")
trace = [(int(address, 16), int(size)) for address, size in
         re.findall(r"^I +(\w+),(\d+)", Path("trace").read_text(), re.M)]
listing = output("objdump", "-d", "--no-show-raw-insn", "prog")
calls = {int(address, 16) for address in re.findall(r"^ +(\w+):\s+call", listing, re.M)}

taken, stack, samples = [], [], []
for number, ((address, size), (following, _)) in enumerate(zip(trace, trace[1:])):
    if stack and address == stack[-1]:
        stack.pop()
    if number % 7 == 0 and address < 0x500000:
        samples.append(sample(number, 1, address, [IN_USER, address, *reversed(stack)]))
    if address in calls:
        stack.append(address + size)
    if following != address + size and min(address, following) < 0x500000:
        taken.append((address, following))
runs = [sample(at + 1, 1, taken[at][0], branches=taken[at:at + 32][::-1], period=1)
        for at in range(0, len(taken), 32)]

build_id = bytes.fromhex(re.search(r"Build ID: (\w+)", output("readelf", "-n", "prog"))[1])
start = mmap(0, 1, 0x400000, 0x100000, 0, "/absent/server")
for name, records in ("branches.data", runs), ("samples.data", samples):
    data = as_file([attr(0)], start + b"".join(records), [("/absent/server", build_id)])
    Path(name).write_bytes(data)
