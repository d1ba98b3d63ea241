"""Each installed form, made from what is built, solves a case away from the source tree."""

import json
import os
import re
import shutil
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

# cases/slit.yaml. The mean over voxel centres exceeds the slit's true mean by 0.125%.
POISEUILLE = pytest.approx(0.8 * 0.2e-3**2 / 12, rel=0.00225)


def permeability_in(folder):
    return json.loads((folder / "result.json").read_text())["permeability"]["x"]["m2"]


def assert_names_no_source(folder, root):
    for file in folder.rglob("*"):
        if file.is_file() and file.name != "direct_url.json":
            assert os.fsencode(f"{root}/") not in file.read_bytes(), file


def test_a_program_finds_the_installed_library_even_after_a_move(root, build, call, tmp_path):
    call("cmake", "--install", build, "--prefix", tmp_path / "first")
    prefix = (tmp_path / "first").rename(tmp_path / "moved")
    assert_names_no_source(prefix, root)
    for header in (prefix / "include").rglob("*.h*"):
        assert not re.search(r"#include <\w+/", header.read_text()), f"{header} needs another library"
    call("cmake", "-S", prefix / "share/doc/pumice/examples/cpp", "-B", "user", f"-DCMAKE_PREFIX_PATH={prefix}")
    call("cmake", "--build", "user")
    shutil.copy(prefix / "share/doc/pumice/cases/slit.yaml", tmp_path)
    assert "converged" in call("user/solve", "slit.yaml")
    assert permeability_in(tmp_path / "slit.out") == POISEUILLE


@pytest.mark.skipif(shutil.which("dpkg-shlibdeps") is None, reason="a .deb is made on Debian or Ubuntu")
def test_the_deb_names_its_libraries_and_solves(root, build, call, tmp_path):
    call("cpack", "--config", build / "CPackConfig.cmake", "-B", tmp_path)
    (deb,) = tmp_path.glob("pumice_*.deb")
    call("dpkg-deb", "--extract", deb, "unpacked")
    assert_names_no_source(tmp_path / "unpacked", root)
    depends = call("dpkg-deb", "--field", deb, "Depends")
    for library in ["libarchive", "libfmt", "libopencl", "libstdc++", "libtbb", "libtiff", "libyaml-cpp"]:
        assert library in depends
    assert "-dev" not in depends
    call("unpacked/usr/bin/pumice", "run", "unpacked/usr/share/doc/pumice/cases/slit.yaml", "--output", "out")
    assert permeability_in(tmp_path / "out") == POISEUILLE


def test_the_wheel_gives_the_package_and_the_command(root, build, call, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH")
    pip = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
    settings = ["-Ccmake.source-dir=cmake/wheel_of_build", f"-Ccmake.define.BUILT={build}"]
    call(*pip, "wheel", "--no-deps", "--no-build-isolation", "--no-index", *settings, root)
    (wheel,) = tmp_path.glob("pumice-*.whl")
    assert {"pumice/py.typed", "pumice/_core.pyi"} < set(zipfile.ZipFile(wheel).namelist())

    call(sys.executable, "-m", "venv", "--without-pip", "venv")
    call(*pip, "--python", "venv/bin/python", "install", "--no-deps", "--no-index", wheel)
    (packages,) = tmp_path.glob("venv/lib/*/site-packages")
    assert_names_no_source(packages, root)
    for part in Path(np.__file__).parents[1].glob("numpy*"):
        (packages / part.name).symlink_to(part)
    shutil.copy(root / "cases/slit.yaml", tmp_path)
    script = "import pumice; print(pumice.run('slit.yaml', output=False).permeability['x'].m2)"
    assert float(call("venv/bin/python", "-c", script)) == POISEUILLE
    call("venv/bin/pumice", "run", "slit.yaml")
    assert permeability_in(tmp_path / "slit.out") == POISEUILLE
