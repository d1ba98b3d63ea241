"""What the tests of the Python package and of the installed forms share."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest


def pytest_ignore_collect(collection_path):
    """Without the module only test_built.py runs, to say so."""
    build = Path(os.environ["PUMICE_PROGRAM"]).parent
    return None if collection_path.name == "test_built.py" or (build / "python/pumice").exists() else True


@pytest.fixture(scope="session")
def root():
    return Path(__file__).resolve().parents[3]


@pytest.fixture(scope="session")
def build():
    return Path(os.environ["PUMICE_PROGRAM"]).resolve().parent


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch, build):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(build / "python"))


@pytest.fixture
def cases(root, tmp_path):
    return shutil.copytree(root / "cases", tmp_path / "cases", ignore=shutil.ignore_patterns("*.out"))


@pytest.fixture(scope="session")
def call():
    """Runs a command that must succeed, and returns its stdout."""

    def run(*words, **options):
        done = subprocess.run([str(word) for word in words], capture_output=True, text=True, check=False, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.fixture
def rock():
    """Pores with no symmetry, in a box of three different edges."""
    return np.random.default_rng(1).random((6, 7, 9)).repeat(2, 0).repeat(2, 1).repeat(2, 2) < 0.6


@pytest.fixture
def slit():
    """A gap of 20 voxels across y, in a box of 25."""
    fluid = np.zeros((4, 25, 6), bool)
    fluid[:, 2:22] = True
    return fluid
