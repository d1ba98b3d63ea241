# pumice run cases/pipe.yaml
# Glycerol in a round pipe. Over the whole box, k = porosity x diameter^2 / 32 = 2.226e-8 m2.
study: permeability
geometry:
  generate: {shape: pipe, size: [42, 42, 16], diameter: 1 mm, axis: z}
  voxel_size: 25 um
fluid:
  viscosity: 1.41 Pa s
permeability:
  axes: [z]
  pressure_gradient: 1 bar/m
