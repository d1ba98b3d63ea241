# Water through a periodic bed of spheres, from creeping flow to a Reynolds number of 30.
study: bed
geometry:
  spheres: bed.csv    # one cell of a body-centred array, 34.3% solid
  unit: mm
  spacing: 0.0625 mm
  box: {x: [0, 1.5], y: [0, 1.5], z: [0, 1.5]}
fluid: {density: 1000 kg/m3, viscosity: 1 mPa s}
bed:
  velocities: [0.1 mm/s, 3 mm/s, 10 mm/s, 30 mm/s]
