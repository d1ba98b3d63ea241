// A seeded family of samples that are hard for an iterative solver.
#include "tests/solver/steady/hard_samples.hpp"

#include <numbers>

#include "geometry/shapes.hpp"
#include "tests/support/masks.hpp"

namespace pumice::test {
namespace {

class Draws {
 public:
  explicit Draws(int seed) : random_(seed) {}
  unsigned seed() { return random_(); }
  int whole(int least, int most) { return least + static_cast<int>(random_() % (most - least + 1)); }
  double real(double least, double most) { return least + (most - least) * static_cast<double>(random_()) * 0x1p-32; }
  Int3 box(int least, int most) { return {whole(least, most), whole(least, most), whole(least, most)}; }

 private:
  std::mt19937 random_;
};

bool has_path(const Mask& mask, Boundaries boundaries) {
  return PoreSpace(mask, boundaries, Ordering::morton).connected_count(kZ) > 0;
}

// The first sample with a path as the porosity rises.
template <class Make>
Mask barely_open(double porosity, Boundaries boundaries, const Make& make) {
  while (!has_path(make(porosity), boundaries)) porosity *= 1.04;
  return make(porosity);
}

Mask near_percolation(Draws& draws, Boundaries boundaries) {
  const Int3 box = draws.box(48, 72);
  const double radius = draws.real(3, 6);
  const unsigned seed = draws.seed();
  return barely_open(0.04, boundaries, [&](double porosity) { return random_pack(box, radius, porosity, seed); });
}

Mask fracture_in_tight_matrix(Draws& draws, Boundaries /*boundaries*/) {
  const Int3 box = draws.box(32, 48);
  const double radius = draws.real(2, 4);
  const Mask matrix = random_pack(box, radius, 0.1, draws.seed());
  const double aperture = draws.real(2, 7);
  const double roughness = draws.real(0, 3);
  // Half of the fractures stop short, so that the matrix must carry the flow the rest of the way.
  const int end = box[kZ] - draws.whole(0, 1) * draws.whole(1, 4);
  return mask_of(box, [&](const Int3& v) {
    const double middle =
        box[kY] / 2.0 + roughness * std::sin(2 * std::numbers::pi * v[kZ] / box[kZ]) * std::cos(0.3 * v[kX]);
    return matrix.fluid(v) || (v[kZ] < end && std::abs(v[kY] - middle) < aperture / 2);
  });
}

Mask two_voxel_slits(Draws& draws, Boundaries /*boundaries*/) {
  const Int3 box = draws.box(16, 40);
  const int pitch = draws.whole(3, 7);
  const int tilt = draws.whole(0, 2) * draws.whole(1, 3);  // voxels along z for each along y, or none
  return mask_of(box, [&](const Int3& v) { return (v[kY] + (tilt > 0 ? v[kZ] / (tilt + 2) : 0)) % pitch < 2; });
}

Mask salt_and_pepper(Draws& draws, Boundaries boundaries) {
  const Int3 box = draws.box(16, 32);
  const unsigned seed = draws.seed();
  const double least = draws.whole(0, 1) == 0 ? 0.3 : draws.real(0.35, 0.97);
  return barely_open(least, boundaries, [&](double porosity) { return noise_mask(box, porosity, seed); });
}

Mask dilute_fibres(Draws& draws, Boundaries /*boundaries*/) {
  const Int3 box = draws.box(24, 36);
  Mask mask = mask_of(box, [](const Int3&) { return true; });
  for (int fibres = draws.whole(1, 4); fibres > 0; --fibres) {
    const int along = draws.whole(0, 2);
    const Int3 through = draws.box(3, 20);
    const double radius = draws.real(0.8, 2.5);
    for_each_voxel(box, [&](const Int3& v) {
      const int a = (along + 1) % 3;
      const int b = (along + 2) % 3;
      if (std::hypot(v[a] - through[a], v[b] - through[b]) < radius) mask.set(v, false);
    });
  }
  return mask;
}

Mask rod(Draws& draws, Boundaries /*boundaries*/) {
  const double radius = draws.real(2.5, 4);
  const double porosity = draws.real(0.2, 0.35);
  const int length = draws.whole(0, 3) == 0 ? 4096 : draws.whole(200, 600);
  return random_pack({32, 32, length}, radius, porosity, draws.seed());
}

Mask caverns_and_pinhole(Draws& draws, Boundaries /*boundaries*/) {
  const Int3 box = draws.box(20, 36);
  const int wall = draws.whole(8, 12);
  const int thickness = draws.whole(1, 5);
  const int width = draws.whole(1, 2);
  const Int3 hole = draws.box(2, 16);
  return mask_of(box, [&](const Int3& v) {
    const auto in_hole = [&](Axis a) { return v[a] >= hole[a] && v[a] < hole[a] + width; };
    return v[kZ] < wall || v[kZ] >= wall + thickness || (in_hole(kX) && in_hole(kY));
  });
}

Mask large_and_small_pores(Draws& draws, Boundaries /*boundaries*/) {
  const Int3 box = draws.box(32, 48);
  const Mask small = random_pack(box, 2, 0.2, draws.seed());
  const Mask not_vug = random_pack(box, 9, 0.8, draws.seed());
  return mask_of(box, [&](const Int3& v) { return small.fluid(v) || !not_vug.fluid(v); });
}

struct Kind {
  const char* name;
  Mask (*make)(Draws&, Boundaries);
};

constexpr std::array<Kind, kHardKinds> kKinds{{{"near percolation", near_percolation},
                                               {"fracture in a tight matrix", fracture_in_tight_matrix},
                                               {"two-voxel slits", two_voxel_slits},
                                               {"salt and pepper", salt_and_pepper},
                                               {"dilute fibres", dilute_fibres},
                                               {"rod", rod},
                                               {"caverns and a pinhole", caverns_and_pinhole},
                                               {"large and small pores", large_and_small_pores}}};

}  // namespace

HardSample hard_sample(int index) {
  const Kind& kind = kKinds[index % kHardKinds];
  const Boundaries boundaries = index / kHardKinds % 3 == 1 ? Boundaries::periodic : Boundaries::sealed;
  for (Draws draws(index);;) {
    PoreSpace pores(kind.make(draws, boundaries), boundaries, Ordering::morton);
    if (pores.connected_count(kZ) == 0) continue;
    return {std::to_string(index) + ", " + kind.name + (boundaries == Boundaries::periodic ? ", periodic" : ""),
            std::move(pores)};
  }
}

}  // namespace pumice::test
