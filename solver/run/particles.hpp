// From a case's list of spheres, or surface of bodies, to a bed.
#pragma once

#include "geometry/regions/bed.hpp"
#include "solver/case/case.hpp"
#include "solver/run/geometry_cache.hpp"

namespace pumice {

struct CaseParticles {
  std::string name;
  std::string key;  // that names the file
  Particles particles;
  std::optional<Corners> box_m{};  // as the file states it
  bool is_unwrapped = false;
};

// These throw InputError.
CaseParticles read_particles(const Case& input, GeometryCache* cache = nullptr);
BedShape bed_in_box(CaseParticles read, const Case& input, const Periodic& periodic);

}  // namespace pumice
