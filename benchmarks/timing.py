"""Times whole processes."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from inputs import ROOT, WORK

CDSCORE = ROOT / "build" / "cdscore"
OUT = WORK / "out"
AVX2 = {"ONEDNN_MAX_CPU_ISA": "AVX2", "ATEN_CPU_CAPABILITY": "avx2"}

Words = list[str | Path]


@dataclass(order=True)
class Cost:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} | {self.megabytes:.0f}"


def measure(command: Words, runs: int = 3, environment: dict[str, str] | None = None) -> Cost:
    """The quickest of several runs, with that run's peak memory."""
    costs = []
    for _ in range(runs):
        start = time.perf_counter()
        # GNU time is small; a child of this process would inherit its peak memory.
        timed: Words = [Path(sys.executable).with_name("time"), "--format=%M", *command]
        run = subprocess.run(
            timed, env=os.environ | (environment or {}), capture_output=True, text=True, check=False
        )
        if run.returncode != 0:
            sys.exit(run.stderr)
        costs.append(Cost(time.perf_counter() - start, int(run.stderr.split()[-1]) / 1024))
    return min(costs)


def cdscore(
    arguments: Words, runs: int = 3, threads: int = 2, environment: dict[str, str] | None = None
) -> Cost:
    common: Words = ["--out", OUT, "--force", "--quiet", "--threads", str(threads)]
    return measure([CDSCORE, *arguments, *common], runs, environment)


def header(*columns: str) -> None:
    print("\n| " + " | ".join(columns) + " |\n|" + "---|" * len(columns))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def figure(record: Path, pointer: str) -> float:
    """The number at a path such as counts/immune in a JSON file."""
    value = json.loads(record.read_text())
    for key in pointer.split("/"):
        value = value[int(key) if key.isdigit() else key]
    return float(value)
