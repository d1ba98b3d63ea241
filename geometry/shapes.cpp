// Generated samples: sphere arrays, random packs, pipes, slits and mirrored tilings.
#include "geometry/shapes.hpp"

#include <fmt/core.h>

#include <atomic>
#include <cmath>
#include <numbers>
#include <random>

#include "geometry/brick.hpp"
#include "platform/errors.hpp"
#include "platform/team.hpp"
#include "platform/threads.hpp"

namespace pumice {
namespace {

using Row = std::span<std::uint64_t>;

// Calls body(word, bits) for the bits [first, last) of a row.
template <class Body>
void for_each_word(Row row, int first, int last, Body&& body) {
  for (int x = first; x < last; x = (x | 63) + 1) {
    const int count = std::min(last, (x | 63) + 1) - x;
    body(row[x >> 6], ~std::uint64_t{0} >> (64 - count) << (x & 63));
  }
}

// `fluid_run(y, z)` gives the one run [first, last) of fluid in that row.
template <class FluidRun>
Mask mask_of_runs(const Int3& size, const FluidRun& fluid_run) {
  Mask mask(size);
  mask.for_each_plane([&](int z) {
    for (int y = 0; y < size[kY]; ++y) {
      const auto [first, last] = fluid_run(y, z);
      for_each_word(mask.row(y, z), first, last, [](std::uint64_t& word, std::uint64_t bits) { word |= bits; });
    }
  });
  return mask;
}

Mask all_fluid(const Int3& size) {
  return mask_of_runs(size, [&](int, int) { return std::pair(0, size[kX]); });
}

// Shapes are drawn in whole ticks of 1/1024 voxel, so that no platform rounds a voxel differently.
using Ticks = std::int64_t;
using Centre = std::array<Ticks, 3>;
constexpr int kTickBits = 10;
constexpr Ticks kVoxel = Ticks{1} << kTickBits;

Ticks ticks(double voxels) { return std::llround(voxels * kVoxel); }
Ticks centre_of(int voxel) { return voxel * kVoxel + kVoxel / 2; }
Ticks squared(Ticks length) { return length * length; }

// Exact, since the square is below 2^52.
Ticks root(Ticks square) { return static_cast<Ticks>(std::sqrt(static_cast<double>(square))); }

// The voxels [first, last) whose centres lie in [low, high].
std::pair<int, int> voxels_within(Ticks low, Ticks high) {
  return {static_cast<int>((low + kVoxel / 2 - 1) >> kTickBits), static_cast<int>((high + kVoxel / 2) >> kTickBits)};
}

// Makes a periodic disc solid, and returns how many of its voxels were fluid.
std::size_t fill_disc(Mask& mask, int z, const Centre& centre, Ticks radius_squared) {
  const int nx = mask.size()[kX];
  const int ny = mask.size()[kY];
  std::size_t filled = 0;
  const auto fill = [&](std::uint64_t& word, std::uint64_t bits) {
    filled += std::popcount(word & bits);
    word &= ~bits;
  };
  const Ticks radius = root(radius_squared);
  const auto [first_y, last_y] = voxels_within(centre[kY] - radius, centre[kY] + radius);
  for (int y = first_y; y < last_y; ++y) {
    const Ticks half = root(radius_squared - squared(centre_of(y) - centre[kY]));
    const auto [first, last] = voxels_within(centre[kX] - half, centre[kX] + half);
    const Row row = mask.row(y + (y < 0 ? ny : 0) - (y >= ny ? ny : 0), z);
    for_each_word(row, std::max(first, 0), std::min(last, nx), fill);
    if (first < 0) for_each_word(row, first + nx, nx, fill);
    if (last > nx) for_each_word(row, 0, last - nx, fill);
  }
  return filled;
}

// The same for spheres, which must be no wider than the box.
std::size_t fill_spheres(Mask& mask, std::vector<Centre> centres, Ticks radius, std::vector<Sphere>* drawn) {
  const auto voxels = [](Ticks length) { return static_cast<double>(length) / kVoxel; };
  for (std::size_t c = 0; drawn != nullptr && c < centres.size(); ++c) {
    const auto [x, y, z] = centres[c];
    drawn->push_back({{{voxels(x) - 0.5, voxels(y) - 0.5, voxels(z) - 0.5}}, voxels(radius)});
  }
  const auto height = [](const Centre& centre) { return centre[kZ]; };
  std::ranges::sort(centres, {}, height);
  const int nz = mask.size()[kZ];
  std::atomic<std::size_t> total = 0;
  parallel_for(mask.slab().count(), centres.size() < 16 ? nz : 1, [&](std::size_t plane) {
    const int z = mask.slab().first + static_cast<int>(plane);
    std::size_t filled = 0;
    for (const Ticks level : {centre_of(z - nz), centre_of(z), centre_of(z + nz)}) {
      auto centre = std::ranges::lower_bound(centres, level - radius, {}, height);
      for (; centre != centres.end() && height(*centre) <= level + radius; ++centre) {
        filled += fill_disc(mask, z, *centre, squared(radius) - squared(height(*centre) - level));
      }
    }
    total += filled;
  });
  return team::sum(total.load());
}

double ball_volume(double radius) { return 4 * std::numbers::pi / 3 * radius * radius * radius; }

void require_within(std::string_view what, double value, double low, double high) {
  if (value >= low && value <= high) return;
  throw InputError(fmt::format("{} is {:g}, but must be from {:.6g} to {:.6g}.", what, value, low, high));
}

int reflected(int position, int edge) {
  const int phase = position % (2 * edge);
  return phase < edge ? phase : 2 * edge - 1 - phase;
}

}  // namespace

Mask sphere_array(SphereLattice lattice, double solid_fraction, int cell_edge, std::vector<Sphere>* drawn) {
  Mask mask = all_fluid({cell_edge, cell_edge, cell_edge});
  const Ticks half = cell_edge * kVoxel / 2;
  std::vector<Centre> centres{{0, 0, 0}};
  double touching_radius = 0.5;
  if (lattice == SphereLattice::bcc) {
    centres.push_back({half, half, half});
    touching_radius = std::numbers::sqrt3 / 4;
  } else if (lattice == SphereLattice::fcc) {
    centres.insert(centres.end(), {{0, half, half}, {half, 0, half}, {half, half, 0}});
    touching_radius = std::numbers::sqrt2 / 4;
  }
  const auto count = static_cast<double>(centres.size());
  // Tables round the fraction of touching spheres, sometimes upwards.
  const double densest = std::ceil(count * ball_volume(touching_radius) * 1e3) / 1e3;
  require_within("The solid fraction of this sphere array", solid_fraction, 0, densest);
  const double radius = cell_edge * std::cbrt(solid_fraction / count / ball_volume(1));
  fill_spheres(mask, std::move(centres), ticks(radius), drawn);
  return mask;
}

Mask random_pack(const Int3& size, double radius, double porosity, std::uint64_t seed, std::vector<Sphere>* drawn) {
  Mask mask = all_fluid(size);
  require_within("The radius of the spheres in voxels", radius, 1, std::ranges::min(size) / 2.0);
  require_within("The porosity of the pack", porosity, 0.001, 1);
  std::size_t fluid = voxel_count(size);
  const auto target = static_cast<std::size_t>(porosity * static_cast<double>(fluid));
  // A sphere holds fewer voxel centres than this, so a batch cannot pass the target, and its size changes nothing.
  const auto most_per_sphere = static_cast<std::size_t>(ball_volume(radius + 0.9));
  constexpr std::size_t kLargestBatch = std::size_t{1} << 20;
  std::mt19937_64 random(seed);
  while (fluid > target) {
    std::vector<Centre> centres(std::clamp<std::size_t>((fluid - target) / most_per_sphere, 1, kLargestBatch));
    for (Centre& centre : centres) {
      for (const Axis axis : kAxes) centre[axis] = static_cast<Ticks>(random() % (size[axis] * kVoxel));
    }
    fluid -= fill_spheres(mask, std::move(centres), ticks(radius), drawn);
  }
  return mask;
}

Mask pipe(const Int3& size, double diameter, Axis axis) {
  require_within("The pipe's diameter in voxels", diameter, 1, std::min(size[(axis + 1) % 3], size[(axis + 2) % 3]));
  const auto offset_squared = [&](Axis across, int voxel) {
    return across == axis ? 0 : squared(centre_of(voxel) - size[across] * kVoxel / 2);
  };
  const Ticks radius_squared = squared(ticks(diameter / 2));
  const Ticks middle = size[kX] * kVoxel / 2;
  return mask_of_runs(size, [&](int y, int z) {
    const Ticks left = radius_squared - offset_squared(kY, y) - offset_squared(kZ, z);
    if (left < 0) return std::pair(0, 0);
    return axis == kX ? std::pair(0, size[kX]) : voxels_within(middle - root(left), middle + root(left));
  });
}

Mask slit(const Int3& size, double width, Axis normal) {
  require_within("The slit's width in voxels", width, 1, size[normal]);
  const Ticks low = ticks((size[normal] - width) / 2);
  const std::pair<int, int> gap = voxels_within(low, low + ticks(width) - 1);
  return mask_of_runs(size, [&](int y, int z) {
    if (normal == kX) return gap;
    const int across = normal == kY ? y : z;
    return std::pair(0, across >= gap.first && across < gap.second ? size[kX] : 0);
  });
}

Mask mirrored(const Mask& mask, const Int3& size) {
  Mask tiled(size);
  const Int3& tile = mask.size();
  // One column of tiles along x is drawn voxel by voxel. Every other row is a copy of one of its rows.
  parallel_for(std::min(tile[kZ], size[kZ]), 1, [&](std::size_t plane) {
    const auto z = static_cast<int>(plane);
    for (int y = 0; y < std::min(tile[kY], size[kY]); ++y) {
      const Row row = tiled.row(y, z);
      for (int start = 0; start < tile[kX]; start += 64) {
        for_each_bit(mask.row(y, z)[start / 64], [&](int bit) {
          for (const int first : {start + bit, 2 * tile[kX] - 1 - start - bit}) {
            for (int x = first; x < size[kX]; x += 2 * tile[kX]) row[x >> 6] |= std::uint64_t{1} << (x & 63);
          }
        });
      }
    }
  });
  parallel_for(size[kZ], 1, [&](std::size_t plane) {
    const auto z = static_cast<int>(plane);
    for (int y = z < tile[kZ] ? tile[kY] : 0; y < size[kY]; ++y) {
      std::ranges::copy(tiled.row(reflected(y, tile[kY]), reflected(z, tile[kZ])), tiled.row(y, z).begin());
    }
  });
  return tiled;
}

}  // namespace pumice
