// The lattice and the physics as host C++.
#pragma once

#include <cstdint>

#include "kernels/dialect.h"

namespace pumice {

#include "kernels/directions.h"
#include "kernels/records.h"

// Host code works in D3Q19 unless it takes the number of directions as a parameter.
enum { kDirections = kD3Q19 };
#include "kernels/lattice_size.h"

// The direction with these components.
constexpr int direction_of(int x, int y, int z) {
  int q = 0;
  while (component(q, 0) != x || component(q, 1) != y || component(q, 2) != z) ++q;
  return q;
}

enum class Collision : std::uint8_t {
#define COLLISION(name, directions, creeping) name,
#include "kernels/collision_table.h"
#undef COLLISION
};

struct CollisionModel {
  const char* name;
  int directions;
  bool creeping;
  bool grouped;
};

constexpr CollisionModel model_of(Collision collision) {
  constexpr CollisionModel models[] = {
#define COLLISION(name, directions, creeping) {#name, directions, (creeping) != 0, (creeping) == 2},
#include "kernels/collision_table.h"
#undef COLLISION
  };
  return models[static_cast<int>(collision)];
}

template <class real, class scalar = real, int directions = kD3Q19>
struct Physics {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"  // the text must find these, and not the host's
  enum { kDirections = directions };
#include "kernels/lattice_size.h"
#pragma GCC diagnostic pop
#include "kernels/physics.h"

  template <Collision model>
  FUNCTION Collided collide(real f[kDirections], const Relaxation& r, const Medium& medium) {
#define COLLISION(name, directions, creeping) \
  if constexpr (model == Collision::name) return collide_##name(f, r, medium);
#include "kernels/collision_table.h"
#undef COLLISION
  }
};

template <class real, class scalar = real>
struct CutLinkRules {
#include "kernels/cut_link.h"
};

// The fluid and what drives it, in lattice units.
struct Dynamics {
  double relaxation_time = 1;
  // The product of the even and odd relaxation times, each less 1/2. At 3/16 a flat wall lies exactly half-way along
  // its links, and any fixed value makes a steady creeping flow independent of the relaxation time.
  double magic = 3.0 / 16;
  double force[3] = {};
  double mass_source = 0;
  double clock = 0;  // at the start of the next pair, for the sources of driven links

  [[nodiscard]] double viscosity() const { return (relaxation_time - 0.5) / 3; }

  template <class real, class scalar = real, int directions = kD3Q19>
  [[nodiscard, gnu::always_inline]] typename Physics<real, scalar, directions>::Relaxation rates() const {
    const double lambda = relaxation_time - 0.5;
    return {static_cast<scalar>(1 / relaxation_time),
            static_cast<scalar>(1 / (0.5 + magic / lambda)),
            static_cast<scalar>(lambda),
            {static_cast<scalar>(force[0]), static_cast<scalar>(force[1]), static_cast<scalar>(force[2])},
            static_cast<scalar>(mass_source)};
  }
};

}  // namespace pumice
