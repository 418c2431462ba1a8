# shellcheck shell=bash
# Sourced by the other scripts: creates environments and builds. It talks on standard error only.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
environment_file=${CDSCORE_ENVIRONMENT:-$root/environment.yml}
env_dir=$root/.envs/build
build_dir=$root/build

# Prints the path of a conda client, fetching micromamba when the machine has none.
conda_client() {
  command -v micromamba || command -v mamba || command -v conda || "$root/scripts/fetch-micromamba"
}

# upgrade_openslide PREFIX REQUIREMENT: puts the wheel's library in the place of conda-forge's.
upgrade_openslide() {
  local wheel=$1/lib/openslide-wheel
  if "$1/bin/python" -m pip install --quiet --root-user-action ignore --upgrade --only-binary :all: \
    --no-deps --target "$wheel" "$2" >&2; then
    ln -sf openslide-wheel/openslide_bin/libopenslide.so.1 "$1/lib/libopenslide.so.1"
  else
    echo "cdscore: OpenSlide stays at 4.0.0, so some slides will be refused; see docs/install.md" >&2
  fi
}

# ensure_env PREFIX FILE: installs FILE's packages unless PREFIX already holds that very list.
ensure_env() {
  local prefix=$1 file=$2 stamp client cuda wheel verb=create
  stamp=$prefix/.cdscore-$(cksum <"$file" | cut -d' ' -f1)
  [[ -e $stamp ]] && return
  echo "cdscore: installing the packages of ${file#"$root"/} into $prefix" >&2
  client=$(conda_client)
  [[ -d $prefix/conda-meta ]] && verb=install
  local -a packages
  mapfile -t packages < <(sed -n '/^dependencies:/,$s/^  - *\([^ #:]*\)\( .*\)\?$/\1/p' "$file")
  # A login node has no GPU, and the solver would refuse the CUDA build or take the newest.
  cuda=$(sed -n 's/^  - cuda-version=\([0-9.]*\).*/\1/p' "$file")
  CONDA_OVERRIDE_CUDA=$cuda "$client" "$verb" --yes --quiet --prefix "$prefix" --override-channels \
    --channel conda-forge "${packages[@]}" >&2
  wheel=$(sed -n 's/^ *- \(openslide-bin[^ ]*\).*/\1/p' "$file")
  [[ -z $wheel ]] || upgrade_openslide "$prefix" "$wheel"
  touch "$stamp"
}

# configure ENV BUILD_DIR [CMAKE_ARGS...]
configure() {
  local env=$1 build=$2
  shift 2
  PATH=$env/bin:$PATH cmake -S "$root" -B "$build" -G Ninja --log-level=WARNING \
    -DCMAKE_CXX_COMPILER="$env/bin/g++" -DCMAKE_PREFIX_PATH="$env" "$@" >&2
}

# compile ENV BUILD_DIR TARGET: silent when nothing changed.
compile() {
  local env=$1 build=$2 target=$3
  local -a quiet=(--quiet)
  [[ -t 2 ]] && [[ $("$env/bin/ninja" -C "$build" -n "$target") != *"no work to do"* ]] && quiet=()
  PATH=$env/bin:$PATH ninja -C "$build" -j "$(nproc)" "${quiet[@]}" "$target" |
    sed -u '/^ninja: no work to do/d' >&2
}

# build TARGET [CMAKE_ARGS...]: jobs that start together, as on a cluster, take turns.
build() {
  local target=$1
  shift
  mkdir -p "$build_dir"
  {
    flock 9
    ensure_env "$env_dir" "$environment_file"
    [[ $target == cdscore ]] || ensure_env "$env_dir" "$root/tests/environment.yml"
    [[ -e $build_dir/cdscore ]] || echo "cdscore: building; the first time takes a few minutes" >&2
    if [[ ! -e $build_dir/build.ninja || $# -gt 0 ]]; then
      configure "$env_dir" "$build_dir" "$@"
    fi
    compile "$env_dir" "$build_dir" "$target"
  } 9>"$build_dir/.lock"
}
