"""pumice.sweep gives rows for pandas."""

import numpy as np
import pandas as pd
import pytest

import pumice


def test_a_slit_is_as_permeable_as_the_cube_of_its_width(cases):
    vary = {"geometry.generate.width": ["0.1 mm", "0.2 mm", "wide, or so"], "permeability.axes": [["x"], ["x", "z"]]}
    table = pd.DataFrame(pumice.sweep(cases / "slit.yaml", vary, set={"output.fields": []}))
    assert list(table["status"]) == ["converged"] * 4 + ["failed"] * 2
    assert "wide, or so" in table["message"][5]
    widths = np.repeat([0.1e-3, 0.2e-3], 2)
    np.testing.assert_allclose(table["permeability.x.m2"][:4], widths**3 / 0.25e-3 / 12, rtol=0.007)
    assert list(table["permeability.z.m2"].notna()[:4]) == [False, True] * 2
    assert (cases / "slit.out" / table["folder"][0] / "result.json").exists()


def test_text_is_a_range_and_paired_keys_advance_together(cases):
    vary = {"fluid.viscosity": "1..3 cP step 1", "solver.max_steps": np.array([1000, 2000, 3000])}
    rows = pumice.sweep(cases / "slit.yaml", vary, pair=list(vary), output="paired")
    assert [(row["fluid.viscosity [cP]"], row["solver.max_steps"]) for row in rows] == [(1, 1000), (2, 2000), (3, 3000)]


def test_a_callback_stops_the_whole_sweep(cases):
    def interrupt(progress):
        raise KeyboardInterrupt

    endless = {"solver.accelerate": False, "solver.relaxation_time": 0.5001, "solver.max_steps": 10**9}
    with pytest.raises(KeyboardInterrupt):
        pumice.sweep(cases / "slit.yaml", {"fluid.viscosity": "1..9 cP step 1"}, set=endless, progress=interrupt)
