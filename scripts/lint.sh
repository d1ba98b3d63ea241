#!/usr/bin/env bash
# Runs clang-tidy on every .cpp file, or on those whose paths match the arguments: scripts/lint.sh solver/output/
#
# Each file is read by itself, which also shows that it includes what it needs. Headers are checked through the files
# that include them, and .cu files have only nvcc's warnings. Version 22 skips the system's headers, where older ones
# spend most of their time.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/venv.sh
cmake --preset release --log-level=WARNING -DPUMICE_PYTHON=ON -B build/lint/plain >/dev/null
# A file that is compiled once for each instruction set is checked once.
python3 - <<'PYTHON'
import json, os
with open("build/lint/plain/compile_commands.json") as listed, open("build/lint/compile_commands.json", "w") as kept:
    files = {entry["file"]: entry for entry in json.load(listed) if entry["file"].endswith(".cpp")}
    json.dump([entry for name, entry in files.items() if not name.startswith(os.path.abspath("build") + "/")], kept)
PYTHON
run-clang-tidy-22 -p build/lint -j "$(nproc)" -quiet -hide-progress -extra-arg=-Wno-unknown-warning-option \
  -extra-arg=-Wno-ignored-optimization-argument "$@" 2>&1 | { grep -vE '^$|warnings? generated' || true; }
