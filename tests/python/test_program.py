"""The program, as a script sees it."""

import os
import re
import subprocess


def test_the_version_is_one_line_on_stdout():
    done = subprocess.run([os.environ["PUMICE_PROGRAM"], "--version"], capture_output=True, text=True, check=True)
    assert re.fullmatch(r"pumice \d+\.\d+\.\d+\n", done.stdout)
    assert done.stderr == ""
