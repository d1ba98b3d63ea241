// The coarse pressure correction.
#include "solver/steady/pressure_correction.hpp"

#include "platform/threads.hpp"

namespace pumice {

PressureCorrection::PressureCorrection(Backend& backend, const FlowDomain& domain, Multigrid* multigrid,
                                       double mass_unit, bool leaks)
    : backend_(backend),
      multigrid_(multigrid),
      mass_{Buffer<i64>(backend, domain.cells.pieces().size()),
            multigrid != nullptr || leaks ? static_cast<float>(1 / mass_unit) : 0},
      mass_before_(backend, domain.cells.pieces().size()),
      added_density_(backend, domain.cells.pieces().size()),
      density_before_(backend, domain.cells.pieces().size()) {
  HostArray<float> volume(domain.cells.pieces().size());
  parallel_for(volume.size(), 65536,
               [&](std::size_t p) { volume[p] = static_cast<float>(domain.cells.pieces()[p].cell_count()); });
  volume_ = Buffer<float>(backend, volume);
  mass_.values.clear();
  mass_before_.clear();
  added_density_.clear();
  density_before_.clear();
  if (leaks) leaks_.emplace(backend, domain);
}

Balance PressureCorrection::update(double relaxation_time, double gain) {
  if (multigrid_ == nullptr && !leaks_) return {};
  const std::size_t pieces = volume_.size();
  Buffer<float>& gains = multigrid_ != nullptr ? multigrid_->source() : density_before_;
  const auto work = backend_.sum(kernels::mass_gain, pieces, mass_.values, mass_before_, 1.0 / mass_.scale, volume_,
                                 added_density_, gains);
  if (leaks_) leaks_->take_mean(gains, volume_, 1.0 / mass_.scale);
  if (multigrid_ == nullptr) return {};
  const Buffer<float>& density = multigrid_->cycle();
  const double strength = gain * correction_strength(relaxation_time);
  const auto size = backend_.sum(kernels::update_added_density, pieces, multigrid_->source(), density, density_before_,
                                 strength, added_density_);
  return {work()[0], size()[0], strength};
}

}  // namespace pumice
