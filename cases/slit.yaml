# pumice run cases/slit.yaml
# Flow between two plates. Over the whole box, k = porosity x width^2 / 12 = 2.667e-9 m2.
study: permeability
geometry:
  generate: {shape: slit, size: [8, 25, 8], width: 0.2 mm, normal: y}
  voxel_size: 10 um
permeability:
  axes: [x]
  boundaries: periodic
