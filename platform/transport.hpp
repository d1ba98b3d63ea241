// What carries messages between the processes of a run. solver/parallel implements it with MPI.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace pumice::team {

enum class Combine : std::uint8_t { sum, least, most, bitwise_or, bitwise_xor };
enum class Number : std::uint8_t { u8, i32, u32, i64, u64, f32, f64 };

struct Message {
  int process;
  void* data;
  std::size_t bytes;
};

struct Failure {
  int exit_code;
  std::string message;
};

struct Place {
  int rank = 0;
  int size = 1;
  int local_rank = 0;  // these two on its machine
  int local_size = 1;
  int sharing_cores = 1;           // how many processes may run on the same cores as this one
  bool takes_cuda_memory = false;  // whether a message may lie on a CUDA device
};

// A call returns false if another process has failed. Only `conclude` may be called after that.
class Transport {
 public:
  Transport() = default;
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  virtual ~Transport() = default;

  [[nodiscard]] virtual Place place() const = 0;

  virtual bool combine(void* values, std::size_t count, Number number, Combine how) = 0;

  // `all` has room for the bytes of each process in turn, and holds this one's already.
  virtual bool gather(void* all, std::span<const int> bytes_of_each) = 0;

  // Replaces what this process has for each by what each has for it.
  virtual bool transpose(std::span<std::uint64_t> for_each) = 0;

  virtual bool exchange(std::span<const Message> sent, std::span<const Message> received) = 0;

  // Waits for all to end, and returns the failure of the first that has one.
  virtual std::optional<Failure> conclude(const std::optional<Failure>& own) = 0;
};

}  // namespace pumice::team
