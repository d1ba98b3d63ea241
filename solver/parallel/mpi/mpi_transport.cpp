// The team's transport, on MPI. Every wait also listens for an alarm, so that a failure in one process ends them all
// in order: each cleans up, and one message is shown.
#include <mpi.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "platform/transport.hpp"

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

namespace pumice::team {
namespace {

// MPI counts in 32 bits.
constexpr std::size_t kMostAtOnce = std::size_t{1} << 30;

bool takes_cuda_memory() {
#ifdef MPIX_CUDA_AWARE_SUPPORT
  return MPIX_Query_cuda_support() != 0;
#else
  return false;
#endif
}

int processes_on_own_cores(MPI_Comm machine, int count) {
  cpu_set_t own{};
  sched_getaffinity(0, sizeof own, &own);
  std::vector<cpu_set_t> all(count);
  MPI_Allgather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, machine);
  return static_cast<int>(std::ranges::count_if(all, [&](const cpu_set_t& other) { return CPU_EQUAL(&own, &other); }));
}

class MpiTransport final : public Transport {
 public:
  MpiTransport() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &place_.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &place_.size);
    MPI_Comm machine{};
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, place_.rank, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &place_.local_rank);
    MPI_Comm_size(machine, &place_.local_size);
    place_.sharing_cores = std::max(1, processes_on_own_cores(machine, place_.local_size));
    place_.takes_cuda_memory = takes_cuda_memory();
    MPI_Comm_dup(MPI_COMM_WORLD, &ending_);
    MPI_Irecv(nullptr, 0, MPI_BYTE, MPI_ANY_SOURCE, 0, ending_, &requests_.emplace_back());
  }

  [[nodiscard]] Place place() const override { return place_; }

  bool combine(void* values, std::size_t count, Number number, Combine how) override {
    const std::array types{MPI_UINT8_T, MPI_INT32_T, MPI_UINT32_T, MPI_INT64_T, MPI_UINT64_T, MPI_FLOAT, MPI_DOUBLE};
    const std::array operations{MPI_SUM, MPI_MIN, MPI_MAX, MPI_BOR, MPI_BXOR};
    return complete([&] {
      MPI_Iallreduce(MPI_IN_PLACE, values, static_cast<int>(count), types[static_cast<int>(number)],
                     operations[static_cast<int>(how)], MPI_COMM_WORLD, &requests_.emplace_back());
    });
  }

  bool gather(void* all, std::span<const int> bytes_of_each) override {
    std::vector<int> starts(bytes_of_each.size());
    std::exclusive_scan(bytes_of_each.begin(), bytes_of_each.end(), starts.begin(), 0);
    return complete([&] {
      MPI_Iallgatherv(MPI_IN_PLACE, 0, MPI_BYTE, all, bytes_of_each.data(), starts.data(), MPI_BYTE, MPI_COMM_WORLD,
                      &requests_.emplace_back());
    });
  }

  bool transpose(std::span<std::uint64_t> for_each) override {
    const std::vector<std::uint64_t> sent(for_each.begin(), for_each.end());
    return complete([&] {
      MPI_Ialltoall(sent.data(), 1, MPI_UINT64_T, for_each.data(), 1, MPI_UINT64_T, MPI_COMM_WORLD,
                    &requests_.emplace_back());
    });
  }

  bool exchange(std::span<const Message> sent, std::span<const Message> received) override {
    const auto start = [&](std::span<const Message> messages, const auto& call) {
      for (const auto& [process, data, bytes] : messages) {
        for (std::size_t first = 0; first < bytes; first += kMostAtOnce) {
          call(static_cast<std::byte*>(data) + first, static_cast<int>(std::min(bytes - first, kMostAtOnce)), MPI_BYTE,
               process, 0, MPI_COMM_WORLD, &requests_.emplace_back());
        }
      }
    };
    return complete([&] {
      start(received, MPI_Irecv);
      start(sent, MPI_Isend);
    });
  }

  std::optional<Failure> conclude(const std::optional<Failure>& own) override {
    if (has_ended_) return failure_;
    has_ended_ = true;
    for (int other = 0; own && other < place_.size; ++other) MPI_Send(nullptr, 0, MPI_BYTE, other, 0, ending_);
    int first = own ? place_.rank : place_.size;
    MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, ending_);
    if (first < place_.size) {
      auto& [exit_code, message] = failure_.emplace(own.value_or(Failure{}));
      std::array head{exit_code, static_cast<int>(message.size())};
      MPI_Bcast(head.data(), head.size(), MPI_INT, first, ending_);
      exit_code = head[0];
      message.resize(head[1]);
      MPI_Bcast(message.data(), head[1], MPI_CHAR, first, ending_);
    }
    if (requests_.front() != MPI_REQUEST_NULL) MPI_Cancel(requests_.data());
    MPI_Wait(requests_.data(), MPI_STATUS_IGNORE);
    MPI_Finalize();
    return failure_;
  }

 private:
  // After an alarm MPI is ended here, while the memory of the unfinished requests is still there.
  template <class Start>
  bool complete(const Start& start) {
    if (has_ended_) return false;
    requests_.resize(1);
    start();
    for (std::size_t left = requests_.size() - 1; left > 0; --left) {
      int done = 0;
      MPI_Waitany(static_cast<int>(requests_.size()), requests_.data(), &done, MPI_STATUS_IGNORE);
      if (done > 0) continue;
      conclude({});
      return false;
    }
    return true;
  }

  Place place_;
  MPI_Comm ending_{};
  std::vector<MPI_Request> requests_;  // the alarm's, and then those under way
  bool has_ended_ = false;
  std::optional<Failure> failure_;
};

}  // namespace
}  // namespace pumice::team

extern "C" pumice::team::Transport* pumice_transport() {
  static pumice::team::MpiTransport transport;
  return &transport;
}
