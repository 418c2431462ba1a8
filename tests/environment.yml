# What the tests add to ../environment.yml.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gtest
  - gmock
  - python>=3.11
