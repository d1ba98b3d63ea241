"""python -m pumice.bench CASE.yaml: the time of a case from Python, beside that of the command."""

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time

_FIELDS = {"no fields": [], "with fields": ["velocity", "pressure"]}

# Each call writes the same folder as the command does.
_SCRIPT = """
import json, sys, time
import pumice
case, fields, backend, folder, calls = json.loads(sys.argv[1])
for call in range(calls):
    start = time.perf_counter()
    pumice.run(case, set={"output.fields": fields}, backend=backend, output=f"{folder}/{call}")
    print(time.perf_counter() - start)
"""


def _timed(*words: str) -> tuple[float, list[str]]:
    start = time.perf_counter()
    printed = subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout
    return time.perf_counter() - start, printed.split()


def _measure(program: str, case: str, fields: list[str], backend: str) -> dict[str, float]:
    def from_python(calls: int) -> tuple[float, list[str]]:
        with tempfile.TemporaryDirectory() as folder:
            return _timed(sys.executable, "-c", _SCRIPT, json.dumps([case, fields, backend, folder, calls]))

    with tempfile.TemporaryDirectory() as folder:
        options = ["--set", f"output.fields={json.dumps(fields)}", "--backend", backend, "--output", folder]
        command, _ = _timed(program, "run", case, "--quiet", *options)
    script, (first,) = from_python(1)
    _, (_, later) = from_python(2)
    return {"command_s": command, "first_call_s": float(first), "later_call_s": float(later), "script_s": script}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m pumice.bench", description=__doc__)
    parser.add_argument("case", metavar="CASE.yaml")
    parser.add_argument("--backend", default="auto", choices=["auto", "cuda", "opencl", "cpu"])
    parser.add_argument("--program", help="the command to compare with; by default the one installed with the package")
    parser.add_argument("--repeats", type=int, default=5, help="each figure is the median of so many")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    program = shutil.which(options.program or f"{sysconfig.get_path('scripts')}/pumice")
    if program is None or options.repeats < 1:
        parser.error("--program must name the pumice command, and --repeats be at least 1")

    rows = {}
    for name, fields in _FIELDS.items():
        try:
            rounds = [_measure(program, options.case, fields, options.backend) for _ in range(options.repeats)]
        except subprocess.CalledProcessError as failure:
            sys.exit(failure.returncode)  # it has said why
        row = rows[name] = {key: statistics.median(times[key] for times in rounds) for key in rounds[0]}
        row["call_over_command"] = row["first_call_s"] / row["command_s"]
    if options.json:
        print(json.dumps(rows, indent=2))
        return
    print(" " * 12, *(f"{key:>18}" for key in rows["no fields"]))
    for name, row in rows.items():
        print(f"{name:12}", *(f"{value:18.3f}" for value in row.values()))


if __name__ == "__main__":
    main()
