// The value at the origin of a polynomial fitted to scattered samples, as a weight for each sample.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "geometry/space.hpp"

namespace pumice {

struct FitSample {
  Vector3 place;
  double weight;
};

// How many of the terms 1, x, y, z, zz, yy, yz, xx, xy, xz a polynomial takes.
inline constexpr int kQuadraticInZ = 5;
inline constexpr int kQuadraticInYZ = 7;
inline constexpr int kQuadratic = 10;

// Replaces each sample's weight in the fit with its weight in the result. Those add up to 1. A term is left out if the
// samples cannot tell it from the earlier ones, or if it would be extrapolated over many times their spread.
template <int terms>
void fit_at_origin(std::span<FitSample> samples) {
  constexpr double kLeastVariance = 1e-6;
  constexpr double kMostSpreads = 5;
  using Column = std::array<double, terms>;
  const auto terms_at = [](const FitSample& sample) {
    const auto [x, y, z] = std::array<double, 3>(sample.place);
    return std::array<double, kQuadratic>{1, x, y, z, z * z, y * y, y * z, x * x, x * y, x * z};
  };

  std::array<Column, terms> lower{};  // the normal equations, and then their Cholesky factor
  for (const FitSample& sample : samples) {
    const auto values = terms_at(sample);
#pragma GCC unroll 10
    for (int i = 0; i < terms; ++i) {
      for (int j = 0; j <= i; ++j) lower[i][j] += sample.weight * values[i] * values[j];
    }
  }

  const double total = lower[0][0];
  Column inverse_pivot{};  // 0 for a term that is left out
  Column solution{1};
  for (int i = 0; i < terms; ++i) {
    double pivot = lower[i][i];
    for (int j = 0; j < i; ++j) {
      for (int k = 0; k < j; ++k) lower[i][j] -= lower[i][k] * lower[j][k];
      lower[i][j] *= inverse_pivot[j];
      pivot -= lower[i][j] * lower[i][j];
      solution[i] -= lower[i][j] * solution[j];
    }
    if (pivot > total * std::max(kLeastVariance, solution[i] * solution[i] / (kMostSpreads * kMostSpreads))) {
      inverse_pivot[i] = 1 / std::sqrt(pivot);
    }
    solution[i] *= inverse_pivot[i];
  }
  for (int i = terms - 1; i >= 0; --i) {
    for (int j = i + 1; j < terms; ++j) solution[i] -= lower[j][i] * solution[j];
    solution[i] *= inverse_pivot[i];
  }

  for (FitSample& sample : samples) {
    const auto values = terms_at(sample);
    double factor = 0;
    for (int i = 0; i < terms; ++i) factor += solution[i] * values[i];
    sample.weight *= factor;
  }
}

}  // namespace pumice
