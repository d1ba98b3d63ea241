// Progress on stderr: a bar with an estimate on a terminal, and a few plain lines elsewhere.
#include "solver/cli/progress.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "platform/stopwatch.hpp"
#include "platform/team.hpp"
#include "solver/cli/exit.hpp"
#include "solver/output/sheet.hpp"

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

class ProgressDisplay {
 public:
  ProgressDisplay() = default;
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;
  ~ProgressDisplay() {
    if (on_terminal_) std::fputs(kWipeLine, stderr);
  }

  void show(const RunProgress& progress);

 private:
  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
  Stopwatch clock_;
  double unestimated_seconds_ = 0;
  double next_seconds_ = 0;  // when to show something again
  std::string stage_;        // the last one shown
};

void ProgressDisplay::show(const RunProgress& progress) {
  const double seconds = clock_.seconds();
  if (!progress.share_done) unestimated_seconds_ = seconds;
  const bool is_new_stage = std::exchange(stage_, progress.stage) != progress.stage;
  if (!is_new_stage && seconds < next_seconds_) return;
  // Lines in a log grow rarer as the run grows longer.
  next_seconds_ = seconds + (on_terminal_ ? 0.1 : std::max(5.0, seconds / 4));
  if (is_new_stage && !on_terminal_) {
    std::fputs((progress.stage + '\n').c_str(), stderr);
    return;
  }

  const double done = std::clamp(progress.share_done.value_or(0), 1e-6, 1.0);
  const std::string left =
      progress.share_done ? "about " + duration((seconds - unestimated_seconds_) * (1 - done) / done) + " left" : "";
  if (!on_terminal_) {
    std::fputs(fmt::format("{}{}{}\n", progress.state, left.empty() ? "" : ", ", left).c_str(), stderr);
    return;
  }
  constexpr int kBarWidth = 16;
  const std::string filled(std::lround(done * kBarWidth), '#');
  const std::string bar = fmt::format("[{:.<{}}] {}  {}", filled, kBarWidth, left, progress.state);
  std::fputs((kWipeLine + bar.substr(0, line_width())).c_str(), stderr);
}

}  // namespace

RunObserver watch_run(bool quiet, const char* what_is_left) {
  const auto display = std::make_shared<std::optional<ProgressDisplay>>();
  RunObserver observer;
  observer.on_start = [=](const DeviceInfo& device) {
    defer_signals(what_is_left);
    if (quiet || !team::leads()) return;
    const std::string others = team::size() > 1 ? fmt::format(", in each of {} processes", team::size()) : "";
    std::fputs(("Running on " + describe(device) + others + '\n').c_str(), stderr);
    display->emplace();
  };
  observer.on_progress = [=](const RunProgress& progress) {
    if (*display) (*display)->show(progress);
  };
  observer.on_safe_point = throw_if_interrupted;
  observer.on_notice = [=](const std::string& text) {
    if (!team::leads()) return;
    std::fputs(((*display && isatty(STDERR_FILENO) != 0 ? kWipeLine : "") + text + '\n').c_str(), stderr);
  };
  observer.on_resume = [tell = observer.on_notice](bool has_checkpoint) {
    tell(has_checkpoint ? "Resuming from the checkpoint"
                        : "There is no checkpoint, so the run starts from the beginning");
  };
  return observer;
}

}  // namespace pumice
