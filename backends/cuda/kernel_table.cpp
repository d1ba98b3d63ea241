// The kernels that were compiled ahead of time.
#include "backends/cuda/kernel_table.hpp"

namespace pumice::cuda {

KernelTable& kernel_table() {
  static KernelTable table;
  return table;
}

bool enter_kernel(const char* program, const char* kernel, const void* function) {
  return kernel_table().emplace(KernelTable::key_type(program, kernel), function).second;
}

}  // namespace pumice::cuda
