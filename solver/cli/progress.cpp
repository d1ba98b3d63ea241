// Progress on stderr: a bar with an estimate on a terminal, and a few plain lines elsewhere.
#include "solver/cli/progress.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace pumice {
namespace {

constexpr const char* kWipeLine = "\r\033[K";

// A longer line would wrap, and could not be wiped.
std::size_t line_width() {
  winsize window{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 ? window.ws_col - 1 : 79;
}

std::string duration(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s", std::ceil(seconds));
  return seconds < 6000 ? fmt::format("{:.0f} min", seconds / 60) : fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

ProgressDisplay::ProgressDisplay(SampleFacts sample, PermeabilityOptions options)
    : sample_(std::move(sample)), options_(std::move(options)), on_terminal_(isatty(STDERR_FILENO) != 0) {
  std::erase_if(sample_.axes, [](const SampleFacts::Along& along) { return along.paths == 0; });
}

ProgressDisplay::~ProgressDisplay() {
  if (on_terminal_) std::fputs(kWipeLine, stderr);
}

// The error falls about exponentially from 1. Until it is known, a usual number of steps stands in.
double ProgressDisplay::share_done(const Progress& progress) const {
  constexpr double kUsualSteps = 150;
  const auto steps = static_cast<double>(progress.steps);
  const double by_error = progress.error && *progress.error < 1
                              ? std::log(*progress.error) / std::log(options_.tolerance)
                              : std::min(steps / kUsualSteps, 0.25);
  const double of_axis = std::min(1.0, std::max(by_error, steps / static_cast<double>(options_.solver.max_steps)));
  const auto axes_done =
      std::ranges::find(sample_.axes, progress.axis, &SampleFacts::Along::axis) - sample_.axes.begin();
  return std::clamp((static_cast<double>(axes_done) + of_axis) / static_cast<double>(sample_.axes.size()), 1e-6, 1.0);
}

void ProgressDisplay::show(const Progress& progress) {
  const double seconds = clock_.seconds();
  const bool is_new_axis = std::exchange(axis_, progress.axis) != progress.axis;
  if (!is_new_axis && seconds < next_seconds_) return;
  // Lines in a log grow rarer as the run grows longer.
  next_seconds_ = seconds + (on_terminal_ ? 0.1 : std::max(5.0, seconds / 4));
  if (is_new_axis && !on_terminal_) {
    std::fputs(fmt::format("Solving along {}\n", axis_name(progress.axis)).c_str(), stderr);
    return;
  }

  const double done = share_done(progress);
  const std::string left = duration(seconds * (1 - done) / done);
  const std::string state = fmt::format("{}: step {}, {} mD{}", axis_name(progress.axis), progress.steps,
                                        rounded(sample_.millidarcy(progress.permeability_voxel2), 4),
                                        progress.error ? ", error " + percent(*progress.error, 2) : "");
  if (!on_terminal_) {
    std::fputs(fmt::format("{}, about {} left\n", state, left).c_str(), stderr);
    return;
  }
  constexpr int kBarWidth = 16;
  const std::string filled(std::lround(done * kBarWidth), '#');
  const std::string bar = fmt::format("[{:.<{}}] about {} left  {}", filled, kBarWidth, left, state);
  std::fputs((kWipeLine + bar.substr(0, line_width())).c_str(), stderr);
}

}  // namespace pumice
