// Measures a flow on its device, from the states of its cells.
#include "solver/flow/gauges.hpp"

#include <fmt/format.h>

#include "platform/errors.hpp"
#include "solver/sampling/stencils.hpp"

namespace pumice {
namespace {

// The same bytes, as the kernels' type.
template <class To, class From>
std::span<To> viewed_as(std::span<From> values) {
  return {reinterpret_cast<To*>(values.data()), values.size_bytes() / sizeof(To)};
}

void append_terms(const Stencils& stencils, std::size_t first_key, std::vector<kernels::KeyedTerm>& terms) {
  for (std::size_t row = 0; row < stencils.size(); ++row) {
    for (u32 t = stencils.first[row]; t < stencils.first[row + 1]; ++t) {
      terms.push_back({stencils.terms[t].cell, stencils.terms[t].weight, static_cast<u32>(first_key + row)});
    }
  }
}

}  // namespace

Gauges::Gauges(Backend& backend, const FlowRegion& region, const FlowSetup& setup, const Walls& walls)
    : backend_(backend),
      cells_(region.cells()),
      halo_(backend, cells_.cell_halo(), sizeof(CellState)),
      walls_(walls),
      openings_(region.openings.size()),
      probes_(setup.probes_m.size()),
      states_(backend, cells_.held_count()),
      extremes_(backend, 1),
      keyed_sums_(backend, 4 * (region.walls.size() + openings_ + probes_)) {
  std::vector<kernels::KeyedTerm> terms;
  append_terms(section_stencils(region), region.walls.size(), terms);
  const Stencils probes = point_stencils(region, setup.probes_m);
  const std::vector<u8> is_found = probes.found_rows();
  for (std::size_t i = 0; i < probes_; ++i) {
    if (is_found[i] != 0) continue;
    throw InputError(fmt::format("The probe at ({:g}) m lies outside the fluid. Move it inside.",
                                 fmt::join(setup.probes_m[i], ", ")));
  }
  append_terms(probes, region.walls.size() + openings_, terms);
  keyed_terms_ = Buffer<kernels::KeyedTerm>(backend, terms);

  const Stencils wall = wall_stencils(region);
  for (std::size_t point = 0; const u8 is_found_anywhere : wall.found_rows()) {
    const bool is_here = is_found_anywhere != 0 ? wall.first[point] < wall.first[point + 1] : team::leads();
    has_point_.push_back(is_here ? 1 : 0);
    ++point;
  }
  first_wall_term_ = Buffer<u32>(backend, wall.first);
  wall_terms_ = Buffer<kernels::WallTerm>(backend, viewed_as<const kernels::WallTerm>(std::span(wall.terms)));
  std::vector<float> normals;
  for (const Vector3& area : point_area_vectors(region.surface)) {
    for (const double along : length(area) > 0 ? normalised(area) : area) normals.push_back(static_cast<float>(along));
  }
  normals_ = Buffer<float>(backend, normals);
}

LatticeHealth Gauges::measure(const Buffer<float>& exchanged, const LatticeUnits& units, FlowSample& sample) {
  halo_.refresh(states_);
  extremes_.clear();
  keyed_sums_.clear();
  const auto mass_and_energy = backend_.sum(kernels::sum_mass_and_energy, cells_.count(), states_, extremes_);
  const auto dissipation = backend_.sum(kernels::sum_dissipation, cells_.count(), states_);
  backend_.run(kernels::sum_keyed_terms, divide_up(keyed_terms_.size(), kernels::kTermsPerItem), keyed_terms_,
               keyed_terms_.size(), states_, keyed_sums_);
  backend_.run(kernels::sum_wall_forces, divide_up(walls_.links.size(), kernels::kTermsPerItem), walls_.links,
               walls_.links.size(), exchanged, walls_.by_direction, keyed_sums_);
  std::vector<i64> sums(keyed_sums_.size());
  keyed_sums_.read(sums);
  kernels::Extremes extremes{};
  extremes_.read(std::span(&extremes, 1));
  team::combine(sums, team::Combine::sum);
  const auto [speed_squared, most_density, minus_density] =
      team::most(std::array{extremes.speed_squared_and_cell >> 32, extremes.density, extremes.minus_density});
  const bool has_fastest = cells_.count() > 0 && extremes.speed_squared_and_cell >> 32 == speed_squared;
  const std::uint64_t fastest_cell =
      team::most(has_fastest ? cells_.count_before() + static_cast<u32>(extremes.speed_squared_and_cell) : 0);
  const auto [mass, energy] = mass_and_energy();

  const auto value = [](i64 fixed) { return static_cast<double>(fixed) / FIXED_POINT_ONE; };
  const auto vector = [&](std::size_t key) {
    return Vector3{{value(sums[4 * key]), value(sums[4 * key + 1]), value(sums[4 * key + 2])}};
  };
  const auto pressure_pa = [&](std::size_t key) { return value(sums[4 * key + 3]) / 3 * units.stress(); };
  std::size_t key = 0;
  sample.wall_forces_n.resize(walls_.areas_m2.size());
  sample.openings.resize(openings_);
  sample.probes.resize(probes_);
  for (Vector3& force : sample.wall_forces_n) force = units.force() * vector(key++);
  for (auto& opening : sample.openings) opening.pressure_pa = pressure_pa(key++);
  for (auto& probe : sample.probes) {
    probe = {units.speed() * vector(key), pressure_pa(key)};
    ++key;
  }
  const double peak_speed = std::sqrt(std::bit_cast<float>(static_cast<u32>(speed_squared)));
  sample.kinetic_energy_j = energy / 2 * units.stress() * units.volume();
  sample.dissipation_w = dissipation()[0] * units.stress() * units.flow();
  sample.peak_speed_m_s = peak_speed * units.speed();
  return {mass, peak_speed, fastest_cell, value(most_density) + value(minus_density) - 2};
}

void Gauges::add_pressure(double offset_pa, FlowSample& sample) const {
  for (auto& opening : sample.openings) {
    opening.pressure_pa += offset_pa;
    if (std::abs(opening.pressure_pa) < 1e-12 * std::abs(offset_pa)) opening.pressure_pa = 0;  // an outlet at 0 Pa
  }
  for (auto& probe : sample.probes) probe.pressure_pa += offset_pa;
  for (std::size_t wall = 0; wall < walls_.areas_m2.size(); ++wall)
    sample.wall_forces_n[wall] += offset_pa * walls_.areas_m2[wall];
}

FrameSums Gauges::make_sums(bool with_cells) const {
  const std::size_t points = normals_.size() / 3;
  return {{backend_, with_cells ? sizeof(FlowCell) / sizeof(float) * cells_.count() : 0},
          {backend_, sizeof(WallFlow) / sizeof(float) * points},
          {backend_, points},
          has_point_};
}

void Gauges::blend(FrameSums& sums, double share, const LatticeUnits& units, double offset_pa) {
  const kernels::ToSi to{static_cast<float>(units.speed()), static_cast<float>(1 / units.time_s),
                         static_cast<float>(units.stress()), static_cast<float>(offset_pa)};
  if (sums.cells.size() > 0) backend_.run(kernels::blend_cell_flow, cells_.count(), states_, to, share, sums.cells);
  backend_.run(kernels::blend_wall_flow, sums.wall_magnitude.size(), states_, first_wall_term_, wall_terms_, normals_,
               to, share, sums.wall, sums.wall_magnitude);
}

std::array<double, 2> Gauges::change_m_s(const LatticeUnits& units) {
  if (kept_velocity_.size() == 0) {
    kept_velocity_ = Buffer<float>(backend_, 3 * cells_.count());
    kept_velocity_.clear();
  }
  const auto [change, size] =
      backend_.sum(kernels::compare_and_keep_velocity, cells_.count(), states_, units.speed(), kept_velocity_)();
  const auto cells = static_cast<double>(cells_.total_count());
  return {std::sqrt(change / cells), std::sqrt(size / cells)};
}

void FrameSums::share_wall() {
  if (team::size() == 1) return;
  for (Buffer<float>* buffer : {&wall, &wall_magnitude}) {
    std::vector<float> values(buffer->size());
    buffer->read(values);
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (has_point[i / (values.size() / has_point.size())] == 0) values[i] = 0;
    }
    buffer->write(team::sum(std::move(values)));
  }
}

FlowFrame fetch_frame(FrameSums& sums, double time_s) {
  sums.share_wall();
  FlowFrame frame{time_s, HostArray<FlowCell>(sums.cells.bytes() / sizeof(FlowCell)),
                  HostArray<WallFlow>(sums.wall_magnitude.size())};
  sums.cells.read(viewed_as<float>(std::span(frame.cells)));
  sums.wall.read(viewed_as<float>(std::span(frame.wall)));
  return frame;
}

}  // namespace pumice
