// A plain D3Q19 solver: Krueger and others (2017), The Lattice Boltzmann Method, with TRT and Guo's forcing.
#include "tests/support/reference_solver.hpp"

#include <algorithm>

#include "tests/support/masks.hpp"

namespace pumice::test {
namespace {

using Vector = std::array<double, 3>;

template <class A, class B>
double dot(const A& a, const B& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

double weight_of(const Int3& c) { return std::array{1.0 / 3, 1.0 / 18, 1.0 / 36}[static_cast<int>(dot(c, c))]; }

// The velocities run from (-1, -1, 0) to (1, 1, 0), so the list reversed gives their opposites.
int reverse_of(int i) { return 18 - i; }

}  // namespace

const std::array<Int3, 19> ReferenceSolver::kVelocities = [] {
  std::array<Int3, 19> velocities{};
  int count = 0;
  for (int i = 0; i < 27; ++i) {
    if (const Int3 c{i / 9 - 1, i / 3 % 3 - 1, i % 3 - 1}; dot(c, c) < 3) velocities[count++] = c;
  }
  return velocities;
}();

int ReferenceSolver::index_of(const Int3& velocity) {
  return static_cast<int>(std::ranges::find(kVelocities, velocity) - kVelocities.begin());
}

ReferenceSolver::ReferenceSolver(Mask mask, const Setup& setup)
    : mask_(std::move(mask)), setup_(setup), f_(voxel_count(mask_.size())) {}

std::size_t ReferenceSolver::index(const Int3& voxel) const {
  return (static_cast<std::size_t>(voxel[kZ]) * mask_.size()[kY] + voxel[kY]) * mask_.size()[kX] + voxel[kX];
}

ReferenceSolver::Cell ReferenceSolver::collided(const Cell& f) const {
  double rho = 0;
  Vector u{};
  for (int i = 0; i < 19; ++i) {
    rho += f[i];
    for (const Axis a : kAxes) u[a] += kVelocities[i][a] * f[i];
  }
  for (const Axis a : kAxes) u[a] += setup_.force[a] / 2;

  Cell excess{};
  Cell source{};
  for (int i = 0; i < 19; ++i) {
    const double w = weight_of(kVelocities[i]);
    const double cu = dot(kVelocities[i], u);
    const double cf = dot(kVelocities[i], setup_.force);
    excess[i] = f[i] - w * (rho + 3 * cu + (setup_.inertial ? 4.5 * cu * cu - 1.5 * dot(u, u) : 0));
    source[i] = w * (3 * cf + (setup_.inertial ? 9 * cu * cf - 3 * dot(u, setup_.force) : 0));
  }
  const double even = 1 / setup_.tau;
  const double odd = 1 / (0.5 + setup_.magic / (setup_.tau - 0.5));
  Cell g{};
  for (int i = 0; i < 19; ++i) {
    const int r = reverse_of(i);
    g[i] = f[i] - even * (excess[i] + excess[r]) / 2 - odd * (excess[i] - excess[r]) / 2 +
           (1 - even / 2) * (source[i] + source[r]) / 2 + (1 - odd / 2) * (source[i] - source[r]) / 2;
  }
  return g;
}

Int3 ReferenceSolver::image_in_box(Int3 anywhere) const {
  for (const Axis a : kAxes) {
    const int n = mask_.size()[a];
    if (setup_.periodic) anywhere[a] = (anywhere[a] + n) % n;
    if (setup_.pressure_axis == a) anywhere[a] = std::clamp(anywhere[a], 0, n - 1);
  }
  return anywhere;
}

bool ReferenceSolver::is_fluid(const Int3& anywhere) const {
  const Int3 voxel = image_in_box(anywhere);
  return std::ranges::all_of(kAxes, [&](Axis a) { return voxel[a] >= 0 && voxel[a] < mask_.size()[a]; }) &&
         mask_.fluid(voxel);
}

void ReferenceSolver::step() {
  std::vector<Cell> sent(f_.size());
  std::ranges::transform(f_, sent.begin(), [&](const Cell& f) { return collided(f); });
  for_each_voxel(mask_.size(), [&](const Int3& x) {
    if (!mask_.fluid(x)) return;
    for (int i = 0; i < 19; ++i) {
      Int3 c = kVelocities[i];
      const Int3 from{x[kX] - c[kX], x[kY] - c[kY], x[kZ] - c[kZ]};
      const bool has_path = dot(c, c) == 0 || std::ranges::any_of(kAxes, [&](Axis a) {
                              Int3 between = x;
                              between[a] -= c[a];
                              return c[a] != 0 && is_fluid(between);
                            });
      if (!is_fluid(from) || !has_path) {
        at(x)[i] = sent[index(x)][reverse_of(i)];
        continue;
      }
      const Int3 image = image_in_box(from);
      const bool mirrored = setup_.pressure_axis && image != from;
      if (mirrored) c[*setup_.pressure_axis] *= -1;
      at(x)[i] = mirrored ? -sent[index(image)][index_of(c)] : sent[index(image)][i];
    }
  });
}

}  // namespace pumice::test
