// Velocity and pressure from the lattice, and how far they are from steady.
#include "solver/steady/field_sampling.hpp"

#include <cmath>
#include <numeric>
#include <random>

#include "platform/stratified_sample.hpp"
#include "platform/threads.hpp"

namespace pumice {
namespace {

constexpr std::size_t kPiecesPerTask = 2048;
constexpr std::size_t kCellsPerTask = 65536;

// With the part of the pressure that the density carries. `moments` is scratch.
template <class Real>
void read_flow(const CreepingFlow& flow, std::span<const CellIndex> cells, HostArray<CellMoments>& moments,
               std::span<CellFlow<Real>> field) {
  moments.resize(cells.size());
  flow.read_mean_moments(cells, moments);
  const double velocity_scale = flow.dynamics().viscosity() / CreepingFlow::kForce;
  parallel_for(cells.size(), kCellsPerTask, [&](std::size_t i) {
    for (const Axis a : kAxes) field[i].velocity[a] = static_cast<Real>(velocity_scale * moments[i].momentum[a]);
    field[i].pressure = static_cast<Real>(moments[i].density / (3 * CreepingFlow::kForce));
  });
}

// Adds the force's share of the pressure. In a periodic box only the gradient is known, so each path's own part of the
// pressure is given a mean of 0.
template <class Real>
void complete_pressure(const FlowProblem& problem, std::span<CellFlow<Real>> field) {
  const std::span pieces = problem.cells().pieces();
  const Labels& paths = problem.domain().paths;
  std::vector<double> offset(paths.count);
  if (problem.boundaries() == Boundaries::periodic) {
    const std::vector<double> volume = problem.domain().path_volumes();
    for (std::size_t p = 0; p < pieces.size(); ++p) {
      for (const auto& cell : field.subspan(pieces[p].first_cell, pieces[p].cell_count()))
        offset[paths.of_node[p]] += cell.pressure;
    }
    team::combine(offset, team::Combine::sum);
    for (std::size_t path = 0; path < paths.count; ++path) offset[path] /= volume[path];
  }
  const Axis axis = problem.axis();
  parallel_for(pieces.size(), kPiecesPerTask, [&](std::size_t p) {
    const double at_first_centre = problem.cells().box()[axis] - 0.5 - offset[paths.of_node[p]];
    for_each_cell(pieces[p], [&](CellIndex cell, const Int3& voxel) {
      field[cell].pressure += static_cast<Real>(at_first_centre - voxel[axis]);
    });
  });
}

template <class Real>
HostArray<CellFlow<Real>> read_field_as(const CreepingFlow& flow) {
  HostArray<CellFlow<Real>> field(flow.problem().cells().count());
  HostArray<CellIndex> cells;
  HostArray<CellMoments> moments;
  const std::size_t most = team::most(field.size());
  const std::size_t at_once = std::max(most / 16, 4 * kCellsPerTask);
  for (std::size_t first = 0, turns = divide_up(most, at_once); turns-- > 0; first += cells.size()) {
    cells.resize(std::min(at_once, field.size() - first));
    parallel_for(cells.size(), kCellsPerTask, [&](std::size_t i) { cells[i] = static_cast<CellIndex>(first + i); });
    read_flow(flow, cells, moments, std::span(field).subspan(first));
  }
  complete_pressure<Real>(flow.problem(), field);
  return field;
}

// If changes shrink by a constant factor, this much is still to come after the `last`. The margins are empirical.
// The least share allows for a slow decay that a fast one has only just uncovered.
double remaining_change(double before, double last) {
  const double factor = last < 0.9 * before ? last / before : 0.9;
  return last * std::max(1.2, 2 * factor / (1 - factor));
}

}  // namespace

FlowField read_field(const CreepingFlow& flow) {
  if (flow.precision() == Precision::float64) return read_field_as<double>(flow);
  return read_field_as<float>(flow);
}

double flux_error(const Cells& cells, const FlowField& field, Axis axis) {
  const std::span pieces = cells.pieces();
  const std::size_t per_task = pieces.size() / 64 + 1;
  std::vector<std::vector<double>> shares(64, std::vector<double>(cells.box()[axis]));
  std::visit(
      [&](const auto& values) {
        parallel_for(pieces.size(), per_task, [&](std::size_t p) {
          std::vector<double>& flux = shares[p / per_task];
          for_each_cell(pieces[p],
                        [&](CellIndex cell, const Int3& voxel) { flux[voxel[axis]] += values[cell].velocity[axis]; });
        });
      },
      field);
  std::vector<double> flux(cells.box()[axis]);
  for (const auto& share : shares) std::ranges::transform(flux, share, flux.begin(), std::plus());
  team::combine(flux, team::Combine::sum);
  const double mean = std::reduce(flux.begin(), flux.end()) / static_cast<double>(flux.size());
  const auto [least, most] = std::ranges::minmax(flux);
  return std::max(most - mean, mean - least) / std::abs(mean);
}

FieldSettling::FieldSettling(const Cells& cells) {
  const std::size_t total = cells.total_count();
  for (const std::size_t cell :
       stratified_sample<std::size_t>(total, std::clamp<std::size_t>(total / 64, 8192, 32768), std::mt19937(1))) {
    if (cell - cells.count_before() < cells.count())
      sample_.push_back(static_cast<CellIndex>(cell - cells.count_before()));
  }
}

void FieldSettling::look(const CreepingFlow& flow) {
  // Changes are taken over this many looks, which is a sixth of the steps.
  constexpr std::size_t kSpan = 2;
  next_look_ = flow.steps() + std::max<std::int64_t>(2, flow.steps() / 11);
  HostArray<CellMoments> moments;
  Snapshot own(sample_.size());
  read_flow(flow, sample_, moments, std::span(own));
  snapshots_.push_back(team::joined(own));
  if (snapshots_.size() <= 2 * kSpan) return;

  const auto change = [&](const Snapshot& from, const Snapshot& to) {
    double velocity = 0;
    double speed = 0;
    double pressure = 0;
    double shift = 0;
    for (std::size_t i = 0; i < to.size(); ++i) {
      for (const Axis a : kAxes) {
        velocity += std::pow(to[i].velocity[a] - from[i].velocity[a], 2);
        speed += std::pow(to[i].velocity[a], 2);
      }
      pressure += std::pow(to[i].pressure - from[i].pressure, 2) / static_cast<double>(to.size());
      shift += (to[i].pressure - from[i].pressure) / static_cast<double>(to.size());
    }
    const FlowProblem& problem = flow.problem();
    if (problem.boundaries() == Boundaries::periodic) pressure = std::max(0.0, pressure - shift * shift);
    return Errors{speed > 0 ? std::sqrt(velocity / speed) : 1,
                  std::sqrt(pressure) / problem.cells().box()[problem.axis()]};
  };
  const Errors before = change(snapshots_[0], snapshots_[kSpan]);
  const Errors last = change(snapshots_[kSpan], snapshots_[2 * kSpan]);
  errors_ = {remaining_change(before.velocity, last.velocity), remaining_change(before.pressure, last.pressure)};
  snapshots_.erase(snapshots_.begin());
}

}  // namespace pumice
