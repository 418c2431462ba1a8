# environment.yml with the CUDA build of LibTorch. Untested on a GPU. Use it as:
#   CDSCORE_ENVIRONMENT=environment-cuda.yml scripts/install PREFIX
name: cdscore-cuda
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - gxx>=15  # #embed
  - cmake>=3.28
  - ninja
  - libtorch=2.10.*=cuda*
  - cuda-version=12.9  # runs on any driver for CUDA 12
  - openslide=4.0.*
  - libopencv=4.13.*=headless*
  - libjpeg-turbo>=3
  - libpng
  - openjpeg>=2.5
  - libtiff>=4.6
  - tbb-devel
  - zlib
  - cli11
  - nlohmann_json
  - spdlog
  - yaml-cpp
  - pugixml>=1.15
  - geos>=3.12
  - openssl
  - libparquet
  - nanoflann
  - libdeflate
  - libxgboost=3.*=cpu*
  - pip
  - pip:
      - openslide-bin>=4.0.1,<4.1  # its makers' build; conda-forge has 4.0.0
