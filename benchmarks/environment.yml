# What the benchmarks add to ../environment.yml and ../tests/environment.yml.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - numpy
  - py-opencv=4.13.*=headless*
