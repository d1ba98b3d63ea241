// All array kernels as host C++, for Backend::run and Backend::sum.
#pragma once

#include "kernels/array_kernel.hpp"
#include "kernels/lattice.hpp"

namespace pumice::kernels {

#include "kernels/arrays.h"

}  // namespace pumice::kernels
