// The two steps of the pressure correction around its multigrid cycle. See docs/methods.md.

// The mass that each piece gained in a step by flow alone. Masses are in fixed point, and `mass` is cleared for the
// next pair. Returns the work of the correction, added_density . (mass before + mass after).
ARRAY_KERNEL(mass_gain, GLOBAL i64* mass, GLOBAL i64* mass_before, double mass_unit, GLOBAL const float* volume,
             GLOBAL const float* added_density, GLOBAL float* gain) {
  double work = 0;
  FOR_EACH (piece) {
    const double now = (double)mass[piece] * mass_unit;
    const double before = (double)mass_before[piece] * mass_unit;
    gain[piece] = (float)((now - before - (double)volume[piece] * added_density[piece]) / 2);
    work += added_density[piece] * (before + now);
    mass_before[piece] = mass[piece];
    mass[piece] = 0;
  }
  RETURN_SUMS(work, 0);
}

// `density` is what would stop the gain. Adding it as it is would be unstable: these three coefficients leave a margin
// of 1.2 in the gain on thin slits at large relaxation times, which are the worst case. Returns gain . density.
ARRAY_KERNEL(update_added_density, GLOBAL const float* gain, GLOBAL const float* density, GLOBAL float* density_before,
             float strength, GLOBAL float* added_density) {
  double size = 0;
  FOR_EACH (piece) {
    added_density[piece] =
        strength * (0.45F * density[piece] - 0.3F * density_before[piece]) - 0.5F * added_density[piece];
    density_before[piece] = density[piece];
    size += (double)gain[piece] * density[piece];
  }
  RETURN_SUMS(size, 0);
}
