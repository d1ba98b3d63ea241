// How a steady flow is solved. None of it needs tuning.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "backends/device.hpp"
#include "platform/host_memory.hpp"

namespace pumice {

class Cells;
struct CutLink;

// Finds where the links of any cells of one mask meet its true walls.
using CutLinkFinder = std::function<HostArray<CutLink>(const Cells&)>;

// With BGK, unlike TRT, the position of the walls and so the result depend on the relaxation time.
enum class RelaxationModel : std::uint8_t { trt, bgk };

struct SolverOptions {
  Precision precision = Precision::float32;  // float16 needs accelerate = false
  RelaxationModel collision = RelaxationModel::trt;
  bool accelerate = true;
  std::optional<double> relaxation_time{};  // above 0.5; chosen by the solver if absent
  std::int64_t max_steps = 100'000;         // for each axis
};

}  // namespace pumice
