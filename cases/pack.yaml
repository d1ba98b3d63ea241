# pumice run cases/pack.yaml
# A first run: a random pack of overlapping spheres, held like a core in a laboratory.
study: permeability
geometry:
  generate: {shape: random_pack, size: [96, 96, 96], diameter: 100 um, porosity: 30 %}
  voxel_size: 5 um
permeability:
  formation_factor: true
