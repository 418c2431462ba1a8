"""How far cdscore's figures move when the same section comes from another lab."""

import json
import sys
from pathlib import Path

import cv2
import numpy as np
import other_labs as labs
import tifffile
from accuracy import DATA, manifest_of
from inputs import SHARED, once
from other_labs import DAB, GLASS, HAEMATOXYLIN, Change, Image
from timing import OUT, Words, cdscore, figure, header, row

MPP = 0.24
# The groups that configs/train-ihc.yaml holds out, beside the val split.
VALIDATION_GROUPS = ("breast_2", "colon_13", "prostate_2")

TINTS: dict[str, Change] = {
    "Glass " + "/".join(map(str, glass)): labs.tinted(glass)
    for glass in (
        (200, 200, 200),
        (223, 215, 213),
        (232, 228, 214),
        (243, 236, 220),
        (243, 243, 216),
        (214, 228, 243),
    )
}
STAINING: dict[str, Change] = {
    "Gamma 0.65": labs.gamma(0.65),
    "Gamma 1.6": labs.gamma(1.6),
    "Saturation 0.6": labs.saturated(0.6),
    "Saturation 1.5": labs.saturated(1.5),
    "Haematoxylin x 0.5": labs.restained(HAEMATOXYLIN, 0.5),
    "Haematoxylin x 2": labs.restained(HAEMATOXYLIN, 2),
    "Blur, sigma 0.36 µm": labs.blurred(1.5),
    "Sharpening": labs.sharpened(2),
    "DAB x 0.5": labs.restained(DAB, 0.5),
    "DAB x 2": labs.restained(DAB, 2),
    "DAB background of 0.15": labs.with_background(0.15),
    "AEC": labs.restained(DAB, 1, (0.17, 0.75, 0.64)),
    "Fast Red": labs.restained(DAB, 1, (0.10, 0.88, 0.46)),
    "DAB nearly black": labs.restained(DAB, 1.6, (0.50, 0.58, 0.64)),
}


def read(path: Path) -> Image:
    return np.asarray(cv2.imread(str(path), cv2.IMREAD_COLOR_RGB), np.uint8)


def on_glass(rgb: Image, border: int) -> Image:
    return np.pad(rgb, ((border, border), (border, border), (0, 0)), constant_values=GLASS)


def laid_out(fields: list[Image], width: int) -> Image:
    """Side by side in rows, on glass."""
    canvas = np.full((4 * width, width, 3), GLASS, np.uint8)
    x = top = bottom = 0
    for field in fields:
        rows, columns = field.shape[:2]
        if x + columns > width:
            x, top = 0, bottom
        canvas[top : top + rows, x : x + columns] = field
        x, bottom = x + columns, max(bottom, top + rows)
    return on_glass(canvas[:bottom], 400)


def fields_of(name: str, split: str, groups: tuple[str, ...] = ()) -> list[Image]:
    entries = [e for e in manifest_of(name) if e["split"] == split or e["group"] in groups]
    return [read(DATA / name / entry["image"]) for entry in entries]


def save(path: Path, rgb: Image, mpp: float) -> None:
    per_cm = 1e4 / mpp
    tifffile.imwrite(
        path, rgb, tile=(256, 256), resolution=(per_cm, per_cm), resolutionunit="CENTIMETER"
    )


def summaries(command: Words, slides: list[Path]) -> list[Path]:
    cdscore([*command, *slides], 1)
    return [OUT / slide.stem / "summary.json" for slide in slides]


def change_in(summary: Path, original: Path, pointer: str) -> str:
    return f"{figure(summary, pointer) / figure(original, pointer) - 1:+.1%}"


def ihc_table(name: str, fields: list[Image], options: Words) -> None:
    changes: dict[str, tuple[Change, float]] = {"": (labs.gamma(1), MPP)}
    changes |= {label: (change, MPP) for label, change in (TINTS | STAINING).items()}
    for quality in (85, 70):
        jpeg = labs.in_turn(labs.resampled(0.5), labs.compressed(quality))
        changes[f"JPEG {quality} at 0.48 µm/px"] = (jpeg, 0.48)
    for mpp in (0.23, 0.25, 0.26, 0.35, 0.44, 0.46, 0.5):
        changes[f"{mpp} µm/px"] = (labs.resampled(MPP / mpp), mpp)

    def make(folder: Path) -> None:
        slide = laid_out(fields, 16 * 267)
        for number, (change, mpp) in enumerate(changes.values()):
            save(folder / f"{number}.tif", change(slide), mpp)

    folder = once(name, make)
    slides = [folder / f"{number}.tif" for number in range(len(changes))]
    original, *others = summaries(["detect", *options], slides)
    header("Change", "`immune` per mm²", "`tumor` count", "Epithelium", "Tissue area", "Held")
    for label, summary in zip(list(changes)[1:], others, strict=True):
        row(
            label,
            change_in(summary, original, "density_per_mm2/immune"),
            change_in(summary, original, "counts/tumor"),
            change_in(summary, original, "epithelium_area_mm2"),
            change_in(summary, original, "tissue_area_mm2"),
            "yes" if json.loads(summary.read_text()).get("held") else "no",
        )
    counts = json.loads(original.read_text())["counts"]
    print(f"\nUnchanged: {counts} in {figure(original, 'tissue_area_mm2'):.3f} mm2.")


def tint_table(fields: list[Image]) -> None:
    """The other methods, on the IHC slide and on a real H&E scan."""

    def make(folder: Path) -> None:
        scan = tifffile.imread(DATA / "slides" / "colon-he.svs")
        height, width = (side // 2 for side in scan.shape[:2])
        slides = {"he": (scan[:height, :width], 0.5), "ihc": (laid_out(fields, 16 * 267), MPP)}
        for stain, (rgb, mpp) in slides.items():
            for number, change in enumerate([labs.gamma(1), *TINTS.values()]):
                save(folder / f"{stain}-{number}.tif", change(rgb), mpp)

    folder = once("stability-tints", make)
    header("The furthest of the six tints", "Figure", "Tissue area")
    methods: list[tuple[Words, str, str]] = [
        (["detect"], "he", "density_per_mm2/immune"),
        (["detect"], "he", "density_per_mm2/tumor"),
        (["detect"], "he", "epithelium_area_mm2"),
        (["stain", "--method", "unet"], "he", "positive_area_percent"),
        (["stain", "--method", "dab"], "ihc", "positive_area_percent"),
        (["stain", "--method", "entropy"], "ihc", "positive_area_percent"),
        (["detect", "--model", "likelihood"], "ihc", "density_per_mm2/immune"),
    ]
    for command, stain, pointer in methods:
        original, *others = summaries(command, sorted(folder.glob(f"{stain}-*.tif")))
        furthest = (
            max((change_in(s, original, k) for s in others), key=lambda c: abs(float(c[:-1])))
            for k in (pointer, "tissue_area_mm2")
        )
        row(f"`{' '.join(map(str, command))}` on {stain}: `{pointer}`", *furthest)


def area_table() -> None:
    """Sections with something else around them."""
    node = DATA / "slides" / "node-cytokeratin.ndpi"

    def make(folder: Path) -> None:
        rgb = labs.resampled(0.5)(tifffile.imread(node))
        mpp = 2 * figure(summaries(["detect"], [node])[0], "mpp")
        save(folder / "alone.tif", rgb, mpp)
        for grey in (0, 180, 225, 235, 243, 250, 255):
            border = ((1500, 900), (700, 2500), (0, 0))
            save(folder / f"on-grey-{grey}.tif", np.pad(rgb, border, constant_values=grey), mpp)

    canvases = once("stability-canvases", make)
    cases = ("plain", "yellow-glass", "blue-pen", "grey-border")
    header("Slide", "Against", "Tissue area", "`immune` per mm²")
    for slides in (
        [SHARED / "cases" / "slides" / f"{name}.tif" for name in cases],
        sorted(canvases.glob("*.tif")),
    ):
        original, *others = summaries(["detect"], slides)
        for slide, summary in zip(slides[1:], others, strict=True):
            is_case = slide.stem in cases
            row(
                f"`{slide.stem}`" if is_case else f"The node slide {slide.stem.replace('-', ' ')}",
                "`plain`" if is_case else "That slide alone",
                change_in(summary, original, "tissue_area_mm2"),
                change_in(summary, original, "density_per_mm2/immune") if is_case else "",
            )


def stability() -> None:
    """On the test splits; for reporting only."""
    fields = fields_of("ihc-unlabelled", "test") + fields_of("lysto", "test")
    ihc_table("stability", fields, [])
    tint_table(fields)
    area_table()


def stability_validation(*options: str) -> None:
    """The first table on validation patches, each in four turns; for choosing between models."""
    patches = fields_of("lysto", "val", VALIDATION_GROUPS)
    turned = [np.rot90(patch, turns) for turns in range(4) for patch in patches]
    ihc_table("stability-validation", turned, list(options))


if __name__ == "__main__":
    stability_validation(*sys.argv[1:])
