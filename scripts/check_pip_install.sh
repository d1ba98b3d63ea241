#!/usr/bin/env bash
# Installs the last commit from its git URL into a new environment, and solves a slit there from Python and with the
# command. It compiles everything, so the tests do not run it. Arguments go to `pip install`.
set -euo pipefail
repository=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset PYTHONPATH

python3 -m venv venv
venv/bin/pip install --quiet 'pip>=23.1'
venv/bin/pip install "$@" "git+file://$repository@$(git -C "$repository" rev-parse HEAD)"
venv/bin/python - <<'PYTHON'
import json, math, pathlib, subprocess
import numpy, pumice

slit = numpy.zeros((4, 25, 6), bool)
slit[:, 2:22] = True
result = pumice.permeability(slit, voxel_size="10 um", axes="x", boundaries="periodic")
numpy.save("array.npy", slit)
pathlib.Path("slit.yaml").write_text(result.case)
subprocess.run(["venv/bin/pumice", "run", "slit.yaml", "--quiet"], check=True)
written = json.loads(pathlib.Path("slit.out/result.json").read_text())
for found in (result.permeability["x"].m2, written["permeability"]["x"]["m2"]):
    assert math.isclose(found, 0.8 * 200e-6**2 / 12, rel_tol=0.00225), found
print("The package and the command both give Poiseuille's permeability.")
PYTHON
