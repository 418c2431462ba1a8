"""Times whole processes and prints Markdown tables. scripts/benchmark runs this."""

import json
import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import inputs
from inputs import ROOT, SHARED, WORK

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


def start() -> None:
    header("Start", "s", "MB")
    print(f"| `build/cdscore --help` | {measure([CDSCORE, '--help'], 9)} |")
    print(f"| `scripts/cdscore --help` | {measure([ROOT / 'scripts' / 'cdscore', '--help'], 9)} |")
    print(f"| `info`, NDPI | {cdscore(['info', inputs.mosaic(40960, 24576) / 'slide.ndpi'])} |")
    print(f"| `demo` | {cdscore(['demo'])} |")


def detect() -> None:
    header("Slide", "Run", "Tissue, mm2", "s", "MB", "Of bare OpenSlide")

    def row(label: str, slide: Path, variants: list[tuple[str, int, dict[str, str]]]) -> None:
        bare = measure([ROOT / "build" / "read_with_openslide", slide], 2)
        print(f"| {label} | OpenSlide reads level 0, 1 thread | | {bare} | 1 |")
        for name, threads, environment in variants:
            cost = cdscore(["detect", slide], 3, threads, environment)
            area = json.loads((OUT / slide.stem / "summary.json").read_text())["tissue_area_mm2"]
            print(
                f"| | `detect`, {name} | {area:.1f} | {cost} | {cost.seconds / bare.seconds:.2f} |"
            )

    usual: tuple[str, int, dict[str, str]] = ("2 threads", 2, {})
    for kind in ("ndpi", "svs"):
        large = inputs.mosaic(40960, 24576) / f"slide.{kind}"
        row(
            f"{kind.upper()}, 40960 x 24576",
            large,
            [usual, ("1 thread", 1, {}), ("2 threads, AVX2", 2, AVX2)],
        )
        row(f"{kind.upper()}, 12288 x 8192", inputs.mosaic(12288, 8192) / f"slide.{kind}", [usual])
    row("NDPI, 63488 x 4096", inputs.mosaic(63488, 4096) / "slide.ndpi", [usual])
    row("NDPI, 20x, node and fat", SHARED / "data/slides/node-cytokeratin.ndpi", [usual])
    row("SVS, H&E", SHARED / "data/slides/colon-he.svs", [usual])
    row("SVS, JPEG 2000, 99% glass", SHARED / "formats/svs/1065626.svs", [usual])


def evaluate() -> None:
    header("Command", "Cells on each side", "s", "MB")
    for cells in (100_000, 1_000_000):
        folder = inputs.lymph_node(cells)
        truth, found = folder / "truth.csv", folder / "pred.csv"
        cost = cdscore(["evaluate", "--truth", truth, "--pred", found, "--mpp", "0.25"], 1)
        print(f"| `evaluate` | {cells:,} | {cost} |")
        cost = cdscore(["agreement", truth, found, "--mpp", "0.25"], 1)
        print(f"| `agreement` | {cells:,} | {cost} |")


def score() -> None:
    header("`score`: cells", "mm2", "Vertices", "s", "MB")
    for cells in (200_000, 2_000_000):
        folder = inputs.outlined_section(cells)
        cost = cdscore(
            [
                "score",
                "--cells",
                folder / "cells.csv",
                "--regions",
                folder / "regions.geojson",
                "--mpp",
                "0.25",
            ],
            1,
        )
        print(f"| {cells:,} | {cells // 5000} | {cells // 40:,} | {cost} |")


def cohort() -> None:
    header("Command", "Regions of 0.04 mm2", "s", "MB")
    for slides in (500, 5000):
        shutil.rmtree(OUT, ignore_errors=True)
        for step in ("run", "status", "merge"):
            cost = cdscore(["cohort", step, inputs.cohort(slides) / "manifest.csv"], 1)
            print(f"| `cohort {step}` | {slides:,} | {cost} |")
    print(f"\nThe report on 5,000 takes {(OUT / 'report.html').stat().st_size / 1e6:.1f} MB.")


def train() -> None:
    header("`train`", "s", "MB")
    costs = []
    for steps in (100, 500):
        config = WORK / "train.json"
        data = [
            {"path": str(SHARED / "data" / "brca-m2c"), "restain": True},
            str(SHARED / "data" / "tmarker"),
        ]
        config.write_text(
            json.dumps({"dataset": data, "epoch_steps": steps, "phases": [{"steps": steps}]})
        )
        costs.append(cdscore(["train", "--config", config], 1))
        print(f"| {steps} steps of 32 crops of 128 px | {costs[-1]} |")
    manifest = WORK / "one-image.csv"
    folder = SHARED / "data" / "tmarker"
    manifest.write_text(
        f"image,cells,mpp\n{folder}/images/rcc_1.jpg,{folder}/cells/rcc_1.csv,0.24\n"
    )
    cost = cdscore(["train", "--from", "ihc", "--dataset", manifest], 1)
    print(f"| Fine-tuning on one image | {cost} |")
    print(f"\nThat is {400 * 32 / (costs[1].seconds - costs[0].seconds):.0f} crops a second.")


def main() -> None:
    parts = {part.__name__: part for part in (start, detect, evaluate, score, cohort, train)}
    WORK.mkdir(parents=True, exist_ok=True)
    for name in sys.argv[1:] or parts:
        if name not in parts:
            sys.exit(f"error: {name} is not one of {', '.join(parts)}")
        shutil.rmtree(OUT, ignore_errors=True)
        parts[name]()


if __name__ == "__main__":
    main()
