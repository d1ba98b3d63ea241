# pumice run cases/cavity.yaml
# The square cavity under a sliding lid at a Reynolds number of 100. The box is thin and periodic along z, so the flow
# is plane. On the upright centre line the strongest backflow is 0.2140 of the lid's speed, near 0.46 of the height.
study: flow
geometry:
  generate: {shape: box, size: [10 mm, 10 mm, 0.25 mm]}
  spacing: 0.25 mm
  periodic: [z]
fluid: {density: 1000 kg/m3, viscosity: 1 mPa s}
walls:
  y+: {velocity: [10 mm/s, 0, 0]}
probes:
  backflow: [5 mm, 4.6 mm, 0]
output:
  fields: [velocity, pressure, vorticity]
