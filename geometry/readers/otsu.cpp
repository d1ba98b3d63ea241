// Otsu's threshold (1979): the split of the histogram that leaves the most variance between its two classes.
#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <mutex>

#include "geometry/readers/region.hpp"
#include "platform/errors.hpp"
#include "platform/team.hpp"

namespace pumice {
namespace {

struct Histogram {
  double low;  // where the first bin starts
  double width;
  std::vector<std::size_t> counts;
};

// This process's slab of the crop.
struct Voxels {
  std::optional<Region> region;  // absent if the slab is empty
  int first_plane;
  bool is_zyx;
  const Mask* left_out;

  // By the order in the file.
  [[nodiscard]] bool counts(int x, int y, int z) const {
    return left_out == nullptr || !left_out->fluid({is_zyx ? x : z, y, first_plane + (is_zyx ? z : x)});
  }
};

// Calls add(state, value) for each finite value that is not left out. Returns the few states that the threads used.
template <class T, class State, class Add>
std::vector<State> gather_values(const Voxels& voxels, const State& start, const Add& add) {
  std::vector<State> idle;
  if (!voxels.region) return idle;
  const Region& region = *voxels.region;
  std::mutex mutex;
  region.for_each_slice([&](int z, const Region::Slice& slice) {
    std::unique_lock lock(mutex);
    if (idle.empty()) idle.push_back(start);
    State state = std::move(idle.back());
    idle.pop_back();
    lock.unlock();
    for (int y = 0; y < region.size()[1]; ++y) {
      for (int x = 0; const T value : slice.row<T>(y)) {
        if (voxels.counts(x, y, z) && std::isfinite(value)) add(state, value);
        ++x;
      }
    }
    lock.lock();
    idle.push_back(std::move(state));
  });
  return idle;
}

// Integers of up to 16 bits get a bin each.
template <class T>
Histogram fine_histogram(const Voxels& voxels) {
  constexpr std::size_t kBins = sizeof(T) == 1 ? 256 : 65536;
  Histogram histogram{static_cast<double>(std::numeric_limits<T>::min()) - 0.5, 1, std::vector<std::size_t>(kBins)};
  if constexpr (sizeof(T) > 2) {
    using Range = std::pair<double, double>;
    const auto widen = [](Range& range, auto value) {
      range = {std::min(range.first, static_cast<double>(value)), std::max(range.second, static_cast<double>(value))};
    };
    Range whole{HUGE_VAL, -HUGE_VAL};
    for (const auto& [low, high] : gather_values<T>(voxels, whole, widen)) {
      whole = {std::min(whole.first, low), std::max(whole.second, high)};
    }
    whole = {team::least(whole.first), team::most(whole.second)};
    histogram.low = whole.first;
    histogram.width = whole.second / kBins - whole.first / kBins;
    if (!(histogram.width > 0)) return histogram;
  }
  const auto count = [&](std::vector<std::size_t>& counts, T value) {
    if constexpr (sizeof(T) > 2) {
      ++counts[static_cast<std::size_t>(
          std::min(kBins - 1.0, (static_cast<double>(value) - histogram.low) / histogram.width))];
    } else {
      ++counts[value - std::numeric_limits<T>::min()];
    }
  };
  for (const auto& counts : gather_values<T>(voxels, histogram.counts, count)) {
    std::ranges::transform(counts, histogram.counts, histogram.counts.begin(), std::plus());
  }
  team::combine(histogram.counts, team::Combine::sum);
  return histogram;
}

std::optional<OtsuSplit> best_split(const Histogram& histogram) {
  std::vector<std::pair<double, double>> bins;  // the place and the count of those that are not empty
  double total = 0;
  double sum = 0;
  for (double place = 0.5; const std::size_t count : histogram.counts) {
    if (count > 0) bins.emplace_back(place, static_cast<double>(count));
    total += static_cast<double>(count);
    sum += static_cast<double>(count) * place++;
  }
  if (bins.size() < 2) return std::nullopt;
  const double mean = sum / total;
  double spread = 0;
  for (const auto& [place, count] : bins) spread += count * (place - mean) * (place - mean);
  OtsuSplit best{};
  double below = 0;
  double moment = 0;  // of that class, about the mean of all
  for (std::size_t i = 0; i + 1 < bins.size(); ++i) {
    below += bins[i].second;
    moment += bins[i].second * (bins[i].first - mean);
    const double separation = moment * moment * total / (below * (total - below)) / spread;
    if (separation <= best.separation) continue;
    best = {histogram.low + histogram.width * (bins[i].first + bins[i + 1].first) / 2, separation};
  }
  return best;
}

}  // namespace

OtsuSplit otsu_split(Volume& volume, const Crop& crop, const Mask* left_out) {
  const VolumeInfo& info = volume.info();
  const Slab slab = own_slab(cropped_size(volume, crop)[kZ]);
  Voxels voxels{{}, slab.first, info.stored_order == IndexOrder::zyx, left_out};
  if (slab.count() > 0) voxels.region.emplace(volume, slab_of_crop(crop, slab));
  const std::optional<OtsuSplit> split =
      best_split(with_element_type(info.type, [&]<class T>(T) { return fine_histogram<T>(voxels); }));
  if (!split) {
    throw InputError(
        fmt::format("{}: Otsu's method needs two values or more, and finds only one. Give a label.", info.name));
  }
  return *split;
}

}  // namespace pumice
