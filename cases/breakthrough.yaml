# pumice run cases/breakthrough.yaml
# A pulse of salt through a small pack. Its mean residence time is the pores' volume over the flow: about 1.6 s.
study: permeability
geometry:
  generate: {shape: random_pack, size: [32, 16, 16], diameter: 60 um, porosity: 50 %}
  voxel_size: 10 um
permeability: {axes: [x]}
tracer:
  diffusivity: 1.5e-9 m2/s
  velocity: 0.1 mm/s    # superficial
  injection: pulse
  # wall_reaction: 10 um/s
