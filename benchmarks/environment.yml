# The benchmarks' driver, and what ../shared/tools/make_slides.py imports.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - numpy
  - py-opencv=4.*=headless*
  - time
  - tifffile
  - imagecodecs
