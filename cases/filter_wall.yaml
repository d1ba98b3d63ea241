# pumice run cases/filter_wall.yaml
# Flow through the wall of a particle filter: open channel (0), washcoat (1), ceramic (2), open channel.
study: permeability
geometry:
  image: filter_wall.raw.gz
  size: [16, 16, 40]
  voxel_size: 10 um
  fluid_value: 0
  grey:
    1: {porosity: 45 %, permeability: 5 mD}
    2: {porosity: 55 %, permeability: 0.5 um2}
permeability:
  axes: [z]
