// Steady diffusion through the cells, by 7-point finite volumes. The potential is psi - x along the axis, and psi is
// the unknown. On an end face, half a voxel from the last cell's centre, psi is 0.

struct __attribute__((aligned(8))) Stencil {
  u32 neighbour[6];  // along +x, -x, +y, -y, +z and -z. A cell stands for a neighbour that it does not have.
};

// The bits of a cell's `sides`. Those above them count its faces that conduct, an end face counting twice.
enum { kOpenAhead = 1, kOpenBehind = 2, kEndAhead = 4, kEndBehind = 8, kConductanceShift = 4 };

#define DIFFUSION_OPERATOR GLOBAL const struct Stencil *stencils, GLOBAL const u8 *sides

FUNCTION float has(u32 side, u32 bit) { return (side & bit) != 0 ? 1 : 0; }

FUNCTION float end_conductance(u32 side) { return 2 * (has(side, kEndAhead) + has(side, kEndBehind)); }

FUNCTION float outflow_at(u64 cell, DIFFUSION_OPERATOR, GLOBAL const float* psi) {
  const struct Stencil stencil = stencils[cell];
  float sum = end_conductance(sides[cell]) * psi[cell];
  UNROLL
  for (int k = 0; k < 6; ++k) sum += psi[cell] - psi[stencil.neighbour[k]];
  return sum;
}

FUNCTION float jacobi_step(u32 side) { return 0.85F / (float)(side >> kConductanceShift); }

// The residual for psi = 0.
ARRAY_KERNEL(diffusion_source, GLOBAL const u8* sides, GLOBAL float* residual) {
  FOR_EACH (cell) residual[cell] = has(sides[cell], kOpenBehind) - has(sides[cell], kOpenAhead);
}

// The sum over faces of conductance times the potential's drop squared. It is least at the solution, where it equals
// the box's volume over the formation factor.
ARRAY_KERNEL(diffusion_power, DIFFUSION_OPERATOR, int axis, GLOBAL const float* psi) {
  double power = 0;
  FOR_EACH (cell) {
    const double own = psi[cell];
    const u32 side = sides[cell];
    UNROLL
    for (int a = 0; a < 3; ++a) {
      const bool driven = a == axis && (side & (kOpenAhead | kEndAhead)) == kOpenAhead;
      const double drop = own - psi[stencils[cell].neighbour[2 * (u64)a]] + (driven ? 1 : 0);
      power += drop * drop;
    }
    if ((side & kEndAhead) != 0) power += 2 * (own + 0.5) * (own + 0.5);
    if ((side & kEndBehind) != 0) power += 2 * (own - 0.5) * (own - 0.5);
  }
  RETURN_SUMS(power, 0);
}

// Returns direction . outflow.
ARRAY_KERNEL(diffusion_outflow, DIFFUSION_OPERATOR, GLOBAL const float* direction, GLOBAL float* outflow) {
  double product = 0;
  FOR_EACH (cell) {
    const float flow = outflow_at(cell, stencils, sides, direction);
    outflow[cell] = flow;
    product += (double)flow * direction[cell];
  }
  RETURN_SUMS(product, 0);
}

// A step of conjugate gradients, and the first smoothing step on the new residual.
ARRAY_KERNEL(diffusion_advance, GLOBAL const u8* sides, float length, GLOBAL const float* direction,
             GLOBAL const float* outflow, GLOBAL float* psi, GLOBAL float* residual, GLOBAL float* correction) {
  FOR_EACH (cell) {
    psi[cell] += length * direction[cell];
    residual[cell] -= length * outflow[cell];
    correction[cell] = jacobi_step(sides[cell]) * residual[cell];
  }
}

ARRAY_KERNEL(diffusion_defect, DIFFUSION_OPERATOR, GLOBAL const float* residual, GLOBAL const float* correction,
             GLOBAL float* defect) {
  FOR_EACH (cell) defect[cell] = residual[cell] - outflow_at(cell, stencils, sides, correction);
}

ARRAY_KERNEL(sum_by_piece, GLOBAL const u32* first_cell, GLOBAL const float* values, GLOBAL float* sums) {
  FOR_EACH (piece) {
    float sum = 0;
    for (u32 cell = first_cell[piece]; cell < first_cell[piece + 1]; ++cell) sum += values[cell];
    sums[piece] = sum;
  }
}

// Returns residual . smoothed.
ARRAY_KERNEL(diffusion_smooth, DIFFUSION_OPERATOR, GLOBAL const float* residual, GLOBAL const float* correction,
             GLOBAL float* smoothed) {
  double product = 0;
  FOR_EACH (cell) {
    const float defect = residual[cell] - outflow_at(cell, stencils, sides, correction);
    const float value = correction[cell] + jacobi_step(sides[cell]) * defect;
    smoothed[cell] = value;
    product += (double)value * residual[cell];
  }
  RETURN_SUMS(product, 0);
}

ARRAY_KERNEL(next_direction, GLOBAL const float* correction, float carried, GLOBAL float* direction) {
  FOR_EACH (cell) direction[cell] = correction[cell] + carried * direction[cell];
}
