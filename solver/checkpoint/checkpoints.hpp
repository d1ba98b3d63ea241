// How a computation takes part in checkpoints. Each loop that can take long names its state, and offers a safe point
// at which all the state that is named, by it and by the loops around it, is consistent:
//
//   const Kept kept(checkpoints, "flow", [&](Archive& archive) { archive(step, flow); });
//   for (; step < last; ++step) {
//     kept.safe_point();
//     flow.advance();
//   }
//
// A resumed run repeats its set-up. Each loop then gets its state back, and leads to the one inside it. Work between
// two safe points may be repeated, and so must not have changed the named state of the loops around it.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace pumice {

class Archive;

class Checkpoints {
 public:
  struct Part {
    std::string name;
    std::function<void(Archive&)> keep;
  };

  Checkpoints() = default;
  Checkpoints(const Checkpoints&) = delete;
  Checkpoints& operator=(const Checkpoints&) = delete;
  virtual ~Checkpoints() = default;

 private:
  friend class Kept;

  // Returns true if it has loaded the part.
  virtual bool restore(const Part& part) = 0;

  // Saves them if that is due. It throws to stop the run.
  virtual void offer(const std::vector<Part>& parts) = 0;

  std::vector<Part> parts_;
};

// Names some state for as long as it lives. With no checkpoints it does nothing.
class Kept {
 public:
  Kept(Checkpoints* checkpoints, std::string name, std::function<void(Archive&)> keep) : checkpoints_(checkpoints) {
    if (checkpoints == nullptr) return;
    Checkpoints::Part part{std::move(name), std::move(keep)};
    was_restored_ = checkpoints->restore(part);
    checkpoints->parts_.push_back(std::move(part));
  }
  Kept(const Kept&) = delete;
  Kept& operator=(const Kept&) = delete;
  ~Kept() {
    if (checkpoints_ != nullptr) checkpoints_->parts_.pop_back();
  }

  [[nodiscard]] bool was_restored() const { return was_restored_; }

  void safe_point() const {
    if (checkpoints_ != nullptr) checkpoints_->offer(checkpoints_->parts_);
  }

 private:
  Checkpoints* checkpoints_;
  bool was_restored_ = false;
};

}  // namespace pumice
