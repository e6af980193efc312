# shellcheck shell=bash disable=SC2154
# Installs vendors' libraries into the cache, for the scripts that have read common.sh.

stacks=$cache/real-stacks
conda=$(type -P micromamba mamba conda | head -n 1) || true
[[ -n $conda ]] || die "install micromamba, mamba or conda: the drivers come from conda-forge"

from_conda() {
  "$conda" create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "${@:2}"
}

from_pypi() {
  python3 -m pip install --quiet --disable-pip-version-check --root-user-action=ignore \
    --no-cache-dir --no-deps --only-binary=:all: --target "$1" "${@:2}"
}

# provide FOLDER INSTALLER PACKAGE... starts afresh unless that very list was installed to the end.
provide() {
  local folder=$stacks/$1 installer=$2
  shift 2
  [[ $(cat "$folder/installed" 2>/dev/null) != "$*" ]] || return 0
  say "Installing $*"
  rm -rf "$folder"
  mkdir -p "$stacks"
  "$installer" "$folder" "$@" >/dev/null
  echo "$*" >"$folder/installed"
}

# NVRTC 12.9 and hipRTC 6.3, with their headers.
provide_compilers() {
  provide hip-6 from_conda hip-runtime-amd=6.3.3
  provide conda-12 from_conda cuda-version=12.9 cuda-crt-dev_linux-64 cuda-cudart-dev cuda-driver-dev \
    cuda-nvml-dev cuda-nvrtc-dev
}
