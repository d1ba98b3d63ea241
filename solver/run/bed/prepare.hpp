// A bed that is ready to be solved.
#pragma once

#include "solver/output/bed/record.hpp"
#include "solver/run/particles.hpp"

namespace pumice {

// What the runs of a sweep may share.
struct BedGeometry {
  std::string name;
  BedShape shape;
  FlowRegion region;
};

// These two throw InputError.
BedGeometry bed_geometry(CaseParticles read, const Case& input);

// The geometry must outlive it.
struct PreparedBed {
  PreparedBed(const Case& input, const BedGeometry& geometry);

  const FlowRegion& region;
  PackedSpan span;
  BedOptions options;
  BedFacts facts;
};

MemoryEstimate memory_needed(const PreparedBed& bed, const DeviceInfo& device);

}  // namespace pumice
