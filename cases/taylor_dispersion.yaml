# pumice run cases/taylor_dispersion.yaml
# A dye between two plates. Taylor and Aris give D (1 + Pe^2 / 210) = 4.862e-8 m2/s.
study: permeability
geometry:
  generate: {shape: slit, size: [4, 34, 4], width: 0.32 mm, normal: y}
  voxel_size: 10 um
permeability: {axes: [x], boundaries: periodic}
tracer: {diffusivity: 1e-9 m2/s, peclet: 100, length: 0.32 mm}
