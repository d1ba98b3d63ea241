// Lets Python in on work that runs without the GIL: its signal handlers, and a progress callback.
#pragma once

#include <nanobind/stl/optional.h>

#include "platform/stopwatch.hpp"
#include "solver/python/bindings.hpp"

namespace pumice::python {

// What Python raises is thrown, and so stops the work.
class Watch {
 public:
  // The callback may be None, and must outlive this.
  explicit Watch(nb::handle callback) : callback_(callback) {}

  static void check_signals() {
    const nb::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  }

  // It refers to this.
  [[nodiscard]] RunObserver observer() {
    RunObserver made;
    made.on_start = [](const DeviceInfo&) { check_signals(); };
    made.on_progress = [this](const RunProgress& progress) { tell(progress); };
    made.on_written = check_signals;
    made.on_notice = [](const std::string& text) {
      const nb::gil_scoped_acquire gil;
      nb::module_::import_("warnings").attr("warn")(to_str(text));
    };
    return made;
  }

  // The same for a run that takes checkpoints. A first KeyboardInterrupt or SystemExit waits for a safe point.
  [[nodiscard]] RunObserver patient_observer() {
    RunObserver made = observer();
    made.on_progress = [this](const RunProgress& progress) {
      try {
        tell(progress);
      } catch (const nb::python_error& error) {
        const nb::gil_scoped_acquire gil;
        if (waiting_ || error.matches(PyExc_Exception)) throw;
        waiting_ = std::current_exception();
      }
    };
    made.on_written = [] {};
    made.on_safe_point = [this] { throw_waiting(); };
    return made;
  }

  void throw_waiting() const {
    if (waiting_) std::rethrow_exception(waiting_);
  }

 private:
  // Taking the GIL from a busy thread costs milliseconds, which is more than a GPU's step.
  void tell(const RunProgress& progress) {
    constexpr double kIntervalSeconds = 0.1;
    if (progress.stage == stage_ && since_told_.seconds() < kIntervalSeconds) return;
    stage_ = progress.stage;
    const nb::gil_scoped_acquire gil;
    check_signals();
    if (!callback_.is_none()) callback_(to_str(progress.stage), to_str(progress.state), progress.share_done);
    since_told_.lap();
  }

  nb::handle callback_;
  std::exception_ptr waiting_;
  std::string stage_;
  Stopwatch since_told_;
};

}  // namespace pumice::python
