"""The module was built, and is the program's version."""

import pytest


def test_the_package_has_the_version_of_the_program(build, call):
    if not (build / "python/pumice").exists():
        pytest.skip("the Python package and its installation are tested with -DPUMICE_PYTHON=ON")
    import pumice

    assert call(build / "pumice", "--version") == f"pumice {pumice.__version__}\n"
