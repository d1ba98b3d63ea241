# shellcheck shell=bash
# The Debian and Ubuntu packages that Pumice needs, and a function that installs those that are missing.

BUILD_PACKAGES=(g++ cmake ninja-build libarchive-dev libcli11-dev libeigen3-dev libexpat1-dev libfmt-dev liblz4-dev
  libtbb-dev libtiff-dev libyaml-cpp-dev nlohmann-json3-dev ocl-icd-opencl-dev opencl-clhpp-headers zlib1g-dev
  libboost-dev libpng-dev libopenmpi-dev openmpi-bin)
TEST_PACKAGES=(doctest-dev dpkg-dev file libvtk9-dev pocl-opencl-icd procps strace python3-dev python3-venv zstd)
LINT_PACKAGES=(clang-format-19 clang-tidy-22 git)
LINT_PACKAGES+=(chromium) # without it, the tests that open a report are skipped

install_missing() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This system has no apt. If the build fails, install its equivalents of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status} ' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq
  # --no-remove: Debian's ParaView and VTK packages exclude each other, and neither may vanish unasked.
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends --no-remove "${missing[@]}"
}
