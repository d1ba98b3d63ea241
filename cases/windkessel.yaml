# pumice run cases/windkessel.yaml
# Pulsatile flow through a small artery into a Windkessel. Over a cycle the outlet's mean pressure is
# (proximal + distal) x flow = 90 mmHg.
study: flow
geometry:
  generate: {shape: pipe, diameter: 2 mm, length: 5 mm}
  spacing: 0.2 mm
fluid:
  density: 1060 kg/m3
  viscosity: {model: carreau-yasuda}
openings:
  inlet: {face: x-, flow: 0.1 mL/s, waveform: pulse.csv}
  outlet:
    face: x+
    windkessel: {proximal: 100 mmHg s/mL, capacitance: 0.001 mL/mmHg, distal: 800 mmHg s/mL}
output:
  every: 100 ms
