"""python examples/porosity_sweep.py: permeability against porosity for random packs, as a pandas table."""

import itertools

import pandas as pd

import pumice

rows = []
for porosity, seed in itertools.product([0.3, 0.4, 0.5], [1, 2, 3]):
    result = pumice.permeability(
        generate={"shape": "random_pack", "size": 40, "diameter": "50 um", "porosity": porosity, "seed": seed},
        voxel_size="5 um",
        axes="z",
        fields=[],
    )
    along_z = result.permeability["z"]
    rows.append({"asked": porosity, "seed": seed, "porosity": result.porosity.total, **along_z})

table = pd.DataFrame(rows)
table.to_csv("porosity_sweep.csv", index=False)
print(table.groupby("asked")["mD"].agg(["mean", "std"]))
