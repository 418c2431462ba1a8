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
from typing import Any

import tifffile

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


def mosaic(width: int, height: int, least_count: int = 0) -> Path:
    """Real CD3 and CD8 fields with that many T cells on glass, as slide.ndpi and slide.svs."""

    def make(folder: Path) -> None:
        lysto = SHARED / "data" / "lysto"
        with (folder / "manifest.csv").open("w") as file:
            file.write("image,count,mpp,split\n")
            for entry in csv.DictReader((lysto / "manifest.csv").read_text().splitlines()):
                if int(entry["count"]) >= least_count:
                    image = str(lysto / entry["image"])
                    csv.writer(file).writerow([image, entry["count"], entry["mpp"], entry["split"]])
        tool = SHARED / "tools" / "make_slides.py"
        size = ["--width", str(width), "--height", str(height), "--fields", str(folder)]
        subprocess.run([sys.executable, "-B", tool, folder / "slide", *size], check=True)

    return once(f"mosaic-{width}x{height}" + ("-dense" if least_count else ""), make)


def tumor_outline(path: Path, width: int, height: int) -> Path:
    """The left half of a slide."""
    ring = [[0, 0], [width / 2, 0], [width / 2, height], [0, height], [0, 0]]
    geometry = {"type": "Polygon", "coordinates": [ring]}
    tumor = {"type": "Feature", "geometry": geometry, "properties": {"classification": "Tumor"}}
    path.write_text(json.dumps(tumor))
    return path


def curves(count: int) -> Path:
    def make(folder: Path) -> None:
        chance = random.Random(0)
        for index in range(count):
            rows = (f"{at},0.1,{chance.randrange(200)}\n" for at in range(-1995, 2000, 10))
            (folder / f"{index}.csv").write_text("distance_um,area_mm2,immune\n" + "".join(rows))

    return once(f"curves-{count}", make)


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
        tumor_outline(folder / "tumor.geojson", 800, 800)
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


def without_pyramid(width: int, height: int) -> Path:
    """The mosaic's SVS, with the link from its first level to the others cut."""

    def make(folder: Path) -> None:
        data = bytearray((mosaic(width, height) / "slide.svs").read_bytes())
        directory = int.from_bytes(data[4:8], "little")
        link = directory + 2 + 12 * int.from_bytes(data[directory : directory + 2], "little")
        data[link : link + 4] = bytes(4)
        (folder / "slide.svs").write_bytes(data)

    return once(f"flat-{width}x{height}", make) / "slide.svs"


def as_jpeg2000(folder: Path) -> Path:
    """A mosaic's SVS in Aperio's JPEG 2000."""

    def make(target: Path) -> None:
        with (
            tifffile.TiffFile(folder / "slide.svs") as source,
            tifffile.TiffWriter(target / "slide.svs") as slide,
        ):
            for page in source.pages:
                if isinstance(page, tifffile.TiffPage) and page.is_tiled:
                    slide.write(
                        page.asarray(),
                        tile=(256, 256),
                        compression=33005,
                        compressionargs={"level": 38, "reversible": False},
                        photometric="rgb",
                        description=page.description,
                        metadata=None,
                    )

    return once(folder.name + "-jpeg2000", make) / "slide.svs"


# How each layout is written: the colours as (interleaved, planar or channels), and the codec.
OME_LAYOUTS = {
    "JPEG 2000, interleaved (QuPath)": ("interleaved", "jpeg2000"),
    "JPEG, planar (bfconvert)": ("planar", "jpeg"),
    "JPEG 2000, planar": ("planar", "jpeg2000"),
    "LZW, three channels (raw2ometiff)": ("channels", "lzw"),
    "zlib, 12 bits": ("deep", "zlib"),
    "JPEG, three focal planes": ("stack", "jpeg"),
}


def as_ome_tiff(folder: Path, layout: str, codec: str) -> Path:
    """A mosaic's SVS, with one coarser level."""

    def make(target: Path) -> None:
        rgb = tifffile.imread(folder / "slide.svs")
        arrange: dict[str, tuple[str, Callable[[Any], Any]]] = {
            "interleaved": ("YXS", lambda pixels: pixels),
            "planar": ("SYX", lambda pixels: pixels.transpose(2, 0, 1)),
            "channels": ("CYX", lambda pixels: pixels.transpose(2, 0, 1)),
            "deep": ("YXS", lambda pixels: pixels.astype("uint16") * 16),
            "stack": ("ZYXS", lambda pixels: pixels[None].repeat(3, axis=0)),
        }
        axes, arranged = arrange[layout]
        options: dict[str, Any] = {
            "tile": (512, 512),
            "compression": codec,
            "photometric": "minisblack" if layout == "channels" else "rgb",
            "planarconfig": "separate" if layout == "planar" else None,
            "compressionargs": {"level": 38, "reversible": False} if codec == "jpeg2000" else None,
        }
        metadata = {"axes": axes, "PhysicalSizeX": MPP, "PhysicalSizeY": MPP}
        with tifffile.TiffWriter(target / "slide.ome.tif") as slide:
            slide.write(arranged(rgb), subifds=1, metadata=metadata, **options)
            slide.write(arranged(rgb[::8, ::8]), subfiletype=1, **options)

    return once(f"{folder.name}-{layout}-{codec}", make) / "slide.ome.tif"
