// Turns an image's values into the mask of its fluid.
#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <limits>

#include "geometry/readers/image.hpp"
#include "geometry/readers/region.hpp"
#include "platform/errors.hpp"
#include "platform/threads.hpp"

namespace pumice {
namespace {

template <class T>
struct Interval {
  T low;  // both ends belong to it
  T high;
};

// Floats are compared in their own precision, so that 0.1 means the 0.1 that the file holds.
template <class T>
std::vector<Interval<T>> fluid_intervals(const FluidValue& fluid) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  std::vector<Interval<T>> intervals;
  const auto add = [&](long double low, long double high) {
    if constexpr (std::is_integral_v<T>) {
      low = std::max<long double>(std::ceil(low), std::numeric_limits<T>::min());
      high = std::min<long double>(std::floor(high), std::numeric_limits<T>::max());
    }
    if (low <= high) intervals.push_back({static_cast<T>(low), static_cast<T>(high)});
  };
  const auto just_past = [](std::optional<double> bound, double towards) -> long double {
    using Real = std::conditional_t<std::is_integral_v<T>, long double, T>;
    return bound ? std::nextafter(static_cast<Real>(*bound), static_cast<Real>(towards)) : -towards;
  };
  for (const double label : fluid.labels) add(label, label);
  if (fluid.above || fluid.below) add(just_past(fluid.above, kInfinity), just_past(fluid.below, -kInfinity));
  return intervals;
}

// One byte of 0 or 1 for each value, which compilers vectorise on every processor.
template <class T>
void flag_values(std::span<const T> values, Interval<T> interval, std::uint8_t* __restrict flags) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    flags[i] =
        static_cast<std::uint8_t>(values[i] >= interval.low) & static_cast<std::uint8_t>(values[i] <= interval.high);
  }
}

// The product moves the low bit of each of eight bytes into the top byte.
void add_flags(const std::uint8_t* flags, std::span<std::uint64_t> words) {
  static_assert(std::endian::native == std::endian::little);
  for (std::uint64_t& word : words) {
    std::array<std::uint64_t, 8> groups{};
    std::memcpy(groups.data(), flags, sizeof(groups));
    flags += sizeof(groups);
    for (int i = 0; i < 8; ++i) word |= groups[i] * 0x0102040810204080 >> 56 << (8 * i);
  }
}

// The place of the first NaN, or -1.
template <class T>
int find_nan(std::span<const T> values) {
  if constexpr (std::is_floating_point_v<T>) {
    const auto is_nan = [](T value) { return std::isnan(value); };
    int any = 0;
    for (const T value : values) any |= static_cast<int>(is_nan(value));
    if (any != 0) return static_cast<int>(std::ranges::find_if(values, is_nan) - values.begin());
  }
  return -1;
}

template <class T>
Mask threshold(const Region& region, const FluidValue& fluid) {
  const std::vector<Interval<T>> intervals = fluid_intervals<T>(fluid);
  Mask mask(region.size());
  region.for_each_slice([&](int z, const Region::Slice& slice) {
    std::vector<std::uint8_t> flags(mask.row(0, z).size() * 64);
    for (int y = 0; y < region.size()[1]; ++y) {
      if (const int x = find_nan(slice.row<T>(y)); x >= 0) {
        region.fail_at({x, y, z}, "is NaN, which is neither fluid nor solid. Replace such voxels, or crop them away.");
      }
      for (const Interval<T>& interval : intervals) {
        flag_values(slice.row<T>(y), interval, flags.data());
        add_flags(flags.data(), mask.row(y, z));
      }
    }
  });
  return mask;
}

// Bit j of word i trades places with bit i of word j (Warren, Hacker's Delight, 7-3).
void transpose(std::array<std::uint64_t, 64>& words) {
  std::uint64_t low = 0xffffffff;
  for (int half = 32; half > 0; half /= 2, low ^= low << half) {
    for (int i = 0; i < 64; i = (i + half + 1) & ~half) {
      const std::uint64_t moved = (words[i] >> half ^ words[i + half]) & low;
      words[i] ^= moved << half;
      words[i + half] ^= moved;
    }
  }
}

Mask with_x_and_z_swapped(const Mask& in) {
  const Int3 size{in.size()[kZ], in.size()[kY], in.size()[kX]};
  Mask out(size);
  parallel_for(size[kY], 4, [&](std::size_t row) {
    const auto y = static_cast<int>(row);
    for (int z = 0; z < size[kZ]; z += 64) {
      for (int x = 0; x < size[kX]; x += 64) {
        std::array<std::uint64_t, 64> words{};
        for (int i = 0; i < std::min(64, size[kX] - x); ++i) words[i] = in.row(y, x + i)[z / 64];
        transpose(words);
        for (int i = 0; i < std::min(64, size[kZ] - z); ++i) out.row(y, z + i)[x / 64] = words[i];
      }
    }
  });
  return out;
}

[[noreturn]] void fail_fluid_value(const Volume& volume, std::string_view fault, const LabelCensus& census) {
  throw InputError(fmt::format("{}: `fluid_value` {}. The image has {}. Say which is fluid, as {}.", volume.info().name,
                               fault, describe(census),
                               census.greyscale ? "{below: N} or {above: N}" : "a label or a list of labels"));
}

// A case's numbers are doubles, in which several whole numbers from 2^53 on are the same.
void require_exact_values(const VolumeInfo& info, const FluidValue& fluid) {
  if (fluid.by_otsu || (info.type != ElementType::int64 && info.type != ElementType::uint64)) return;
  std::vector<double> values = fluid.labels;
  values.insert(values.end(), {fluid.below.value_or(0), fluid.above.value_or(0)});
  for (const double value : values) {
    if (std::abs(value) < 0x1p53 || std::abs(value) > 0x1p64) continue;
    throw InputError(
        fmt::format("{}: a value of about {:.3g} cannot be told from its neighbours. Give the image labels "
                    "below 2^53, or select by a bound below that, such as {{above: 0}}.",
                    info.name, value));
  }
}

}  // namespace

Mask read_by_slabs(Volume& volume, const Crop& crop, const std::function<Mask(const Crop&)>& read) {
  return Mask::from_slabs(cropped_size(volume, crop), [&](const Slab& slab) { return read(slab_of_crop(crop, slab)); });
}

Mask threshold_mask(Volume& volume, const FluidValue& fluid, const Crop& crop) {
  require_exact_values(volume.info(), fluid);
  return read_by_slabs(volume, crop, [&](const Crop& slab) {
    const Region region(volume, slab);
    Mask mask = with_element_type(volume.info().type, [&]<class T>(T) { return threshold<T>(region, fluid); });
    return volume.info().stored_order == IndexOrder::zyx ? std::move(mask) : with_x_and_z_swapped(mask);
  });
}

Mask read_mask(Volume& volume, const FluidValue& fluid, const Crop& crop) {
  if (fluid.labels.empty() && !fluid.below && !fluid.above) fail_fluid_value(volume, "is missing", take_census(volume));
  Mask mask = threshold_mask(volume, fluid, crop);
  if (mask.fluid_count() > 0) return mask;
  // A crop may well be solid. Only a value that is nowhere in the image is a mistake.
  if (mask.size() != volume.info().size && threshold_mask(volume, fluid, {}).fluid_count() > 0) return mask;
  const LabelCensus census = take_census(volume);
  if (census.shares.size() > 1) fail_fluid_value(volume, "matches no voxel", census);
  return mask;
}

}  // namespace pumice
