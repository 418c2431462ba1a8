"""The accuracy tables that take more than one call of cdscore."""

import csv
import json
import shutil
from collections.abc import Callable

import cv2
import inputs
import numpy as np
from cv2.typing import MatLike
from inputs import CLASSES, ROOT, SHARED, WORK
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


def stability() -> None:
    """How the IHC model's counts on the three LYON19 fields move when the images are altered."""

    def coarser(mpp: float) -> Callable[[MatLike], MatLike]:
        scale = 0.24 / mpp
        return lambda rgb: cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)

    def stained(strength: float) -> Callable[[MatLike], MatLike]:
        table = (255 * (np.maximum(np.arange(256), 1) / 255) ** strength).round().astype(np.uint8)
        return lambda rgb: cv2.LUT(rgb, table)

    changes: dict[str, tuple[float, str, Callable[[MatLike], MatLike]]] = {
        "": (0.24, "png", stained(1)),
        "0.46 µm/px": (0.46, "png", coarser(0.46)),
        "0.5 µm/px": (0.5, "png", coarser(0.5)),
        "JPEG quality 70": (0.24, "jpg", stained(1)),
        "Optical density -25%": (0.24, "png", stained(0.75)),
        "Optical density +25%": (0.24, "png", stained(1.25)),
    }
    fields = [entry["image"] for entry in manifest_of("ihc-unlabelled") if entry["split"] == "test"]
    header("From 0.24 µm/px to", *(f"`{name}`" for name in CLASSES))
    original: list[float] = []
    for label, (mpp, kind, change) in changes.items():
        files = [WORK / f"field-{number}.{kind}" for number in range(len(fields))]
        for field, file in zip(fields, files, strict=True):
            quality = [cv2.IMWRITE_JPEG_QUALITY, 70] if kind == "jpg" else []
            cv2.imwrite(
                str(file),
                change(np.asarray(cv2.imread(str(DATA / "ihc-unlabelled" / field)))),
                quality,
            )
        cdscore(["detect", *files, "--mpp", str(mpp)], 1)
        counts = [
            sum(figure(OUT / file.stem / "summary.json", f"counts/{name}") for file in files)
            for name in CLASSES
        ]
        original = original or counts
        if label:
            row(label, *(f"{a / b - 1:+.1%}" for a, b in zip(counts, original, strict=True)))
    print(f"\nThe unaltered fields hold {original} cells.")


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
