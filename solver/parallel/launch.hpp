// Joining the other processes that mpirun or srun has started.
#pragma once

namespace pumice {

// Does nothing unless a launcher has started several. It then shares out the cores, and silences all but the leader.
// Throws ResourceError if this build has no MPI.
void join_launched_processes();

}  // namespace pumice
