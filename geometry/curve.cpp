// Space-filling curves.
#include "geometry/curve.hpp"

namespace pumice {
namespace {

using Point = std::array<std::uint32_t, 3>;

// Moves bit k to bit 3 k.
std::uint64_t spread(std::uint64_t bits) {
  bits = (bits | bits << 32) & 0x001f00000000ffff;
  bits = (bits | bits << 16) & 0x001f0000ff0000ff;
  bits = (bits | bits << 8) & 0x100f00f00f00f00f;
  bits = (bits | bits << 4) & 0x10c30c30c30c30c3;
  return (bits | bits << 2) & 0x1249249249249249;
}

// The point whose interleaved bits are the Hilbert index: Skilling (2004), AIP Conf. Proc. 707, 381.
Point hilbert_transpose(Point point, int bits) {
  const std::uint32_t top = 1U << (bits - 1);
  for (std::uint32_t bit = top; bit > 1; bit >>= 1) {
    for (std::uint32_t& coordinate : point) {
      if ((coordinate & bit) != 0) {
        point[0] ^= bit - 1;
      } else {
        const std::uint32_t differing = (point[0] ^ coordinate) & (bit - 1);
        point[0] ^= differing;
        coordinate ^= differing;
      }
    }
  }
  point[1] ^= point[0];
  point[2] ^= point[1];
  std::uint32_t flip = 0;
  for (std::uint32_t bit = top; bit > 1; bit >>= 1) {
    if ((point[2] & bit) != 0) flip ^= bit - 1;
  }
  return {point[0] ^ flip, point[1] ^ flip, point[2] ^ flip};
}

}  // namespace

std::uint64_t curve_key(const Int3& point, int bits, Ordering ordering) {
  Point slowest_first{};
  for (const Axis axis : kAxes) slowest_first[2 - axis] = point[axis];
  if (ordering == Ordering::hilbert) slowest_first = hilbert_transpose(slowest_first, bits);
  return spread(slowest_first[0]) << 2 | spread(slowest_first[1]) << 1 | spread(slowest_first[2]);
}

BrickCurve::BrickCurve(const Int3& box, Ordering ordering)
    : box_(box),
      bits_(static_cast<int>(
          std::bit_width(static_cast<unsigned>(std::max(std::ranges::max(box) - 1, kTileEdge - 1) / kBrickEdge)))),
      ordering_(ordering) {}

std::vector<Int3> BrickCurve::tiles() const {
  using Tile = std::pair<std::uint64_t, Int3>;
  std::vector<Tile> keyed;
  for_each_cube({}, kMaxBoxEdge, kTileEdge, box_, [&](const Int3& tile) { keyed.emplace_back(key(tile), tile); });
  std::ranges::sort(keyed, {}, &Tile::first);
  std::vector<Int3> origins(keyed.size());
  std::ranges::transform(keyed, origins.begin(), &Tile::second);
  return origins;
}

}  // namespace pumice
