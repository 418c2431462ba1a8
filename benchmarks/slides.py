"""Times the commands that read slides, and their baselines."""

import json
import shutil
import sys
from pathlib import Path

import inputs
from inputs import ROOT, SHARED, WORK
from timing import AVX2, CDSCORE, OUT, Cost, Words, cdscore, figure, header, measure, row

SMALL, USUAL, LARGE = (12288, 8192), (40960, 24576), (63488, 45056)
HISTOMICSTK = ROOT / ".envs" / "histomicstk" / "bin" / "python"


def tissue_of(slide: Path) -> float:
    return figure(OUT / slide.stem / "summary.json", "tissue_area_mm2")


def start() -> None:
    header("Start", "s", "MB")
    row("`build/cdscore --help`", measure([CDSCORE, "--help"], 9))
    row("`scripts/cdscore --help`", measure([ROOT / "scripts" / "cdscore", "--help"], 9))
    for name, size in (("small", SMALL), ("large", LARGE)):
        row(f"`info`, {name} NDPI", cdscore(["info", inputs.mosaic(*size) / "slide.ndpi"]))
    row("`demo`", cdscore(["demo"]))


def detect() -> None:
    header("Slide", "Tissue, mm²", "OpenSlide, s", "`detect`, s", "MB", "Of OpenSlide")
    slides = {
        f"{kind.upper()}, {size[0]} x {size[1]}": inputs.mosaic(*size) / f"slide.{kind}"
        for kind in ("ndpi", "svs")
        for size in (SMALL, USUAL, LARGE)
    } | {
        "NDPI, very wide": inputs.mosaic(63488, 4096) / "slide.ndpi",
        "SVS, dense T cells": inputs.mosaic(20480, 16384, least_count=20) / "slide.svs",
        "The same in JPEG 2000": inputs.as_jpeg2000(inputs.mosaic(20480, 16384, least_count=20)),
        "NDPI, 20x, node and fat": SHARED / "data/slides/node-cytokeratin.ndpi",
        "SVS, H&E": SHARED / "data/slides/colon-he.svs",
        "SVS, JPEG 2000, 99% glass": SHARED / "formats/svs/1065626.svs",
    }
    for label, slide in slides.items():
        bare = measure([ROOT / "build" / "read_with_openslide", slide], 1).seconds
        costs = {label: cdscore(["detect", slide], 2)}
        if slide.parent == inputs.mosaic(*USUAL):
            costs["The same, 1 thread"] = cdscore(["detect", slide], 1, threads=1)
            costs["The same, AVX2"] = cdscore(["detect", slide], 1, environment=AVX2)
        for name, cost in costs.items():
            row(name, f"{tissue_of(slide):.1f}", f"{bare:.2f}", cost, f"{cost.seconds / bare:.2f}")


def formats() -> None:
    """Both readers decode one focal plane of the finest level, on two threads."""
    header("OME-TIFF", "tifffile, s", "MB", "Our reader, s", "MB", "`detect`, s", "MB")
    read = "import sys, tifffile; tifffile.imread(sys.argv[1], key={}, maxworkers=2)"
    for name, (layout, codec) in inputs.OME_LAYOUTS.items():
        slide = inputs.as_ome_tiff(inputs.mosaic(*SMALL), layout, codec)
        pages = "range(3)" if layout == "channels" else "0"
        peer = measure([sys.executable, "-c", read.format(pages), slide], 2)
        ours = measure([ROOT / "build" / "read_with_cdscore", slide], 2)
        row(name, peer, ours, cdscore(["detect", slide], 2))


def baselines() -> None:
    """The slow ones get a small slide. What they take on an empty call is not held against them."""
    header("Program", "Tissue, mm²", "s", "MB", "s per mm²", "Times `detect`")
    usual = inputs.mosaic(*USUAL) / "slide.svs"
    ours = cdscore(["detect", usual])
    rate = ours.seconds / tissue_of(usual)
    row("`detect`", f"{tissue_of(usual):.1f}", ours, f"{rate:.3f}", 1)
    small = inputs.mosaic(6144, 4096) / "slide.svs"

    def compare(name: str, cost: Cost, idle: Cost) -> None:
        own = (cost.seconds - idle.seconds) / tissue_of(small)
        row(name, f"{tissue_of(small):.2f}", cost, f"{own:.1f}", f"{own / rate:.0f}")

    # After one step it finds nothing, which spares it the suppression.
    config = WORK / "paper.json"
    data = {"path": str(SHARED / "data" / "tmarker"), "validation_groups": ["pca_1"]}
    recipe = {"architecture": "retinanet-resnet18", "dataset": data, "phases": [{"steps": 1}]}
    config.write_text(json.dumps(recipe))
    cdscore(["train", "--config", config], 1)
    paper = OUT / "model.safetensors"
    tiling = ["--tile-px", "128", "--tile-margin-px", "64"]
    compare(
        "The paper's network and tiling, float32",
        cdscore(["detect", small, "--model", paper, *tiling], 1),
        cdscore(["info", paper], 1),
    )
    if not HISTOMICSTK.exists():
        print("\nHistomicsTK is not installed; see docs/performance.md.")
        return
    peer: Words = [HISTOMICSTK, "-B", ROOT / "benchmarks" / "histomicstk_nuclei.py", OUT]
    compare("HistomicsTK", measure([*peer, small], 1), measure(peer, 2))

    tmarker = SHARED / "data" / "tmarker"
    header("On the `tmarker` test split", "Precision", "Recall", "F1")
    measure([*peer, *sorted((tmarker / "images").iterdir())], 1)
    shutil.rmtree(WORK / "peer", ignore_errors=True)
    OUT.rename(WORK / "peer")
    choices: dict[str, Words] = {"HistomicsTK": ["--pred", WORK / "peer"], "`detect`": []}
    for name, source in choices.items():
        cdscore(["evaluate", "--dataset", tmarker, *source], 1)
        names = ("precision", "recall", "f1")
        row(name, *(f"{figure(OUT / 'metrics.json', 'detection/' + key):.2f}" for key in names))


def stain() -> None:
    header("Command", "Small, s", "MB", "Usual, s", "MB", "Large, s", "MB")
    outline = WORK / "tumor.geojson"
    calls: dict[str, Words] = {
        "detect": ["detect"],
        "detect --regions": ["detect", "--regions", outline],
        "stain --method dab": ["stain", "--method", "dab"],
        "stain --method dab --regions": ["stain", "--method", "dab", "--regions", outline],
        "stain --method entropy": ["stain", "--method", "entropy"],
        "stain --method unet": ["stain", "--method", "unet", "--stain", "he"],
        "detect --model likelihood": ["detect", "--model", "likelihood"],
        "sample": ["sample"],
    }
    costs: dict[str, list[Cost | str]] = {}
    for size in (SMALL, USUAL, LARGE):
        inputs.tumor_outline(outline, *size)
        for name, call in calls.items():
            shutil.rmtree(OUT, ignore_errors=True)
            slow = size == LARGE and "likelihood" in name
            slide = inputs.mosaic(*size) / "slide.ndpi"
            costs.setdefault(name, []).append(" | " if slow else cdscore([*call, slide], 1))
            if name != "detect":
                continue
            for kind in ("qupath", "parquet"):
                cost = cdscore(["export", OUT / "slide", "--to", kind], 1)
                costs.setdefault(f"export --to {kind}", []).append(cost)
    for name, line in costs.items():
        row(f"`{name}`", *line)


def nodes() -> None:
    header("`nodes`, 1 thread", "s", "MB", "s a slide, less the start")
    call: Words = ["nodes", "--model", "nodes-starter", "--stain", "he"]
    idle = cdscore(["info", "nodes-starter"]).seconds
    overviews = SHARED / "data" / "overviews" / "manifest.csv"
    for name, source, count in (
        ("11 overviews", overviews, 11),
        ("SVS, H&E", SHARED / "data/slides/colon-he.svs", 1),
        ("NDPI, large", inputs.mosaic(*LARGE) / "slide.ndpi", 1),
        ("SVS, JPEG 2000", SHARED / "formats/svs/1065626.svs", 1),
        ("TIFF, 40960 x 24576, no coarse level", inputs.without_pyramid(*USUAL), 1),
    ):
        shutil.rmtree(OUT, ignore_errors=True)
        cost = cdscore([*call, source], 1, threads=1)
        row(name, cost, f"{(cost.seconds - idle) / count:.2f}")
