"""Checks of the markers and the map of epithelium for which there are no labels."""

import csv
from pathlib import Path

import cv2
import numpy as np
import other_labs as labs
import tifffile
from accuracy import DATA
from inputs import once
from other_labs import DAB, HAEMATOXYLIN, Image
from stability import MPP, save, summaries
from timing import OUT, Words, cdscore, figure, header, row

NODE = DATA / "slides" / "node-cytokeratin.ndpi"
FIELD_PX = 600


def darkest_field(rgb: Image) -> Image:
    red = cv2.blur(cv2.resize(rgb[..., 0], None, fx=0.05, fy=0.05), (FIELD_PX // 20,) * 2)
    x, y = (max(20 * middle - FIELD_PX // 2, 0) for middle in cv2.minMaxLoc(red)[2])
    return rgb[y : y + FIELD_PX, x : x + FIELD_PX]


def with_brown_nuclei(field: Image, strength: float) -> tuple[Image, list[tuple[int, int]]]:
    """A tenth of the nuclei turn brown. They are found as dark spots, not by the model."""
    density = labs.density_of(field)
    blue = density @ np.array(HAEMATOXYLIN, np.float32)
    spots = cv2.GaussianBlur(blue, (0, 0), 2.5)
    is_peak = (spots == cv2.dilate(spots, np.ones((9, 9), np.uint8))) & (spots > spots.mean())
    peaks = np.argwhere(is_peak[8:-8, 8:-8]) + 8
    chosen = peaks[np.random.default_rng(1).random(len(peaks)) < 0.1]
    centres = [(int(x), int(y)) for y, x in chosen]
    discs = np.zeros_like(blue)
    for centre in centres:
        cv2.circle(discs, centre, 5, (1,), cv2.FILLED)
    amount = cv2.GaussianBlur(discs, (0, 0), 0.8) * blue
    change = strength * np.array(DAB, np.float32) - 0.7 * np.array(HAEMATOXYLIN, np.float32)
    return labs.image_of(density + amount[..., None] * change), centres


def painted_foxp3() -> None:
    strengths = {"weak": 1.0, "moderate": 1.5, "strong": 2.5}

    def make(folder: Path) -> None:
        field = darkest_field(tifffile.imread(NODE))
        for name, strength in strengths.items():
            rgb, centres = with_brown_nuclei(field, strength)
            save(folder / f"{name}.tif", rgb, 0.5)
            with (folder / f"{name}.csv").open("w") as file:
                csv.writer(file).writerows(
                    [("x", "y", "class"), *((*c, "immune") for c in centres)]
                )

    folder = once("painted-foxp3", make)
    header("Painted FoxP3", "F1 within 4 µm")
    for name in strengths:
        result = summaries(["detect", "--marker", "FoxP3"], [folder / f"{name}.tif"])[0].parent
        files: Words = ["--truth", folder / f"{name}.csv", "--pred", result / "cells.csv"]
        cdscore(["evaluate", *files, "--mpp", "0.5", "--radius-um", "4"], 1)
        row(name, f"{figure(OUT / 'metrics.json', 'classes/immune/f1'):.2f}")


def epithelium_shares() -> None:
    header("Image", "Share of the tissue that is mapped as epithelium")
    fields = [DATA / "ihc-unlabelled" / "images" / f"lyon19_ROI_{n}.jpg" for n in (1, 7, 127)]
    results = summaries(["detect", "--mpp", str(MPP)], fields) + summaries(["detect"], [NODE])
    for summary in results:
        share = figure(summary, "epithelium_area_mm2") / figure(summary, "tissue_area_mm2")
        row(f"`{summary.parent.name}`", f"{share:.1%}")


def markers() -> None:
    painted_foxp3()
    epithelium_shares()
