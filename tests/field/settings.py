"""What every part is given, and what it gives back."""

import os
import re
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from shutil import copy
from typing import Callable, Iterator, Sequence, TypeVar

from harness.commands import Failure

SOURCES = Path(__file__).resolve().parent / "sources"

T = TypeVar("T")
U = TypeVar("U")


@dataclass(frozen=True)
class Settings:
    hone: Path
    cache: Path  # for what does not depend on hone
    scratch: Path  # for rewritten files; other users can read it
    seed: int
    flags: str  # for `hone optimize`
    jobs: int
    match: str
    every: int
    full: bool

    def select(self, items: Sequence[T], name: Callable[[T], str]) -> list[T]:
        chosen = [item for item in items if re.search(self.match, name(item))][::self.every]
        if not chosen:
            raise Failure(f"nothing matches '{self.match}'")
        return chosen

    def map(self, work: Callable[["Settings", T], U], items: Sequence[T]) -> Iterator[U]:
        with ProcessPoolExecutor(self.jobs) as pool:
            yield from pool.map(partial(work, self), items)


@dataclass(frozen=True)
class Score:
    passed: int
    failed: int
    skipped: int = 0

    def __add__(self, other: "Score") -> "Score":
        return Score(self.passed + other.passed, self.failed + other.failed,
                     self.skipped + other.skipped)


def as_ordinary_user(name: str) -> str:
    """A prefix for a command. Only root has a user to change."""
    return f"setpriv --reuid={name} --regid=nogroup --clear-groups" if os.getuid() == 0 else ""


def percent(part: float, whole: float) -> str:
    return f"{part / whole:.1%}" if whole else "-"


def stage_hone(program: Path, built: Path, folder: Path) -> Path:
    """A copy of `program` among links to what lies beside `built`: the tests look there too."""
    folder.mkdir()
    for entry in built.resolve().parent.iterdir():
        if entry.name != "hone":
            is_front_end = entry.is_symlink() and entry.readlink().name == "hone"
            (folder / entry.name).symlink_to("hone" if is_front_end else entry)
    return Path(copy(program, folder / "hone"))
