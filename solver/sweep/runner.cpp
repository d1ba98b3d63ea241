// Takes the runs of a sweep through their case, several at a time.
#include "solver/sweep/runner.hpp"

#include <fmt/core.h>

#include <atomic>
#include <list>

#include "platform/threads.hpp"
#include "solver/checkpoint/checkpoint_file.hpp"
#include "solver/run/geometry_cache.hpp"
#include "solver/sweep/admission.hpp"
#include "solver/sweep/run_store.hpp"

namespace pumice {
namespace {

constexpr int kUsualJobs = 8;
constexpr std::chrono::milliseconds kProgressInterval{50};

struct Dropped : std::exception {};

// Returns whether the run might succeed with the machine to itself.
bool note_failure(SweepRow& row) {
  row.failure = std::current_exception();
  try {
    throw;
  } catch (const std::bad_alloc&) {
    row.message = "Out of memory. Crop the sample or use a machine with more memory.";
    return true;
  } catch (const std::exception& error) {
    row.message = error.what();
    return dynamic_cast<const ResourceError*>(&error) != nullptr;
  }
}

class Runner {
 public:
  Runner(const SweepPlan& plan, const SweepOptions& options, const PendingBackend& backend, SweepOutcome& sweep)
      : plan_(plan), options_(options), backend_(backend), sweep_(sweep), store_(sweep.folder), admission_(backend) {}

  void run(const RunObserver& observer) {
    std::vector<std::size_t> rows = plan_.order();
    if (store_.had_runs() && !options_.output.overwrite) {
      std::erase_if(rows, [&](std::size_t row) {
        observer.on_progress({"Looking for runs that have finished", "reading the inputs", {}});
        return reuse(row);
      });
    }
    const int jobs = options_.jobs.value_or(std::min(thread_count(), kUsualJobs));
    geometry_.emplace(plan_.cuts_one_image());
    run_together(std::move(rows), jobs, [&] { observer.on_start(device_of(*backend_.get())); }, observer);

    geometry_.reset();
    for (const std::size_t row : crowded_out_) sweep_.rows[row] = {sweep_.rows[row].values};
    run_together(std::exchange(crowded_out_, {}), 1, [] {}, observer);

    starts_over_ = true;
    if (!refused_.empty()) {
      observer.on_notice(
          "A run whose checkpoint is damaged starts over. The checkpoint moves to earlier/ in its folder.");
    }
    run_together(std::exchange(refused_, {}), 1, [] {}, observer);
  }

  // Rows with the same inputs share one run.
  void fill_twins() {
    for (const auto& [row, first] : twins_) {
      SweepRow copy = sweep_.rows[first];
      copy.values = std::move(sweep_.rows[row].values);
      sweep_.rows[row] = std::move(copy);
    }
  }

 private:
  bool reuse(std::size_t index) try {
    SweepRow& row = sweep_.rows[index];
    const Case input = plan_.case_of(index);
    return row.is_reused = store_.load(input, store_.subfolder(input, row.values), row);
  } catch (const std::runtime_error&) {
    return false;  // its run will tell why
  }

  void run_together(std::vector<std::size_t> rows, int jobs, const std::function<void()>& begin,
                    const RunObserver& observer) {
    queue_ = std::move(rows);
    next_ = 0;
    ended_ = 0;
    std::vector<std::atomic<double>> shares(std::min<std::size_t>(std::max(jobs, 1), queue_.size()));
    std::list<std::future<void>> lanes;  // they wait for their threads as they go
    try {
      for (auto& share : shares) lanes.push_back(std::async(std::launch::async, [this, &share] { work(share); }));
      begin();
      for (std::future<void>& lane : lanes) {
        do {
          observer.on_progress(progress(shares));
        } while (lane.wait_for(kProgressInterval) != std::future_status::ready);
        lane.get();
      }
    } catch (...) {
      stops_ = true;
      throw;
    }
  }

  RunProgress progress(std::span<const std::atomic<double>> shares) const {
    auto done = static_cast<double>(ended_);
    for (const auto& share : shares) done += share;
    return {fmt::format("Solving {} of {} runs", queue_.size(), sweep_.rows.size()),
            fmt::format("{} of {} runs done", ended_.load(), queue_.size()),
            done > 0 ? std::optional(done / static_cast<double>(queue_.size())) : std::nullopt};
  }

  void work(std::atomic<double>& share) {
    while (true) {
      Admission::Ticket ticket(admission_);
      if (stops_ || next_ == queue_.size()) return;
      const std::size_t index = queue_[next_++];
      try {
        run_row(index, ticket, share);
      } catch (const Dropped&) {
        return;
      } catch (const CheckpointRefused&) {
        const std::scoped_lock lock(retries_mutex_);
        refused_.push_back(index);
      } catch (const std::exception&) {
        if (note_failure(sweep_.rows[index])) {
          const std::scoped_lock lock(retries_mutex_);
          crowded_out_.push_back(index);
        }
      }
      share = 0;
      ++ended_;
    }
  }

  // Until it is admitted, a run has the store, the geometry and the queue to itself.
  void run_row(std::size_t index, Admission::Ticket& ticket, std::atomic<double>& share) {
    SweepRow& row = sweep_.rows[index];
    const Case input = plan_.case_of(index);
    const std::string name = store_.subfolder(input, row.values);
    if (const std::size_t first = claimed_.try_emplace(name, index).first->second; first != index) {
      twins_.emplace_back(index, first);
      return;
    }

    RunObserver observer;
    observer.on_written = [&] {
      if (stops_) throw Dropped{};
    };
    observer.on_safe_point = observer.on_written;
    observer.on_start = [&](const DeviceInfo&) { observer.on_written(); };
    observer.on_progress = [&](const RunProgress& progress) {
      share = std::clamp(progress.share_done.value_or(0), 0.0, 1.0);
    };
    const auto admit = [&](const std::optional<MemoryEstimate>& needed) -> Backend& {
      store_.subfolder(input, row.values);  // the files that were read are still those that named it
      return ticket.admit(needed);
    };
    const auto digest = [&](const std::filesystem::path& file) { return store_.digest_of(file); };
    const bool overwrite = options_.output.overwrite;
    const OutputOptions output{sweep_.folder / name, overwrite,
                               overwrite || starts_over_ ? Resuming::later : Resuming::now};
    try {
      run_case(input, backend_, output, observer, {geometry_ ? &*geometry_ : nullptr, admit, digest});
    } catch (const UnstableError&) {
      if (store_.load(input, name, row) && row.status == Status::unstable) return;
      row = {row.values};
      throw;
    }
    if (!store_.load(input, name, row)) throw InputError(name + " was changed as its run ended. Run the sweep again.");
  }

  const SweepPlan& plan_;
  const SweepOptions& options_;
  const PendingBackend& backend_;
  SweepOutcome& sweep_;
  RunStore store_;
  Admission admission_;
  std::optional<GeometryCache> geometry_;
  std::vector<std::size_t> queue_;
  std::size_t next_ = 0;
  std::map<std::string, std::size_t> claimed_;  // the row that runs in each subfolder
  std::vector<std::pair<std::size_t, std::size_t>> twins_;
  std::mutex retries_mutex_;
  std::vector<std::size_t> crowded_out_;  // these are tried once more, alone
  std::vector<std::size_t> refused_;      // and these without their checkpoints
  bool starts_over_ = false;
  std::atomic<std::size_t> ended_ = 0;
  std::atomic<bool> stops_ = false;
};

}  // namespace

void run_rows(const SweepPlan& plan, const SweepOptions& options, const PendingBackend& backend,
              const RunObserver& observer, SweepOutcome& sweep) {
  Runner runner(plan, options, backend, sweep);
  try {
    runner.run(observer);
  } catch (...) {
    runner.fill_twins();
    throw;
  }
  runner.fill_twins();
}

}  // namespace pumice
