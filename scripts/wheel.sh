#!/usr/bin/env bash
# Builds a wheel that carries the libraries it needs, into build/wheels. Arguments go to `pip wheel`.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh

install_missing "${BUILD_PACKAGES[@]}" python3-dev python3-venv
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
python3 -m venv "$scratch/venv"
PATH=$scratch/venv/bin:$PATH
pip install --quiet 'pip>=23.1' auditwheel patchelf
pip wheel --no-deps --wheel-dir "$scratch" "$@" .
auditwheel repair --wheel-dir build/wheels "$scratch"/pumice-*.whl
