"""Times the commands that work on cells, curves, many small regions and training crops."""

import json
import shutil

import inputs
from inputs import SHARED, WORK
from timing import OUT, cdscore, header, row


def evaluate() -> None:
    header("Command", "Cells on each side", "s", "MB")
    for cells in (100_000, 1_000_000):
        folder = inputs.lymph_node(cells)
        truth, found = folder / "truth.csv", folder / "pred.csv"
        cost = cdscore(["evaluate", "--truth", truth, "--pred", found, "--mpp", "0.25"], 1)
        print(f"| `evaluate` | {cells:,} | {cost} |")
        cost = cdscore(["agreement", truth, found, "--mpp", "0.25"], 1)
        print(f"| `agreement` | {cells:,} | {cost} |")
    header("Command", "Curves on each side", "s", "MB")
    for count in (100, 1000):
        curves = inputs.curves(count)
        for step in ("match", "blind"):
            row(f"`curves {step}`", f"{count:,}", cdscore(["curves", step, curves, curves], 1))
            shutil.rmtree(OUT)


def score() -> None:
    header("`score`: cells", "mm²", "Vertices", "s", "MB")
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
    header("Command", "Regions of 0.04 mm²", "s", "MB")
    for slides in (50, 500):
        shutil.rmtree(OUT, ignore_errors=True)
        for step in ("run", "status", "merge"):
            cost = cdscore(["cohort", step, inputs.cohort(slides) / "manifest.csv"], 1)
            print(f"| `cohort {step}` | {slides:,} | {cost} |")
        shutil.rmtree(OUT)
        manifest = inputs.cohort(slides) / "manifest.csv"
        row(
            "`cohort run --method dab`",
            slides,
            cdscore(["cohort", "run", manifest, "--method", "dab"], 1),
        )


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
