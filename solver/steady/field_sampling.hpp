// Velocity and pressure from the lattice, and how far they are from steady.
#pragma once

#include <optional>
#include <vector>

#include "solver/steady/creeping_flow.hpp"
#include "solver/steady/flow_field.hpp"

namespace pumice {

FlowField read_field(const CreepingFlow& flow);

// The largest relative departure of a cross-section's flux from the mean. In a steady flow they are all equal.
double flux_error(const Cells& cells, const FlowField& field, Axis axis);

// Follows the flow in a fixed sample of cells, and extrapolates its changes.
class FieldSettling {
 public:
  explicit FieldSettling(const Cells& cells);

  // Whether the flow is due for another look.
  [[nodiscard]] bool is_due(const CreepingFlow& flow) const { return flow.steps() >= next_look_; }
  void look(const CreepingFlow& flow);

  struct Errors {
    double velocity;  // root mean square, over that of the velocity
    double pressure;  // root mean square, over the pressure difference across the box
  };

  // As of the last look. Absent until there have been enough.
  [[nodiscard]] const std::optional<Errors>& errors() const { return errors_; }

  void keep(auto& archive) { archive(snapshots_, next_look_, errors_); }

 private:
  using Snapshot = std::vector<CellFlow<double>>;

  std::vector<CellIndex> sample_;    // this process's share
  std::vector<Snapshot> snapshots_;  // the last few, oldest first
  std::int64_t next_look_ = 20;
  std::optional<Errors> errors_;
};

}  // namespace pumice
