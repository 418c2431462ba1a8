"""The accuracy tables that take more than one call of cdscore."""

import csv
import json
import shutil

import inputs
from inputs import ROOT, SHARED, WORK
from slides import USUAL
from timing import OUT, Words, cdscore, figure, header, row

DATA = SHARED / "data"


def manifest_of(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader((DATA / name / "manifest.csv").read_text().splitlines()))


def with_interval(pointer: str) -> str:
    """From the last evaluation; empty if it has no such figure."""
    metrics = OUT / "metrics.json"
    try:
        low, high = (figure(metrics, f"intervals/{pointer}/{end}") for end in (0, 1))
    except KeyError:
        return ""
    return f"{figure(metrics, pointer):.2f} ({low:.2f} to {high:.2f})"


def methods() -> None:
    """Every IHC method on the lysto test split, and its time on the usual NDPI."""
    header("Method", "Kappa", "Error, cells", "Spearman", "s", "MB")
    for command, option, name in (
        ("detect", "--model", "ihc"),
        ("detect", "--model", "likelihood"),
        ("stain", "--method", "entropy"),
        ("stain", "--method", "dab"),
    ):
        shutil.rmtree(OUT, ignore_errors=True)
        cost = cdscore([command, inputs.mosaic(*USUAL) / "slide.ndpi", option, name], 1)
        cdscore(["evaluate", "--dataset", DATA / "lysto", option, name], 1)
        figures = (with_interval(f"counts/{key}") for key in ("qwk", "mae", "spearman"))
        row(f"`{command} {option} {name}`", *figures, cost)


def node_cases() -> None:
    """Trains nodes-starter's recipe once without each case, and runs it on that case."""
    overviews = manifest_of("overviews")
    found = WORK / "node-cases"
    shutil.rmtree(found, ignore_errors=True)
    found.mkdir()
    recipe: Words = ["train", "--config", ROOT / "configs" / "train-nodes-starter.yaml"]
    for case in sorted({entry["group"] for entry in overviews}):
        cdscore([*recipe, "--leave-out", case], 1)
        model = (OUT / "model.safetensors").rename(WORK / f"without-{case}.safetensors")
        for entry in (entry for entry in overviews if entry["group"] == case):
            image = DATA / "overviews" / entry["image"]
            cdscore(["nodes", image, "--mpp", entry["mpp"], "--model", model], 1)
            (OUT / image.stem).rename(found / image.stem)
        shutil.rmtree(OUT)
    outlines = ROOT / "data" / "node-outlines"
    cdscore(
        ["evaluate", "--dataset", DATA / "overviews", "--outlines", outlines, "--pred", found], 1
    )
    header("Overview", "Has nodes", "Verdict", "Score", "Conventional", "Dice")
    for slide in json.loads((OUT / "metrics.json").read_text())["per_image"]:
        dice = "" if slide["dice"] is None else f"{slide['dice']:.2f}"
        has_node = "yes" if slide["has_node"] else "no"
        row(
            slide["name"],
            has_node,
            slide["verdict"],
            f"{slide['score']:.2f}",
            slide["conventional"],
            dice,
        )
    print(f"\nDice a slide: {with_interval('dice/per_image')}")
    print(f"Dice a node: {with_interval('dice/per_node')}")
