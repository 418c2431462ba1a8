# Clang, for libFuzzer and the sanitizers.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clangxx=22
  - compiler-rt=22
