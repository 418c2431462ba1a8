# What the tests and benchmarks add to ../environment.yml.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gtest
  - gmock
  - rapidcheck
