// Advection and diffusion of a scalar by explicit finite volumes on the six faces. Lengths are in cells, and times in
// steps. Each array has one row for each face or axis, so that neighbouring items read neighbouring words.

// `neighbours` has rows along +x, -x, +y, -y, +z and -z, in which a cell stands for a neighbour that it does not have.
// `flows` has rows for the faces along +x, +y and +z.
#define FACES GLOBAL const u32 *neighbours, GLOBAL const float *flows, u64 row, float diffusivity

// A cell through which fluid enters or leaves.
struct TracerPort {
  u32 cell;
  float inflow;
  float outflow;
};

// On a GPU fmin is one instruction. On a CPU it is a call.
#if defined(__OPENCL_VERSION__) || defined(__CUDACC__)
FUNCTION float lesser(float a, float b) { return fmin(a, b); }
FUNCTION float greater(float a, float b) { return fmax(a, b); }
#else
FUNCTION float lesser(float a, float b) { return a < b ? a : b; }
FUNCTION float greater(float a, float b) { return a > b ? a : b; }
#endif

// What crosses a face from the cell that holds `low` to the next. The three rises are those across the face before it,
// itself and the face after it. The upwind value is corrected to third order (Koren 1993), as far as that makes no new
// extremum. Diffusion counts towards that bound, so a resolved peak is not clipped. `lead` is 1 to centre the flux in
// the step, as Lax and Wendroff do, or 0 for the flux at its start.
FUNCTION float face_flux(float flow, float diffusivity, float lead, float low, float high, float rise_before,
                         float rise_after) {
  const float forward = greater(flow, 0);
  const float backward = forward - flow;
  const float speed = forward + backward;
  const float rise = high - low;
  const float across = speed * rise;
  const float upwind = forward * rise_before + backward * rise_after;
  const float diffusion = diffusivity * rise;
  const float wanted = (1 - lead * speed) * (upwind + 2 * across) * (1.0F / 6);
  const float most = greater(lesser(across, greater(upwind, 0) + diffusion), 0);
  const float least = lesser(greater(across, lesser(upwind, 0) + diffusion), 0);
  return forward * low - backward * high + (greater(lesser(wanted, most), least) - diffusion);
}

// The values of five cells in a line, and the flows through the two faces of the middle one. A wall repeats a value.
struct TracerLine {
  float values[5];
  float flow_behind;
  float flow_ahead;
};

// The values are those of `field`, less `base`, plus `slope` times the distance from the middle cell.
FUNCTION struct TracerLine line_through(u64 cell, u64 axis, GLOBAL const u32* neighbours, GLOBAL const float* flows,
                                        u64 row, GLOBAL const float* field, float base, float slope) {
  GLOBAL const u32* const next = neighbours + 2 * axis * row;
  GLOBAL const u32* const previous = next + row;
  const u32 ahead = next[cell];
  const u32 behind = previous[cell];
  const u32 far_ahead = next[ahead];
  const u32 far_behind = previous[behind];
  const float flow_behind = flows[axis * row + behind];
  struct TracerLine line = {{field[far_behind] - base, field[behind] - base, field[cell] - base, field[ahead] - base,
                             field[far_ahead] - base},
                            flow_behind * (float)(behind != (u32)cell),
                            flows[axis * row + cell]};
  if (slope != 0) {
    line.values[0] -= slope * ((float)(behind != (u32)cell) + (float)(far_behind != behind));
    line.values[1] -= slope * (float)(behind != (u32)cell);
    line.values[3] += slope * (float)(ahead != (u32)cell);
    line.values[4] += slope * ((float)(ahead != (u32)cell) + (float)(far_ahead != ahead));
  }
  return line;
}

FUNCTION float flux_ahead(struct TracerLine line, float diffusivity, float lead) {
  return face_flux(line.flow_ahead, diffusivity, lead, line.values[2], line.values[3], line.values[2] - line.values[1],
                   line.values[4] - line.values[3]);
}

FUNCTION float gain_along(struct TracerLine line, float diffusivity) {
  return face_flux(line.flow_behind, diffusivity, 1, line.values[1], line.values[2], line.values[1] - line.values[0],
                   line.values[3] - line.values[2]) -
         flux_ahead(line, diffusivity, 1);
}

FUNCTION float gain_of(u64 cell, FACES, GLOBAL const float* field) {
  float gain = 0;
  UNROLL
  for (u64 axis = 0; axis < 3; ++axis) {
    gain += gain_along(line_through(cell, axis, neighbours, flows, row, field, 0, 0), diffusivity);
  }
  return gain;
}

// Kahan's sum. Without `carry`, the small changes of a long run would be rounded away, and mass with them. Values far
// too small to matter become 0, since denormal numbers are slow on a CPU. What rounding would take below `least` stays
// owed.
FUNCTION float add_with_carry(float value, float change, GLOBAL float* carry, float least) {
  const float owed = change + *carry;
  const float sum = greater(value + owed, least);
  *carry = owed - (sum - value);
  return sum * (float)(greater(sum, -sum) > 1e-24F);
}

WIDE_LANES
ARRAY_KERNEL(tracer_step, FACES, GLOBAL const float* now, GLOBAL float* next, GLOBAL float* carry) {
  FOR_EACH_IN_LANES (cell) {
    next[cell] = add_with_carry(now[cell], gain_of(cell, neighbours, flows, row, diffusivity, now), carry + cell, 0);
  }
}

// `decay` is the share of a cell's tracer that reacts in a step.
WIDE_LANES
ARRAY_KERNEL(reacting_tracer_step, FACES, GLOBAL const float* now, GLOBAL float* next, GLOBAL float* carry,
             GLOBAL const float* decay, GLOBAL float* reacted) {
  FOR_EACH_IN_LANES (cell) {
    const float loss = decay[cell] * now[cell];
    const float total = reacted[cell] + loss;  // read before any store, so that all loads are under way at once
    const float gain = gain_of(cell, neighbours, flows, row, diffusivity, now);
    next[cell] = add_with_carry(now[cell], gain - loss, carry + cell, 0);
    reacted[cell] = total;
  }
}

// Completes a step with Danckwerts' conditions: only the flow carries tracer in and out.
ARRAY_KERNEL(tracer_ports, GLOBAL const struct TracerPort* ports, float feed, GLOBAL const float* now,
             GLOBAL float* next, GLOBAL float* carry, GLOBAL double* left) {
  FOR_EACH (i) {
    const struct TracerPort port = ports[i];
    const float leaving = port.outflow * now[port.cell];
    next[port.cell] = add_with_carry(next[port.cell], port.inflow * feed - leaving, carry + port.cell, 0);
    left[i] += leaving;
  }
}

ARRAY_KERNEL(sum_of_floats, GLOBAL const float* values) {
  double sum = 0;
  FOR_EACH (i) sum += values[i];
  RETURN_SUMS(sum, 0);
}

ARRAY_KERNEL(sum_of_doubles, GLOBAL const double* values) {
  double sum = 0;
  FOR_EACH (i) sum += values[i];
  RETURN_SUMS(sum, 0);
}

// Brenner's closure problem (1980): the concentration is x - drift t + b along the axis `along`, where b is periodic.
WIDE_LANES
ARRAY_KERNEL(closure_step, FACES, u64 along, GLOBAL const float* drift, GLOBAL const float* now, GLOBAL float* next,
             GLOBAL float* carry) {
  FOR_EACH_IN_LANES (cell) {
    float gain = drift[cell];
    UNROLL
    for (u64 axis = 0; axis < 3; ++axis) {
      const float slope = axis == along ? 1 : 0;
      gain += gain_along(line_through(cell, axis, neighbours, flows, row, now, now[cell], slope), diffusivity);
    }
    next[cell] = add_with_carry(now[cell], gain, carry + cell, -1e30F);
  }
}

// The dispersion coefficient times the volume, in two ways: as the flux against the gradient in the drifting frame, and
// as what molecular diffusion dissipates. In the steady state they differ by the scheme's own diffusion.
ARRAY_KERNEL(closure_sums, FACES, u64 along, GLOBAL const float* drift, GLOBAL const float* now) {
  double flux = 0;
  double dissipation = 0;
  FOR_EACH (cell) {
    UNROLL
    for (u64 axis = 0; axis < 3; ++axis) {
      const struct TracerLine line =
          line_through(cell, axis, neighbours, flows, row, now, now[cell], axis == along ? 1 : 0);
      dissipation += diffusivity * line.values[3] * line.values[3];
      if (axis != along) continue;
      flux += flux_ahead(line, diffusivity, 0) - 0.5 * line.flow_ahead +
              ((double)line.flow_ahead - drift[cell]) * now[cell];
    }
  }
  RETURN_SUMS(-flux, dissipation);
}
