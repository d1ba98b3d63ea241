// The team's calls, handed to its transport.
#include "platform/team.hpp"

#include <limits>
#include <numeric>

#include "platform/errors.hpp"

namespace pumice::team {
namespace {

struct Membership {
  Transport* transport = nullptr;
  Place place;
  Traffic traffic;
};

Membership& membership() {
  static Membership joined;
  return joined;
}

int& times_alone() {
  thread_local int count = 0;
  return count;
}

void require(bool is_done) {
  ++membership().traffic.exchanges;
  if (!is_done) throw FailedElsewhere();
}

}  // namespace

void join(Transport& transport) { membership() = {&transport, transport.place(), {}}; }

std::optional<Failure> conclude(const std::optional<Failure>& own) {
  return membership().transport != nullptr ? membership().transport->conclude(own) : own;
}

const Place& place() { return membership().place; }
int size() { return times_alone() > 0 ? 1 : place().size; }
int rank() { return times_alone() > 0 ? 0 : place().rank; }

Alone::Alone() { ++times_alone(); }
Alone::~Alone() { --times_alone(); }

void combine_numbers(void* values, std::size_t count, Number number, Combine how) {
  if (size() > 1 && count > 0) require(membership().transport->combine(values, count, number, how));
}

void gather(void* all, std::span<const std::size_t> bytes_of_each) {
  if (size() == 1) return;
  if (std::reduce(bytes_of_each.begin(), bytes_of_each.end()) > std::numeric_limits<int>::max()) {
    throw ResourceError("The parts of the sample meet in too many small pores. Use fewer processes, or crop it.");
  }
  require(membership().transport->gather(all, std::vector<int>(bytes_of_each.begin(), bytes_of_each.end())));
}

std::size_t own_share_of_host_bytes() {
  wait_for_all();
  const std::size_t share = available_host_bytes() / place().local_size;
  wait_for_all();
  return share;
}

std::string from_leader(const std::string& text) {
  const std::vector<char> letters = joined(std::string_view(text).substr(0, leads() ? text.size() : 0));
  return {letters.begin(), letters.end()};
}

Share share_of(std::size_t own_count) {
  const std::vector<std::size_t> counts = from_each(own_count);
  return {std::reduce(counts.begin(), counts.begin() + rank()), std::reduce(counts.begin(), counts.end())};
}

Traffic take_traffic() { return size() > 1 ? std::exchange(membership().traffic, {}) : Traffic{}; }

void send_and_receive(std::span<const Message> sent, std::span<const Message> received) {
  for (const Message& message : sent) membership().traffic.bytes += message.bytes;
  if (!sent.empty() || !received.empty()) require(membership().transport->exchange(sent, received));
}

std::vector<std::uint64_t> transposed(std::vector<std::uint64_t> for_each) {
  if (size() > 1) require(membership().transport->transpose(for_each));
  return for_each;
}

}  // namespace pumice::team
