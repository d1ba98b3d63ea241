// The representative-volume series: porosity and permeability of cubes of several sizes, cut from one sample.
#pragma once

#include "geometry/blocks.hpp"
#include "solver/studies/permeability.hpp"

namespace pumice {

inline constexpr int kSmallestSubVolume = 8;
// Fewer cubes say too little about their scatter to judge a size by.
inline constexpr std::size_t kFewestToJudge = 5;

struct SubVolumeOptions {
  bool wanted = false;
  std::vector<int> edges{};  // in voxels; from the sample's size if empty
  std::size_t count = 27;    // of each size, if so many fit
  double scatter = 0.1;      // what counts as representative
};

// From the smallest size up. Throws InputError if a size does not fit.
std::vector<Blocks> plan_sub_volumes(const Int3& box, const SubVolumeOptions& options);

// Porosity, then the permeability in voxels squared along each axis that was asked for.
using Properties = std::vector<double>;

struct SubVolume {
  Properties properties;
  bool converged;

  void keep(auto& archive) { archive(properties, converged); }
};

struct Spread {
  double mean;
  double deviation;  // the sample's standard deviation; not a number for a single value
  double least;
  double most;

  [[nodiscard]] double scatter() const { return deviation / mean; }
};

struct SubVolumeSize {
  Blocks blocks;
  std::vector<SubVolume> each{};  // in the order of the corners
  std::vector<Spread> spreads{};  // in the order of the properties

  [[nodiscard]] bool can_be_judged() const { return !blocks.overlap && each.size() >= kFewestToJudge; }
};

struct SubVolumeSeries {
  std::vector<SubVolumeSize> sizes{};
  double scatter = 0;
  // For each property, the first of the sizes from which on all that can be judged scatter less than that.
  std::vector<std::optional<std::size_t>> representative{};
  std::size_t not_converged = 0;  // cubes
  double solve_seconds = 0;
};

SubVolume sub_volume_of(double porosity, const PermeabilityResult& result);

// Fills in the spreads and the representative sizes.
SubVolumeSeries judge_series(std::vector<SubVolumeSize> sizes, double scatter);

// Every cube has sealed sides. on_progress(size, cube) is called after each pair of steps, and may throw to stop.
SubVolumeSeries measure_sub_volumes(Backend& backend, const PoreSpace& whole, const std::vector<Blocks>& plan,
                                    PermeabilityOptions options, double scatter,
                                    const std::function<void(std::size_t, std::size_t)>& on_progress = {},
                                    Checkpoints* checkpoints = nullptr);

}  // namespace pumice
