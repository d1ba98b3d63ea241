# pumice run cases/sphere_array.yaml
# One cell of a body-centred cubic array of spheres, and its permeability tensor.
# Zick and Homsy (1982) give a drag of K = 7.739, so k = 2 a^2 / (9 c K) = 1.160e-8 m2 for a = 0.2954 mm.
study: permeability
geometry:
  generate: {shape: sphere_array, lattice: bcc, solid_fraction: 0.216, size: 50}
  voxel_size: 20 um
permeability:
  boundaries: periodic
