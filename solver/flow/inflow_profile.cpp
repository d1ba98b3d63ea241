// Flow along a duct, du/dt = g(t) + viscosity * laplacian(u), where the pressure gradient g keeps the flow as given.
// All harmonics are sought in one small Krylov space of the inverse Laplacian, which starts with the steady profile.
#include "solver/flow/inflow_profile.hpp"

#include <Eigen/SparseCholesky>
#include <algorithm>
#include <numeric>

#include "platform/errors.hpp"
#include "solver/flow/duct_grid.hpp"

namespace pumice {
namespace {

using Complex = std::complex<double>;
using Eigen::VectorXd;

constexpr std::size_t kShapes = 12;
constexpr int kHarmonics = 128;  // the higher ones take the profile of the last
constexpr int kSamplesPerCycle = 2048;
constexpr double kTurn = 2 * std::numbers::pi;

// Lanczos's basis: shapes on the grid in which the inverse Laplacian is a symmetric tridiagonal matrix T.
struct Basis {
  struct Member {
    VectorXd shape;
    double flow;
    double coupling;  // to the member before. For the first, its amplitude at a unit pressure gradient and viscosity.
    double diagonal = 0;
  };

  std::vector<Member> members;

  // The amplitudes that carry a unit flow, at an angular frequency w over the kinematic viscosity. They solve
  // (1 + i w T) a = (g, 0, 0, ...), as a continued fraction.
  [[nodiscard]] std::vector<Complex> response(double frequency) const {
    const Complex rate(0, frequency);
    std::vector<Complex> amplitudes(members.size(), 1);
    Complex tail = 0;
    for (std::size_t m = members.size() - 1; m > 0; --m) {
      amplitudes[m] = -rate * members[m].coupling / (1.0 + rate * (members[m].diagonal + tail));
      tail = members[m].coupling * amplitudes[m];
    }
    std::partial_sum(amplitudes.begin(), amplitudes.end(), amplitudes.begin(), std::multiplies{});
    Complex flow = 0;
    for (std::size_t m = 0; m < members.size(); ++m) flow += members[m].flow * amplitudes[m];
    for (Complex& amplitude : amplitudes) amplitude /= flow;
    return amplitudes;
  }
};

Basis find_basis(const DuctGrid& grid, std::size_t most) {
  const int nodes = static_cast<int>(grid.nodes().size());
  if (nodes == 0) throw InputError("An opening is too narrow for its length to be given a profile. Use a plug.");
  std::vector<Eigen::Triplet<double>> entries;
  for (const DuctGrid::Entry& entry : grid.stiffness()) entries.emplace_back(entry.row, entry.column, entry.value);
  Eigen::SparseMatrix<double> stiffness(nodes, nodes);
  stiffness.setFromTriplets(entries.begin(), entries.end());
  const Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> factors(stiffness);
  VectorXd mass(nodes);
  for (int n = 0; n < nodes; ++n) mass[n] = grid.nodes()[n].mass;

  const auto inner = [&](const VectorXd& a, const VectorXd& b) { return a.dot(mass.cwiseProduct(b)); };
  std::vector<Basis::Member> members;
  for (VectorXd next = factors.solve(mass); members.size() < most;) {
    const double before = next.norm();
    for (int pass = 0; pass < 2; ++pass) {
      for (const Basis::Member& member : members) next -= inner(member.shape, next) * member.shape;
    }
    if (next.norm() < 1e-8 * before) break;
    const double coupling = std::sqrt(inner(next, next));
    next /= coupling;
    members.push_back({next, grid.node_area_m2() * next.sum(), coupling});
    if (most == 1) break;
    next = factors.solve(VectorXd(mass.cwiseProduct(next)));
    members.back().diagonal = inner(members.back().shape, next);
  }
  return {std::move(members)};
}

// The waveform is the real part of the sum of coefficient[k] * exp(i k omega t).
std::vector<Complex> fourier_coefficients(const Waveform& waveform) {
  std::vector<Complex> coefficients(kHarmonics + 1);
  for (int sample = 0; sample < kSamplesPerCycle; ++sample) {
    const double phase = static_cast<double>(sample) / kSamplesPerCycle;
    const Complex turn = std::polar(1.0, -kTurn * phase);
    Complex term = 2 * waveform.at(phase * *waveform.period_s()) / kSamplesPerCycle;
    for (Complex& coefficient : coefficients) {
      coefficient += term;
      term *= turn;
    }
  }
  coefficients[0] = waveform.mean();
  return coefficients;
}

bool has_wall(const Opening& opening) { return std::ranges::any_of(opening.outline, &Opening::Edge::is_wall); }

// Absent for a point outside the outline. One on the bounding box, or beyond a periodic face, is moved just inside.
std::vector<std::optional<Outline::Point>> places_in(const Outline& outline, std::span<const Vector3> points_m) {
  constexpr double kMargin = 1e-6;
  std::array<bool, 2> wraps{};
  for (const Outline::Edge& edge : outline.edges()) {
    if (!edge.is_wall) wraps[edge.extent(0) < edge.extent(1) ? 0 : 1] = true;
  }
  std::vector<std::optional<Outline::Point>> places(points_m.size());
  for (std::size_t p = 0; p < points_m.size(); ++p) {
    Outline::Point place = outline.project(points_m[p]);
    for (const int axis : {0, 1}) {
      double share = (place[axis] - outline.low(axis)) / outline.width(axis);
      if (wraps[axis]) share -= std::floor(share);
      if (share > -kMargin && share < 1 + kMargin) share = std::clamp(share, kMargin, 1 - kMargin);
      place[axis] = outline.low(axis) + share * outline.width(axis);
    }
    if (outline.contains(place)) places[p] = place;
  }
  return places;
}

std::vector<float> values_at(std::span<const std::optional<DuctGrid::Location>> locations,
                             std::span<const DuctGrid::Taylor> derivatives) {
  std::vector<float> values(locations.size());
  for (std::size_t p = 0; p < values.size(); ++p) {
    if (!locations[p]) continue;
    const auto& [node, terms] = *locations[p];
    values[p] = static_cast<float>(std::inner_product(terms.begin(), terms.end(), derivatives[node].begin(), 0.0));
  }
  return values;
}

}  // namespace

InflowProfile::InflowProfile(const Opening& opening, std::span<const Vector3> points_m, ProfileKind kind,
                             const Waveform& flow_m3_s, double kinematic_viscosity_m2_s)
    : flow_m3_s_(flow_m3_s) {
  const Outline outline(opening);
  const std::vector places = places_in(outline, points_m);
  if (kind == ProfileKind::plug || !has_wall(opening)) {
    shapes_.push_back({std::vector<float>(places.size()), 1 / opening.area_m2});
    std::ranges::transform(places, shapes_[0].at_points.begin(), [](const auto& place) { return place ? 1.0F : 0.0F; });
    return;
  }

  const bool is_rectangle = std::ranges::all_of(opening.outline, &Opening::Edge::is_wall) &&
                            outline.width(0) * outline.width(1) < (1 + 1e-6) * opening.area_m2;
  if (kind == ProfileKind::parabolic && is_rectangle) {
    Shape& shape = shapes_.emplace_back(Shape{{}, 1 / opening.area_m2});
    for (const auto& place : places) {
      const auto parabola = [&](int axis) {
        const double share = ((*place)[axis] - outline.low(axis)) / outline.width(axis);
        return static_cast<float>(6 * share * (1 - share));
      };
      shape.at_points.push_back(place ? parabola(0) * parabola(1) : 0);
    }
    return;
  }

  const bool pulses = kind == ProfileKind::womersley && flow_m3_s.period_s();
  const DuctGrid grid(outline, opening.area_m2);
  const Basis basis = find_basis(grid, pulses ? kShapes : 1);
  std::vector<std::optional<DuctGrid::Location>> locations(places.size());
  std::ranges::transform(places, locations.begin(),
                         [&](const auto& place) { return place ? grid.locate(*place) : std::nullopt; });

  const double fundamental = pulses ? kTurn / *flow_m3_s.period_s() / kinematic_viscosity_m2_s : 0;
  const std::vector<Complex> fastest = basis.response(kHarmonics * fundamental);
  for (std::size_t m = 0; m < basis.members.size(); ++m) {
    const std::span shape(basis.members[m].shape.data(), grid.nodes().size());
    shapes_.push_back({values_at(locations, grid.derivatives(shape)), fastest[m].real()});
  }
  if (!pulses) return;
  const std::vector<Complex> coefficients = fourier_coefficients(flow_m3_s);
  for (int k = 0; k <= kHarmonics; ++k) {
    const std::vector<Complex> amplitudes = basis.response(k * fundamental);
    for (std::size_t m = 0; m < shapes_.size(); ++m) {
      shapes_[m].harmonics.push_back(coefficients[k] * (amplitudes[m] - shapes_[m].per_flow));
    }
  }
}

void InflowProfile::speeds(double time_s, std::span<float> speeds_m_s) const {
  const double flow = flow_m3_s_.at(time_s);
  const Complex turn = std::polar(1.0, kTurn * time_s / flow_m3_s_.period_s().value_or(1));
  std::ranges::fill(speeds_m_s, 0.0F);
  for (const Shape& shape : shapes_) {
    Complex sum = 0;
    for (std::size_t k = shape.harmonics.size(); k-- > 0;) sum = sum * turn + shape.harmonics[k];
    const auto amplitude = static_cast<float>(shape.per_flow * flow + sum.real());
    for (std::size_t p = 0; p < shape.at_points.size(); ++p) speeds_m_s[p] += amplitude * shape.at_points[p];
  }
}

}  // namespace pumice
