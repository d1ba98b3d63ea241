// What the CPU lattice asks of its vector kernels: one sweep over the cells of one plane.
//
// Translation keeps row order, so the k-th cell of a plane with a neighbour along q is linked to the k-th cell of the
// plane ahead with a neighbour against q. Populations are therefore stored by link, in two streams for each direction:
// one for the cells that have the link, and one for those that face a wall. One bit a link says which is next.
#pragma once

#include "backends/lattice.hpp"

namespace pumice::cpu {

// A plane is padded to whole blocks with cells that have only walls.
inline constexpr int kBlockCells = 128;
inline constexpr int kBlockWords = kBlockCells / 64;

// A stream is read and rewritten in whole vectors, and so up to this many values past its end.
inline constexpr int kOverrun = 16;

template <int directions>
struct BlockLinks {
  u64 linked[kBlockWords][directions - 1];  // [word][q - 1]: a bit for each cell that has a link along q
};

// The value in a slot of direction q is the one that arrives over that link, and is replaced by the one that leaves.
struct PlaneStreams {
  void* rest;
  void* links[kD3Q27 - 1];
  void* walls[kD3Q27 - 1];  // the first value, or just past it if the walls descend
  const void* blocks;       // BlockLinks
  const PieceIndex* piece;  // of each cell; one more block may be read
  const CellIndex* cell;    // the same, for Pass::read_states
  std::size_t cells;
};

enum class Pass : std::uint8_t {
  step,
  first_measured_step,
  second_measured_step,
  change_viscosity,
  add_dissipation,
  read_states
};

struct Sweep {
  Pass pass;
  Dynamics dynamics;
  double ratio = 1;                      // for change_viscosity
  const float* added_density = nullptr;  // by piece
  i64* piece_sums = nullptr;
  float piece_sum_scale = 1;
  const float* rate_curve = nullptr;
  CellState* states = nullptr;
};

struct Sweeper {
  // Adds the plane's share to `sums`.
  void (*run)(const Sweep& sweep, const PlaneStreams& plane, PairSums& sums);
  bool walls_descend;
};

// The same source, compiled for each instruction set.
Sweeper sweeper_basic(Precision precision, Collision collision);
Sweeper sweeper_avx2(Precision precision, Collision collision);
Sweeper sweeper_avx512(Precision precision, Collision collision);

}  // namespace pumice::cpu
