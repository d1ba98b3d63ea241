// Cut links, watched cells and D3Q27 on every back end, against a step that knows no layout.
#include <doctest/doctest.h>

#include <random>

#include "tests/support/domains.hpp"
#include "tests/support/masks.hpp"
#include "tests/support/targets.hpp"

namespace pumice::test {
namespace {

template <class T>
std::vector<T> fetched(const Buffer<T>& buffer) {
  std::vector<T> values(buffer.size());
  buffer.read(values);
  return values;
}

// A random mask with thin walls, in which every cut link has random shares, and some have sources.
template <Collision collision>
class BoundaryTrial {
 public:
  BoundaryTrial(const Int3& box, const Periodic& periodic, unsigned seed)
      : random_(seed), periodic_(periodic), domain_(make_domain(box, seed)), state_(domain_.cells.count()) {
    const Cells& cells = domain_.cells;
    for (CellIndex cell = 0; cell < cells.count(); ++cell) {
      for (int q = 0; q < kDirections; ++q) state_[cell][q] = between(-0.003, 0.003);
      if (random_() % 9 == 0) boundary_.watched.push_back(cell);
      for (int q = 1; q < kDirections; ++q) {
        if (neighbour(cell, q) != kNoCell) continue;
        const CellIndex behind = neighbour(cell, opposite(q));
        const auto share = [&] {
          return static_cast<short>(behind == kNoCell ? 0 : between(-0.3, 0.5) * int{kWholeShare});
        };
        const bool wraps = behind != kNoCell && cells.voxel_at(behind) != neighbour_of(cells.voxel_at(cell), q, -1);
        boundary_.links.push_back({cell, behind, {share(), share()}, static_cast<u8>(q), wraps});
      }
    }
    std::ranges::shuffle(boundary_.links, random_);
    for (const BoundaryLink& link : boundary_.links)
      corrections_.push_back(link.behind == kNoCell ? 0 : static_cast<float>(between(-1e-3, 1e-3)));
    boundary_.outlets = boundary_.links.size() / 50;
    boundary_.openings = boundary_.links.size() / 30;
    even_parts_.resize(boundary_.openings);
    boundary_.driven = boundary_.links.size() / 20;
    for (std::size_t i = 0; i < boundary_.driven; ++i)
      sources_.push_back({static_cast<float>(between(-1e-3, 1e-3)), static_cast<float>(between(-1e-4, 1e-4))});
    for (int k = 0; k < kRateCurveSize; ++k) curve_.push_back(static_cast<float>(1 + 0.9 * k / int{kRateCurveSize}));
    start_ = state_;
    for (int step = 0; step < kStepsTaken; ++step) take_step(step);
  }

  void check(const Target& target) const {
    LatticeOptions options = target.options;
    options.boundary = &boundary_;
    const auto lattice = target.backend->make_lattice(domain_, options);
    lattice->connect(periodic_links(domain_.cells, periodic_));
    lattice->set_rate_curve(Buffer<float>(*target.backend, curve_));
    lattice->fill({});
    lattice->write_populations(all_cells(domain_.cells), start_);
    lattice->boundary().sources.write(sources_);
    lattice->boundary().corrections.write(corrections_);
    lattice->take_corrections();
    Buffer<CellState> states(*target.backend, state_.size());
    Dynamics dynamics = dynamics_;
    lattice->advance(dynamics, 1);
    lattice->read_states(dynamics, states);
    dynamics.clock = 2;
    lattice->advance(dynamics, kStepsTaken / 2 - 1);
    lattice->read_states(dynamics, states);

    double most = 0;
    const auto compare = [&](double found, double expected) {
      most = std::abs(found - expected) < most ? most : std::abs(found - expected);
    };
    const auto compare_states = [&](const CellState& found, const CellState& expected) {
      for (int k = 0; k < 11; ++k)
        compare(std::bit_cast<std::array<float, 12>>(found)[k], std::bit_cast<std::array<float, 12>>(expected)[k]);
    };
    const std::vector populations = state_of(*lattice, domain_.cells);
    const std::vector read = fetched(states);
    for (std::size_t cell = 0; cell < state_.size(); ++cell) {
      for (int q = 0; q < kDirections; ++q) compare(populations[cell][q], state_[cell][q]);
      compare_states(read[cell], state_at(cell));
    }
    std::size_t i = 0;
    for (const CellState& watched : fetched(lattice->boundary().watched)) compare_states(watched, watched_[i++]);
    i = 0;
    for (const float sent : fetched(lattice->boundary().sent)) compare(sent, sent_[i++]);
    i = 0;
    for (const float exchanged : fetched(lattice->boundary().exchanged)) compare(exchanged, exchanged_[i++]);
    INFO(target.name, ", ", state_.size(), " cells");
    CHECK(most < 2e-7);  // float32 rounds a viscosity of 0.03 through a rate near 2

    // The states hold all that the next collision keeps.
    lattice->write_states(dynamics, states);
    lattice->read_states(dynamics, states);
    i = 0;
    for (const CellState& again : fetched(states)) compare_states(again, read[i++]);
    CHECK(most < 2e-7);
  }

 private:
  static constexpr int kDirections = model_of(collision).directions;
  static constexpr int kStepsTaken = 6;
  using P = Physics<double, double, kDirections>;

  double between(double low, double high) { return std::uniform_real_distribution(low, high)(random_); }

  FlowDomain make_domain(const Int3& box, unsigned seed) {
    const auto walls = std::make_shared<ThinWalls>();
    for_each_voxel(box, [&](const Int3& voxel) {
      const int q = 1 + static_cast<int>(random_() % (kDirections - 1));
      if (random_() % 4 != 0 || wrapped(neighbour_of(voxel, q), box) != neighbour_of(voxel, q)) return;
      walls->cut(voxel, q);
      walls->cut(neighbour_of(voxel, q), opposite(q));
    });
    Cells cells(noise_mask(box, 0.85, seed), Ordering::morton, {kDirections, walls});
    Graph graph = piece_graph(cells);
    return {std::move(cells), std::move(graph), {}};
  }

  [[nodiscard]] CellIndex neighbour(CellIndex cell, int q) const {
    const Cells& cells = domain_.cells;
    const Int3 voxel = cells.voxel_at(cell);
    return is_linked(cells, voxel, q, periodic_) ? cells.cell_at(periodic_neighbour(voxel, q, cells.box(), periodic_))
                                                 : kNoCell;
  }

  [[nodiscard]] CellState state_at(std::size_t cell) const {
    return P::state_in_lane(P::local_flow(state_[cell].data(), dynamics_.rates<double, double, kDirections>(),
                                          P::plain_medium(curve_.data())),
                            0);
  }

  void take_step(int step) {
    watched_.clear();
    for (const CellIndex cell : boundary_.watched) watched_.push_back(state_at(cell));
    std::vector<Populations> sent = state_;
    for (CellIndex cell = 0; cell < sent.size(); ++cell) {
      P::template collide<collision>(sent[cell].data(), dynamics_.rates<double, double, kDirections>(),
                                     P::plain_medium(curve_.data()));
      for (int q = 0; q < kDirections; ++q) {
        if (const CellIndex to = neighbour(cell, q); to != kNoCell) state_[to][q] = sent[cell][q];
      }
    }
    sent_.resize(2 * boundary_.outlets);
    exchanged_.clear();
    for (std::size_t i = 0; i < boundary_.links.size(); ++i) {
      const auto [cell, behind, shares, q, wraps] = boundary_.links[i];
      const double b = shares.behind / double{kWholeShare};
      const double c = shares.back / double{kWholeShare};
      double returned = corrections_[i] + (1 - b - c) * sent[cell][q];
      if (behind != kNoCell) returned += b * sent[behind][q] + c * sent[cell][opposite(q)];
      if (i < boundary_.outlets) returned = 0, sent_[2 * i + step % 2] = sent[cell][q];
      const double source = i < boundary_.driven ? sources_[i].value + sources_[i].slope * (step + 0.5) : 0;
      if (i >= boundary_.outlets && i < boundary_.openings) {
        even_parts_[i] = 0.75 * even_parts_[i] + 0.25 * (sent[cell][q] + source / 2);
        returned = even_parts_[i] - source / 2;
      }
      returned += source;
      state_[cell][opposite(q)] = returned;
      exchanged_.push_back(sent[cell][q] + returned);
    }
  }

  std::mt19937 random_;
  Periodic periodic_;
  FlowDomain domain_;
  Dynamics dynamics_{.force = {1e-4, -2e-4, 3e-4}, .mass_source = 1e-4};
  Boundary boundary_;
  std::vector<LinkSource> sources_;
  std::vector<float> corrections_;
  std::vector<float> curve_;
  std::vector<Populations> state_;
  std::vector<Populations> start_;
  std::vector<CellState> watched_;
  std::vector<double> sent_;
  std::vector<double> even_parts_;
  std::vector<double> exchanged_;
};

template <Collision collision>
void check_everywhere() {
  unsigned seed = 0;
  for (const auto& [box, periodic] : std::vector<std::pair<Int3, Periodic>>{{{21, 14, 25}, {}},
                                                                            {{9, 31, 6}, {true, true, false}},
                                                                            {{12, 11, 1}, {false, false, true}},
                                                                            {{2, 3, 2}, {true, true, true}}}) {
    const BoundaryTrial<collision> trial(box, periodic, ++seed);
    for (const Precision precision : {Precision::float32, Precision::float64}) {
      for (const Target& target : targets(precision, collision)) {
        // OpenCL on a CPU takes seconds to compile each program.
        if (target.backend->device().is_gpu || target.backend == &cpu_backend() || precision == Precision::float32)
          trial.check(target);
      }
    }
  }
}

TEST_CASE("cut links in D3Q19 agree with a plain step") { check_everywhere<Collision::cumulant_d3q19>(); }
TEST_CASE("cut links in D3Q27 agree with a plain step") { check_everywhere<Collision::cumulant_d3q27>(); }

}  // namespace
}  // namespace pumice::test
