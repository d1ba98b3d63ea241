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

constexpr std::size_t divide_up(std::size_t count, std::size_t by) { return (count + by - 1) / by; }

// The CPU kernels that a build has. `basic` is SSE4.2 on x86 and NEON on Arm.
enum class InstructionSet : std::uint8_t { basic, avx2, avx512 };

struct BoundaryLink {
  CellIndex cell;
  CellIndex
      behind;  // the cell that is linked against `direction`, which may be a ghost, or kNoCell if both shares are 0
  LinkShares shares;
  std::uint8_t direction;
  bool wraps;  // the link to `behind` is irregular
};

// The lengths of the runs of links that are sorted by cell. Every process has as many.
struct LinkRuns {
  std::vector<std::size_t> outlets, inlets, moving, resting;
};

// The cut links that do more than bounce back half-way, or whose force is wanted. See kernels/cut_link.h.
struct Boundary {
  HostArray<BoundaryLink> links;
  std::size_t outlets = 0;   // the first so many return their source alone
  std::size_t openings = 0;  // these, which include them, go on with the inlets
  std::size_t driven = 0;    // and these, which include those, have a source
  std::vector<CellIndex> watched{};
  LinkRuns runs{};
};

// What a lattice shares with the kernels that drive and observe its boundary.
struct BoundaryBuffers {
  Buffer<LinkSource> sources;  // by driven link; 0 at first
  Buffer<float> corrections;   // by link: added to what returns; 0 at first, and where no cell is behind
  Buffer<float> sent;          // by outlet link: in the two steps of the last pair
  Buffer<float> even_parts;    // by inlet link: the running mean of what it sends and returns; 0 at first
  Buffer<CellState> watched;   // as they were in the middle of the last pair
  Buffer<float> exchanged;     // by link: sent plus returned in the last step, once read_states has been called
  LinkRuns runs{};

  [[nodiscard]] u32 outlets() const { return static_cast<u32>(sent.size() / 2); }
  [[nodiscard]] u32 openings() const { return outlets() + static_cast<u32>(even_parts.size()); }
};

struct LatticeOptions {
  Precision precision = Precision::float32;
  Collision collision = Collision::stokes_trt;
  // Caps below what the device can do. They leave the flow as it is.
  std::optional<std::size_t> max_chunk_bytes{};
  std::optional<InstructionSet> max_instruction_set{};
  const Boundary* boundary = nullptr;  // read only while the lattice is made
  // The same. For each cell a group, whose cells lie in one piece. Groups then stand for pieces in all that follows.
  std::span<const PieceIndex> groups{};
};

// One cell's populations, minus their weights, as they arrive for its next collision. D3Q19 uses the first 19.
using Populations = std::array<double, kD3Q27>;

struct CellMoments {
  double density;
  std::array<double, 3> momentum;
};

// Sums over the cells of all processes during a pair of steps.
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

// Of several processes, each must make the same calls, even for no cells.
class Lattice {
 public:
  Lattice(const Lattice&) = delete;
  Lattice& operator=(const Lattice&) = delete;
  virtual ~Lattice() = default;

  [[nodiscard]] BoundaryBuffers& boundary() { return boundary_; }

  // Call it after read_states and any change to the corrections, before the next step.
  virtual void take_corrections() {}

  // See kernels/records.h. Without a curve, which is how a lattice starts, the relaxation time holds everywhere.
  void set_rate_curve(Buffer<float> curve) { rate_curve_ = std::move(curve); }

  // Replaces the irregular links. Without any, the faces of the box are walls. Several processes must call it before
  // they step, and it adds the links between them that are otherwise regular.
  virtual void connect(std::span<const IrregularLink> links) = 0;

  // Gives every cell the same populations.
  virtual void fill(const Populations& populations) = 0;

  virtual void advance(const Dynamics& dynamics, int pairs) = 0;

  // One state for each own cell, in the canonical order.
  virtual void read_states(const Dynamics& dynamics, Buffer<CellState>& states) = 0;
  virtual void write_states(const Dynamics& dynamics, const Buffer<CellState>& states) = 0;

  // For creeping flow only: one pair of steps. The first adds each piece's `added_density` to its cells, and the second
  // sums their density. A grouped collision reads that buffer as one GroupMedium for each.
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

 protected:
  Lattice(Backend& backend, const Boundary* boundary) {
    if (boundary == nullptr) return;
    boundary_ = {{backend, boundary->driven},
                 {backend, boundary->links.size()},
                 {backend, 2 * boundary->outlets},
                 {backend, boundary->openings - boundary->outlets},
                 {backend, boundary->watched.size()},
                 {backend, boundary->links.size()},
                 boundary->runs};
    boundary_.sources.clear();
    boundary_.corrections.clear();
    boundary_.even_parts.clear();
    boundary_.exchanged.clear();
  }

  [[nodiscard]] const Buffer<float>& rate_curve() const { return rate_curve_; }

 private:
  BoundaryBuffers boundary_;
  Buffer<float> rate_curve_;
};

}  // namespace pumice
