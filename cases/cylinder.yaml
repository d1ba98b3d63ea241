# pumice run cases/cylinder.yaml
# Schäfer and Turek's steady flow past a cylinder in a channel, 2D-1, at a Reynolds number of 20. The drag coefficient
# is 5.58, so the drag on this slice is 5.58 x density x velocity^2 x diameter x depth / 2 = 2.232e-4 N.
study: flow
geometry:
  generate:
    shape: box
    size: [2.2 m, 0.41 m, 0.02 m]
    cylinder: {centre: [0.2 m, 0.2 m, 0], diameter: 0.1 m, axis: z}
  spacing: 0.01 m
  periodic: [z]
fluid: {density: 1 kg/m3, viscosity: 1 mPa s}
openings:
  inlet: {face: x-, velocity: 0.2 m/s}
  outlet: {face: x+, pressure: 0 Pa}
