"""Cases that between them take every path on which processes meet."""

import shutil

import numpy as np
from team_runs import EXAMPLES

BLOOD = "fluid: {density: 1060 kg/m3, viscosity: 3.5 mPa s}"
EXACT = "solver: {precision: float64}"

CASES = {
    "sealed": """
study: permeability
geometry: {image: scan.npy, voxel_size: 1 um, fluid_value: {below: otsu}, crop: {z: [3, 46]}, pad: {z: [2, 3], with: fluid}}
permeability: {axes: [z], formation_factor: true}
output: {median: true, filter: 1, transpose: xzy, pad: [50, 60, 50]}
"""
    + EXACT,
    "periodic": """
study: permeability
geometry: {generate: {shape: random_pack, size: [22, 18, 21], diameter: 8 um, porosity: 50 %}, voxel_size: 1 um}
permeability: {boundaries: periodic, walls: exact}
output: {filter: 2}
solver: {precision: float64, ordering: hilbert}
""",
    "cubes": """
study: permeability
geometry: {image: scan.npy, voxel_size: [1 um, 1 um, 1.5 um], order: xyz, fluid_value: {below: 100}, median: true,
           crop: {x: [0, 24], y: [0, 24], z: [0, 16]}}
permeability: {axes: [x], sub_volumes: {sizes: [12], count: 2}}
tracer: {diffusivity: 1e-9 m2/s, velocity: 1 mm/s, wall_reaction: 10 um/s, until: 10 ms, frames: 1}
output: {layout: sparse, time_median: 3}
""",
    "plug": """
study: permeability
geometry: {image: scan.npy, voxel_size: 1 um, fluid_value: {above: otsu}, crop: {x: [0, 20], y: [0, 20], z: [0, 20]},
           plug: {axis: x}}
permeability: {axes: [x]}
""",
    "grey": """
study: permeability
geometry:
  image: labels.npy
  voxel_size: 10 um
  fluid_value: 0
  grey: {1: {porosity: 45 %, permeability: 5 mD}, 2: {porosity: 55 %, permeability: 20 um2}}
permeability: {axes: [z], boundaries: periodic, tolerance: 1e-6}
"""
    + EXACT,
    "vessel": """
study: flow
geometry: {generate: {shape: pipe, diameter: 2 mm, length: 3 mm, axis: [2, 2, 1]}, spacing: 0.25 mm}
openings:
  inlet: {near: [0, 0, 0], flow: 0.1 mL/s, waveform: pulse.csv}
  outlet: {near: [2 mm, 2 mm, 1 mm], windkessel: {proximal: 1 mmHg s/mL, capacitance: 0.05 mL/mmHg, distal: 2 mmHg s/mL}}
probes: {middle: [1 mm, 1 mm, 0.5 mm]}
time: {until: 1 s}
output: {every: 0.5 s, fields: [velocity, pressure, vorticity, wall_shear_stress]}
"""
    + BLOOD,
    "traced_pipe": """
study: flow
geometry: {generate: {shape: pipe, diameter: 2 mm, length: 2 mm, axis: [1, 0, 2]}, spacing: 0.25 mm}
openings: {inlet: {near: [0, 0, 0], flow: 0.02 mL/s}, outlet: {near: [0.9 mm, 0, 1.8 mm], pressure: 10 Pa}}
tracer: {diffusivity: 1e-7 m2/s, until: 0.5 s, frames: 1}
solver: {collision: cumulant}
"""
    + BLOOD,
    "cavity": """
study: flow
geometry: {generate: {shape: box, size: [2 mm, 2 mm, 0.25 mm]}, spacing: 0.25 mm, periodic: [z]}
walls: {y+: {velocity: [10 mm/s, 0, 0]}}
time: {until: 0.3 s}
"""
    + BLOOD,
    "image_flow": """
study: flow
geometry: {image: scan.npy, voxel_size: 0.1 mm, fluid_value: {below: 200}, crop: {x: [0, 12], y: [0, 11], z: [0, 17]},
           periodic: [y]}
openings:
  inlet: {face: z-, flow: 0.005 mL/s, extension: 0.3 mm}
  outlet: {face: z+, pressure: 0 Pa, extension: 0.5 mm}
  side: {face: x-, split: 0.2, extension: 0.2 mm}
  shut: {face: x+, closed: true}
time: {until: 20 ms}
"""
    + BLOOD,
    "bed": """
study: bed
geometry: {spheres: bed.csv, unit: mm, spacing: 0.125 mm, box: {x: [0, 1.5], y: [0, 1.5], z: [0, 1.5]}}
fluid: {density: 1000 kg/m3, viscosity: 1 mPa s}
bed: {velocities: [1 mm/s, 10 mm/s]}
tracer: {diffusivity: 1e-7 m2/s}
""",
    "one_brick": """
study: permeability
geometry: {generate: {shape: slit, size: [3, 4, 2], width: 2 um, normal: y}, voxel_size: 1 um}
permeability: {axes: [x], formation_factor: true}
tracer: {diffusivity: 1e-9 m2/s, velocity: 1 mm/s, until: 10 ms}
""",
}


def smooth_noise(shape, seed):
    """From 0 to 1, with equally many voxels at each value."""
    values = np.random.default_rng(seed).random(shape)
    for axis in (0, 1, 2) * 3:
        values = np.roll(values, 1, axis) + values + np.roll(values, -1, axis)
    return values.argsort(axis=None).argsort().reshape(shape) / values.size


def write_case(home, name):
    (home / "case.yaml").write_text(CASES[name])
    np.save(home / "scan.npy", (255 * smooth_noise((48, 40, 44), 1)).astype(np.uint8))
    np.save(home / "labels.npy", np.digitize(smooth_noise((18, 16, 20), 2), [0.12, 0.7, 0.85]).astype(np.uint8))
    for example in ("pulse.csv", "bed.csv"):
        shutil.copy(EXAMPLES / example, home)
    return home
