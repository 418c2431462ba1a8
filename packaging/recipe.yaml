# Built by scripts/package. The host packages are those of ../environment.yml.
package:
  name: cdscore
  version: ${{ env.get("CDSCORE_VERSION") }}

source:
  path: ..

build:
  number: 0
  script:
    - cmake -S . -B package-build -G Ninja -DCMAKE_PREFIX_PATH="$PREFIX" -DCMAKE_INSTALL_PREFIX="$PREFIX"
    - ninja -C package-build -j "$CPU_COUNT" install

requirements:
  build:
    - if: aarch64
      then: gxx_linux-aarch64 15.*
      else: gxx_linux-64 15.*
    - cmake >=3.28
    - ninja
  host:
    - libtorch 2.10.* cpu*
    - openslide 4.0.*
    - libopencv 4.13.* headless*
    - libjpeg-turbo >=3
    - libpng
    - openjpeg >=2.5
    - libtiff >=4.6
    - tbb-devel
    - zlib
    - cli11
    - nlohmann_json
    - spdlog
    - yaml-cpp
    - pugixml >=1.15
    - geos >=3.12
    - openssl
    - libparquet
    - nanoflann
    - libdeflate
    - libxgboost 3.* cpu*
  run:
    - libtorch 2.10.* cpu*
    - libopencv 4.13.* headless*
    - openslide 4.0.*
    - libxgboost 3.* cpu*

tests:
  - script:
      - cdscore demo

about:
  summary: Finds and scores immune cells on pathology slides
  license: MIT AND LicenseRef-non-commercial-research
  license_file: LICENSE
