// Gives what interpolated walls lose back to all cells of the same path evenly, so that a periodic box has a steady
// state.
#pragma once

#include "backends/lattice.hpp"

namespace pumice {

class LeakReturn {
 public:
  LeakReturn(Backend& backend, const FlowDomain& domain);

  // Learns from each piece's gain of mass in a step, and leaves gains that add up to 0 in each path.
  void take_mean(Buffer<float>& gain, const Buffer<float>& volume, double mass_unit);

  // What to add to each piece in the next pair, together with a correction.
  const Buffer<float>& with(const Buffer<float>& correction);

  void keep(auto& archive) { archive.in_parts(returned_); }

 private:
  Backend& backend_;
  Buffer<u32> path_;
  Buffer<float> path_volume_;
  Buffer<i64> totals_;
  Buffer<float> returned_;
  Buffer<float> sum_;
};

}  // namespace pumice
