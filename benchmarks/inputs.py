"""Makes the benchmarks' inputs, once each, under build/benchmark."""

import csv
import json
import math
import os
import random
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "build" / "benchmark"
SHARED = Path(os.environ.get("CDSCORE_TEST_DATA", ROOT.parent / "shared"))
CLASSES = ["immune", "tumor", "other"]
MPP = 0.25


def once(name: str, make: Callable[[Path], None]) -> Path:
    folder = WORK / name
    if not (folder / "made").exists():
        folder.mkdir(parents=True, exist_ok=True)
        make(folder)
        (folder / "made").touch()
    return folder


def mosaic(width: int, height: int) -> Path:
    """Real CD3 and CD8 fields on glass, as slide.ndpi and slide.svs."""

    def make(folder: Path) -> None:
        tool = SHARED / "tools" / "make_slides.py"
        size = ["--width", str(width), "--height", str(height)]
        subprocess.run([sys.executable, "-B", tool, folder / "slide", *size], check=True)

    return once(f"mosaic-{width}x{height}", make)


def write_cells(path: Path, rows: list[tuple[float, float, str, float]]) -> None:
    lines = (f"{x:.1f},{y:.1f},{name},{score:.3f}\n" for x, y, name, score in rows)
    path.write_text("x,y,class,score\n" + "".join(lines))


def lymph_node(cells: int) -> Path:
    """Cells 6 um apart, and predictions that are 1.5 um off, miss a tenth and invent a tenth."""

    def make(folder: Path) -> None:
        chance = random.Random(0)
        side, spacing, error = math.isqrt(cells), 6 / MPP, 1.5 / MPP
        truth, found = [], []
        for index in range(cells):
            x = (index % side + chance.uniform(-0.3, 0.3)) * spacing
            y = (index // side + chance.uniform(-0.3, 0.3)) * spacing
            name = chance.choice(CLASSES)
            truth.append((x, y, name, 1.0))
            if chance.random() < 0.1:
                x, y = chance.uniform(0, side * spacing), chance.uniform(0, side * spacing)
            found.append((chance.gauss(x, error), chance.gauss(y, error), name, chance.random()))
        write_cells(folder / "truth.csv", truth)
        write_cells(folder / "pred.csv", found)

    return once(f"node-{cells}", make)


def outlined_section(cells: int) -> Path:
    """5,000 cells per mm2, and a ragged tumor with a vertex for every 40 cells."""

    def make(folder: Path) -> None:
        chance = random.Random(0)
        side = math.sqrt(cells / 5000) * 1000 / MPP
        write_cells(
            folder / "cells.csv",
            [
                (chance.uniform(0, side), chance.uniform(0, side), chance.choice(CLASSES), 1.0)
                for _ in range(cells)
            ],
        )
        tumor = []
        for index in range(cells // 40):
            angle = 2 * math.pi * index / (cells // 40)
            radius = side * (
                0.33 + 0.05 * math.sin(7 * angle) + 0.006 * math.sin(131 * angle)
            ) + chance.uniform(-4, 4)
            tumor.append([side / 2 + radius * math.cos(angle), side / 2 + radius * math.sin(angle)])
        rings: dict[str, list[list[float]]] = {
            "Tumor": tumor,
            "Stroma": [[0, 0], [side, 0], [side, side], [0, side]],
        }
        features = [
            {
                "type": "Feature",
                "geometry": {"type": "Polygon", "coordinates": [ring + ring[:1]]},
                "properties": {"classification": name},
            }
            for name, ring in rings.items()
        ]
        (folder / "regions.geojson").write_text(json.dumps(features))

    return once(f"section-{cells}", make)


def cohort(slides: int) -> Path:
    """Real regions of 0.04 mm2 whose left half is outlined as tumor, two to a patient."""

    def make(folder: Path) -> None:
        images = [
            SHARED / "data" / "tmarker" / "images" / f"pca_{number}.jpg" for number in (1, 4, 6)
        ]
        ring = [[0, 0], [400, 0], [400, 800], [0, 800], [0, 0]]
        tumor = {
            "type": "Feature",
            "geometry": {"type": "Polygon", "coordinates": [ring]},
            "properties": {"classification": "Tumor"},
        }
        (folder / "tumor.geojson").write_text(json.dumps(tumor))
        with (folder / "manifest.csv").open("w") as file:
            manifest = csv.writer(file)
            manifest.writerow(["slide", "patient", "marker", "regions", "mpp"])
            for index in range(slides):
                link = folder / f"{index}.jpg"
                link.unlink(missing_ok=True)
                link.symlink_to(images[index % len(images)])
                manifest.writerow(
                    [link.name, index // 2, ["CD3", "CD8"][index % 2], "tumor.geojson", 0.24]
                )

    return once(f"cohort-{slides}", make)
