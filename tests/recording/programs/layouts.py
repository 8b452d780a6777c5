"""Writes one made-up session in each layout, into the current folder."""

from pathlib import Path

from perf_data import (CALL_STACK, IN_KERNEL, IN_USER, KERNEL, as_file, as_pipe, attr, comm,
                       compressed, fork, lost, mmap, sample)

TEXT, MODULE = 0xffffffff81000000, 0xffffffffc0000000

# As two CPUs would write them: the samples of one come before the other's mappings.
records = b"".join([
    mmap(0, -1, TEXT, 0x1000000, TEXT, "[kernel.kallsyms]_text", KERNEL),
    mmap(0, -1, MODULE, 0x1000, 0, "/lib/modules/0/ext4.ko.xz", KERNEL),
    sample(20, 7, 0x1010, [IN_USER, 0x1010, 0x9020]),
    sample(40, 7, 0x1010),
    sample(41, 7, 0x1810),
    sample(60, 8, 0x1810),
    sample(80, 8, 0x1810),
    comm(10, 7, "parent", True),
    mmap(11, 7, 0x1000, 0x1000, 0x4000, "/absent/first"),
    mmap(12, 7, 0x9000, 0x1000, 0, "/absent/caller"),
    mmap(30, 7, 0x1000, 0x800, 0, "/absent/second"),
    fork(50, 8, 7),
    comm(70, 8, "child", True),
    lost(85, 5),
    sample(90, 7, MODULE + 8, [IN_KERNEL, MODULE + 8, TEXT + 8, IN_USER, 0x9000]),
    sample(95, 7, 0x1010, branches=[(0x9040, 0x1000)], event=2),
])
attrs = [attr(0), attr(1, CALL_STACK)]
Path("file.data").write_bytes(as_file(attrs, records))
Path("pipe.data").write_bytes(as_pipe(attrs, records))
Path("packed-file.data").write_bytes(as_file(attrs, compressed(records)))
Path("packed-pipe.data").write_bytes(as_pipe(attrs, compressed(records)))
