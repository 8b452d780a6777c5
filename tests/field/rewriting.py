"""Runs hone on one file, and tells a refusal from a fault."""

import json
import re
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path

from harness.commands import Command, Result, attempt
from harness.files import quote

from .settings import Settings

# Time is to grow linearly with the input, so the limit does too.
BASE_SECONDS = 30
SECONDS_PER_MB = 3
OWN_FAULT = re.compile(r"a bug in hone|: its output: ")
COPIED = "copied"


class Outcome(Enum):
    REWRITTEN = "rewritten"
    REFUSED = "refused"
    UNVERIFIED = "failed verification"
    CRASHED = "crashed"
    HUNG = "hung"


@dataclass(frozen=True)
class Rewrite:
    outcome: Outcome
    command: str
    message: str = ""
    bytes_by_reason: dict[str, int] = field(default_factory=dict)

    @property
    def is_fault(self) -> bool:
        return self.outcome not in (Outcome.REWRITTEN, Outcome.REFUSED)

    def __str__(self) -> str:
        return f"{self.outcome.value}: {self.command}\n    {self.message}"


def outcome_of(result: Result, output: Path) -> Outcome:
    if result.timed_out:
        return Outcome.HUNG
    if result.status in (0, 1) and OWN_FAULT.search(result.errors):
        return Outcome.UNVERIFIED
    if result.status == 0 and output.exists():
        return Outcome.REWRITTEN
    if result.status == 1 and result.errors.count("\n") == 1 and not output.exists():
        return Outcome.REFUSED
    return Outcome.CRASHED


def rewrite(settings: Settings, action: str, path: Path, output: Path, flags: str) -> Rewrite:
    arguments = f"{action} {quote(path)} -o {quote(output)} {flags}".strip()
    limit = BASE_SECONDS + SECONDS_PER_MB * path.stat().st_size // 10**6
    result = attempt(Command(f"{quote(settings.hone)} {arguments} --json", time_limit=limit))
    outcome = outcome_of(result, output)
    if outcome is not Outcome.REWRITTEN:
        message = result.errors.strip()[-500:] or f"status {result.status}"
        return Rewrite(outcome, f"hone {arguments}", message)
    sizes = {row["reason"]: row["bytes"] for row in json.loads(result.output)["rows"]}
    return Rewrite(outcome, f"hone {arguments}", "", sizes)


def stress(settings: Settings, path: Path, output: Path) -> Rewrite:
    return rewrite(settings, "optimize", path, output, f"--stress {settings.seed} {settings.flags}")


def instrument(settings: Settings, path: Path, output: Path, profile: Path) -> Rewrite:
    return rewrite(settings, "instrument", path, output, f"-f {quote(profile)}")


def optimize(settings: Settings, path: Path, output: Path, profile: Path) -> Rewrite:
    return rewrite(settings, "optimize", path, output, f"-f {quote(profile)} {settings.flags}")
