# What scripts/package needs.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - rattler-build
  - patchelf
