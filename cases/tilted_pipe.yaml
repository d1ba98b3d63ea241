# pumice run cases/tilted_pipe.yaml
# Blood in a pipe that is tilted against the grid. Poiseuille's law gives a pressure drop of
# 128 x viscosity x length x flow / (pi x diameter^4) = 5.348 Pa, and a wall shear stress of 0.4456 Pa.
study: flow
geometry:
  generate: {shape: pipe, diameter: 2 mm, length: 6 mm, axis: [2, 2, 1]}
  spacing: 0.125 mm
fluid: {density: 1060 kg/m3, viscosity: 3.5 mPa s}
openings:
  inlet: {near: [0, 0, 0], flow: 0.1 mL/s}
  outlet: {near: [4 mm, 4 mm, 2 mm], pressure: 0 Pa}
probes:
  middle: [2 mm, 2 mm, 1 mm]
