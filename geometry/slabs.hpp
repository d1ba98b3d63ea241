// How the processes share what fills a box, such as an image: each has a slab of the planes across z.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

namespace pumice {

// The planes [first, last).
struct Slab {
  int first = 0;
  int last = 0;

  [[nodiscard]] int count() const { return last - first; }
  [[nodiscard]] bool holds(int plane) const { return plane >= first && plane < last; }
  bool operator==(const Slab&) const = default;
};

// Of a box of so many planes. It holds whole bricks, and may be empty.
Slab slab_of(int process, int planes);
Slab own_slab(int planes);
int owner_of_plane(int plane, int planes);

// A slab's planes with so many more on both sides, which wrap around or else end with the box.
std::vector<int> planes_around(const Slab& slab, int margin, int planes, bool wraps);

// Copies the wanted planes one after another into `copies`, from whoever owns them. own_plane(z) is one of this slab.
void fetch_planes(int planes, std::size_t plane_bytes, const std::function<const void*(int)>& own_plane,
                  std::span<const int> wanted, void* copies);

}  // namespace pumice
