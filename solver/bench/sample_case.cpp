// The case that the benchmark runs.
#include "solver/bench/sample_case.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "platform/errors.hpp"
#include "platform/threads.hpp"
#include "solver/run/permeability/sample.hpp"

namespace pumice::bench {
namespace {

std::filesystem::path finish_file(std::ofstream& out, const std::filesystem::path& file) {
  if (!out.flush())
    throw ResourceError(fmt::format("Cannot write {}. Set TMPDIR to a folder with room.", file.string()));
  return file;
}

std::filesystem::path write_case(const std::filesystem::path& file, std::string_view text) {
  std::ofstream out(file);
  out << "study: permeability\n" << text;
  return finish_file(out, file);
}

void write_raw(const std::filesystem::path& file, const Mask& mask) {
  const Int3& size = mask.size();
  std::ofstream out(file, std::ios::binary);
  std::string slice(voxel_count({size[kX], size[kY], 1}), 0);
  for (int z = 0; z < size[kZ]; ++z) {
    parallel_for(size[kY], 64, [&](std::size_t y) {
      for (int x = 0; x < size[kX]; ++x) slice[y * size[kX] + x] = mask.fluid({x, static_cast<int>(y), z}) ? 1 : 0;
    });
    out << slice;
  }
  finish_file(out, file);
}

}  // namespace

std::filesystem::path write_default_case(const std::filesystem::path& folder, const DeviceInfo& device) {
  return write_case(
      folder / "random_pack.yaml",
      fmt::format("geometry:\n"
                  "  generate: {{shape: random_pack, size: [{0}, {0}, {0}], diameter: 120 um, porosity: 20 %}}\n"
                  "  voxel_size: 5 um\n"
                  "permeability: {{axes: [z]}}\n",
                  device.is_gpu ? 400 : 256));
}

std::filesystem::path write_mirrored_case(const std::filesystem::path& folder, const std::filesystem::path& case_file,
                                          std::span<const std::string> settings, int edge) {
  const Case input = read_case(case_file, settings);
  const Sample sample = load_sample(input);
  write_raw(folder / "mirrored.raw", mirrored(sample.mask, {edge, edge, edge}));
  std::vector<const char*> axes(input.permeability.axes.size());
  std::ranges::transform(input.permeability.axes, axes.begin(), axis_name);
  return write_case(
      folder / fmt::format("{}_mirrored_to_{}.yaml", case_file.stem().string(), edge),
      fmt::format(
          "geometry: {{image: mirrored.raw, size: [{0}, {0}, {0}], type: uint8, fluid_value: 1, voxel_size: {1} m}}\n"
          "permeability: {{axes: [{2}], boundaries: {3}}}\n",
          edge, sample.placement.voxel_size_m, fmt::join(axes, ", "),
          input.boundaries == Boundaries::sealed ? "sealed" : "periodic"));
}

Axis first_open_axis(const PoreSpace& pores, std::span<const Axis> axes) {
  const auto axis = std::ranges::find_if(axes, [&](Axis a) { return pores.connected_count(a) > 0; });
  if (axis == axes.end()) throw InputError("The sample has no flow to time: no pores cross it.");
  return *axis;
}

}  // namespace pumice::bench
