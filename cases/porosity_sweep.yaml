# pumice sweep cases/porosity_sweep.yaml
# Permeability against porosity, for two random packs at each.
study: permeability
geometry:
  generate: {shape: random_pack, size: 48, diameter: 60 um, porosity: 30 %}
  voxel_size: 5 um
output:
  fields: []
sweep:
  geometry.generate.porosity: 20..50 % step 10
  geometry.generate.seed: [1, 2]
