// Tables, as waveforms and as lists of spheres.
#include "geometry/readers/sphere_list.hpp"
#include "solver/flow/waveform.hpp"
#include "tests/fuzz/input.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace pumice;
  return fuzz::with_file(data, size, [&](const std::filesystem::path& path) {
    const std::optional<double> given = size % 4 == 0 ? std::optional(1.0) : std::nullopt;
    fuzz::parse_or_refuse([&] {
      const Waveform waveform = read_waveform(path, {.period_s = given}).waveform;
      fuzz::require(waveform.period_s().value_or(1) > 0 && std::isfinite(waveform.period_s().value_or(1)));
      fuzz::require(std::isfinite(waveform.mean()) && std::isfinite(waveform.at(0.3)));
    });
    for (const Sphere& sphere : read_spheres({.path = path, .unit_m = 1e-3, .radius_m = given}).spheres) {
      fuzz::require(sphere.radius > 0 && std::isfinite(sphere.radius + length(sphere.centre)));
    }
  });
}
