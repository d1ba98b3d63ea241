// Inflow profiles against the exact flows in ducts.
#include "solver/flow/inflow_profile.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "tests/support/masks.hpp"
#include "tests/support/openings.hpp"

namespace pumice::test {
namespace {

using Complex = std::complex<double>;
constexpr double kPi = std::numbers::pi;
constexpr double kRadius = 2e-3;
constexpr double kArea = kPi * kRadius * kRadius;
const Plane kPlane;

Complex bessel_j(int order, Complex z) {
  Complex term = order == 0 ? 1 : z / 2.0;
  Complex sum = 0;
  for (int k = 1; k < 80; ++k) {
    sum += term;
    term *= -z * z / (4.0 * k * (k + order));
  }
  return sum;
}

// Womersley 1955: the speed over its mean, at a share of the radius.
Complex womersley(double alpha, double r) {
  const Complex lambda = std::polar(alpha, 0.75 * kPi);
  const Complex at_wall = bessel_j(0, lambda);
  return (at_wall - bessel_j(0, lambda * r)) / (at_wall - 2.0 * bessel_j(1, lambda) / lambda);
}

template <class Function>
Waveform over_one_second(const Function& value) {
  std::vector<double> times(600);
  std::vector<double> values(times.size());
  for (std::size_t i = 0; i < times.size(); ++i) times[i] = static_cast<double>(i) / 600;
  std::ranges::transform(times, values.begin(), value);
  return {times, values, 1};
}

std::vector<float> speeds_at(const InflowProfile& profile, double time_s, std::size_t points) {
  std::vector<float> speeds(points);
  profile.speeds(time_s, speeds);
  return speeds;
}

// The largest error of the developed profile for a unit flow, as a share of the peak.
template <class Exact>
double developed_error(const Opening& opening, double width, double height, const Exact& exact) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> share(-0.5, 0.5);
  std::vector<Vector3> points;
  std::vector<double> expected;
  for (int i = 0; i < 3000; ++i) {
    const double x = width * share(random);
    const double y = height * share(random);
    points.push_back(kPlane.at(x, y, width * share(random)));
    expected.push_back(exact(x, y));
  }
  const std::vector speeds = speeds_at({opening, points, ProfileKind::developed, Waveform(1), 1}, 0, points.size());
  double error = 0;
  for (std::size_t p = 0; p < points.size(); ++p) error = std::max(error, std::abs(speeds[p] - expected[p]));
  return error / std::ranges::max(expected);
}

TEST_CASE("a pulsing pipe has Womersley's profile, up to the wall") {
  std::vector<Vector3> points;
  std::vector<double> radii;
  for (int i = 0; i < 3000; ++i) {
    radii.push_back(std::pow(i / 3000.0, 0.3));
    points.push_back(kPlane.at(kRadius * radii[i] * std::cos(i), kRadius * radii[i] * std::sin(i)));
  }
  const Opening pipe = opening_of(kPlane, {circle(kRadius)}, kArea);
  const Waveform flow = over_one_second([](double t) { return kArea * std::cos(2 * kPi * t); });
  for (const auto& [alpha, tolerance] : {std::pair(4.0, 0.002), {10, 0.002}, {20, 0.01}}) {
    const InflowProfile profile(pipe, points, ProfileKind::womersley, flow, 2 * kPi * std::pow(kRadius / alpha, 2));
    const std::vector at_start = speeds_at(profile, 3, points.size());
    const std::vector at_quarter = speeds_at(profile, 3.25, points.size());
    double error = 0;
    double peak = 0;
    for (std::size_t p = 0; p < points.size(); ++p) {
      const Complex exact = womersley(alpha, radii[p]);
      error = std::max(error, std::abs(Complex(at_start[p], -at_quarter[p]) - exact));
      peak = std::max(peak, std::abs(exact));
    }
    CHECK(error / peak < tolerance);
  }
}

TEST_CASE("the mean and each harmonic take their own profile") {
  const Waveform flow = over_one_second([](double t) { return kArea * (0.5 + std::sin(2 * kPi * 4 * t)); });
  const std::vector points{kPlane.at(0, 0), kPlane.at(0.9 * kRadius, 0)};
  const InflowProfile profile(opening_of(kPlane, {circle(kRadius)}, kArea), points, ProfileKind::womersley, flow,
                              2 * kPi * std::pow(kRadius / 4, 2));
  const auto exact = [](double r) {
    return 1 - r * r + (womersley(8, r) * std::polar(1.0, 2 * kPi * 4 * 0.17)).imag();
  };
  CHECK(std::abs(speeds_at(profile, 0.17, 2)[0] - exact(0)) < 0.004);
  CHECK(std::abs(speeds_at(profile, 0.17, 2)[1] - exact(0.9)) < 0.004);
}

TEST_CASE("the flow through an L-shaped opening follows a square wave at every moment") {
  constexpr int kAcross = 200;
  const Opening opening = opening_of(kPlane, {{{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}}}, 3);
  std::vector<Vector3> points;
  for_each_voxel({kAcross, kAcross, 1}, [&](const Int3& at) {
    points.push_back(kPlane.at((at[kX] + 0.5) * 2 / kAcross, (at[kY] + 0.5) * 2 / kAcross));
  });
  const Waveform flow({0, 0.499, 0.5, 0.999}, {1, 1, -1, -1}, 1);
  for (const ProfileKind kind : {ProfileKind::plug, ProfileKind::developed, ProfileKind::womersley}) {
    const InflowProfile profile(opening, points, kind, flow, 0.1);
    for (const double time : {0.0, 0.2, 0.4993, 0.5, 0.502, 0.9}) {
      const std::vector speeds = speeds_at(profile, time, points.size());
      CHECK(std::abs(std::accumulate(speeds.begin(), speeds.end(), 0.0) * 4 / kAcross / kAcross - flow.at(time)) <
            0.003);
      CHECK(speeds.back() == 0);
    }
  }
}

TEST_CASE("rectangular ducts have Boussinesq's peak") {
  for (const auto& [aspect, mean, peak] :
       {std::array{1.0, 0.0351443, 0.0736714}, {0.5, 0.0571704, 0.1138718}, {0.1, 0.0780813, 0.125}}) {
    const Opening duct = opening_of(kPlane, {rectangle(1, 1 / aspect)}, 1 / aspect);
    const std::vector centre{kPlane.at(0, 0, 0)};
    const std::vector speeds = speeds_at({duct, centre, ProfileKind::developed, Waveform(duct.area_m2), 1}, 0, 1);
    CHECK(relative_error(speeds[0], peak / mean) < 0.002);
  }
}

TEST_CASE("a triangle, an annulus and two pipes have their exact developed profiles") {
  const double root3 = std::numbers::sqrt3;
  const Opening triangle = opening_of(kPlane, {{{-root3, -1}, {root3, -1}, {0, 2}}}, 3 * root3);
  CHECK(developed_error(triangle, 4, 4, [&](double x, double y) {
          const double product = (y + 1) * (2 - y - root3 * x) * (2 - y + root3 * x);
          return y > -1 && product > 0 ? product / (1.8 * 3 * root3) : 0;
        }) < 0.002);

  const double log_share = 0.75 / std::numbers::ln2;
  const double annulus_flow = kPi / 2 * (1 - 1.0 / 16 - 0.75 * log_share);
  CHECK(developed_error(opening_of(kPlane, {circle(1), circle(0.5)}, 0.75 * kPi), 2, 2, [&](double x, double y) {
          return std::max(0.0, 1 - x * x - y * y + log_share * std::log(std::hypot(x, y))) / annulus_flow;
        }) < 0.002);

  // Both have the same pressure gradient.
  const Opening pipes = opening_of(kPlane, {circle(1, -1), circle(0.5, 1)}, 1.25 * kPi);
  CHECK(developed_error(pipes, 4, 2, [](double x, double y) {
          const double parabola = std::max({0.0, 1 - (x + 1) * (x + 1) - y * y, 0.25 - (x - 1) * (x - 1) - y * y});
          return parabola / (kPi / 2 * (1 + 1.0 / 16));
        }) < 0.002);
}

TEST_CASE("periodic sides are free, and points beyond them count as inside") {
  for (const double width : {0.005, 1.0, 30.0}) {
    Opening slit = opening_of(kPlane, {rectangle(width, 1)}, width);
    slit.outline[1].is_wall = slit.outline[3].is_wall = false;
    CHECK(developed_error(slit, 2 * width, 1, [&](double, double y) { return 1.5 * (1 - 4 * y * y) / width; }) < 1e-4);

    slit.outline[0].is_wall = slit.outline[2].is_wall = false;
    CHECK(developed_error(slit, 2 * width, 2, [&](double, double) { return 1 / width; }) < 1e-6);
  }
}

}  // namespace
}  // namespace pumice::test
