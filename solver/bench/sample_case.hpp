// The case that the benchmark runs.
#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "backends/device.hpp"
#include "geometry/pore_space.hpp"

namespace pumice::bench {

// A random pack that is large enough to fill the device, yet quick.
std::filesystem::path write_default_case(const std::filesystem::path& folder, const DeviceInfo& device);

// A case's sample, mirrored out to a cube and saved as a raw file, with the same study.
std::filesystem::path write_mirrored_case(const std::filesystem::path& folder, const std::filesystem::path& case_file,
                                          std::span<const std::string> settings, int edge);

// The first of these axes along which there is a flow to time. Throws InputError if there is none.
Axis first_open_axis(const PoreSpace& pores, std::span<const Axis> axes);

}  // namespace pumice::bench
