// The benchmark's baseline must do the same work as the product.
#include "solver/bench/plain_scheme.hpp"

#include <doctest/doctest.h>

#include "tests/support/domains.hpp"
#include "tests/support/masks.hpp"
#include "tests/support/targets.hpp"

namespace pumice::test {
namespace {

TEST_CASE("the plain scheme computes the same flow as the lattice") {
  const FlowDomain domain = whole_domain(noise_mask({14, 17, 11}, 0.7, 5));
  const Dynamics dynamics{0.9, 3.0 / 16, {1e-3, 0, 2e-3}};
  const auto lattice = cpu_backend().make_lattice(domain, {});
  lattice->fill({});
  lattice->advance(dynamics, 3);
  const std::vector<CellMoments> expected = sent_moments(*lattice, domain.cells);

  for (Backend* backend : backends()) {
    bench::PlainScheme plain(*backend, domain.cells);
    for (int step = 0; step < 6; ++step) plain.step(dynamics);
    std::vector<double> momentum(expected.size());
    for (int q = 0; q < kDirections; ++q) {
      std::ranges::transform(momentum, plain.sent(q), momentum.begin(),
                             [&](double sum, double f) { return sum + component(q, kZ) * f; });
    }
    INFO(name_of(*backend));
    CHECK(std::ranges::equal(momentum, expected,
                             [](double j, const CellMoments& m) { return std::abs(j - m.momentum[kZ]) < 1e-8; }));
  }
}

}  // namespace
}  // namespace pumice::test
