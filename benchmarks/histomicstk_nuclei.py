"""HistomicsTK's nucleus detection, as its NucleiDetection program runs it: OUT_FOLDER [IMAGE...]

It works at 20x on tiles of 1,024 px in two processes. The images must be 40x. Each gets a CSV of
centres. The settings are that program's defaults, but for smaller nuclei, which did best of three
choices on two tmarker training images.
"""

import sys
from multiprocessing import Pool
from pathlib import Path

import histomicstk.preprocessing.color_deconvolution as deconvolution
import numpy as np
import openslide
from histomicstk.preprocessing.color_normalization import reinhard
from histomicstk.segmentation.nuclear import detect_nuclei_kofahi
from skimage.measure import regionprops

TILE = 2048
FOREGROUND = 60
REFERENCE = ([8.63234435, -0.11501964, 0.03868433], [0.57506023, 0.10403329, 0.01364062])
STAINS = np.array(
    [deconvolution.stain_color_map[name] for name in ("hematoxylin", "eosin", "null")]
).T


def centres(path: str, left: int, top: int) -> list[str]:
    slide = openslide.open_slide(path)
    size = (min(TILE, slide.dimensions[0] - left), min(TILE, slide.dimensions[1] - top))
    rgb = np.asarray(slide.read_region((left, top), 0, size).convert("RGB").reduce(2))
    if (rgb.min(axis=2) < 225).mean() < 0.05:
        return []
    normalised = reinhard(rgb, *REFERENCE)
    nuclei = deconvolution.color_deconvolution(normalised, STAINS).Stains[:, :, 0].astype(float)
    labels = detect_nuclei_kofahi(nuclei, nuclei < FOREGROUND, 4, 12, 30, 6)
    found = (part.centroid for part in regionprops(labels.astype(int)))
    return [f"{left + 2 * x + 1:.1f},{top + 2 * y + 1:.1f}\n" for y, x in found]


def main() -> None:
    out = Path(sys.argv[1])
    out.mkdir(exist_ok=True)
    with Pool(2) as pool:
        for path in sys.argv[2:]:
            width, height = openslide.open_slide(path).dimensions
            tiles = [(path, x, y) for y in range(0, height, TILE) for x in range(0, width, TILE)]
            lines = (line for tile in pool.starmap(centres, tiles, 1) for line in tile)
            (out / f"{Path(path).stem}.csv").write_text("x,y\n" + "".join(lines))


if __name__ == "__main__":
    main()
