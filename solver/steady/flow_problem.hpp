// A domain on a device, with what the solves along its axes share.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "backends/lattice.hpp"
#include "geometry/regions/flow_region.hpp"
#include "solver/steady/multigrid.hpp"
#include "solver/steady/options.hpp"

namespace pumice {

// Each part is built when it is first asked for. The pore space must outlive it.
class FlowProblem {
 public:
  FlowProblem(Backend& backend, const PoreSpace& pores, Axis axis, CutLinkFinder true_walls = {});
  FlowProblem(const FlowProblem&) = delete;
  FlowProblem& operator=(const FlowProblem&) = delete;
  ~FlowProblem() = default;

  // To another axis with the same domain.
  void turn_to(Axis axis);

  [[nodiscard]] Backend& backend() const { return backend_; }
  [[nodiscard]] const PoreSpace& pores() const { return pores_; }
  [[nodiscard]] const FlowDomain& domain() const { return domain_; }
  [[nodiscard]] const Cells& cells() const { return domain_.cells; }
  [[nodiscard]] Boundaries boundaries() const { return boundaries_; }
  [[nodiscard]] bool has_true_walls() const { return static_cast<bool>(true_walls_); }
  [[nodiscard]] Axis axis() const { return axis_; }
  [[nodiscard]] std::span<const IrregularLink> links() const { return links_; }

  // A lattice of another precision is released first.
  Lattice& lattice(Precision precision);
  void release_lattice() { lattice_.reset(); }

  Multigrid& multigrid();

  // The time spent on building those.
  [[nodiscard]] double setup_seconds() const { return setup_seconds_; }

 private:
  Backend& backend_;
  const PoreSpace& pores_;
  Boundaries boundaries_;
  Axis axis_;
  CutLinkFinder true_walls_;
  FlowDomain domain_;
  std::vector<IrregularLink> links_;
  std::unique_ptr<Lattice> lattice_;
  Precision precision_ = Precision::float32;
  std::optional<Multigrid> multigrid_;
  bool lattice_connected_ = false;
  bool multigrid_anchored_ = false;
  double setup_seconds_ = 0;
};

}  // namespace pumice
