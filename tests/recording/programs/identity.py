"""Writes recordings of `prog` and the vDSO, as if made here and on another machine."""

import os
import struct
import subprocess
from pathlib import Path

from perf_data import as_file, as_pipe, attr, mmap, record, sample, text, words

HOST, RELEASE = 3, 4
BASE, VDSO = 0x555500000000, 0x7fff00000000


def feature(number, string):
    return record(80, words(number) + struct.pack("<I", len(text(string))) + text(string))


program = os.path.abspath("prog")
listing = subprocess.check_output(["objdump", "-F", "--disassemble=spin", program], text=True)
offset = int(listing.split("<spin> (File Offset: ")[1].split(")")[0], 16)
records = mmap(1, 7, BASE, 1 << 24, 0, program) + mmap(2, 7, VDSO, 0x2000, 0, "[vdso]")
records += sample(3, 7, BASE + offset)
records += b"".join(sample(4, 7, VDSO + at) for at in range(0, 0x2000, 64))

for name, host, release in ("here", os.uname().nodename, os.uname().release), \
        ("elsewhere", "far-away", "0.1"):
    features = feature(HOST, host) + feature(RELEASE, release)
    Path(f"{name}.data").write_bytes(as_pipe([attr(0)], features + records))
Path("with-id.data").write_bytes(
    as_file([attr(0)], records, [(program, bytes.fromhex("0123456789abcdef"))]))
