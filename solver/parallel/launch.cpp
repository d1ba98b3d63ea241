// Notices a launcher by its variables, and loads the MPI module.
#include "solver/parallel/launch.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "platform/errors.hpp"
#include "platform/team.hpp"
#include "platform/threads.hpp"

namespace pumice {
namespace {

bool is_one_of_several() {
  // Open MPI's, then that of MPICH and of srun with PMI-2, then that of srun with PMIx.
  const char* const by_slurm = std::getenv("PMIX_RANK") != nullptr ? std::getenv("SLURM_STEP_NUM_TASKS") : nullptr;
  for (const char* count : {std::getenv("OMPI_COMM_WORLD_SIZE"), std::getenv("PMI_SIZE")}) {
    if (count != nullptr) return std::string_view(count) != "1";
  }
  return by_slurm != nullptr && std::string_view(by_slurm) != "1";
}

// It lies where the build or an installation puts it.
void* load_module() {
  const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  for (const auto& place : {folder, folder.parent_path() / "lib/pumice"}) {
    const std::filesystem::path file = place / "libpumice_mpi.so";
    if (!std::filesystem::exists(file)) continue;
    // Open MPI's own plug-ins look for its symbols.
    if (void* const module = dlopen(file.c_str(), RTLD_NOW | RTLD_GLOBAL)) return module;
    throw ResourceError(fmt::format("MPI cannot be loaded: {}. Install Open MPI, or build with your own.", dlerror()));
  }
  throw ResourceError("This build has no MPI, and several processes were started. Build with MPI, or start one.");
}

}  // namespace

void join_launched_processes() {
  if (!is_one_of_several()) return;
  team::join(*reinterpret_cast<team::Transport* (*)()>(dlsym(load_module(), "pumice_transport"))());
  if (team::size() == 1) {
    throw ResourceError("The launcher belongs to another MPI than this build. Use its own mpirun, or build anew.");
  }
  if (!team::leads() && std::freopen("/dev/null", "w", stdout) == nullptr)
    throw ResourceError("Cannot open /dev/null.");
  set_thread_count(std::max(1, thread_count() / team::place().sharing_cores));
}

}  // namespace pumice
