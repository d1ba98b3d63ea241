// The populations of a domain on a device, in whatever layout suits it.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "backends/backend.hpp"
#include "geometry/face_links.hpp"
#include "geometry/pore_space.hpp"
#include "kernels/lattice.hpp"

namespace pumice {

constexpr std::size_t storage_bytes(Precision precision) {
  return precision == Precision::float16 ? 2 : precision == Precision::float32 ? 4 : 8;
}

// The CPU kernels that a build has. `basic` is SSE4.2 on x86 and NEON on Arm.
enum class InstructionSet : std::uint8_t { basic, avx2, avx512 };

struct LatticeOptions {
  Precision precision = Precision::float32;
  Collision collision = Collision::stokes_trt;
  // Caps below what the device can do. They leave the flow as it is.
  std::optional<std::size_t> max_chunk_bytes{};
  std::optional<InstructionSet> max_instruction_set{};
};

// One cell's populations, minus their weights, as they arrive for its next collision.
using Populations = std::array<double, kDirections>;

struct CellMoments {
  double density;
  std::array<double, 3> momentum;
};

// Sums over all cells during a pair of steps.
struct PairSums {
  double first_power;              // in the first step: momentum . force
  std::array<double, 3> momentum;  // this and the rest in the second step
  double speed;
  double quadratic_form;  // density^2 + Collided::quadratic_form
};

// The same as an array, which is how back ends add them up.
using PairSumArray = std::array<double, sizeof(PairSums) / sizeof(double)>;

// Sums by piece are in 64-bit fixed point, so that they do not depend on the order of their terms.
struct PieceSums {
  Buffer<i64> values;  // kernels add to them
  float scale = 1;     // what stands for 1
};

class Lattice {
 public:
  Lattice() = default;
  Lattice(const Lattice&) = delete;
  Lattice& operator=(const Lattice&) = delete;
  virtual ~Lattice() = default;

  // Replaces the irregular links. Without any, the faces of the box are walls.
  virtual void connect(std::span<const IrregularLink> links) = 0;

  // Gives every cell the same populations.
  virtual void fill(const Populations& populations) = 0;

  virtual void advance(const Dynamics& dynamics, int pairs) = 0;

  // One pair of steps. The first adds each piece's `added_density` to its cells, and the second sums their density.
  virtual Pending<PairSums> advance_and_measure(const Dynamics& dynamics, const Buffer<float>& added_density,
                                                PieceSums& mass) = 0;

  // See change_viscosity and dissipation in kernels/.
  virtual void change_viscosity(const Dynamics& dynamics, double ratio) = 0;
  virtual void add_dissipation(const Dynamics& dynamics, PieceSums& dissipation) = 0;

  // These take any cells, and one value for each. A call may cost a pass over the lattice, so ask for many at once.
  // The moments are the mean of the last step and the next, in which the momentum is the velocity. Momentum that
  // alternates from cell to cell and from step to step takes thousands of steps to die out, and cancels in that mean.
  virtual void read_mean_moments(std::span<const CellIndex> cells, std::span<CellMoments> moments) = 0;
  virtual void read_populations(std::span<const CellIndex> cells, std::span<Populations> populations) = 0;
  virtual void write_populations(std::span<const CellIndex> cells, std::span<const Populations> populations) = 0;
};

}  // namespace pumice
