// Decides how many runs are under way at once, and lends each a back end of its own.
#include "solver/sweep/admission.hpp"

#include "backends/backend.hpp"
#include "platform/host_memory.hpp"

namespace pumice {
namespace {

// A run may double its memory by moving to float64, and its geometry comes on top.
constexpr std::size_t kMargin = 3;

// Two large runs keep a device busy. Only small ones, which wait for launches and for the host, gain from more.
constexpr std::size_t kSmallRunsBytes = std::size_t{1} << 30;

}  // namespace

bool may_join(int running, const MemoryEstimate& taken, const MemoryEstimate& needed, const MemoryEstimate& room) {
  if (running == 0) return true;
  const std::size_t device = taken.device_bytes + needed.device_bytes;
  const std::size_t host = taken.host_bytes + needed.host_bytes;
  return device <= room.device_bytes / kMargin && host <= room.host_bytes / kMargin &&
         (running == 1 || device + host <= kSmallRunsBytes);
}

Admission::Ticket::Ticket(Admission& admission) : owner_(&admission) {
  std::unique_lock lock(admission.mutex_);
  admission.changed_.wait(lock, [&] {
    return !admission.is_setting_up_ &&
           (admission.running_ == 0 || admission.taken_.host_bytes <= admission.room_.host_bytes / kMargin);
  });
  admission.is_setting_up_ = true;
}

Admission::Ticket::~Ticket() {
  Admission& all = *owner_;
  const std::scoped_lock lock(all.mutex_);
  if (taken_) {
    --all.running_;
    all.taken_.device_bytes -= taken_->device_bytes;
    all.taken_.host_bytes -= taken_->host_bytes;
    if (backend_) all.idle_.push_back(std::move(backend_));
  } else {
    all.is_setting_up_ = false;
  }
  all.changed_.notify_all();
}

Backend& Admission::Ticket::admit(const std::optional<MemoryEstimate>& needed) {
  Admission& all = *owner_;
  const std::shared_ptr<Backend>& first = all.first_->get();
  const DeviceInfo& device = first->device();
  // A second OpenCL back end would compile its programs again.
  const bool may_share = needed && device.backend != BackendKind::opencl;
  std::unique_lock lock(all.mutex_);
  all.changed_.wait(lock, [&] {
    return all.running_ == 0 || (may_share && may_join(all.running_, all.taken_, needed.value(), all.room_));
  });
  if (all.running_ == 0) {
    all.room_ = {first->free_bytes(), available_host_bytes()};
    if (all.idle_.empty()) all.idle_.push_back(first);
  }
  const MemoryEstimate& taken = taken_.emplace(needed.value_or(all.room_));
  ++all.running_;
  all.taken_.device_bytes += taken.device_bytes;
  all.taken_.host_bytes += taken.host_bytes;
  if (!all.idle_.empty()) {
    backend_ = std::move(all.idle_.back());
    all.idle_.pop_back();
  }
  all.is_setting_up_ = false;
  all.changed_.notify_all();
  lock.unlock();
  // A back end serves one thread at a time, but several may be open on one device.
  if (!backend_) backend_ = open_backend(device.backend, device.index);
  return *backend_;
}

}  // namespace pumice
