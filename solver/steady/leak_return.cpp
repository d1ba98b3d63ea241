// The leak's return. kernels/leaks.h has its steps.
#include "solver/steady/leak_return.hpp"

#include "backends/device_halo.hpp"
#include "kernels/arrays.hpp"

namespace pumice {

LeakReturn::LeakReturn(Backend& backend, const FlowDomain& domain)
    : backend_(backend),
      path_(backend, domain.paths.of_node),
      totals_(backend, domain.paths.count),
      returned_(backend, path_.size()),
      sum_(backend, path_.size()) {
  const std::vector<double> volume = domain.path_volumes();
  path_volume_ = Buffer<float>(backend, std::vector<float>(volume.begin(), volume.end()));
  returned_.clear();
}

void LeakReturn::take_mean(Buffer<float>& gain, const Buffer<float>& volume, double mass_unit) {
  const double total_unit = 0x1p16 * mass_unit;  // a path holds many pieces
  totals_.clear();
  backend_.run(kernels::sum_gain_by_path, divide_up(path_.size(), kernels::kPiecesPerItem), gain, path_, path_.size(),
               total_unit, totals_);
  sum_over_team(totals_);
  backend_.run(kernels::take_mean_gain, path_.size(), totals_, path_volume_, path_, total_unit, volume, gain,
               returned_);
}

const Buffer<float>& LeakReturn::with(const Buffer<float>& correction) {
  backend_.run(kernels::add_densities, sum_.size(), correction, returned_, sum_);
  return sum_;
}

}  // namespace pumice
