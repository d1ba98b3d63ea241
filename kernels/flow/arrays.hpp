// The flow study's array kernels as host C++.
#pragma once

#include "kernels/arrays.hpp"

namespace pumice::kernels {

#include "kernels/flow/records.h"
// The records come first.
#include "kernels/flow/beds.h"
#include "kernels/flow/gauges.h"
#include "kernels/flow/outlets.h"
#include "kernels/flow/walls.h"

}  // namespace pumice::kernels
