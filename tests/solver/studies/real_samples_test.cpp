// Real scans against an independent lattice Boltzmann solver, and against Mosser, Dubrule and Blunt (2017).
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <fstream>
#include <iterator>
#include <sstream>

#include "geometry/readers/image.hpp"
#include "geometry/shapes.hpp"
#include "tests/solver/studies/study.hpp"
#include "tests/support/files.hpp"

namespace pumice::test {
namespace {

bool skip_long() { return data_missing() || !long_tests_wanted(); }

Mask read(const char* name, const FluidValue& fluid, std::optional<Int3> size = {}) {
  return read_mask(*open_volume({.path = data_folder() / "porous" / name, .size = size}), fluid);
}

Mask berea() { return read("berea_400.tif.zip", {{0}}); }

// `expected` is in voxels squared, for x, y and z in turn, and may stop short.
void check_sample(const Mask& mask, const std::vector<double>& expected, std::int64_t most_steps,
                  Backend& backend = fastest_backend()) {
  const PermeabilityOptions options{.axes = {kAxes.begin(), kAxes.begin() + std::ssize(expected)}};
  for (const AxisResult& result :
       measure_permeability(backend, PoreSpace(mask, Boundaries::sealed, Ordering::morton), options).axes) {
    MESSAGE(fmt::format("{} along {}: {:.6g} in {} steps", name_of(backend), axis_name(result.axis),
                        result.permeability_voxel2, result.steps));
    CHECK(result.converged);
    CHECK(relative_error(result.permeability_voxel2, expected[result.axis]) < 1e-3);
    CHECK(result.steps <= most_steps);
  }
}

// Every `stride`-th of the 27 blocks of 128^3.
void check_blocks(int stride) {
  const Mask whole = berea();
  std::ifstream table(data_folder() / "porous/berea_blocks.csv");
  std::string line;
  std::getline(table, line);
  int blocks = 0;
  double worst_permeability = 0;
  double worst_factor = 0;
  while (std::getline(table, line)) {
    if (blocks++ % stride != 0) continue;
    std::ranges::replace(line, ',', ' ');
    std::istringstream words(line);
    const std::vector<double> row{std::istream_iterator<double>(words), {}};
    const Mask block = mask_of({128, 128, 128}, [&](Int3 voxel) {
      for (const Axis a : kAxes) voxel[a] += static_cast<int>(row.at(1 + a));
      return whole.fluid(voxel);
    });
    const PoreSpace pores(block, Boundaries::sealed, Ordering::morton);
    for (const AxisResult& result : measure_permeability(fastest_backend(), pores, {.formation_factor = true}).axes) {
      worst_permeability =
          std::max(worst_permeability, relative_error(result.permeability_voxel2, row.at(5 + result.axis)));
      worst_factor =
          std::max(worst_factor, relative_error(result.diffusion.value().formation_factor, row.at(11 + result.axis)));
    }
  }
  MESSAGE("worst permeability ", worst_permeability, ", worst formation factor ", worst_factor);
  CHECK(blocks == 27);
  CHECK(worst_permeability < 2e-3);
  CHECK(worst_factor < 5e-3);
}

TEST_CASE("Berea block 6" * doctest::skip(data_missing())) {
  check_sample(read("berea_block6_128.mhd", {{0}}), {0.08080, 0.06167, 0.018431}, 200);
}

TEST_CASE("FiberForm" * doctest::skip(data_missing())) {
  check_sample(read("fiberform_100_grey.tif", {.below = 90}), {16.851, 75.749, 63.69}, 400);
}

TEST_CASE("the whole Berea scan along x" * doctest::skip(data_missing())) { check_sample(berea(), {0.064872}, 130); }

TEST_CASE("three Berea blocks, with their formation factors" * doctest::skip(data_missing())) { check_blocks(13); }

TEST_CASE("all 27 Berea blocks, with their formation factors" * doctest::skip(skip_long())) { check_blocks(1); }

TEST_CASE("the whole Berea scan on the CPU and on every GPU back end" * doctest::skip(skip_long())) {
  for (Backend* backend : backends()) {
    if (backend == &cpu_backend() || backend->device().is_gpu)
      check_sample(berea(), {0.064872, 0.062511, 0.057682}, 130, *backend);
  }
}

TEST_CASE("Ketton" * doctest::skip(skip_long())) {
  check_sample(read("ketton_512.raw.tar.gz", {{255}}, Int3{512, 512, 512}), {0.19799, 0.20569, 0.14370}, 280);
}

TEST_CASE("a pack of 800^3 takes the steps of one of 400^3" * doctest::skip(!long_tests_wanted())) {
  const auto steps = [](int edge) {
    return static_cast<double>(along(kZ, random_pack({edge, edge, edge}, 12, 0.2, 1), Boundaries::sealed).steps);
  };
  const double small = steps(400);
  const double large = steps(800);
  MESSAGE(small, " and ", large, " steps");
  CHECK(relative_error(large, small) <= 0.15);
}

}  // namespace
}  // namespace pumice::test
