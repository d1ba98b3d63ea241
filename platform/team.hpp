// The processes that solve a case together. A process that no launcher started is a team of one, for which all of this
// costs nothing.
//
// A function that involves the others must be called by every process, in the same order, and from one thread. So no
// such call may stand under a condition that differs between them, such as whether a process has any cells.
#pragma once

#include <exception>
#include <ranges>
#include <type_traits>
#include <vector>

#include "platform/host_memory.hpp"
#include "platform/transport.hpp"

namespace pumice::team {

// Once, before any other call. The transport must last as long as the process.
void join(Transport& transport);

// Waits for all to end, and returns the failure of the first that has one. A failure stops the others.
std::optional<Failure> conclude(const std::optional<Failure>& own);

// Thrown by any call below once another process has failed.
struct FailedElsewhere : std::exception {};

int size();
int rank();
inline bool leads() { return rank() == 0; }

// Where the launcher put this process, even while it works alone.
const Place& place();

// While one lives, its thread is a team of one.
class Alone {
 public:
  Alone();
  Alone(const Alone&) = delete;
  Alone& operator=(const Alone&) = delete;
  ~Alone();
};

void combine_numbers(void* values, std::size_t count, Number number, Combine how);

// Replaces each number of an array by its combination over all processes.
template <class Numbers>
void combine(Numbers&& values, Combine how) {
  using T = std::ranges::range_value_t<Numbers>;
  static_assert(std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8 || std::is_same_v<T, std::uint8_t>));
  using enum Number;
  constexpr bool kWide = sizeof(T) == 8;
  constexpr Number kIntegral = std::is_signed_v<T> ? (kWide ? i64 : i32) : kWide ? u64 : sizeof(T) == 4 ? u32 : u8;
  constexpr Number kNumber = std::is_integral_v<T> ? kIntegral : kWide ? f64 : f32;
  combine_numbers(std::ranges::data(values), std::ranges::size(values), kNumber, how);
}

// Of a number, or of each number of an array.
template <class T>
T combined(T value, Combine how) {
  if constexpr (std::is_arithmetic_v<T>) {
    combine(std::span(&value, 1), how);
  } else {
    combine(value, how);
  }
  return value;
}

template <class T>
T sum(T value) {
  return combined(std::move(value), Combine::sum);
}
template <class T>
T most(T value) {
  return combined(std::move(value), Combine::most);
}
template <class T>
T least(T value) {
  return combined(std::move(value), Combine::least);
}
inline bool any(bool value) { return most(static_cast<int>(value)) != 0; }
inline bool all(bool value) { return !any(!value); }
inline void wait_for_all() { any(false); }

// `all` has room for so many bytes of each process in turn, and holds this one's already.
void gather(void* all, std::span<const std::size_t> bytes_of_each);

template <class T>
std::vector<T> from_each(const T& own) {
  static_assert(std::is_trivially_copyable_v<T>);
  std::vector<T> all(size(), own);
  gather(all.data(), std::vector(all.size(), sizeof(T)));
  return all;
}

// The items of all processes, in their order.
template <class Items, class T = std::ranges::range_value_t<Items>>
std::vector<T> joined(const Items& own) {
  static_assert(std::is_trivially_copyable_v<T>);
  const std::vector<std::size_t> bytes = from_each(std::ranges::size(own) * sizeof(T));
  std::vector<T> all;
  for (int process = 0; process < size(); ++process) {
    if (process == rank()) {
      all.insert(all.end(), std::ranges::begin(own), std::ranges::end(own));
    } else {
      all.resize(all.size() + bytes[process] / sizeof(T));
    }
  }
  gather(all.data(), bytes);
  return all;
}

// What is free on this machine once all have come this far, over the number of its processes.
std::size_t own_share_of_host_bytes();

std::string from_leader(const std::string& text);

// Where a process's items lie among those of all, in their order.
struct Share {
  std::size_t first = 0;
  std::size_t total = 0;
};
Share share_of(std::size_t own_count);

// Only the processes that are named take part. Messages between two of them arrive in their order.
void send_and_receive(std::span<const Message> sent, std::span<const Message> received);

// What this process has sent that way, and how often it has waited for others in any way, since the last call.
struct Traffic {
  std::size_t bytes = 0;
  std::size_t exchanges = 0;
};
Traffic take_traffic();

// From how much this process has for each, how much each has for it.
std::vector<std::uint64_t> transposed(std::vector<std::uint64_t> for_each);

// Hands each process its list. Returns the lists from all of them.
template <class List>
std::vector<List> trade(std::vector<List> to_each) {
  using T = typename List::value_type;
  static_assert(std::is_trivially_copyable_v<T>);
  std::vector<std::uint64_t> counts(to_each.size());
  for (int process = 0; process < size(); ++process) counts[process] = to_each[process].size();
  counts = transposed(std::move(counts));
  std::vector<List> from(to_each.size());
  from[rank()] = std::move(to_each[rank()]);
  std::vector<Message> sent;
  std::vector<Message> received;
  for (int process = 0; process < size(); ++process) {
    if (process == rank()) continue;
    from[process].resize(counts[process]);
    sent.push_back({process, to_each[process].data(), to_each[process].size() * sizeof(T)});
    received.push_back({process, from[process].data(), from[process].size() * sizeof(T)});
  }
  send_and_receive(sent, received);
  return from;
}

}  // namespace pumice::team
