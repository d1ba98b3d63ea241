// One field utility from files to files: what `pumice post` does.
#pragma once

#include <functional>

#include "geometry/readers/volume.hpp"
#include "solver/post/options.hpp"

namespace pumice {

class Backend;

enum class PostOperation : std::uint8_t { filter, median, transpose, pad };

struct PostJob {
  PostOperation operation{};
  std::vector<ImageFile> inputs;  // several only for a median over time
  std::filesystem::path output;
  bool overwrite = false;  // or else an earlier file of that name is renamed
  Smoothing smoothing;
  std::optional<int> window;  // slides along the inputs, and numbers each output by its last input, from 1
  AxisOrder order = kAxes;
  Int3 size{};
  Int3 offset{};
};

struct PostHooks {
  // Is told whether a GPU would finish sooner than the CPU, with its start and the transfers.
  std::function<Backend&(bool gpu_is_sooner)> backend;
  // A line for the user.
  std::function<void(const std::string&)> report = [](const std::string&) {};
  // Just before a file is begun, and just before it appears. They may throw to stop the job.
  std::function<void()> on_writing = [] {};
  std::function<void()> on_written = [] {};
};

// The inputs' headers and the outputs' names are checked before anything is written. Throws InputError and
// ResourceError.
void run_post_job(const PostJob& job, const PostHooks& hooks);

}  // namespace pumice
