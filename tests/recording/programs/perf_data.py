"""Builds perf.data files from made-up records."""

import struct
import subprocess

IP, TID, TIME, READ, CALLCHAIN, ID, PERIOD, RAW, BRANCHES = 1, 2, 4, 16, 32, 64, 256, 1024, 2048
KERNEL, USER = 1, 2
IN_KERNEL, IN_USER = 2**64 - 128, 2**64 - 512
ANY_BRANCH, CALL_STACK = 8, 2048
LAYOUT = IP | TID | TIME | ID | PERIOD | READ | CALLCHAIN | RAW | BRANCHES


def words(*values):
    return struct.pack(f"<{len(values)}Q", *values)


def text(string):
    data = string.encode() + b"\0"
    return data + bytes(-len(data) % 8)


def record(kind, body, flags=0):
    return struct.pack("<IHH", kind, flags, 8 + len(body)) + body


def attr(config, branches=ANY_BRANCH):
    """A hardware event whose every record ends with its thread, time and ID."""
    fields = words(config, 1000, LAYOUT, 1 | 4, 1 << 18, 0, 0, 0, branches)
    return struct.pack("<II", 0, 8 + len(fields)) + fields


def sideband(kind, body, time, flags=USER):
    return record(kind, body + words(0, time, 1), flags)


def mmap(time, pid, address, size, offset, path, flags=USER):
    body = struct.pack("<ii", pid, pid) + words(address, size, offset) + text(path)
    return sideband(1, body, time, flags)


def comm(time, pid, name, is_exec=False):
    return sideband(3, struct.pack("<ii", pid, pid) + text(name), time, is_exec << 13)


def fork(time, pid, parent):
    return sideband(7, struct.pack("<iiii", pid, parent, pid, parent) + words(time), time)


def lost(time, count):
    return sideband(2, words(1, count), time)


def sample(time, pid, address, chain=(), branches=(), event=1, period=100000):
    """`branches` are pairs, the newest first."""
    body = words(address, pid << 32 | pid, time, event, period, 0, 0, event, len(chain), *chain)
    body += struct.pack("<I", 4) + b"junk" + words(len(branches))
    body += b"".join(words(source, target, 0) for source, target in branches)
    return record(9, body, KERNEL if address >> 63 else USER)


def compressed(records):
    """One stream in small pieces, of both kinds, so that records span them."""
    data = subprocess.run(["zstd", "-c"], input=records, capture_output=True, check=True).stdout
    pieces = [data[at:at + 37] for at in range(0, len(data), 37)]
    return b"".join(record(83, words(len(piece)) + piece + bytes(3)) if number % 2
                    else record(81, piece) for number, piece in enumerate(pieces))


def as_pipe(attrs, records):
    events = b"".join(record(64, each + words(number + 1)) for number, each in enumerate(attrs))
    return b"PERFILE2" + words(16) + events + records


def as_file(attrs, records, build_ids=()):
    """`build_ids` are pairs of a path and bytes."""
    ids = words(*range(1, len(attrs) + 1))
    table = b"".join(each + words(104 + 8 * number, 8) for number, each in enumerate(attrs))
    start = 104 + len(ids) + len(table)
    feature = b"".join(record(0, bytes(4) + data.ljust(24, b"\0") + text(path), USER)
                       for path, data in build_ids)
    header = b"PERFILE2" + words(104, len(attrs[0]) + 16, 104 + len(ids), len(table), start,
                                 len(records), 0, 0, 1 << 2, 0, 0, 0)
    return header + ids + table + records + words(start + len(records) + 16, len(feature)) + feature
