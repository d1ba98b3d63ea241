// Decides how many runs are under way at once, and lends each a back end of its own.
#pragma once

#include <condition_variable>
#include <mutex>

#include "solver/run/run.hpp"

namespace pumice {

// One run at a time sets itself up, while others solve and write. Runs overlap only as far as they fit in memory with
// room to spare, so one that nearly fills the machine has it to itself.
class Admission {
 public:
  // The back end must outlive it.
  explicit Admission(const PendingBackend& backend) : first_(&backend) {}

  // A run's place, from its set-up to its end.
  class Ticket {
   public:
    // Waits for the turn to set up.
    explicit Ticket(Admission& admission);
    Ticket(const Ticket&) = delete;
    Ticket& operator=(const Ticket&) = delete;
    ~Ticket();

    // Waits until the run fits, and passes the turn on. A run that does not know its needs goes alone.
    Backend& admit(const std::optional<MemoryEstimate>& needed);

   private:
    Admission* owner_;
    std::optional<MemoryEstimate> taken_;
    std::shared_ptr<Backend> backend_;
  };

 private:
  const PendingBackend* first_;
  std::mutex mutex_;
  std::condition_variable changed_;
  bool is_setting_up_ = false;
  int running_ = 0;
  MemoryEstimate taken_{};
  MemoryEstimate room_{};  // when nothing was running
  std::vector<std::shared_ptr<Backend>> idle_;
};

// Whether a run may join so many others, which have taken so much of the room.
bool may_join(int running, const MemoryEstimate& taken, const MemoryEstimate& needed, const MemoryEstimate& room);

}  // namespace pumice
