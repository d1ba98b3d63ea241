# pumice run cases/sub_volumes.yaml
# Is the sample large enough? Cubes cut from a random pack scatter less as they grow. See sub_volumes.svg.
study: permeability
geometry:
  generate: {shape: random_pack, size: 72, diameter: 40 um, porosity: 40 %}
  voxel_size: 5 um
permeability:
  axes: [z]
  sub_volumes: auto
output:
  fields: []
