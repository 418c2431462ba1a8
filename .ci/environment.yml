# The linters, in an environment of their own.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools=22
  - clang-22  # clang-tidy needs its headers
  - shellcheck
  - ruff
  - mypy
