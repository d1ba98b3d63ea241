// The back end on the host's own cores.
#pragma once

#include "backends/lattice.hpp"

namespace pumice::cpu {

// The widest that this processor and this build have.
InstructionSet best_instruction_set();
const char* instruction_set_name(InstructionSet set);

DeviceList list_devices();
std::shared_ptr<Backend> open(const DeviceInfo& device);

}  // namespace pumice::cpu
