// Sweeps over a plane. This file is compiled once for each instruction set.
#include "backends/cpu/sweep.hpp"

#include "backends/cpu/vector/block.hpp"

namespace pumice::cpu {
namespace {

template <class Storage, Collision collision, Pass pass>
class PlaneSweep {
 public:
  PlaneSweep(const Sweep& sweep, const PlaneStreams& plane)
      : sweep_(sweep), plane_(plane), rates_(sweep.dynamics.rates<Vector, Scalar, kDirections>()), block_(plane) {}

  [[gnu::noinline]] void run(PairSums& sums) {
    for (std::size_t first = 0; first < plane_.cells; first += kBlockCells) {
      const std::size_t cells = plane_.cells - first < kBlockCells ? plane_.cells - first : kBlockCells;
      block_.unpack(cells);
      if constexpr (pass == Pass::read_states) {
        read_states(plane_.cell + first, cells);
      } else {
        update_block(plane_.piece + first, cells);
      }
      if constexpr (pass != Pass::add_dissipation && pass != Pass::read_states)
        block_.pack(pass != Pass::change_viscosity);
      block_.step_past();
    }
    for (int lane = 0; lane < L::kCount; ++lane) {
      sums.first_power += power_[lane];
      for (int axis = 0; axis < 3; ++axis) sums.momentum[axis] += momentum_[axis][lane];
      sums.speed += speed_[lane];
      sums.quadratic_form += quadratic_form_[lane];
    }
  }

 private:
  static constexpr int kDirections = model_of(collision).directions;
  static constexpr bool kGrouped = model_of(collision).grouped;
  using L = Lanes<Storage>;
  using Scalar = typename L::Scalar;
  using Vector = typename L::Vector;
  using P = Physics<Vector, Scalar, kDirections>;
  using Doubles = double[L::kCount];

  // The sums of one block, which are short enough for single precision.
  struct BlockSums {
    Vector power{};
    Vector momentum[3]{};
    Vector speed{};
    Vector quadratic_form{};
  };

  void read_states(const CellIndex* cell, std::size_t cells) {
    for (std::size_t first = 0; first < cells; first += L::kCount) {
      const auto v = static_cast<int>(first / L::kCount);
      block_.prefetch(v);
      const auto flow = P::local_flow(block_.cells(v), rates_, P::plain_medium(sweep_.rate_curve));
      for (int lane = 0; lane < L::kCount && first + lane < cells; ++lane) {
        sweep_.states[cell[first + lane]] = P::state_in_lane(flow, lane);
      }
    }
  }

  void update_block(const PieceIndex* piece, std::size_t cells) {
    const typename P::Relaxation rates = rates_;
    BlockSums sums;
    alignas(Vector) Scalar by_cell[kBlockCells];  // what comes from, or goes to, each cell's piece
    alignas(Vector) Scalar drag[kBlockCells];
    alignas(Vector) Scalar slowing[kBlockCells];
    if constexpr (kGrouped) {
      for (int cell = 0; cell < kBlockCells; ++cell) {
        const GroupMedium& group = reinterpret_cast<const GroupMedium*>(sweep_.added_density)[piece[cell]];
        by_cell[cell] = group.added_density[pass == Pass::first_measured_step ? 0 : 1];
        drag[cell] = group.drag;
        slowing[cell] = group.slowing;
      }
      for (std::size_t padding = cells; padding < kBlockCells; ++padding) drag[padding] = 0;
    } else if constexpr (pass == Pass::first_measured_step) {
      for (int cell = 0; cell < kBlockCells; ++cell) by_cell[cell] = sweep_.added_density[piece[cell]];
    }
    for (int v = 0; v < Block<Storage, kDirections>::kVectors; ++v) {
      block_.prefetch(v);
      prefetch_pieces(piece + kBlockCells + v * L::kCount);
      Vector& own = reinterpret_cast<Vector*>(by_cell)[v];
      typename P::Medium medium = P::plain_medium(sweep_.rate_curve);
      if constexpr (kGrouped || pass == Pass::first_measured_step) medium.added_density = own;
      if constexpr (kGrouped) {
        medium.drag = reinterpret_cast<Vector*>(drag)[v];
        medium.slowing = reinterpret_cast<Vector*>(slowing)[v];
      }
      update(block_.cells(v), rates, medium, own, sums);
    }
    if constexpr (pass == Pass::first_measured_step) add(power_, sums.power);
    if constexpr (pass == Pass::second_measured_step) {
      // A padding cell holds no momentum, and so seems to move at half the force.
      sums.speed[0] -=
          static_cast<Scalar>(kBlockCells - cells) * L::square_root(P::speed_squared(typename P::Moments{}, rates))[0];
      for (int axis = 0; axis < 3; ++axis) add(momentum_[axis], sums.momentum[axis]);
      add(speed_, sums.speed);
      add(quadratic_form_, sums.quadratic_form);
      for (int cell = 0; cell < kBlockCells; cell += L::kCount) {
        for (int lane = 0; lane < L::kCount; ++lane) {
          quadratic_form_[lane] += static_cast<double>(by_cell[cell + lane]) * by_cell[cell + lane];
        }
      }
    }
    if constexpr (pass == Pass::second_measured_step || pass == Pass::add_dissipation) {
      auto* const totals = reinterpret_cast<u64*>(sweep_.piece_sums);  // they wrap if the flow has blown up
      const Scalar scale = sweep_.piece_sum_scale;
      // Neighbours often share a piece, and would wait for each other's sum.
      for (int cell = 0; cell < kBlockCells / 4; ++cell) {
        UNROLL
        for (int at = 0; at < kBlockCells; at += kBlockCells / 4)
          totals[piece[cell + at]] += static_cast<u64>(static_cast<i64>(by_cell[cell + at] * scale));
      }
    }
  }

  // Asks for what one vector of the next block needs of its pieces. A piece has up to four cells in a row.
  [[gnu::always_inline]] void prefetch_pieces(const PieceIndex* piece) const {
    if constexpr (pass == Pass::first_measured_step || pass == Pass::second_measured_step) {
      __builtin_prefetch(piece + 2 * kBlockCells);
      UNROLL
      for (int lane = 0; lane < L::kCount; lane += kBrickEdge) {
        if constexpr (kGrouped || pass == Pass::first_measured_step)
          __builtin_prefetch(sweep_.added_density + piece[lane] * (kGrouped ? sizeof(GroupMedium) / sizeof(float) : 1));
        if constexpr (pass == Pass::second_measured_step) __builtin_prefetch(sweep_.piece_sums + piece[lane], 1);
      }
    }
  }

  [[gnu::always_inline]] void update(Vector* f, const typename P::Relaxation& rates, const typename P::Medium& medium,
                                     Vector& by_cell, BlockSums& sums) const {
    if constexpr (pass == Pass::change_viscosity) {
      P::change_viscosity(f, rates, static_cast<Scalar>(sweep_.ratio));
    } else if constexpr (pass == Pass::add_dissipation) {
      by_cell = P::dissipation(f, rates);
    } else {
      const auto collided = P::template collide<collision>(f, rates, medium);
      if constexpr (pass == Pass::first_measured_step) sums.power += P::power(collided.arrived, rates);
      if constexpr (pass == Pass::second_measured_step) {
        by_cell = collided.arrived.density;
        for (int axis = 0; axis < 3; ++axis) sums.momentum[axis] += collided.arrived.momentum[axis];
        sums.speed += L::square_root(P::speed_squared(collided.arrived, rates));
        sums.quadratic_form += collided.quadratic_form;
      }
    }
  }

  FUNCTION void add(Doubles& totals, Vector values) {
    for (int lane = 0; lane < L::kCount; ++lane) totals[lane] += values[lane];
  }

  const Sweep& sweep_;
  const PlaneStreams& plane_;
  typename P::Relaxation rates_;
  Block<Storage, kDirections> block_;
  Doubles power_{};
  Doubles momentum_[3]{};
  Doubles speed_{};
  Doubles quadratic_form_{};
};

template <class Storage, Collision collision, Pass... passes>
void run_sweep(const Sweep& sweep, const PlaneStreams& plane, PairSums& sums) {
  ((sweep.pass == passes ? PlaneSweep<Storage, collision, passes>(sweep, plane).run(sums) : void()), ...);
}

template <class Storage, Collision collision>
constexpr decltype(Sweeper::run) sweep_of() {
  using enum Pass;
  if constexpr (model_of(collision).grouped) {
    if constexpr (!Lanes<Storage>::kHalf)
      return run_sweep<Storage, collision, first_measured_step, second_measured_step>;
    return nullptr;
  } else if constexpr (model_of(collision).creeping) {
    return run_sweep<Storage, collision, step, read_states, first_measured_step, second_measured_step, change_viscosity,
                     add_dissipation>;
  } else if constexpr (Lanes<Storage>::kHalf) {
    return nullptr;
  } else {
    return run_sweep<Storage, collision, step, read_states>;
  }
}

}  // namespace

Sweeper FOR_INSTRUCTION_SET(sweeper)(Precision precision, Collision collision) {
  return with_storage(precision, [&]<class Storage>() {
    constexpr decltype(Sweeper::run) by_collision[] = {
#define COLLISION(name, directions, creeping) sweep_of<Storage, Collision::name>(),
#include "kernels/collision_table.h"
#undef COLLISION
    };
    return Sweeper{by_collision[static_cast<int>(collision)], Lanes<Storage>::kWallStep < 0};
  });
}

}  // namespace pumice::cpu
