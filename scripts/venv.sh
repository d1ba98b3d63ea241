#!/usr/bin/env bash
# Makes build/venv, with the Python packages that the tests need. It does nothing if they are there.
set -euo pipefail
cd "$(dirname "$0")/.."

wanted=tests/python/requirements.txt
if build/venv/bin/python -c '' 2>/dev/null && cmp --silent "$wanted" build/venv/requirements.txt; then exit; fi
echo "Installing $wanted into build/venv" >&2
python3 -m venv build/venv
build/venv/bin/pip install --quiet --disable-pip-version-check --no-compile --requirement "$wanted"
cp "$wanted" build/venv/requirements.txt
