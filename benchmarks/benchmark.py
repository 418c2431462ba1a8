"""Prints the Markdown tables of the docs. scripts/benchmark runs this."""

import shutil
import sys

from accuracy import methods, node_cases
from inputs import WORK
from markers import markers
from slides import baselines, detect, formats, nodes, stain, start
from stability import stability, stability_validation
from tables import cohort, evaluate, score, train
from timing import OUT


def main() -> None:
    speed = (start, detect, formats, baselines, stain, nodes, evaluate, score, cohort, train)
    accuracy = (methods, markers, stability, stability_validation, node_cases)
    parts = {part.__name__: part for part in (*speed, *accuracy)}
    WORK.mkdir(parents=True, exist_ok=True)
    for name in sys.argv[1:] or [part.__name__ for part in speed]:
        if name not in parts:
            sys.exit(f"error: {name} is not one of {', '.join(parts)}")
        shutil.rmtree(OUT, ignore_errors=True)
        parts[name]()


if __name__ == "__main__":
    main()
