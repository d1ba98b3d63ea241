// The kernels that were compiled ahead of time.
#pragma once

#include <map>
#include <string_view>
#include <utility>

namespace pumice::cuda {

// By the names of the program and of the kernel.
using KernelTable = std::map<std::pair<std::string_view, std::string_view>, const void*>;
KernelTable& kernel_table();

// Each kernel calls this as the program starts. Returns true.
bool enter_kernel(const char* program, const char* kernel, const void* function);

}  // namespace pumice::cuda
