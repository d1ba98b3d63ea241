// Counts the labels of an image, or bins its greyscale.
#include <fmt/format.h>

#include <cmath>
#include <map>
#include <mutex>

#include "geometry/readers/image.hpp"
#include "geometry/readers/region.hpp"

namespace pumice {
namespace {

constexpr int kBins = 8;

template <class T>
struct Tally {
  std::map<T, std::size_t> labels;  // stops growing once it shows that the image is greyscale
  T low = std::numeric_limits<T>::max();
  T high = std::numeric_limits<T>::lowest();

  void add(std::span<const T> row) {
    if (labels.size() <= kMaxLabels && count_known(row)) return;
    for (const T value : row) {
      if (!std::isfinite(value)) continue;
      low = std::min(low, value);
      high = std::max(high, value);
      if (labels.size() <= kMaxLabels) ++labels[value];
    }
  }

  // The quick way, for a row that holds no new label.
  bool count_known(std::span<const T> row) {
    std::array<std::uint32_t, kMaxLabels> counts{};
    std::size_t total = 0;
    for (std::size_t i = 0; const auto& [label, voxels] : labels) {
      std::uint32_t count = 0;
      for (const T value : row) count += value == label ? 1 : 0;
      total += counts[i++] = count;
    }
    if (total < row.size()) return false;
    for (std::size_t i = 0; auto& [label, voxels] : labels) voxels += counts[i++];
    return true;
  }

  void merge(const Tally& other) {
    low = std::min(low, other.low);
    high = std::max(high, other.high);
    if (labels.size() > kMaxLabels) return;
    for (const auto& [label, voxels] : other.labels) labels[label] += voxels;
  }
};

template <class T>
std::vector<LabelCensus::Share> histogram(const Region& region, double low, double high) {
  const double width = high / kBins - low / kBins;
  std::vector<LabelCensus::Share> bins(kBins);
  for (int i = 0; i < kBins; ++i) bins[i] = {low + i * width, i + 1 < kBins ? low + (i + 1) * width : high, 0};
  std::mutex mutex;
  region.for_each_slice([&](int, const Region::Slice& slice) {
    std::array<std::size_t, kBins> counts{};
    for (int y = 0; y < region.size()[1]; ++y) {
      for (const T value : slice.row<T>(y)) {
        // Where the values differ by less than a double can tell, the quotient is NaN, and min gives the last bin.
        const double bin = std::min(kBins - 1.0, (static_cast<double>(value) - low) / width);
        if (std::isfinite(value)) ++counts[static_cast<int>(bin)];
      }
    }
    const std::scoped_lock lock(mutex);
    for (int i = 0; i < kBins; ++i) bins[i].voxels += counts[i];
  });
  return bins;
}

template <class T>
LabelCensus take_census(const Region& region) {
  Tally<T> total;
  std::mutex mutex;
  region.for_each_slice([&](int, const Region::Slice& slice) {
    Tally<T> tally;
    for (int y = 0; y < region.size()[1]; ++y) tally.add(slice.row<T>(y));
    const std::scoped_lock lock(mutex);
    total.merge(tally);
  });
  LabelCensus census{{}, total.labels.size() > kMaxLabels, voxel_count(region.size()), voxel_count(region.size())};
  if (census.greyscale) {
    census.shares = histogram<T>(region, static_cast<double>(total.low), static_cast<double>(total.high));
  } else {
    for (const auto& [label, voxels] : total.labels) {
      census.shares.push_back({static_cast<double>(label), static_cast<double>(label), voxels});
    }
  }
  for (const LabelCensus::Share& share : census.shares) census.not_finite -= share.voxels;
  return census;
}

}  // namespace

LabelCensus take_census(Volume& volume, const Crop& crop) {
  const Region region(volume, crop);
  return with_element_type(volume.info().type, [&]<class T>(T) { return take_census<T>(region); });
}

std::string describe(const LabelCensus& census) {
  const auto percent = [&](std::size_t voxels) {
    const double share = 100 * static_cast<double>(voxels) / static_cast<double>(census.voxels);
    return voxels > 0 && share < 0.05 ? "under 0.1%" : fmt::format("{:.1f}%", share);
  };
  // A label is printed so that typing it back selects it.
  const auto label = [](double value) {
    const auto single = static_cast<float>(value);
    return single == value && value != std::floor(value) ? fmt::format("{}", single) : fmt::format("{}", value);
  };
  std::vector<std::string> parts;
  for (const auto& [low, high, voxels] : census.shares) {
    const std::string values = census.greyscale ? fmt::format("{:.5g} to {:.5g}", low, high) : label(low);
    parts.push_back(fmt::format("{} ({})", values, percent(voxels)));
  }
  if (census.not_finite > 0) parts.push_back(fmt::format("NaN or infinite ({})", percent(census.not_finite)));
  if (!census.greyscale) return fmt::format("labels {}", fmt::join(parts, ", "));
  return fmt::format("greyscale from {:g} to {:g}: {}", census.shares.front().low, census.shares.back().high,
                     fmt::join(parts, ", "));
}

}  // namespace pumice
