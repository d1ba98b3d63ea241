// Plain data that lattices, array kernels and the host share. All in lattice units.

// The axes of each component of a symmetric tensor: xx, yy, zz, xy, yz, zx.
TABLE int first_axis(int ab) { return ab % 3; }
TABLE int second_axis(int ab) { return (ab + ab / 3) % 3; }
TABLE int tensor_index(int a, int b) { return a == b ? a : b == (a + 1) % 3 ? 3 + a : 3 + b; }

// What the populations that arrive at a cell say about the flow there.
struct __attribute__((aligned(16))) CellState {
  float density;  // the excess over 1, which is three times the pressure
  float velocity[3];
  float strain_rate[6];
  float viscosity;
  float unused;
};

// What the cells of one group take in a measured pair of Brinkman collisions.
struct __attribute__((aligned(16))) GroupMedium {
  float added_density[2];  // in each step
  float drag;              // see struct Medium
  float slowing;
};

// A rate curve gives the relaxation rate as a function of the squared stress of a cell's own populations, and so serves
// any viscosity that depends on the shear rate, with no iteration. Entry k belongs to the float whose leading bits are
// kRateCurveStart + k: eight entries an octave, from 2^-80 to 1.
enum { kRateCurveShift = 20, kRateCurveStart = 8 * (127 - 80), kRateCurveSize = 8 * 80 + 1 };

// What returns over a cut link is a mix of three values that were sent: by the cell along the link, by the cell behind
// it the same way, and by the cell itself the other way. These are the shares of the last two, in 1 / kWholeShare.
enum { kWholeShare = 16384 };
struct LinkShares {
  short behind;
  short back;
};

// What a driven link adds to that: value + slope * the steps on the lattice's clock.
struct LinkSource {
  float value;
  float slope;
};
