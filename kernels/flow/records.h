// Plain data of the flow study's array kernels. In lattice units, unless a name says otherwise.

// Sums by key are in 64-bit fixed point, so that they do not depend on the order of their terms.
#define FIXED_POINT_ONE 0x1p36F

// An outlet's flow is summed in this many parts, so that the threads seldom wait for each other.
enum { kFlowParts = 16 };

struct OutletLink {
  u32 watched;  // its cell
  u16 outlet;
  u16 direction;
  float developed;  // the speed here in developed flow, for a flow of 1
};

// A direction, and what its population has of the density, and of each component of the momentum flux beyond the
// pressure.
struct LinkWeights {
  float step[3];
  float density;
  float flux[6];
};

// Unless it takes a share of the flow, an outlet holds its pressure at
//   keep * capacitor + base + slope * clock + (distal + proximal) * flow.
// All but the proximal term is the capacitor's next pressure. A fixed pressure is the base alone.
struct Outlet {
  double keep;
  double base;
  double slope;
  double distal;
  double proximal;
  double share;  // negative if it takes none
  double drop;   // from the user's surface to the outlet's links
  double area;
  double normal[3];
  double viscous_share;  // of the fluid's own stress that its links pass on
  double capacitor;
  double pressure;     // in the lattice, and so without what is common to all outlets
  double flow;         // out, in a step
  double flow_change;  // in the last pair
  double volume;       // the sum of all flows so far
};

// The largest values among the cells. The speed's low half is its cell.
struct Extremes {
  i64 speed_squared_and_cell;
  i64 density;  // these two in fixed point
  i64 minus_density;
};

struct __attribute__((aligned(16))) WallLink {
  u32 cell;
  u32 behind;  // the cell itself if there is none
  struct LinkShares shares;
  u16 wall;  // kNoWall for an opening
  u16 direction;
};
enum { kNoWall = 0xffff };

// A term of a weighted sum over cells, and the sum that it belongs to.
struct KeyedTerm {
  u32 cell;
  float weight;
  u32 key;
};

// Kernels that sum by key take this many terms as one item.
enum { kTermsPerItem = 32 };

// From lattice units to SI.
struct ToSi {
  float speed;
  float rate;
  float stress;
  float pressure_offset_pa;
};

struct WallTerm {
  u32 cell;
  float weight;
};

struct PieceInPart {
  u32 first_cell;
  u32 end_cell;
  u32 part;
};
